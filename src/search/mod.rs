//! Searching for the best parameters, and for the layouts that last longest.
//!
//! A search only proposes candidates. Their rows are built, played, analysed and reported by the
//! same steps as those of a run.

mod evaluator;
mod evolution;
mod exploit;
mod findings;
mod problem;
mod space;
mod tune;

pub use exploit::exploit;
pub use findings::Findings;
pub use tune::tune;

use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::words::with_commas;

const MAX_BUDGET: u64 = 1_000_000_000_000;

/// The games that a search may spend: the `given` budget, which must reach `minimum`, or else the `default`.
fn choose_budget(given: Option<u64>, default: u64, minimum: u64) -> Result<u64> {
    let budget = given.unwrap_or(default.max(minimum));
    if budget < minimum {
        let message = format!("a budget of {} games is too small to decide anything", with_commas(budget));
        return Err(Error::input(message).help(format!("give at least --budget {minimum}")));
    }
    if budget > MAX_BUDGET {
        return Err(Error::input(format!("a budget may be at most {} games", with_commas(MAX_BUDGET))));
    }
    Ok(budget)
}

/// A warning for each setting of `experiment` that only a run acts on.
fn run_only_warnings(experiment: &Experiment) -> Vec<String> {
    let mut warnings = Vec::new();
    if experiment.precision.is_some() || experiment.race || experiment.margin.is_some() {
        warnings.push("a search has no use for `precision`, `race` or `margin`; --budget sets its size".into());
    }
    if experiment.keep_going {
        warnings.push("a search has no use for `keep_going`, since it disqualifies nobody".into());
    }
    warnings
}
