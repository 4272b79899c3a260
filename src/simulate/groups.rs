//! Playing a row's units in groups, each in a slot of its own, and again one at a time if a bot fails in a group.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::driver::Driver;
use super::record::{ForfeitedGame, PlayedGame};
use super::stop::Stop;
use crate::agent::{Costs, Pace, PlayedGroup, fixed_group};
use crate::experiment::PreparedRow;
use crate::game::Side;
use crate::halt::Halt;
use crate::strategy::Interpreter;

/// Before matches of this many games or more, the pace is learned from single games, which do not count.
const MIN_GAMES_FOR_WARM_UP: u64 = 10;
/// Those are the first games of matches from this one on, which no row reaches.
const FIRST_WARM_UP_MATCH: u64 = 1 << 40;

pub(super) struct Groups {
    pub driver: Driver,
    pace: Arc<Pace>,
    halt: Halt,
    games_per_unit: u64,
    /// Built-in strategies gain nothing by slots, and their costs are not counted.
    is_built_in: bool,
    /// See [`PreparedRow::fixed_slots`].
    has_fixed_groups: bool,
    pub interpreter: Interpreter,
    retrial: Option<Retrial>,
    /// By [`Side`], the costs of the groups that have been finished.
    pub costs: [Costs; 2],
}

/// A group that a bot failed in. Its units are being played again, to find the game that is to blame.
struct Retrial {
    units: Range<u64>,
    failure: ForfeitedGame,
    /// Whether the same side has failed in a game that was played alone.
    has_recurred: bool,
}

impl Groups {
    pub fn new(row: &PreparedRow, driver: Driver, halt: &Halt) -> Self {
        Self {
            driver,
            pace: Arc::clone(&row.pace),
            halt: halt.clone(),
            games_per_unit: row.games_per_unit,
            is_built_in: Side::BOTH.into_iter().all(|side| row.is_built_in(side)),
            has_fixed_groups: row.fixed_slots().is_some(),
            interpreter: row.interpreter(),
            retrial: None,
            costs: Default::default(),
        }
    }

    /// Whether some units of a failed group have yet to be played again.
    pub fn is_in_retrial(&self) -> bool {
        self.retrial.is_some()
    }

    /// Plays a group from the start of `units`, and returns its size. `visit` gets each game with its slot and its
    /// index in its match. The size is 0 after a warm-up, since more units may then be wanted.
    ///
    /// After [`Stop::InGroup`], the games that it got of this group do not count. All units up to the group's end are
    /// then played one at a time.
    #[inline(always)]
    pub fn play(
        &mut self,
        units: Range<u64>,
        mut visit: impl FnMut(usize, u64, &mut PlayedGame) -> Result<(), Stop>,
    ) -> Result<u64, Stop> {
        let max_slots = if self.is_built_in || self.is_in_retrial() { 1 } else { self.driver.max_slots()? };
        let is_paced = max_slots > 1 && !self.has_fixed_groups;
        if is_paced && self.games_per_unit >= MIN_GAMES_FOR_WARM_UP && self.pace.is_unsure() {
            return self.warm_up(max_slots).map(|()| 0);
        }
        let slots = if is_paced { self.pace.slots().min(max_slots) } else { 1 };
        let fixed = self.has_fixed_groups.then(|| fixed_group(units.start, max_slots));
        let group = units.start..units.end.min(fixed.as_ref().map_or(units.start + slots as u64, |fixed| fixed.end));

        let mut failed_sides = [false; 2];
        let outcome = self.play_together(
            group.clone(),
            fixed.unwrap_or(group.clone()),
            max_slots,
            #[inline(always)]
            |slot, game_index, game| {
                if let Some(ForfeitedGame { side, forfeit, .. }) = &game.forfeit {
                    failed_sides[*side as usize] |= forfeit.reason.ends_all_slots();
                }
                visit(slot, game_index, game)
            },
        );
        match &outcome {
            Ok(()) if self.is_in_retrial() => self.continue_retrial(group.end, failed_sides),
            Err(Stop::InGroup(failure)) => {
                self.driver.abandon_games(Some(failure.side));
                self.retrial = Some(Retrial { units: group.clone(), failure: failure.clone(), has_recurred: false });
            }
            _ => {}
        }
        outcome.map(|()| group.end - group.start)
    }

