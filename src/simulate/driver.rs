//! The driver holds many games, and asks the agents for a layout and then for a shot in each.
//!
//! Each slot has one solo game, or the current duel of one match. All slots start together, and the next games start
//! when all have ended.

use std::ops::Range;

use super::record::{ForfeitedGame, PlayedGame};
use super::seat::{Seat, Seated};
use super::stop::Stop;
use super::turn_order::TurnOrder;
use crate::agent::{Costs, DuelResult, Fault, Placement, ShotRequest};
use crate::experiment::PreparedRow;
use crate::game::{Game, Mode, Rules, Salvo, Side};
use crate::strategy::RuntimeOptions;

/// Plays the games of one row. Its arrays are indexed by [`Side`].
pub(super) struct Driver {
    rules: Rules,
    mode: Mode,
    games_per_unit: u64,
    opening: TurnOrder,
    seats: [Seat; 2],
    /// The most slots that the defence of solo games can fill. It needs them only while it places.
    defence_slots: usize,
    /// The slots of the current games.
    slots: usize,
    /// How often the agents have been asked for answers, since this was last set to 0.
    pub rounds: u64,
    /// Whether an agent must hear of each incoming shot in its turn.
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
        Self {
            rules: row.rules.clone(),
            mode: row.mode(),
            games_per_unit: row.games_per_unit,
            opening: TurnOrder::opening(row.first_seat, row.rules.turns),
            defence_slots: 1,
            slots: 0,
            rounds: 0,
            takes_turns: seats.iter().flat_map(|seat| &seat.0).any(|seated| seated.agent.takes_turns()),
            seats,
            games: Default::default(),
            played: Vec::new(),
            duels: Vec::new(),
            waiting: Default::default(),
            faults: Vec::new(),
        }
    }

    /// The most slots that the agents can fill, and gain by. Their bots are started for this.
    pub fn max_slots(&mut self) -> Result<usize, Stop> {
        let mut limits = [None; 2];
        for side in Side::BOTH {
            limits[side as usize] = self.seats[side as usize].max_slots().map_err(|fault| stop(side, 0, fault))?;
        }
        let [player, opponent] = limits;
        self.defence_slots = opponent.unwrap_or(1);
        let limit = match self.mode {
            Mode::Solo => player.or(opponent),
            Mode::Match => limits.into_iter().flatten().min(),
        };
        Ok(limit.unwrap_or(1))
    }

    /// See [`Agent::limit_slots`](crate::agent::Agent::limit_slots).
    pub fn limit_slots(&mut self, side: Side, slots: usize, reason: &str) {
        self.seats[side as usize].agents().for_each(|agent| agent.limit_slots(slots, reason));
    }

    /// See [`Agent::doubt_slots`](crate::agent::Agent::doubt_slots).
    pub fn doubt_slots(&mut self, reason: &str) {
        self.seats.iter_mut().flat_map(Seat::agents).for_each(|agent| agent.doubt_slots(reason));
    }

    /// Has the agents drop their games and the costs of those. One side may be `to_blame`.
    pub fn abandon_games(&mut self, to_blame: Option<Side>) {
        for (side, seat) in Side::BOTH.into_iter().zip(&mut self.seats) {
            seat.agents().for_each(|agent| agent.abandon_games(to_blame == Some(side)));
        }
        self.take_costs();
    }

    /// By [`Side`], the costs since the last call.
    pub fn take_costs(&mut self) -> [Costs; 2] {
        self.seats.each_mut().map(|seat| {
            let mut costs = Costs::default();
            seat.agents().for_each(|agent| costs.add(agent.take_costs()));
            costs
        })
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

        self.slots = slots;
        for (played, unit) in self.played.iter_mut().zip(units.clone()) {
            played.number = unit * self.games_per_unit + game_index;
            played.fallback_layouts = 0;
            played.forfeit = None;
        }
        match self.mode {
            Mode::Solo => self.begin_solo_games()?,
            Mode::Match => self.begin_duels(units, game_index)?,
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
            let games = &mut self.games[side as usize];
            games.push(games.first().cloned().unwrap_or_else(|| Game::without_fleet(&self.rules)));
        }
    }

    #[inline(always)]
    fn begin_solo_games(&mut self) -> Result<(), Stop> {
        let mut first = 0;
        while first < self.slots {
            let slots = first..self.slots.min(first + self.defence_slots);
            first = slots.end;
            self.rounds += 1;

            let defence = &mut self.seats[Side::Opponent as usize];
            for (own_slot, &PlayedGame { number, .. }) in self.played[slots.clone()].iter().enumerate() {
                defence.begin_match(own_slot);
                defence.begin_game(own_slot, number, 0, number);
                defence.defence().agent.expect_to_place(own_slot);
            }
            for (own_slot, slot) in slots.enumerate() {
                self.seats[Side::Player as usize].begin_match(slot);
                if self.place(slot, Side::Opponent, own_slot)? {
                    self.seats[Side::Opponent as usize].defence().agent.end_solo_game(own_slot);
                    self.begin_solo_attack(slot);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn begin_solo_attack(&mut self, slot: usize) {
        let number = self.played[slot].number;
        self.seats[Side::Player as usize].begin_game(slot, number, 0, number);
        self.fire_ahead(slot, Side::Player, usize::MAX);
        if !self.games[Side::Player as usize][slot].is_over() {
            self.waiting[Side::Player as usize].push(slot);
        }
    }

    #[inline(always)]
    fn begin_duels(&mut self, matches: Range<u64>, game_index: u64) -> Result<(), Stop> {
        for (slot, match_index) in matches.enumerate() {
            let order = self.opening.in_game(match_index, game_index);
            self.duels[slot] = Duel { order, shooter: order.first(), shots_counted: [0; 2] };
            self.played[slot].first_mover = Some(order.first());
            for seat in &mut self.seats {
                if game_index == 0 {
                    seat.begin_match(slot);
                }
                seat.begin_game(slot, self.played[slot].number, match_index, game_index);
            }
        }

        // The second side is not asked for a layout if the first has forfeited.
        self.place_in_duels(TurnOrder::first)?;
        self.place_in_duels(TurnOrder::second)?;
        for slot in 0..self.slots {
            if self.played[slot].forfeit.is_none() {
                self.begin_shooting(slot);
            }
        }
        Ok(())
    }

    /// Has one side of each duel that is not forfeited place its ships.
    #[inline(always)]
    fn place_in_duels(&mut self, side_of: impl Fn(TurnOrder) -> Side) -> Result<(), Stop> {
        self.rounds += 1;
        for slot in (0..self.slots).filter(|&slot| self.played[slot].forfeit.is_none()) {
            self.seats[side_of(self.duels[slot].order) as usize].defence().agent.expect_to_place(slot);
        }
        for slot in 0..self.slots {
            if self.played[slot].forfeit.is_none() {
                self.place(slot, side_of(self.duels[slot].order), slot)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn begin_shooting(&mut self, slot: usize) {
        let order = self.duels[slot].order;
        if self.rules.salvo == Salvo::Ships {
            // The size of each volley depends on the opponent's shots, so nobody can fire ahead.
            return self.waiting[order.first() as usize].push(slot);
        }

        // A built-in attack does not react to the opponent during a game, so it fires all its shots at once. The two
        // sides are then never compiled together. It learns only from the shots that counted.
        self.fire_ahead(slot, order.first(), usize::MAX);
        if self.takes_turns || self.rules.has_salvo() {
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
    }

    /// Has `side` place the ships that the other side shoots at in `slot`, which is `own_slot` to its defence. Returns
    /// false if it forfeits.
    #[inline(always)]
    fn place(&mut self, slot: usize, side: Side, own_slot: usize) -> Result<bool, Stop> {
        let Seated { agent, randoms, .. } = self.seats[side as usize].defence();
        let game = &mut self.games[side.other() as usize][slot];
        match agent.place(own_slot, &mut randoms[own_slot], &mut game.attempt.target) {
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
        agent.fire_ahead(slot, &mut self.games[side as usize][slot], &randoms[slot], max_shots);
    }

    /// Has `side` fire in each slot that is waiting for it.
    fn ask_for_shots(&mut self, side: Side) -> Result<(), Stop> {
        let mut slots = std::mem::take(&mut self.waiting[side as usize]);
        let Seated { agent, randoms, .. } = self.seats[side as usize].attack();
        if !slots.is_empty() {
            let games = &mut self.games[side as usize];
            self.rounds += 1;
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

    /// Gives the volleys that have been fired in `slot` their turns. Returns the side that must then be asked for a shot,
    /// or None if the duel is won.
    #[inline]
    fn take_turns(&mut self, slot: usize) -> Option<Side> {
        let Duel { order, shooter, shots_counted } = &mut self.duels[slot];
        loop {
            let [player, opponent] = self.games.each_mut().map(|games| &mut games[slot]);
            let (game, incoming) = if *shooter == Side::Player { (player, opponent) } else { (opponent, player) };
            let counted = &mut shots_counted[*shooter as usize];
            let volley = game.attempt.log.volley_of(*counted);
            let Some(cells) = game.attempt.log.shots().get(volley.clone()) else {
                game.count_own_ships(incoming);
                return Some(*shooter);
            };
            *counted = volley.end;

            if self.takes_turns {
                for agent in self.seats[shooter.other() as usize].agents() {
                    cells.iter().for_each(|&cell| agent.observe_incoming(slot, cell));
                }
            }
            if *counted == game.attempt.log.len() && game.is_over() {
                return None;
            }
            *shooter = order.after(*shooter, volley, &game.attempt.log);
        }
    }

    /// Ends the game of `slot` with a forfeit by `side`, unless `fault` ends all the current games.
    #[cold]
    fn forfeit(&mut self, slot: usize, side: Side, fault: Fault) -> Result<(), Stop> {
        let is_solo_defence = self.mode == Mode::Solo && side == Side::Opponent;
        let is_alone = self.slots == 1 || (is_solo_defence && self.defence_slots == 1);
        let played = &mut self.played[slot];
        match fault {
            Fault::Forfeit(forfeit) if is_alone || !forfeit.reason.ends_all_slots() => {
                played.forfeit = Some(ForfeitedGame { number: played.number, side, forfeit });
                Ok(())
            }
            fault => {
                self.waiting = Default::default();
                self.faults.clear();
                Err(stop(side, played.number, fault))
            }
        }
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

/// The stop for a `fault` of `side` that is not held against the game with this `number` alone.
fn stop(side: Side, number: u64, fault: Fault) -> Stop {
    match fault {
        Fault::Forfeit(forfeit) => Stop::InGroup(ForfeitedGame { number, side, forfeit }),
        Fault::CannotStart(failure) => Stop::CannotStart(side, failure),
        Fault::Fatal(error) => Stop::Fatal(error),
    }
}
