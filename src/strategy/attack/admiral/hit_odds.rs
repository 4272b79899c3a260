//! The odds that a cell beside an open hit is a hit too, with the ships treated as independent.
//!
//! They are a sum over the berths that cover the cell and at least one open hit. A berth counts for
//! much more with each further hit that it covers, since hits in a line are seldom separate ships.

use super::berth_weights::BerthWeights;
use super::ships_afloat;
use super::sums::ByKind;
use crate::game::{Bits, CellIndex, Knowledge, Orientation};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// The odds that one more hit on a berth belongs to the same ship and not to another.
const SAME_SHIP_ODDS: f32 = 25.0;
/// The limit on those odds, which is also their value for the last ship.
const MAX_SAME_SHIP_ODDS: f32 = 1000.0;
/// Further hits add nothing, which keeps the powers of the odds finite.
const MAX_HITS: usize = 8;

pub(super) struct HitOdds<B> {
    open_hits: B,
    /// A plane with 1 on each open hit and 0 elsewhere.
    hit_indicator: Vec<u8>,
    /// For each orientation, the cells that are next to an open hit in that orientation.
    beside_hits: [B; 2],
    /// The farthest that a berth can extend from one of its cells.
    radius: usize,
    /// A berth's likelihood, by the number of open hits that it covers.
    likelihood_by_hits: [f32; MAX_HITS + 1],
}

impl<B: Bits> HitOdds<B> {
    pub fn new(grid: &PaddedGrid) -> Self {
        Self {
            open_hits: B::EMPTY,
            hit_indicator: grid.new_plane(),
            beside_hits: [B::EMPTY; 2],
            radius: 0,
            likelihood_by_hits: [0.0; MAX_HITS + 1],
        }
    }

    /// Takes in the present open hits. `contact_factor` is that of the prior.
    #[inline(always)]
    pub fn update(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, contact_factor: f32) {
        let open_hits = knowledge.open_hits;
        let changed = (self.open_hits | open_hits) & !(self.open_hits & open_hits);
        for cell in changed.iter() {
            self.hit_indicator[grid.position(cell)] ^= 1;
        }
        self.open_hits = open_hits;

        for orientation in Orientation::BOTH {
            self.beside_hits[orientation as usize] = knowledge.geometry.beside(open_hits, orientation);
        }
        self.radius = usize::from(knowledge.afloat.longest()) - 1;

        let same_ship_odds = if ships_afloat(knowledge) > 1 {
            (SAME_SHIP_ODDS / contact_factor).min(MAX_SAME_SHIP_ODDS)
        } else {
            MAX_SAME_SHIP_ODDS
        };
        let mut power = 1.0;
        for likelihood in &mut self.likelihood_by_hits[1..] {
            *likelihood = power;
            power *= same_ship_odds;
        }
    }

    /// Calls `visit` with a kind of ship and its term of the odds of `cell`, once for each orientation.
    /// The odds of all cells share an unknown factor.
    #[inline(always)]
    pub fn for_each_term(
        &self,
        grid: &PaddedGrid,
        berths: &BerthWeights<B>,
        normalisers: &ByKind,
        cell: CellIndex,
        mut visit: impl FnMut(usize, f32),
    ) {
        let position = grid.position(cell);
        for (orientation, step) in [(Orientation::Horizontal, 1), (Orientation::Vertical, grid.stride)] {
            if !self.beside_hits[orientation as usize].contains(cell) {
                continue;
            }

            let line = self.hits_in_line(position, step);
            for kind in grid.kinds() {
                for plane in grid.planes(kind) {
                    if plane.orientation == orientation && normalisers[kind] > 0.0 {
                        let berth_mask = (1 << plane.length) - 1;
                        let mut sum = 0.0;
                        for (steps_back, slot) in plane.slots_covering(position).enumerate() {
                            let hits_on_berth = (line >> (self.radius - steps_back)) & berth_mask;
                            let hits = hits_on_berth.count_ones() as usize;
                            sum += berths.weights[slot] * self.likelihood_by_hits[hits.min(MAX_HITS)];
                        }
                        visit(kind, sum * normalisers[kind]);
                    }
                }
            }
        }
    }

    /// The open hits within `radius` steps of `position`, one bit for each cell. Bit `radius` is `position` itself.
    #[inline(always)]
    fn hits_in_line(&self, position: usize, step: usize) -> u64 {
        let first = position - self.radius * step;
        let mut line = 0;
        for bit in 0..2 * self.radius + 1 {
            line |= u64::from(self.hit_indicator[first + bit * step]) << bit;
        }
        line
    }
}
