//! The counters of a row's games with the luck taken out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::batches::Batches;
use super::ranges::Ranges;
use crate::luck::{Fit, Luck};

/// A row's games with the luck taken out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AdjustedTally {
    /// The adjusted lengths of the games, in the units of [`Luck`].
    pub batches: Batches<i64>,
    /// The fits that measured them, in order.
    pub fits: Vec<Arc<Fit>>,
    /// The games that are not in the batches. Format 2 has no luck for the first games of a row.
    #[serde(default)]
    pub unmeasured: Ranges,
}

impl AdjustedTally {
    pub fn merged_with(mut self, other: Self) -> Self {
        self.batches.merge(&other.batches);
        self.unmeasured.extend(other.unmeasured);
        self.fits.extend(other.fits);
        self.fits.sort_by_key(|fit| fit.first_game);
        self.fits.dedup_by_key(|fit| fit.first_game);
        self
    }

    /// The tally of games of these `lengths`, from which no luck is taken.
    pub fn without_luck(lengths: &Batches) -> Self {
        let sums = lengths.sums.iter().map(|&shots| shots as i64 * Luck::SCALE).collect();
        // A row with no games has no batches either.
        let mut batches = Batches::new();
        batches.merge(&Batches { sums, games: lengths.games.clone() });
        Self { batches, fits: Vec::new(), unmeasured: Ranges::default() }
    }

    /// The mean adjusted length, in shots.
    pub fn mean(&self) -> Option<f64> {
        Some(self.batches.mean()? / Luck::SCALE as f64)
    }
}
