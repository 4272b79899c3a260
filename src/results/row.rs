//! What is known of one row: its mean or win rate, plain and with the luck taken out.

use crate::schedule::Decision;
use crate::stats::{self, Alpha, Estimate, Histogram, Sample, Samples};
use crate::store::RunData;

pub(super) struct RowResult {
    pub status: RowStatus,
    /// The mean shots or the win rate. None with no games.
    pub plain_estimate: Option<Estimate>,
    pub samples: Option<Samples>,
    /// The adjusted mean if there is one, and else the plain estimate.
    pub estimate: Option<Estimate>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowStatus {
    /// It lacks games that its schedule asks for.
    Unfinished,
    /// It has all the games of the experiment.
    FullSize,
    /// Its schedule has stopped it.
    Stopped(Decision),
}

impl RowResult {
    pub fn new(data: &RunData, row: usize, decision: Option<Decision>, alpha: Alpha) -> Self {
        let design = data.design();
        let rules = design.rules_of(row);
        let tally = data.tally(row);
        let status = match decision {
            Some(decision) => RowStatus::Stopped(decision),
            None if tally.done.count() < design.size.units() => RowStatus::Unfinished,
            None => RowStatus::FullSize,
        };

        let (plain_estimate, samples) = if design.is_match() {
            let win_rate = stats::match_win_rate(tally, design.rows[row].remembers, alpha);
            (win_rate, Sample::of_matches(tally, design, row).map(Samples::unadjusted))
        } else {
            let mean =
                Histogram::new(&tally.game_lengths).map(|lengths| lengths.mean(stats::possible_shots(rules), alpha));
            (mean, Samples::of_solo_games(tally, rules))
        };
        let estimate = samples.as_ref().and_then(|samples| samples.adjusted_mean(alpha)).or(plain_estimate);
        Self { status, plain_estimate, samples, estimate }
    }
}