    /// Plays all of `group` at once, and visits the games of its `units`. If the agents could fill more than one slot, the
    /// row's pace learns from that.
    #[inline(always)]
    pub fn play_together(
        &mut self,
        units: Range<u64>,
        group: Range<u64>,
        max_slots: usize,
        mut visit: impl FnMut(usize, u64, &mut PlayedGame) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let started = (max_slots > 1 && !self.has_fixed_groups).then(Instant::now);
        let wanted = (units.start - group.start) as usize..(units.end - group.start) as usize;
        self.driver.rounds = 0;
        for game_index in 0..self.games_per_unit {
            // A match can be long, so a halt does not wait for its end.
            if game_index > 0 {
                self.halt.check()?;
            }
            for (slot, game) in self.driver.play(group.clone(), game_index)?[wanted.clone()].iter_mut().enumerate() {
                visit(slot, game_index, game)?;
            }
        }
        if self.is_built_in {
            return Ok(());
        }

        let costs = self.driver.take_costs();
        for (sum, mut costs) in self.costs.iter_mut().zip(costs) {
            costs.times.total = costs.times.total * wanted.len() as u32 / (group.end - group.start) as u32;
            sum.add(costs);
        }
        if let Some(started) = started {
            self.pace.learn(&self.describe(wanted.len(), max_slots, started, costs));
        }
        Ok(())
    }

    /// Plays one game in each slot, and has the pace take that for whole matches.
    #[cold]
    fn warm_up(&mut self, max_slots: usize) -> Result<(), Stop> {
        let slots = self.pace.slots().min(max_slots);
        let started = Instant::now();
        self.driver.rounds = 0;
        let outcome = self.driver.play(FIRST_WARM_UP_MATCH..FIRST_WARM_UP_MATCH + slots as u64, 0).map(drop);
        let mut costs = self.driver.take_costs();
        match outcome {
            Ok(()) => {}
            Err(Stop::InGroup(_)) => {
                self.driver.abandon_games(None);
                // A game that was cut short looks quick, so the pace must not grow by it.
                costs[0].share_of_limit = 1.0;
            }
            Err(stop) => return Err(stop),
        }

        let game = self.describe(slots, max_slots, started, costs);
        let (rounds, seconds) = (game.rounds * self.games_per_unit, game.seconds * self.games_per_unit as f64);
        self.pace.learn(&PlayedGroup { rounds, seconds, ..game });
        Ok(())
    }

    /// The group that was `started` then, and has just ended.
    fn describe(&self, slots: usize, max_slots: usize, started: Instant, costs: [Costs; 2]) -> PlayedGroup {
        let share_of_limit = costs[0].share_of_limit.max(costs[1].share_of_limit);
        PlayedGroup {
            slots,
            max_slots,
            rounds: self.driver.rounds,
            seconds: started.elapsed().as_secs_f64(),
            share_of_limit,
        }
    }

    /// Notes which sides failed in the unit before `next`. If no game is to blame in the end, the slots were.
    #[cold]
    fn continue_retrial(&mut self, next: u64, failed_sides: [bool; 2]) {
        let Some(Retrial { units, failure, has_recurred }) = &mut self.retrial else { return };
        *has_recurred |= failed_sides[failure.side as usize];
        if next < units.end {
            return;
        }
        if !*has_recurred {
            let slots = (units.end - units.start) as usize;
            self.driver.limit_slots(failure.side, slots / 2, &failure.only_in_group(slots));
        }
        self.retrial = None;
    }
}
