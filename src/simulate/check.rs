//! Playing the few fixed games that show whether a bot repeats itself, alone and in slots.

use std::collections::BTreeMap;

use super::Simulator;
use super::stop::{Stop, Streak};
use crate::agent::ForfeitReason;
use crate::game::Side;

/// What the games of a check came to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Digest {
    /// A hash of the games, whatever their order. None after a timeout, which may not repeat.
    pub hash: Option<u32>,
    pub has_forfeit: bool,
}

impl Simulator {
    /// Plays the first `units` in this order, and then goes on until some game has been finished without a failure.
    ///
    /// It plays up to this many `slots` at once, for which the units must be in their own order.
    pub fn digest(&mut self, units: &[u64], slots: usize) -> Result<Digest, Stop> {
        let mut records = BTreeMap::new();
        let mut streak = Streak::default();
        let (mut has_finished, mut has_forfeit, mut has_timed_out) = (false, false, false);
        let sides = Side::shooting_in(self.row.mode()).len();

        let slots = slots.min(self.groups.driver.max_slots()?);
        let groups = units.chunks(slots).map(|group| group[0]..group[0] + group.len() as u64);
        for group in groups.chain((units.len() as u64..).map(|unit| unit..unit + 1)) {
            if has_finished && !units.contains(&group.start) {
                break;
            }
            let max_slots = self.groups.driver.max_slots()?;
            self.groups.play_together(group.clone(), max_slots, |slot, _, game| {
                game.record.write(sides, records.entry(group.start + slot as u64).or_default());
                let reason = game.forfeit.as_ref().map(|game| game.forfeit.reason);
                has_forfeit |= reason.is_some();
                has_timed_out |= reason == Some(ForfeitReason::Timeout);
                streak.add(game.forfeit.take())?;
                has_finished |= streak.0 == 0;
                Ok(())
            })?;
        }
        let bytes: Vec<u8> = records.into_values().flatten().collect();
        Ok(Digest { hash: (!has_timed_out).then(|| crc32fast::hash(&bytes)), has_forfeit })
    }

    /// Has the bots of this row use one slot from now on, in every row. The user is told the `reason`.
    pub fn forbid_slots(&mut self, reason: &str) {
        for side in Side::BOTH {
            self.groups.driver.limit_slots(side, 1, reason);
        }
    }
}
