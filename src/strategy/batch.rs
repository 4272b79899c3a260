//! The public trait for an attack in Rust that answers for many games at once, and the agent that plays it.

use std::sync::Arc;

use super::StrategyFactory;
use crate::agent::{Agent, Costs, DuelResult, Fault, ShotRequest, Stopwatch};
use crate::game::{Cell, View};
use crate::random::Random;

/// A strategy that shoots in many games at once, as a neural network does best. Add one with
/// [`Catalogue::add_batch_attack`](crate::Catalogue::add_batch_attack).
///
/// It has no memory. Which games come together depends on the threads and on timing, so a shot must follow from its own
/// game's view and random numbers alone. Each thread has a clone, whose fields may serve as buffers.
///
/// ```
/// use seatrial::{BatchAttack, Catalogue, Cell, Experiment, Options, Random, View};
///
/// #[derive(Clone)]
/// struct HuntAndTarget;
///
/// impl BatchAttack for HuntAndTarget {
///     fn shoot(&mut self, views: &[&View], randoms: &mut [Random]) -> Vec<Cell> {
///         let aim = |(view, random): (&&View, _)| view.beside_hits().next().unwrap_or_else(|| view.random_unknown(random));
///         views.iter().zip(randoms).map(aim).collect()
///     }
/// }
///
/// let mut catalogue = Catalogue::default();
/// catalogue.add_batch_attack("mine", [], |_settings, _rules| HuntAndTarget)?;
/// let results = seatrial::run(&Experiment::compare(&["mine", "random"], &catalogue)?, &Options::default())?;
/// assert!(results.verdict().contains("mine is better"));
/// # Ok::<(), seatrial::Error>(())
/// ```
pub trait BatchAttack {
    /// Chooses the next shot for each of `views`, in their order. `randoms` has the random numbers of each game.
    ///
    /// A cell that is off the board or already shot forfeits its own game. A wrong number of cells stops the run.
    fn shoot(&mut self, views: &[&View], randoms: &mut [Random]) -> Vec<Cell>;

    /// The most games that it is given at once. It gets fewer at first, and for as long as more would save no time.
    fn max_games(&self) -> usize {
        256
    }
}

struct RustBatchAttack<A> {
    name: String,
    attack: A,
    stopwatch: Stopwatch,
}

impl<A: BatchAttack + Send> Agent for RustBatchAttack<A> {
    fn max_slots(&mut self) -> Result<Option<usize>, Fault> {
        Ok(Some(self.attack.max_games().max(1)))
    }

    fn take_costs(&mut self) -> Costs {
        self.stopwatch.take_costs()
    }

    fn takes_turns(&self) -> bool {
        true
    }

    fn begin_match(&mut self, _: usize) {}

    fn shoot(&mut self, request: ShotRequest) {
        let views = request.views();
        let mut randoms: Vec<Random> = request.slots.iter().map(|&slot| request.randoms[slot].clone()).collect();
        let cells = self.stopwatch.time(|| self.attack.shoot(&views, &mut randoms));
        for (&slot, random) in request.slots.iter().zip(randoms) {
            request.randoms[slot] = random;
        }
        request.fire(&self.name, cells);
    }

    fn end_duel(&mut self, _: usize, _: &DuelResult) {}
}

pub(super) fn factory<A: BatchAttack + Clone + Send + Sync + 'static>(name: String, attack: A) -> StrategyFactory {
    StrategyFactory::Rust(Arc::new(move || {
        Box::new(RustBatchAttack { name: name.clone(), attack: attack.clone(), stopwatch: Stopwatch::default() })
    }))
}
