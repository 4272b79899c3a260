//! What named hits reveal about one ship.

use super::{Berth, Bits, Geometry, Orientation, Shot};

#[derive(Debug, Clone, Copy)]
pub(crate) struct NamedShip<B> {
    pub length: u8,
    pub hits: B,
    hits_to_sink: u8,
    /// The cells that are in line with all its hits, and near enough to each. A berth within them covers every hit.
    span: B,
}

impl<B: Bits> NamedShip<B> {
    #[inline(always)]
    pub(super) fn unhit(length: u8) -> Self {
        Self { length, hits: B::EMPTY, hits_to_sink: length, span: !B::EMPTY }
    }

    #[inline(always)]
    pub(super) fn record_hit(&mut self, geometry: &Geometry<B>, shot: Shot<B>) {
        self.hits |= shot.mask;
        self.hits_to_sink -= 1;
        self.span &= geometry.within_reach(shot.cell, self.length);
    }

    /// Its hits, and those of the `unshot` cells that are near enough to them.
    #[inline(always)]
    pub fn region(&self, unshot: B) -> B {
        (unshot & self.span) | self.hits
    }

    /// Its berth, once every cell has been hit.
    #[inline(always)]
    pub(super) fn wreck(&self, geometry: &Geometry<B>) -> Option<Berth> {
        let start = self.hits.iter().next().filter(|_| self.hits_to_sink == 0)?;
        let orientation = Orientation::horizontal_if(self.hits.is_subset_of(geometry.row_of(start)));
        Some(Berth::new(geometry.cell(start), orientation, self.length))
    }
}
