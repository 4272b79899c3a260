//! The driver holds many games, and asks the agents for a layout and then for a shot in each.
//!
//! Each slot has one solo game, or the current duel of one match. All slots start together, and the next games start
//! when all have ended.

use std::ops::Range;

use super::record::{ForfeitedGame, PlayedGame};
use super::seat::{Seat, Seated};
use super::stop::Stop;
use super::turn_order::TurnOrder;
use crate::agent::{DuelResult, Fault, Placement, ShotRequest};
use crate::experiment::PreparedRow;
use crate::game::{Game, Mode, Rules, Side};
use crate::strategy::RuntimeOptions;

/// Plays the games of one row. Its arrays are indexed by [`Side`].
pub(super) struct Driver {
    rules: Rules,
    mode: Mode,
    games_per_unit: u64,
    opening: TurnOrder,
    seats: [Seat; 2],
    /// The most slots that all agents can fill.
    pub max_slots: usize,
    /// Whether duels must be played shot by shot.
    takes_turns: bool,
    /// By slot, the game in which each side shoots. In solo games the opponent has none.
    games: [Vec<Game>; 2],
    played: Vec<PlayedGame>,
    duels: Vec<Duel>,
    /// The slots that are waiting for a shot from each side.
    waiting: [Vec<usize>; 2],
    /// The slots in which the side that was last asked fired no legal shot.
    faults: Vec<(usize, Fault)>,
}

/// How far the turns of a duel have got.
#[derive(Clone, Copy)]
struct Duel {
    order: TurnOrder,
    /// The side whose turn it is. At the end it is the side that sank the fleet.
    shooter: Side,
    /// How many shots of each side have had their turn. Its log is longer if it fired ahead.
    shots_counted: [usize; 2],
}

impl Driver {
    /// Takes over the agents of `previous` where `row` has the same strategies.
    pub fn new(row: &PreparedRow, options: &RuntimeOptions, previous: Option<Self>) -> Self {
        let mut previous_seats = previous.map_or([None, None], |previous| previous.seats.map(Some));
        let seats = Side::BOTH.map(|side| Seat::new(row, side, options, previous_seats[side as usize].take()));
        let agents = || seats.iter().flat_map(|seat| &seat.0).map(|seated| &seated.agent);
        Self {
            rules: row.rules.clone(),
            mode: row.mode(),
            games_per_unit: row.games_per_unit,
            opening: TurnOrder::opening(row.first_seat, row.rules.turns),
            max_slots: agents().map(|agent| agent.max_slots()).min().unwrap_or(1),
            takes_turns: agents().any(|agent| agent.takes_turns()),
            seats,
            games: Default::default(),
            played: Vec::new(),
            duels: Vec::new(),
            waiting: Default::default(),
            faults: Vec::new(),
        }
    }

    /// Plays the game at `game_index` of each of `units`, of which there are at most [`Self::max_slots`].
    ///
    /// The games of a match must be played in order, from the first.
    #[inline]
    pub fn play(&mut self, units: Range<u64>, game_index: u64) -> Result<&mut [PlayedGame], Stop> {
        let slots = (units.end - units.start) as usize;
        while self.played.len() < slots {
            self.add_slot();
        }

        for (slot, unit) in units.enumerate() {
            let played = &mut self.played[slot];
            played.number = unit * self.games_per_unit + game_index;
            played.fallback_layouts = 0;
            played.forfeit = None;
            if game_index == 0 {
                self.seats.iter_mut().flat_map(Seat::agents).for_each(|agent| agent.begin_match(slot));
            }
            match self.mode {
                Mode::Solo => self.begin_solo_game(slot, unit)?,
                Mode::Match => self.begin_duel(slot, unit, game_index)?,
            }
        }

        while self.waiting.iter().any(|slots| !slots.is_empty()) {
            for &side in Side::shooting_in(self.mode) {
                self.ask_for_shots(side)?;
            }
        }

        for slot in 0..slots {
            self.end_game(slot);
        }
        Ok(&mut self.played[..slots])
    }

    #[cold]
    fn add_slot(&mut self) {
        self.played.push(PlayedGame::default());
        self.seats.iter_mut().for_each(Seat::add_slot);
        self.duels.push(Duel { order: self.opening, shooter: Side::Player, shots_counted: [0; 2] });
        for &side in Side::shooting_in(self.mode) {
            self.games[side as usize].push(Game::without_fleet(&self.rules));
        }
    }

