//! Searching for the best parameters, and for the layouts that last longest.

mod arena;
mod evolution;
mod exploit;
mod findings;
mod space;
mod tune;

pub use exploit::exploit;
pub(crate) use exploit::exploit_within;
pub use findings::Findings;
pub use tune::tune;
pub(crate) use tune::tune_within;

use crate::error::{Error, Result};
use crate::input::with_commas;

/// The `budget` that was given, if it reaches `least`, or else the `usual` one.
fn check_budget(budget: Option<u64>, usual: u64, least: u64) -> Result<u64> {
    const MOST: u64 = 1_000_000_000_000;
    match budget.unwrap_or(usual.max(least)) {
        budget if budget < least => {
            Err(Error::input(format!("a budget of {} games is too small to decide anything", with_commas(budget)))
                .help(format!("give at least --budget {least}")))
        }
        budget if budget > MOST => Err(Error::input(format!("a budget may be at most {} games", with_commas(MOST)))),
        budget => Ok(budget),
    }
}
