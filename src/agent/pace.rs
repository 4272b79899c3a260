//! How many slots a row uses.
//!
//! More slots share the fixed cost of a round, such as a trip through a pipe or to a service. But no game of a group
//! counts until all have ended, and a whole round must keep to the time limits of one answer.

use std::ops::Range;
use std::sync::Mutex;

use crate::sync::lock;

/// A group may always take this long, which is well within the time between two checkpoints.
const PROMPT_SECONDS: f64 = 2.0;
/// It may take longer, up to this many times what it would take however few slots it had.
const MAX_OVER_FIXED_COST: f64 = 3.0;
/// A group has at most this many times the slots of the last, unless it is sure to be prompt.
const MAX_GROWTH: f64 = 32.0;
/// A group should use no more than this share of a time limit.
const SAFE_SHARE_OF_LIMIT: f64 = 0.4;
/// The units in the first of a row's [fixed groups](fixed_group).
const FIRST_FIXED_GROUP: u64 = 16;

/// A group of units that were played together.
pub(crate) struct PlayedGroup {
    pub slots: usize,
    /// The most slots that its agents could have filled.
    pub max_slots: usize,
    /// How often the agents were asked for answers.
    pub rounds: u64,
    pub seconds: f64,
    /// See [`Costs::share_of_limit`](super::Costs::share_of_limit).
    pub share_of_limit: f64,
}

/// The most slots that keep well within the time limits, even if the answers are worked out one after another, going by
/// the share of a limit that this many `slots` used.
pub(crate) fn safe_slots(slots: usize, share_of_limit: f64) -> usize {
    ((slots as f64 * SAFE_SHARE_OF_LIMIT / share_of_limit) as usize).max(1)
}

/// The group that holds `unit`, where groups must not depend on the clock or the threads. They double in size up to
/// `max_slots`, so that a slow bot soon has results, and they end where the fits of the luck do.
pub(crate) fn fixed_group(unit: u64, max_slots: usize) -> Range<u64> {
    let size = 1 << unit.max(FIRST_FIXED_GROUP).min(max_slots as u64).ilog2();
    let start = unit - unit % size;
    start..start + size
}

/// What all workers have learned of one row's speed. It changes no game.
pub(crate) struct Pace(Mutex<State>);

struct State {
    slots: usize,
    safe_slots: usize,
    /// The most slots that leave some of the row's units to its other workers.
    fair_share: usize,
    /// How many groups it has learned from.
    groups: u64,
    /// The seconds of a round in the group that had the fastest rounds. That is about what a round of one slot takes.
    fastest_round: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self(Mutex::new(State {
            slots: 1,
            safe_slots: 1,
            fair_share: usize::MAX,
            groups: 0,
            fastest_round: f64::INFINITY,
        }))
    }
}

impl Pace {
    /// The slots of the next group.
    pub fn slots(&self) -> usize {
        let state = lock(&self.0);
        state.slots.min(state.fair_share)
    }

    /// Keeps each group to this many `units`, so that the row's other workers have some too.
    pub fn set_fair_share(&self, units: u64) {
        lock(&self.0).fair_share = units.max(1) as usize;
    }

    /// Whether it has seen too few groups to know what slots cost, and there are enough units for that to matter.
    pub fn is_unsure(&self) -> bool {
        let state = lock(&self.0);
        state.groups < 2 && state.fair_share > 2
    }

    /// See [`safe_slots`].
    pub fn safe_slots(&self) -> usize {
        lock(&self.0).safe_slots
    }

    pub fn learn(&self, group: &PlayedGroup) {
        let mut state = lock(&self.0);
        let (slots, rounds) = (group.slots as f64, group.rounds.max(1) as f64);
        state.fastest_round = state.fastest_round.min(group.seconds / rounds);

        let surely_prompt = slots * PROMPT_SECONDS / group.seconds;
        let wanted = if group.slots == 1 {
            // It takes two slots to see what one more costs.
            surely_prompt.max(2.0)
        } else {
            let with_one_slot = rounds * state.fastest_round;
            let per_slot = (group.seconds - with_one_slot).max(0.0) / (slots - 1.0);
            let allowed = PROMPT_SECONDS.max(MAX_OVER_FIXED_COST * (with_one_slot - per_slot));
            let affordable = 1.0 + (allowed - with_one_slot) / per_slot;
            affordable.min(MAX_GROWTH * slots).max(surely_prompt)
        };

        // A group that was cut short says nothing against more slots, unless even it had too many.
        let keeps = |old: usize, new: usize| if new > group.slots && group.slots < old { new.max(old) } else { new };
        state.groups += 1;
        state.safe_slots = safe_slots(group.slots, group.share_of_limit).min(group.max_slots);
        state.slots = keeps(state.slots, (wanted as usize).clamp(1, state.safe_slots)).min(group.max_slots);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The slots of the first groups of a bot whose games have 50 rounds, with a limit of 5 seconds for each.
    fn slots_of_groups(seconds_per_round: f64, seconds_per_answer: f64) -> Vec<usize> {
        let pace = Pace::default();
        let play = |_| {
            let slots = pace.slots();
            let round = seconds_per_round + slots as f64 * seconds_per_answer;
            let share_of_limit = round / 5.0;
            pace.learn(&PlayedGroup { slots, max_slots: 256, rounds: 50, seconds: 50.0 * round, share_of_limit });
            slots
        };
        (0..5).map(play).collect()
    }

    #[test]
    fn slots_are_used_as_far_as_they_save_time() {
        assert_eq!(slots_of_groups(1e-5, 1e-6), [1, 256, 256, 256, 256]);
        assert_eq!(slots_of_groups(0.02, 1e-6), [1, 2, 64, 256, 256]);
        assert_eq!(slots_of_groups(0.0, 0.003), [1, 13, 13, 13, 13]);
        assert_eq!(slots_of_groups(0.0, 0.05), [1, 2, 1, 2, 1]);
    }

    #[test]
    fn fixed_groups_double_and_leave_no_gaps() {
        let ends = std::iter::successors(Some(0), |&start| Some(fixed_group(start, 100).end));
        assert_eq!(ends.take(6).collect::<Vec<_>>(), [0, 16, 32, 64, 128, 192]);
        assert_eq!([fixed_group(47, 100), fixed_group(47, 1)], [32..64, 47..48]);
    }

    #[test]
    fn a_bot_near_its_time_limit_keeps_one_slot() {
        assert_eq!(slots_of_groups(0.0, 3.0), [1; 5]);
    }
}
