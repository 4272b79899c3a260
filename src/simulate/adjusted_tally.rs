//! The counters of a row's games with the luck taken out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::batches::Batches;
use crate::luck::{Fit, Luck};

/// A row's games with the luck taken out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AdjustedTally {
    /// The adjusted lengths of the games after the first fit, in the units of [`Luck`].
    pub batches: Batches<i64>,
    /// The fits that measured them, in order.
    pub fits: Vec<Arc<Fit>>,
}

impl AdjustedTally {
    pub fn merged_with(mut self, other: Self) -> Self {
        self.batches.merge(&other.batches);
        if other.fits.len() > self.fits.len() {
            self.fits = other.fits;
        }
        self
    }

    /// The tally of games of these `lengths`, from which no luck is taken.
    pub fn without_luck(lengths: &Batches) -> Self {
        let sums = lengths.sums.iter().map(|&shots| shots as i64 * Luck::SCALE).collect();
        // A row with no games has no batches either.
        let mut batches = Batches::new();
        batches.merge(&Batches { sums, games: lengths.games.clone() });
        Self { batches, fits: Vec::new() }
    }

    /// The mean adjusted length, in shots.
    pub fn mean(&self) -> Option<f64> {
        Some(self.batches.mean()? / Luck::SCALE as f64)
    }
}
