//! The time that the users' own strategies took.

use super::RunAnalysis;
use crate::agent::AnswerTimes;
use crate::game::Side;

pub(crate) struct Timing {
    pub ms_per_game: f64,
    pub slowest_ms: f64,
}

impl RunAnalysis {
    /// Each row that has games, with each of its sides that is not built in.
    pub fn users_sides(&self) -> Vec<(usize, Side)> {
        let sides = self.played().flat_map(|row| Side::BOTH.map(|side| (row, side)));
        sides.filter(|&(row, side)| self.tally(row).may_blunder[side as usize]).collect()
    }

    /// The timing of these `sides` of rows together. None if none of their games was timed.
    pub fn timing(&self, sides: &[(usize, Side)]) -> Option<Timing> {
        let (mut games, mut times) = (0, AnswerTimes::default());
        for &(row, side) in sides {
            let waits = self.data.rows[row].waits;
            games += waits.games;
            times.add(waits.times[side as usize]);
        }
        let [total, slowest_ms] = [times.total, times.slowest].map(|time| 1000.0 * time.as_secs_f64());
        (games > 0).then(|| Timing { ms_per_game: total / games as f64, slowest_ms })
    }
}
