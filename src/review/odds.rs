//! The odds of one position, for the library's users.

use std::cell::RefCell;

use crate::error::{Error, Result};
use crate::game::{ByWidth, Rules, View};
use crate::kernel::Backend;
use crate::strategy::{Accuracy, ChanceCounter, Effort};

thread_local! {
    /// The counter for the last rules, since building one takes far longer than most counts.
    static COUNTER: RefCell<Option<(Rules, ChanceCounter)>> = const { RefCell::new(None) };
}

impl View {
    /// The chance of a hit on each cell in reading order, if all layouts that fit this view are equally likely.
    ///
    /// These are the odds of `replay --odds`. A cell that has been shot has 0, even if its result is pending.
    /// Where the layouts are too many to count, the
    /// chances are estimates, and those that may be far out are NaN.
    ///
    /// ```
    /// let mut view = seatrial::View::new(&"board=4x1 fleet=2".parse()?);
    /// view.hear("miss A1")?;
    /// assert_eq!(view.odds()?, [0.0, 0.5, 1.0, 0.5]);
    /// # Ok::<(), seatrial::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it finds that no layout fits what the view has [heard](Self::hear).
    pub fn odds(&self) -> Result<Vec<f64>> {
        let mut chances = COUNTER.with_borrow_mut(|last| {
            last.take_if(|(rules, _)| rules != self.rules());
            let (_, counter) = last.get_or_insert_with(|| (self.rules().clone(), ChanceCounter::new(self.rules())));
            match self.knowledge() {
                ByWidth::Narrow(knowledge) => counter.chances(Backend::Fastest, knowledge, Effort::Thorough),
                ByWidth::Wide(knowledge) => counter.chances(Backend::Fastest, knowledge, Effort::Thorough),
            }
        });

        if self.hit_count() != self.rules().ship_cells() && !chances.by_cell.iter().any(|&chance| chance > 0.0) {
            return Err(Error::input(format!("no layout under {} fits this position", self.rules())));
        }
        for &cell in self.pending() {
            chances.by_cell[self.rules().board.index_of(cell).index()] = 0.0;
        }
        let is_known = |chance: f64| chances.accuracy != Accuracy::Unknown || chance == 0.0 || chance == 1.0;
        Ok(chances.by_cell.iter().map(|&chance| if is_known(chance) { chance } else { f64::NAN }).collect())
    }
}
