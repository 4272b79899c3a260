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
    /// Whether a game went so wrong that it would have ended any others in flight.
    pub has_crash: bool,
}

impl Simulator {
    /// The most slots that its agents can fill.
    pub fn max_slots(&mut self) -> Result<usize, Stop> {
        self.groups.driver.max_slots()
    }

    /// Plays consecutive `units` in this order, and then goes on until some game has been finished without a failure.
    ///
    /// It plays up to this many `slots` at once, for which the units must be in their own order.
    pub fn digest(&mut self, units: &[u64], slots: usize) -> Result<Digest, Stop> {
        self.row.interpreter().enter(|| self.digest_in_interpreter(units, slots))
    }

    fn digest_in_interpreter(&mut self, units: &[u64], slots: usize) -> Result<Digest, Stop> {
        let mut records = BTreeMap::new();
        let mut streak = Streak::default();
        let mut has_finished = false;
        let mut reasons = Vec::new();
        let sides = Side::shooting_in(self.row.mode()).len();

        let slots = slots.min(self.max_slots()?);
        let groups = units.chunks(slots).map(|group| group[0]..group[0] + group.len() as u64);
        let next = units.iter().max().map_or(0, |last| last + 1);
        for group in groups.chain((next..).map(|unit| unit..unit + 1)) {
            if has_finished && !units.contains(&group.start) {
                break;
            }
            let max_slots = self.max_slots()?;
            self.groups.play_together(group.clone(), group.clone(), max_slots, |slot, _, game| {
                game.record.write(sides, &self.row.rules, records.entry(group.start + slot as u64).or_default());
                reasons.extend(game.forfeit.as_ref().map(|game| game.forfeit.reason));
                streak.add(game.forfeit.take())?;
                has_finished |= streak.0 == 0;
                Ok(())
            })?;
        }
        let bytes: Vec<u8> = records.into_values().flatten().collect();
        Ok(Digest {
            hash: (!reasons.contains(&ForfeitReason::Timeout)).then(|| crc32fast::hash(&bytes)),
            has_forfeit: !reasons.is_empty(),
            has_crash: reasons.iter().any(|reason| reason.ends_all_slots()),
        })
    }

    /// See [`Agent::doubt_slots`](crate::agent::Agent::doubt_slots).
    pub fn doubt_slots(&mut self, reason: &str) {
        self.groups.driver.doubt_slots(reason);
    }
}
