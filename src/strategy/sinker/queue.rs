//! `sink=queue`, the sinker of Kobayashi Maru.
//!
//! It queues the sides of the first hit. When one of them hits, it keeps going in that direction, and queues the two
//! sides across it.

use crate::game::{Bits, CellIndex, Direction, Knowledge, Orientation, Outcome, Rules, Shot, set_bits};
use crate::kernel::Engine;
use crate::random::Random;

/// A cell to fire at, and the direction in which it lies from a hit.
#[derive(Clone, Copy)]
struct Probe {
    cell: CellIndex,
    direction: Direction,
}

pub(in crate::strategy) struct QueueSinker {
    /// The probes from `head` up to `tail` are waiting.
    probes: Box<[Probe]>,
    head: usize,
    tail: usize,
    /// The direction of the shot being fired, unless the hunt chose that shot.
    pub direction: Option<Direction>,
    /// After a hit, the next cell in the same direction. It goes before the queue.
    continuation: Option<Probe>,
    learns_orientation: bool,
    /// The chance that the horizontal sides of a first hit are queued before the vertical ones.
    horizontal_chance: f64,
}

impl QueueSinker {
    pub fn new(rules: &Rules, learns_orientation: bool) -> Self {
        // The first hit queues four sides and each later hit two. `enqueue_sides` may write one place past them.
        let capacity = 2 * rules.ship_cells() + 3;
        let unused = Probe { cell: CellIndex::default(), direction: Direction::Up };
        Self {
            probes: vec![unused; capacity].into(),
            head: 0,
            tail: 0,
            direction: None,
            continuation: None,
            learns_orientation,
            horizontal_chance: 0.5,
        }
    }

    /// Queues the free sides of `hit` that lie along `orientation`.
    #[inline(always)]
    fn enqueue_sides<B: Bits>(&mut self, knowledge: &Knowledge<B>, hit: CellIndex, orientation: Orientation) {
        // To avoid a branch, every side is written, and only a free one is counted.
        for direction in Direction::along(orientation) {
            let cell = knowledge.geometry.neighbour(hit, direction);
            self.probes[self.tail] = Probe { cell, direction };
            self.tail += usize::from(knowledge.free.contains(cell));
        }
    }

    /// Takes the first waiting probe whose cell is still `free`.
    #[inline(always)]
    fn next_probe<B: Bits>(&mut self, free: B) -> Option<Probe> {
        if let Some(probe) = self.continuation.take()
            && free.contains(probe.cell)
        {
            return Some(probe);
        }

        while self.head < self.tail {
            let probe = self.probes[self.head];
            self.head += 1;
            if free.contains(probe.cell) {
                return Some(probe);
            }
        }
        None
    }

    #[inline(always)]
    pub fn begin(&mut self) {
        self.head = 0;
        self.tail = 0;
        self.direction = None;
        self.continuation = None;
    }

    #[inline(always)]
    pub fn aim<E: Engine>(
        &mut self,
        engine: E,
        knowledge: &Knowledge<E::Bits>,
        free: E::Bits,
        random: &mut Random,
    ) -> Option<Shot<E::Bits>> {
        self.direction = None;
        if knowledge.open_hits.is_empty() {
            return None;
        }

        let probe = match self.next_probe(free) {
            Some(probe) => probe,
            None => random_probe(engine, knowledge, free, random)?,
        };
        self.direction = Some(probe.direction);
        Some(knowledge.geometry.shot(probe.cell))
    }

    #[inline(always)]
    pub fn observe<B: Bits>(&mut self, knowledge: &Knowledge<B>, shot: Shot<B>, outcome: Outcome, random: &mut Random) {
        if outcome == Outcome::Miss {
            return;
        }

        let hit = shot.cell;
        if let Some(direction) = self.direction {
            self.enqueue_sides(knowledge, hit, direction.orientation().perpendicular());
            let next = Probe { cell: knowledge.geometry.neighbour(hit, direction), direction };
            self.continuation = matches!(outcome, Outcome::Hit { .. }).then_some(next);
        } else {
            // The hunt has found a new ship, so the queue starts afresh.
            self.begin();
            let first = Orientation::horizontal_if(random.chance(self.horizontal_chance));
            self.enqueue_sides(knowledge, hit, first);
            self.enqueue_sides(knowledge, hit, first.perpendicular());
        }
    }

    pub fn forget(&mut self) {
        self.horizontal_chance = 0.5;
    }

    /// Moves the chance halfway towards the orientation of each ship that it sank.
    pub fn learn<B: Bits>(&mut self, knowledge: &Knowledge<B>) {
        if !self.learns_orientation {
            return;
        }
        for ship in knowledge.oriented_sunk_ships() {
            let is_horizontal = ship.orientation() == Orientation::Horizontal;
            self.horizontal_chance = self.horizontal_chance.midpoint(f64::from(is_horizontal));
        }
    }
}

/// A random `free` side of an open hit, directed away from a random open hit next to it.
#[inline(always)]
fn random_probe<E: Engine>(
    engine: E,
    knowledge: &Knowledge<E::Bits>,
    free: E::Bits,
    random: &mut Random,
) -> Option<Probe> {
    let cell = engine.pick(knowledge.geometry.sides(knowledge.open_hits) & free, random)?.cell;
    let sides = knowledge.geometry.neighbours(cell);
    let mut towards_hits = 0u32;
    for (index, side) in sides.into_iter().enumerate() {
        towards_hits |= u32::from(knowledge.open_hits.contains(side)) << index;
    }
    let drawn = random.below(towards_hits.count_ones() as usize);
    let towards_hit = Direction::ALL[set_bits(towards_hits).nth(drawn)?];
    Some(Probe { cell, direction: towards_hit.opposite() })
}
