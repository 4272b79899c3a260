//! The odds of the cells beside open hits, with each ship counted alone.

use super::chart::Chart;
use super::planes::Scales;
use super::ships_afloat;
use crate::game::{Bits, CellIndex, Knowledge, Orientation};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// How much likelier one more hit is to be the same ship than another one.
const SAME_SHIP: f32 = 25.0;
/// The most that this can come to, as it does for the last ship.
const SURELY_THE_SAME: f32 = 1000.0;
/// Further hits add nothing, which keeps the powers finite.
const MAX_HITS: usize = 8;

pub(super) struct Chase<B> {
    /// A plane with 1 for each of the `open` hits.
    marks: Vec<u8>,
    open: B,
    /// The cells that have an open hit beside them, by orientation.
    beside: [B; 2],
    reach: usize,
    by_hits: [f32; MAX_HITS + 1],
}

impl<B: Bits> Chase<B> {
    pub fn new(frame: &PaddedGrid) -> Self {
        Self { marks: frame.plane(), open: B::EMPTY, beside: [B::EMPTY; 2], reach: 0, by_hits: [0.0; MAX_HITS + 1] }
    }

    #[inline(always)]
    pub fn follow(&mut self, frame: &PaddedGrid, knowledge: &Knowledge<B>, contact: f32) {
        let Knowledge { geometry, open_hits: open, .. } = knowledge;
        for spot in ((self.open | *open) & !(self.open & *open)).iter() {
            self.marks[frame.place(spot)] ^= 1;
        }
        self.open = *open;
        self.beside = [geometry.beside(*open, Orientation::Horizontal), geometry.beside(*open, Orientation::Vertical)];
        self.reach = usize::from(knowledge.afloat.longest()) - 1;
        let factor =
            if ships_afloat(knowledge) > 1 { (SAME_SHIP / contact).min(SURELY_THE_SAME) } else { SURELY_THE_SAME };
        let mut power = 1.0;
        for weight in &mut self.by_hits[1..] {
            (*weight, power) = (power, power * factor);
        }
    }

    /// Tells `add` how likely `spot` is to hold a ship of each kind that has been hit, up to a
    /// common factor.
    #[inline(always)]
    pub fn odds(
        &self,
        frame: &PaddedGrid,
        chart: &Chart<B>,
        scales: &Scales,
        spot: CellIndex,
        mut add: impl FnMut(usize, f32),
    ) {
        let place = frame.place(spot);
        for (way, step) in [(Orientation::Horizontal, 1), (Orientation::Vertical, frame.stride)] {
            if !self.beside[way as usize].contains(spot) {
                continue;
            }
            // Bit `reach` is the spot itself.
            let first = place - self.reach * step;
            let line =
                (0..=2 * self.reach).fold(0, |line, bit| line | u64::from(self.marks[first + bit * step]) << bit);
            for kind in frame.kinds() {
                for &sheet in frame.sheets(kind) {
                    if sheet.way == way && scales[kind] > 0.0 {
                        let mut sum = 0.0;
                        for (back, slot) in PaddedGrid::slots_over(sheet, place).enumerate() {
                            let hits = (line >> (self.reach - back) & ((1 << sheet.length) - 1)).count_ones();
                            sum += chart.weights[slot] * self.by_hits[(hits as usize).min(MAX_HITS)];
                        }
                        add(kind, sum * scales[kind]);
                    }
                }
            }
        }
    }
}
