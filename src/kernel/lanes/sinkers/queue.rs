//! `sink=queue`.
//!
//! A cell is one number here, with its row above [`ROW_SHIFT`] bits, and a direction is the step to the next cell.

use fearless_simd::Simd;

use crate::game::Rules;
use crate::kernel::lanes::boards::{Boards, Cells, Picker};
use crate::kernel::lanes::knowledge::{Knowledge, Outcomes};
use crate::kernel::lanes::numbers::{Lanes, Mask};
use crate::kernel::lanes::random::{Chances, Generators};

/// There are more column numbers than columns, so that a step off the board's side does not land in another row.
const ROW_SHIFT: u32 = 5;
const STEP_DOWN: i16 = 1 << ROW_SHIFT;
/// In the order of [`Direction::ALL`](crate::game::Direction::ALL).
const STEPS: [i16; 4] = [-STEP_DOWN, STEP_DOWN, -1, 1];

#[inline(always)]
fn pack<S: Simd>(cells: Cells<S>) -> Lanes<S> {
    cells.row << ROW_SHIFT | cells.column
}

#[inline(always)]
fn unpack<S: Simd>(cells: Lanes<S>) -> Cells<S> {
    Cells { row: cells >> ROW_SHIFT, column: cells & (STEP_DOWN - 1) }
}

/// The cells to fire at, and the directions in which they lie from a hit.
#[derive(Clone, Copy)]
struct Probes<S: Simd> {
    cell: Lanes<S>,
    step: Lanes<S>,
}

impl<S: Simd> Probes<S> {
    #[inline(always)]
    fn replace(&mut self, among: Mask<S>, others: Self) {
        self.cell = among.select(others.cell, self.cell);
        self.step = among.select(others.step, self.step);
    }
}

/// A game starts with a hunting hit, which resets the queue. So there is nothing to do when a game begins.
pub(in crate::kernel::lanes) struct Queue<S: Simd> {
    pub horizontal_chances: Chances<S>,
    /// Each stands for the two sides of a hit along one orientation: twice the hit's cell, plus 1 if it is vertical.
    pairs: Vec<Lanes<S>>,
    pair_count: Lanes<S>,
    /// At least the `pair_count` of every lane that is sinking.
    depth: usize,
    /// How many sides have been taken from `pairs`.
    sides_taken: Lanes<S>,
    /// The last shot, in the lanes where this sinker chose it.
    last: Probes<S>,
    chose_last: Mask<S>,
    /// The lanes that go on in the direction of their last shot.
    continues: Mask<S>,
    /// Scratch space, for the lanes whose queue runs out.
    sides: Boards<S>,
    picker: Picker<S>,
}

impl<S: Simd> Queue<S> {
    pub fn new(simd: S, rules: &Rules) -> Self {
        let zero = Lanes::zero(simd);
        Self {
            horizontal_chances: Chances::splat(simd, 0.0),
            pairs: vec![zero; rules.ship_cells() + 2],
            pair_count: zero,
            depth: 0,
            sides_taken: zero,
            last: Probes { cell: zero, step: zero },
            chose_last: Mask::none(simd),
            continues: Mask::none(simd),
            sides: Boards::empty(simd),
            picker: Picker::new(simd),
        }
    }

    /// The lanes that have a shot, and their cells.
    #[inline(always)]
    pub fn aim(
        &mut self,
        knowledge: &Knowledge<S>,
        playing: Mask<S>,
        random: &mut Generators<S>,
    ) -> (Mask<S>, Cells<S>) {
        let Knowledge { shape, free, open_hits, .. } = knowledge;
        let sinking = playing & !shape.is_empty(open_hits);

        self.depth = (self.pair_count & sinking).greatest() as usize;

        let mut probes = Probes { cell: self.last.cell + self.last.step, step: self.last.step };
        let mut searching = sinking & !(self.continues & shape.contains(free, unpack(probes.cell)));
        loop {
            let taking = searching & (self.pair_count << 1).exceeds(self.sides_taken);
            if !taking.any() {
                break;
            }
            probes.replace(taking, self.take_sides(knowledge, taking));
            searching &= !(taking & shape.contains(free, unpack(probes.cell)));
        }
        if searching.any() {
            searching &= !self.draw_probes(knowledge, searching, random, &mut probes);
        }

        self.last = probes;
        self.chose_last = sinking & !searching;
        (self.chose_last, unpack(probes.cell))
    }

    /// Takes the next side from the queue of each lane in `taking`.
    #[inline(always)]
    fn take_sides(&mut self, knowledge: &Knowledge<S>, taking: Mask<S>) -> Probes<S> {
        let position = self.sides_taken >> 1;
        let mut pair = knowledge.shape.zero();
        for (index, &queued) in (0..).zip(&self.pairs[..self.depth]) {
            pair = pair.add_where(position.equals(index), queued);
        }

        let forward = (pair & 1).is_zero().select(1, STEP_DOWN);
        let step = (self.sides_taken & 1).is_zero().select(-forward, forward);
        self.sides_taken += taking;
        Probes { cell: (pair >> 1) + step, step }
    }

    /// Draws a free side of an open hit, directed away from a random open hit next to it.
    /// Returns the lanes that have one.
    #[inline(always)]
    fn draw_probes(
        &mut self,
        knowledge: &Knowledge<S>,
        among: Mask<S>,
        random: &mut Generators<S>,
        probes: &mut Probes<S>,
    ) -> Mask<S> {
        let Knowledge { shape, free, open_hits, .. } = knowledge;
        for row in shape.rows() {
            self.sides[row] = open_hits.sides(row) & free[row];
        }
        let sides = self.picker.count(shape, &self.sides);
        let drawing = among & sides.exceeds(0);
        let cell = pack(self.picker.nth(shape, &self.sides, random.below(sides, drawing)));

        let mut leads_to_hit = [drawing; STEPS.len()];
        let mut count = shape.zero();
        for (leads_to_hit, step) in leads_to_hit.iter_mut().zip(STEPS) {
            *leads_to_hit &= shape.contains(open_hits, unpack(cell + step));
            count += *leads_to_hit;
        }

        let mut rank = random.below(count, drawing);
        for (leads_to_hit, step) in leads_to_hit.into_iter().zip(STEPS) {
            probes.replace(leads_to_hit & rank.is_zero(), Probes { cell, step: shape.splat(-step) });
            rank -= leads_to_hit;
        }
        drawing
    }

    #[inline(always)]
    pub fn observe(&mut self, outcomes: &Outcomes<S>, random: &mut Generators<S>) {
        let horizontal_pair = pack(outcomes.cells) << 1;
        let follows_up = outcomes.is_hit & self.chose_last;
        self.continues = follows_up & !outcomes.announces_sinking;

        // A hit of this sinker queues the sides across its direction.
        let pair_across = horizontal_pair | (self.last.step & 1);
        let position = follows_up.select(self.pair_count, -1);
        for (index, pair) in (0..).zip(&mut self.pairs[..=self.depth]) {
            *pair = position.equals(index).select(pair_across, *pair);
        }
        self.pair_count += follows_up;

        let finds_ship = outcomes.is_hit & !self.chose_last;
        let first_pair = horizontal_pair + !random.chance(&self.horizontal_chances, finds_ship);
        self.pairs[0] = finds_ship.select(first_pair, self.pairs[0]);
        self.pairs[1] = finds_ship.select(first_pair ^ 1, self.pairs[1]);
        self.pair_count = finds_ship.select(2, self.pair_count);
        self.sides_taken &= !finds_ship;
    }
}
