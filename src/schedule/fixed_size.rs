//! The schedule that gives every row a set number of games.

use std::ops::Range;

use super::{Round, RowProgress, Schedule};
use crate::error::Result;
use crate::store::Manifest;

pub(crate) struct FixedSize {
    /// For each row, its solo games or matches.
    units: Vec<Range<u64>>,
}

impl FixedSize {
    /// Gives each of `rows` the same number of solo games or matches.
    pub fn each(rows: usize, units: u64) -> Self {
        Self { units: vec![0..units; rows] }
    }

    /// All the games of a run, or one shard's share of them.
    pub fn of(manifest: &Manifest) -> Self {
        Self { units: (0..manifest.experiment.rows.len()).map(|row| manifest.share(row)).collect() }
    }

    /// The solo games or matches of all rows together.
    pub fn total_units(&self) -> u64 {
        self.units.iter().map(|units| units.end - units.start).sum()
    }
}

impl Schedule for FixedSize {
    fn next_round(&mut self, rows: &[&RowProgress]) -> Result<Option<Round>> {
        let mut round = Round::of(self.units.clone());
        if rows.iter().any(|row| row.is_disqualified) {
            let expected = |(row, units): (&&RowProgress, &Range<u64>)| {
                if row.is_disqualified { row.state.tally.done.count() } else { units.end - units.start }
            };
            round.expected_units = Some(rows.iter().zip(&self.units).map(expected).sum());
        }
        Ok(round.has_work(rows).then_some(round))
    }
}
