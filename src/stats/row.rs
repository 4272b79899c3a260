//! The mean shots or the win rate of one row, plain and with the luck taken out.

use super::{Adjustable, Alpha, Estimate, Sample, Samples, match_win_rate};
use crate::experiment::Design;
use crate::simulate::Tally;

impl Samples {
    /// None if the row has no games.
    pub fn of_row(tally: &Tally, design: &Design, row: usize) -> Option<Self> {
        if design.is_match() {
            Sample::of_matches(tally, design, row).map(Self::unadjusted)
        } else {
            Self::of_solo_games(tally, design.rules_of(row))
        }
    }

    /// The mean shots or the win rate of the row that these are the samples of. None if it has no games.
    pub fn row_estimate(
        &self,
        tally: &Tally,
        design: &Design,
        row: usize,
        alpha: Alpha,
    ) -> Option<Adjustable<Estimate>> {
        let plain = if design.is_match() {
            match_win_rate(tally, design.rows[row].remembers, alpha)?
        } else {
            self.plain.mean_shots(tally, alpha)?
        };
        Some(Adjustable { plain, adjusted: self.estimate(alpha).adjusted })
    }
}
