//! Playing several matches side by side, so that attacks in lanes get a game from each at once.
//!
//! The games of one match cannot be played together, since each may depend on the earlier ones.

use std::ops::Range;

use super::chunk::Chunk;
use super::duel::streams_of;
use super::game::{Attempt, Game, PlayedGame};
use super::stop::Stop;
use super::turn_order::TurnOrder;
use crate::experiment::{PreparedPlayer, PreparedRow, Side};
use crate::game::ShotLog;
use crate::halt::Halt;
use crate::kernel::lanes::{Batch, BatchGame, LaneAttack};
use crate::kernel::{Backend, OrientationMemory};
use crate::random::{GameStreams, Random};
use crate::strategy::{BuiltinDefence, MakeDefence, RuntimeOptions, StrategyFactory};

/// With more matches for each lane, fewer lanes are idle. But their games must fit the cache.
const MAX_MATCHES_PER_LANE: u64 = 4;

/// Plays the matches of a row whose attacks both play in lanes, and whose defences are built in.
pub(super) struct GroupDriver {
    /// Indexed by [`Side`].
    sides: [SharedSide; 2],
    matches: Vec<Match>,
    backend: Backend,
    games_per_match: u64,
    opening: TurnOrder,
    halt: Halt,
}

/// What one side uses in all the matches.
struct SharedSide {
    attack: Box<dyn LaneAttack>,
    make_defence: MakeDefence,
    streams: GameStreams,
}

/// One of the matches that are being played. The arrays are indexed by [`Side`].
struct Match {
    defences: [Box<dyn BuiltinDefence>; 2],
    memories: [OrientationMemory; 2],
    /// The current game, and its streams for shooting.
    game: Game,
    shooting: [Random; 2],
    /// The player's wins so far.
    wins: u64,
}

impl SharedSide {
    fn new(row: &PreparedRow, side: Side, strategies: &PreparedPlayer, backend: Backend) -> Option<Self> {
        let StrategyFactory::BuiltinDefence(make_defence) = &strategies.defence.factory else { return None };
        Some(Self {
            attack: strategies.attack.factory.in_lanes(backend).filter(|attack| attack.suits_small_batches())?,
            make_defence: make_defence.clone(),
            streams: streams_of(row, side, strategies),
        })
    }
}

impl GroupDriver {
    /// None if the row's matches are to be played one at a time.
    pub fn new(row: &PreparedRow, opponent: &PreparedPlayer, options: &RuntimeOptions) -> Option<Self> {
        let backend = options.backend;
        Some(Self {
            sides: [
                SharedSide::new(row, Side::Player, &row.player, backend)?,
                SharedSide::new(row, Side::Opponent, opponent, backend)?,
            ],
            matches: Vec::new(),
            backend,
            games_per_match: row.games_per_unit(),
            opening: TurnOrder::opening(row.first_seat, row.rules.turns),
            halt: options.halt.clone(),
        })
    }

    fn lanes(&self) -> u64 {
        self.sides[0].attack.lanes() as u64
    }

    /// Fewer matches are faster one at a time, since an idle lane costs as much as a busy one.
    pub fn min_matches(&self) -> u64 {
        self.lanes() * 3 / 4
    }

    pub fn max_matches(&self) -> u64 {
        self.lanes() * MAX_MATCHES_PER_LANE
    }

    /// Plays all the matches `indices` into `chunk`. Their games are added out of order, so none may be recorded.
    pub fn play_matches(&mut self, indices: Range<u64>, chunk: &mut Chunk) -> Result<(), Stop> {
        self.begin_matches((indices.end - indices.start) as usize);
        for game_index in 0..self.games_per_match {
            self.halt.check()?;
            self.place(indices.start, game_index);
            self.fire();

            for (match_index, current) in indices.clone().zip(&mut self.matches) {
                let order = self.opening.in_game(match_index, game_index);
                current.end_game(order, &self.sides);
                let number = match_index * self.games_per_match + game_index;
                chunk.add_duel(game_index, order.first(), PlayedGame { number, game: &current.game, forfeit: None })?;
            }
        }

        for current in &self.matches {
            chunk.end_match(current.wins);
        }
        Ok(())
    }

    fn begin_matches(&mut self, count: usize) {
        self.matches.resize_with(count, || Match {
            defences: self.sides.each_ref().map(|side| (side.make_defence)(self.backend)),
            memories: Default::default(),
            game: Game::default(),
            shooting: [Random::new(0), Random::new(0)],
            wins: 0,
        });
        for current in &mut self.matches {
            current.defences.iter_mut().for_each(|defence| defence.forget());
            current.memories = Default::default();
            current.wins = 0;
        }
    }

    fn place(&mut self, first_match: u64, game_index: u64) {
        for (match_index, Match { defences, game, shooting, .. }) in (first_match..).zip(&mut self.matches) {
            game.begin();
            *shooting = self.sides.each_ref().map(|side| side.streams.shooting.game(match_index, game_index));
            for side in Side::BOTH {
                let random = &mut self.sides[side as usize].streams.placing.game(match_index, game_index);
                let placement = defences[side as usize].place(random, &mut game.attempt_mut(side.other()).target);
                game.count_placement(placement);
            }
        }
    }

    /// Has both sides sink the whole fleet.
    fn fire(&mut self) {
        for (side, shared) in self.sides.iter_mut().enumerate() {
            shared.attack.play_batch(&mut SideGames { matches: &mut self.matches, side, started: 0 });
        }
    }
}

/// One side's part in the current game of every match.
struct SideGames<'a> {
    matches: &'a mut [Match],
    side: usize,
    started: usize,
}

impl Batch for SideGames<'_> {
    fn start(&mut self) -> Option<BatchGame<'_>> {
        let (slot, side) = (self.started, self.side);
        let Match { game, shooting, memories, .. } = self.matches.get(slot)?;
        self.started += 1;
        Some(BatchGame { slot, layout: &game.attempts[side].target, random: &shooting[side], memory: memories[side] })
    }

    fn log(&mut self, slot: usize) -> &mut ShotLog {
        &mut self.matches[slot].game.attempts[self.side].log
    }

    fn finish(&mut self, _: usize) {}
}

impl Match {
    /// Drops the shots that came after the end of the game, and lets both sides learn from it.
    fn end_game(&mut self, order: TurnOrder, sides: &[SharedSide; 2]) {
        let (winner, shots_counted) = order.settle(self.game.attempts.each_ref().map(|attempt| &attempt.log));
        self.game.end_duel(winner, shots_counted);
        self.wins += u64::from(winner == Side::Player);

        for side in Side::BOTH {
            let Attempt { target, log } = self.game.attempt(side);
            sides[side as usize].attack.learn(target, log, &mut self.memories[side as usize]);
            self.defences[side.other() as usize].learn(log);
        }
    }
}
