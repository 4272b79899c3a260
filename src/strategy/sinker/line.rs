//! `sink=line`: fires at an end of a line of open hits, or else at a side of an open hit.

use crate::game::{Bits, Knowledge, Orientation};

pub(in crate::strategy) struct LineSinker<B> {
    /// The sides of a single hit along this are tried before the others.
    probe: Option<Orientation>,
    /// The open hits at the last shot, and the cells to fire at for those. They include cells that are already shot.
    open_hits: B,
    line_ends: B,
    /// By orientation.
    sides: [B; 2],
}

impl<B: Bits> LineSinker<B> {
    pub fn new(probe: Option<Orientation>) -> Self {
        Self { probe, open_hits: B::EMPTY, line_ends: B::EMPTY, sides: [B::EMPTY; 2] }
    }

    /// The cells to choose from, among the `free` ones, or `None` if no hit is open.
    #[inline(always)]
    pub fn best_cells(&mut self, knowledge: &Knowledge<B>, free: B) -> Option<B> {
        let &Knowledge { ref geometry, open_hits, .. } = knowledge;
        if open_hits.is_empty() {
            return None;
        }

        if open_hits != self.open_hits {
            self.open_hits = open_hits;
            self.line_ends = B::EMPTY;
            for orientation in Orientation::BOTH {
                let after = geometry.step_forward(open_hits, orientation);
                let before = geometry.step_back(open_hits, orientation);
                self.line_ends |= geometry.step_forward(after & open_hits, orientation);
                self.line_ends |= geometry.step_back(before & open_hits, orientation);
                self.sides[orientation as usize] = after | before;
            }
        }

        let (horizontal, vertical) = (self.sides[0] & free, self.sides[1] & free);
        let sides = match self.probe {
            None => horizontal | vertical,
            Some(Orientation::Horizontal) => horizontal.or_else(vertical),
            Some(Orientation::Vertical) => vertical.or_else(horizontal),
        };
        Some((self.line_ends & free).or_else(sides))
    }
}
