//! `sink=line`: fires at an end of a line of open hits, or else at a side of an open hit.

use crate::game::{Bits, Knowledge, Orientation};

/// The cells to choose from, or `None` if no hit is open. The sides along `probe` are tried before the others.
#[inline(always)]
pub(super) fn best_cells<B: Bits>(knowledge: &Knowledge<B>, probe: Option<Orientation>) -> Option<B> {
    let Knowledge { geometry, open_hits, free, .. } = knowledge;
    if open_hits.is_empty() {
        return None;
    }

    let mut line_ends = B::EMPTY;
    let mut sides = [B::EMPTY; 2];
    for orientation in Orientation::BOTH {
        let after = geometry.step_forward(*open_hits, orientation);
        let before = geometry.step_back(*open_hits, orientation);
        line_ends |= geometry.step_forward(after & *open_hits, orientation);
        line_ends |= geometry.step_back(before & *open_hits, orientation);
        sides[orientation as usize] = (after | before) & *free;
    }

    let [horizontal, vertical] = sides;
    let sides = match probe {
        None => horizontal | vertical,
        Some(Orientation::Horizontal) => horizontal.or_else(vertical),
        Some(Orientation::Vertical) => vertical.or_else(horizontal),
    };
    Some((line_ends & *free).or_else(sides))
}