    #[inline(always)]
    fn begin_solo_game(&mut self, slot: usize, number: u64) -> Result<(), Stop> {
        self.seats[Side::Opponent as usize].begin_game(slot, 0, number);
        if self.place(slot, Side::Opponent)? {
            self.seats[Side::Opponent as usize].defence().agent.end_solo_game(slot);
            self.seats[Side::Player as usize].begin_game(slot, 0, number);
            self.fire_ahead(slot, Side::Player, usize::MAX);
            if !self.games[Side::Player as usize][slot].is_over() {
                self.waiting[Side::Player as usize].push(slot);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn begin_duel(&mut self, slot: usize, match_index: u64, game_index: u64) -> Result<(), Stop> {
        let order = self.opening.in_game(match_index, game_index);
        self.duels[slot] = Duel { order, shooter: order.first(), shots_counted: [0; 2] };
        self.played[slot].first_mover = Some(order.first());
        for seat in &mut self.seats {
            seat.begin_game(slot, match_index, game_index);
        }
        if !(self.place(slot, order.first())? && self.place(slot, order.second())?) {
            return Ok(());
        }

        // A built-in attack does not react to the opponent during a game, so it fires all its shots at once. The two
        // sides are then never compiled together. It learns only from the shots that counted.
        self.fire_ahead(slot, order.first(), usize::MAX);
        if self.takes_turns {
            self.fire_ahead(slot, order.second(), usize::MAX);
            if let Some(next) = self.take_turns(slot) {
                self.waiting[next as usize].push(slot);
            }
        } else {
            // The second side wins only with fewer shots, so it need not fire as many.
            let first_shots = self.games[order.first() as usize][slot].attempt.log.len();
            self.fire_ahead(slot, order.second(), first_shots - 1);
            let (winner, shots_counted) = order.settle(self.games.each_ref().map(|games| &*games[slot].attempt.log));
            self.duels[slot] = Duel { order, shooter: winner, shots_counted };
        }
        Ok(())
    }

    /// Has `side` place the ships that the other side shoots at. Returns false if it forfeits.
    #[inline(always)]
    fn place(&mut self, slot: usize, side: Side) -> Result<bool, Stop> {
        let Seated { agent, randoms, .. } = self.seats[side as usize].defence();
        let game = &mut self.games[side.other() as usize][slot];
        match agent.place(slot, &mut randoms[slot], &mut game.attempt.target) {
            Ok(placement) => {
                self.played[slot].fallback_layouts += u64::from(placement == Placement::Fallback);
                game.begin();
                Ok(true)
            }
            Err(fault) => {
                for game in self.games.iter_mut().filter_map(|games| games.get_mut(slot)) {
                    game.attempt.target.berths.clear();
                    game.begin();
                }
                self.forfeit(slot, side, fault)?;
                Ok(false)
            }
        }
    }

    #[inline(always)]
    fn fire_ahead(&mut self, slot: usize, side: Side, max_shots: usize) {
        let Seated { agent, randoms, .. } = self.seats[side as usize].attack();
        agent.fire_ahead(&mut self.games[side as usize][slot], &randoms[slot], max_shots);
    }

    /// Has `side` fire one shot in each slot that is waiting for it.
    fn ask_for_shots(&mut self, side: Side) -> Result<(), Stop> {
        let mut slots = std::mem::take(&mut self.waiting[side as usize]);
        let Seated { agent, randoms, .. } = self.seats[side as usize].attack();
        if !slots.is_empty() {
            let games = &mut self.games[side as usize];
            agent.shoot(ShotRequest { slots: &slots, games, randoms, faults: &mut self.faults });
        }

        while let Some((slot, fault)) = self.faults.pop() {
            slots.retain(|&other| other != slot);
            self.forfeit(slot, side, fault)?;
        }
        match self.mode {
            Mode::Solo => slots.retain(|&slot| !self.games[side as usize][slot].is_over()),
            Mode::Match => slots.retain(|&slot| match self.take_turns(slot) {
                Some(next) if next != side => {
                    self.waiting[next as usize].push(slot);
                    false
                }
                next => next.is_some(),
            }),
        }
        self.waiting[side as usize] = slots;
        Ok(())
    }

    /// Gives the shots that have been fired in `slot` their turns. Returns the side that must then be asked for one,
    /// or None if the duel is won.
    #[inline]
    fn take_turns(&mut self, slot: usize) -> Option<Side> {
        let Duel { order, shooter, shots_counted } = &mut self.duels[slot];
        loop {
            let game = &self.games[*shooter as usize][slot];
            let counted = &mut shots_counted[*shooter as usize];
            let Some(&cell) = game.attempt.log.shots().get(*counted) else { return Some(*shooter) };
            *counted += 1;

            self.seats[shooter.other() as usize].agents().for_each(|agent| agent.observe_incoming(slot, cell));
            if *counted == game.attempt.log.len() && game.is_over() {
                return None;
            }
            *shooter = order.after(*shooter, *counted, &game.attempt.log);
        }
    }

    /// Ends the game of `slot` with a forfeit by `side`, unless `fault` stops the row.
    #[cold]
    fn forfeit(&mut self, slot: usize, side: Side, fault: Fault) -> Result<(), Stop> {
        let stop = match fault {
            Fault::Forfeit(forfeit) => {
                let played = &mut self.played[slot];
                played.forfeit = Some(ForfeitedGame { number: played.number, side, forfeit });
                return Ok(());
            }
            Fault::CannotStart(failure) => Stop::CannotStart(side, failure),
            Fault::Fatal(error) => Stop::Fatal(error),
        };
        self.waiting = Default::default();
        self.faults.clear();
        Err(stop)
    }

    /// Tells the agents how the game of `slot` ended, and moves it into its record.
    #[inline(always)]
    fn end_game(&mut self, slot: usize) {
        let PlayedGame { record, forfeit, .. } = &mut self.played[slot];
        record.forfeited = forfeit.as_ref().map(|game| game.side);
        record.luck = None;

        if self.mode == Mode::Match {
            let Duel { shooter, shots_counted, .. } = self.duels[slot];
            let winner = record.forfeited.map_or(shooter, Side::other);
            record.winner = Some(winner);
            for (games, shots) in self.games.iter_mut().zip(shots_counted) {
                games[slot].attempt.log.truncate(shots);
            }
            for (side, seat) in Side::BOTH.into_iter().zip(&mut self.seats) {
                let incoming = &self.games[side.other() as usize][slot].attempt.log;
                let game = &self.games[side as usize][slot];
                for Seated { agent, strategy, .. } in &mut seat.0 {
                    agent.end_duel(
                        slot,
                        &DuelResult { won: side == winner, may_learn: strategy.remembers, game, incoming },
                    );
                }
            }
        } else {
            self.seats[Side::Player as usize].attack().agent.end_solo_game(slot);
        }

        for &side in Side::shooting_in(self.mode) {
            std::mem::swap(&mut record.attempts[side as usize], &mut self.games[side as usize][slot].attempt);
        }
    }
}
