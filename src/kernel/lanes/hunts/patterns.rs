//! The hunts of `parity` and `kobayashi`, which draw a fixed pattern of cells for each game.

use fearless_simd::Simd;

use crate::game::Wide;
use crate::kernel::lanes::KobayashiPlan;
use crate::kernel::lanes::boards::{Boards, Shape};
use crate::kernel::lanes::knowledge::Knowledge;
use crate::kernel::lanes::numbers::Mask;
use crate::kernel::lanes::random::{Chances, Generators};

/// One of two sets of cells for each lane.
struct Pattern<S: Simd> {
    options: [Boards<S>; 2],
    current: Boards<S>,
}

impl<S: Simd> Pattern<S> {
    fn new(shape: &Shape<S>, options: [Wide; 2]) -> Self {
        Self { options: options.map(|cells| shape.boards_of(cells)), current: Boards::empty(shape.simd) }
    }

    #[inline(always)]
    fn choose(&mut self, shape: &Shape<S>, starting: Mask<S>, takes_first: Mask<S>) {
        let [first, second] = &self.options;
        for row in shape.rows() {
            self.current[row] = starting.select(takes_first.select(first[row], second[row]), self.current[row]);
        }
    }
}

pub(in crate::kernel::lanes) struct Parity<S: Simd>(Pattern<S>);

impl<S: Simd> Parity<S> {
    pub fn new(shape: &Shape<S>, by_parity: [Wide; 2]) -> Self {
        Self(Pattern::new(shape, by_parity))
    }

    #[inline(always)]
    pub fn begin(&mut self, shape: &Shape<S>, starting: Mask<S>, random: &mut Generators<S>) {
        self.0.choose(shape, starting, random.below(shape.splat(2), starting).is_zero());
    }

    #[inline(always)]
    pub fn aim(&self, knowledge: &Knowledge<S>, hunting: Mask<S>, targets: &mut Boards<S>) {
        for row in knowledge.shape.rows() {
            targets[row] |= knowledge.free[row] & self.0.current[row] & hunting;
        }
    }
}

pub(in crate::kernel::lanes) struct Kobayashi<S: Simd> {
    primary: Pattern<S>,
    secondary: Pattern<S>,
    first_chance: Chances<S>,
    primary_bias: Chances<S>,
    /// Scratch space: the cells that a ship afloat may fit on.
    candidates: Boards<S>,
}

impl<S: Simd> Kobayashi<S> {
    pub fn new(shape: &Shape<S>, plan: &KobayashiPlan) -> Self {
        Self {
            primary: Pattern::new(shape, plan.primary),
            secondary: Pattern::new(shape, plan.secondary),
            first_chance: Chances::splat(shape.simd, plan.first_chance),
            primary_bias: Chances::splat(shape.simd, plan.primary_bias),
            candidates: Boards::empty(shape.simd),
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, shape: &Shape<S>, starting: Mask<S>, random: &mut Generators<S>) {
        let takes_first = random.chance(&self.first_chance, starting);
        self.primary.choose(shape, starting, takes_first);
        self.secondary.choose(shape, starting, takes_first);
    }

    #[inline(always)]
    pub fn aim(
        &mut self,
        knowledge: &Knowledge<S>,
        hunting: Mask<S>,
        random: &mut Generators<S>,
        targets: &mut Boards<S>,
    ) {
        let Knowledge { shape, free, .. } = knowledge;
        let (primary, secondary) = (&self.primary.current, &self.secondary.current);

        // Only a one-cell ship fits on a cell with no free side.
        let fit_alone = knowledge.shortest_afloat().equals(1).to_ones();
        let mut any_primary = shape.zero();
        let mut any_secondary = shape.zero();
        for row in shape.rows() {
            self.candidates[row] = free[row] & (free.sides(row) | fit_alone);
            any_primary |= self.candidates[row] & primary[row];
            any_secondary |= self.candidates[row] & secondary[row];
        }

        let prefers_primary = random.chance(&self.primary_bias, hunting);
        let takes_primary = any_secondary.is_zero() | (prefers_primary & !any_primary.is_zero());
        for row in shape.rows() {
            targets[row] |= self.candidates[row] & takes_primary.select(primary[row], secondary[row]) & hunting;
        }
    }
}
