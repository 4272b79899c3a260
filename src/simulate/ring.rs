//! The solo games that an attack in lanes has in flight. They may finish in any order, and are handed on in theirs.

use std::ops::Range;

use super::game::Game;
use crate::experiment::Side;
use crate::game::ShotLog;
use crate::kernel::OrientationMemory;
use crate::kernel::lanes::{Batch, BatchGame, LaneAttack};
use crate::random::{GameStreams, Random};
use crate::strategy::BuiltinDefence;

/// While a long game holds up the ring, the other lanes go on through this many.
const SLOTS_PER_LANE: usize = 4;
/// Seeding a game is one long chain of multiplications. Those of several games overlap if they are done together.
const SEEDED_AT_ONCE: usize = 16;

/// A ring buffer of games. It grows only as needed, since a game is large.
#[derive(Default)]
pub(super) struct GameRing {
    slots: Vec<Slot>,
}

#[derive(Default)]
struct Slot {
    game: Game,
    is_finished: bool,
}

impl GameRing {
    /// Plays the games `numbers`: at least one, and it starts no more once `should_pause` returns true.
    pub fn play(
        &mut self,
        attack: &mut dyn LaneAttack,
        defence: &mut dyn BuiltinDefence,
        streams: GameStreams,
        numbers: Range<u64>,
        should_pause: impl Fn() -> bool,
        on_finish: impl FnMut(u64, &mut Game),
    ) {
        let size = (attack.lanes() * SLOTS_PER_LANE).next_power_of_two();
        if self.slots.len() < size {
            self.slots.resize_with(size, Slot::default);
        }

        let mut games = SoloGames {
            slots: &mut self.slots[..size],
            defence,
            streams,
            seeded: std::array::from_fn(|_| [Random::new(0), Random::new(0)]),
            first: numbers.start,
            in_flight: numbers.start..numbers.start,
            end: numbers.end,
            should_pause,
            on_finish,
        };
        attack.play_batch(&mut games);
        games.hand_on();
    }
}

struct SoloGames<'a, P, F> {
    /// By a game's number, modulo their count, which is a power of two.
    slots: &'a mut [Slot],
    defence: &'a mut dyn BuiltinDefence,
    streams: GameStreams,
    /// The streams for placing and for shooting of the next games.
    seeded: [[Random; 2]; SEEDED_AT_ONCE],
    /// The numbers of the first game, of those that are started but not handed on, and of the first not to start.
    first: u64,
    in_flight: Range<u64>,
    end: u64,
    should_pause: P,
    on_finish: F,
}

impl<P, F: FnMut(u64, &mut Game)> SoloGames<'_, P, F> {
    #[inline(always)]
    fn slot_of(&self, number: u64) -> usize {
        number as usize & (self.slots.len() - 1)
    }

    fn is_full(&self) -> bool {
        self.in_flight.end - self.in_flight.start == self.slots.len() as u64
    }

    /// Hands on the games before the first that is not finished.
    fn hand_on(&mut self) {
        loop {
            let oldest = &mut self.slots[self.slot_of(self.in_flight.start)];
            if !std::mem::take(&mut oldest.is_finished) {
                return;
            }
            (self.on_finish)(self.in_flight.start, &mut oldest.game);
            self.in_flight.start += 1;
        }
    }
}

impl<P: Fn() -> bool, F: FnMut(u64, &mut Game)> Batch for SoloGames<'_, P, F> {
    fn start(&mut self) -> Option<BatchGame<'_>> {
        if self.is_full() {
            self.hand_on();
        }
        let number = self.in_flight.end;
        if number > self.first && (self.should_pause)() {
            self.end = number;
        }
        if number >= self.end || self.is_full() {
            return None;
        }
        self.in_flight.end += 1;

        let position = (number - self.first) as usize % SEEDED_AT_ONCE;
        if position == 0 {
            for (number, streams) in (number..self.end).zip(&mut self.seeded) {
                *streams = [self.streams.placing.game(0, number), self.streams.shooting.game(0, number)];
            }
        }

        let slot = self.slot_of(number);
        let [placing, shooting] = &mut self.seeded[position];
        let game = &mut self.slots[slot].game;
        game.begin();
        self.defence.forget();
        let placement = self.defence.place(placing, &mut game.attempt_mut(Side::Player).target);
        game.count_placement(placement);

        let layout = &game.attempt(Side::Player).target;
        Some(BatchGame { slot, layout, random: shooting, memory: OrientationMemory::default() })
    }

    fn log(&mut self, slot: usize) -> &mut ShotLog {
        &mut self.slots[slot].game.attempt_mut(Side::Player).log
    }

    fn finish(&mut self, slot: usize) {
        self.slots[slot].is_finished = true;
    }
}
