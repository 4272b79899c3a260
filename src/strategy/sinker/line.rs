//! Extends a line of hits, or else tries a side.

use super::Sinker;
use crate::game::{Bits, Knowledge, Orientation, Spot};
use crate::kernel::Engine;
use crate::random::Random;

pub(super) struct Line {
    /// The axis whose sides go first.
    pub probe: Option<Orientation>,
}

impl<E: Engine> Sinker<E> for Line {
    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, random: &mut Random) -> Option<Spot> {
        let (geometry, open, free) = (&knowledge.geometry, knowledge.open, knowledge.free);
        if open.is_empty() {
            return None;
        }
        let (mut ends, mut sides) = (E::Bits::EMPTY, [E::Bits::EMPTY; 2]);
        for way in Orientation::BOTH {
            let (after, before) = (geometry.onward(open, way), geometry.backward(open, way));
            ends |= geometry.onward(open & after, way) | geometry.backward(open & before, way);
            sides[way as usize] = (after | before) & free;
        }
        let any_side = sides[0] | sides[1];
        let sides = match self.probe {
            Some(Orientation::Horizontal) => sides[0].or_else(any_side),
            Some(Orientation::Vertical) => sides[1].or_else(any_side),
            None => any_side,
        };
        engine.pick((ends & free).or_else(sides), random)
    }
}
