//! `sink=line`.

use fearless_simd::Simd;

use crate::game::Orientation;
use crate::kernel::lanes::boards::Boards;
use crate::kernel::lanes::knowledge::Knowledge;
use crate::kernel::lanes::numbers::Mask;

pub(in crate::kernel::lanes) struct Line<S: Simd> {
    probe: Option<Orientation>,
    /// Scratch space: the free sides of open hits.
    sides: Boards<S>,
}

impl<S: Simd> Line<S> {
    pub fn new(simd: S, probe: Option<Orientation>) -> Self {
        Self { probe, sides: Boards::empty(simd) }
    }

    /// Overwrites `targets`, and returns the lanes that have some.
    #[inline(always)]
    pub fn aim(&mut self, knowledge: &Knowledge<S>, targets: &mut Boards<S>) -> Mask<S> {
        let Knowledge { shape, free, open_hits: hits, .. } = knowledge;

        let mut any_target = shape.zero();
        let mut any_side = shape.zero();
        for row in shape.rows() {
            let (left, right) = (hits[row] << 1, hits[row] >> 1);
            let (above, below) = (hits.above(row, 1), hits.below(row, 1));
            let row_ends = left & left << 1 | right & right >> 1;
            let column_ends = above & hits.above(row, 2) | below & hits.below(row, 2);

            let ends = (row_ends | column_ends) & free[row];
            let sides = (left | right | above | below) & free[row];
            any_target |= ends;
            any_side |= sides;
            targets[row] = ends;
            self.sides[row] = sides;
        }

        if let Some(probe) = self.probe {
            let has_no_end = any_target.is_zero();
            for row in shape.rows() {
                let beside = match probe {
                    Orientation::Horizontal => hits[row].beside(),
                    Orientation::Vertical => hits.above(row, 1) | hits.below(row, 1),
                };
                let preferred = beside & free[row] & has_no_end;
                any_target |= preferred;
                targets[row] |= preferred;
            }
        }

        let has_no_target = any_target.is_zero();
        for row in shape.rows() {
            targets[row] |= self.sides[row] & has_no_target;
        }
        !any_side.is_zero()
    }
}
