//! `sink=density`: fires at the cell with the highest score, summed over the berths through it and an open hit.
//!
//! A berth with k open hits adds the hit weight to the power k, once for each ship afloat of its length.
//!
//! A berth lies in one row or column, so each line with an open hit is scored separately. While all open hits are in
//! one line, no free cell gets a score from two lines. The best cells of a line then depend only on the segment
//! around its hits and on the ships afloat, and are cached under those.

use std::hint::select_unpredictable;

use super::Sinker;
use crate::game::{Bits, CellIndex, Knowledge, MAX_SIDE, Rules, ShipCounts, Shot, SunkReport};
use crate::kernel::{Engine, best_of};
use crate::random::Random;

/// The number of entries in the cache, which is direct-mapped. It must be a power of two.
const CACHE_SIZE: usize = 1 << 14;

/// A row, a column or a part of one, with a bit for each cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Segment {
    /// The cells that a ship afloat may cover: the free cells and the open hits.
    passable: u32,
    open_hits: u32,
}

impl Segment {
    #[inline(always)]
    fn of_line<B: Bits, E: Engine<Bits = B>>(engine: E, knowledge: &Knowledge<B>, line: B) -> Self {
        Self {
            passable: engine.gather(knowledge.free | knowledge.open_hits, line),
            open_hits: engine.gather(knowledge.open_hits, line),
        }
    }

    /// The part that a ship of at most `longest` cells can cover together with an open hit, and where that part starts.
    #[inline(always)]
    fn around_hits(self, longest: u8) -> (Self, u32) {
        let longest = u32::from(longest);
        let blocked = !self.passable;
        let first_hit = self.open_hits.trailing_zeros();
        let last_hit = (self.open_hits | 1).ilog2();

        let after_last_block = u32::BITS - (blocked & low_bits(first_hit)).leading_zeros();
        let start = after_last_block.max(first_hit.saturating_sub(longest - 1));
        let end = last_hit + (blocked >> last_hit).trailing_zeros().min(longest);

        let part = Self { passable: (self.passable & low_bits(end)) >> start, open_hits: self.open_hits >> start };
        (part, start)
    }
}

/// The lowest `count` bits, for a `count` below 32.
#[inline(always)]
fn low_bits(count: u32) -> u32 {
    (1 << count) - 1
}

/// The highest score in a line, and the cells that have it. At a score of 0 there are none.
#[derive(Debug, Clone, Copy)]
struct LineMaximum<B> {
    score: f64,
    cells: B,
}

/// The best cells of `segment` while the ships of `afloat_code` are afloat.
#[derive(Debug, Clone, Copy, Default)]
struct CacheEntry {
    segment: Segment,
    afloat_code: u32,
    best_cells: u32,
    best_score: f64,
}

pub(super) struct Density {
    /// What a berth with k open hits adds: the hit weight to the power k, but 0 for k = 0.
    weight_by_hits: [f64; MAX_SIDE + 1],
    /// No free cell scores more than this in a line with one open hit.
    max_single_hit_score: f64,
    /// Whether only the sides of open hits are fired at. Unless a sinking reveals the ship's cells, hits may stay open
    /// to the end of the game.
    sides_only: bool,
    cache: Box<[CacheEntry]>,
    /// Scratch space: a score for each cell of the board.
    cell_scores: Vec<f64>,
    /// The ships afloat as one number, for the cache's key.
    afloat_code: u32,
    /// The [`Knowledge::revision`] that `afloat_code` was computed for.
    afloat_revision: u64,
}

impl Density {
    pub fn new(rules: &Rules, hit_weight: f64) -> Self {
        // Multiples of 2^-16 add up exactly in any order, so equal scores tie exactly.
        let power = |hits: usize| (libm::pow(hit_weight, hits as f64) * 65536.0).round() / 65536.0;
        // A ship of length n has at most n - 1 berths through two given cells.
        let max_berths = rules.ship_cells() - rules.fleet().len();
        Self {
            weight_by_hits: std::array::from_fn(|hits| if hits == 0 { 0.0 } else { power(hits) }),
            max_single_hit_score: power(1) * max_berths as f64,
            sides_only: rules.sunk != SunkReport::Cells,
            cache: vec![CacheEntry::default(); CACHE_SIZE].into(),
            cell_scores: vec![0.0; rules.board.size()],
            afloat_code: 0,
            afloat_revision: 0,
        }
    }

    /// The score of each cell of `segment`.
    fn score(&self, segment: Segment, afloat: &ShipCounts) -> [f64; 32] {
        let mut scores = [0.0; 32];
        for length in afloat.lengths() {
            let mut starts_that_fit = segment.passable;
            let mut starts_with_a_hit = segment.open_hits;
            for steps in 1..length {
                starts_that_fit &= segment.passable >> steps;
                starts_with_a_hit |= segment.open_hits >> steps;
            }

            for start in u128::from(starts_that_fit & starts_with_a_hit).iter().map(CellIndex::index) {
                let hits = ((segment.open_hits >> start) & low_bits(length.into())).count_ones();
                let weight = f64::from(afloat.ships(length)) * self.weight_by_hits[hits as usize];
                for score in &mut scores[start..start + usize::from(length)] {
                    *score += weight;
                }
            }
        }
        scores
    }

    #[inline(never)]
    fn compute_cache_entry(&self, segment: Segment, afloat: &ShipCounts) -> CacheEntry {
        let mut candidates = segment.passable & !segment.open_hits;
        if self.sides_only {
            candidates &= (segment.open_hits << 1) | (segment.open_hits >> 1);
        }

        let scores = self.score(segment, afloat);
        let best = best_of(u128::from(candidates), |bit| scores[bit.index()]);
        let best_score = best.iter().next().map_or(0.0, |bit| scores[bit.index()]);
        let best_cells = if best_score > 0.0 { best as u32 } else { 0 };
        CacheEntry { segment, afloat_code: self.afloat_code, best_cells, best_score }
    }

    /// Encodes the ships afloat as a mixed-radix number, with one digit for each length in the fleet.
    #[inline(always)]
    fn update_afloat_code<B>(&mut self, knowledge: &Knowledge<B>) {
        if self.afloat_revision == knowledge.revision {
            return;
        }

        let mut code = 0;
        for length in knowledge.fleet.lengths() {
            let radix = u32::from(knowledge.fleet.ships(length)) + 1;
            code = code * radix + u32::from(knowledge.afloat.ships(length));
        }
        self.afloat_code = code;
        self.afloat_revision = knowledge.revision;
    }

    /// Fibonacci hashing of the cache's key.
    #[inline(always)]
    fn cache_index(&self, segment: Segment) -> usize {
        let key =
            (u64::from(segment.passable) << 40) ^ (u64::from(segment.open_hits) << 20) ^ u64::from(self.afloat_code);
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - CACHE_SIZE.ilog2())) as usize
    }

    /// The best cells of `line`, which must have an open hit, by the berths along it.
    #[inline(always)]
    fn best_in_line<B: Bits, E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        knowledge: &Knowledge<B>,
        line: B,
    ) -> LineMaximum<B> {
        let (segment, start) = Segment::of_line(engine, knowledge, line).around_hits(knowledge.afloat.longest());

        let index = self.cache_index(segment);
        if self.cache[index].segment != segment || self.cache[index].afloat_code != self.afloat_code {
            self.cache[index] = self.compute_cache_entry(segment, &knowledge.afloat);
        }

        let entry = &self.cache[index];
        LineMaximum { score: entry.best_score, cells: engine.scatter(entry.best_cells << start, line) }
    }

    /// The best cells for open hits that do not all lie in one line.
    #[inline(always)]
    fn best_on_board<B: Bits, E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>) -> B {
        let candidates = if self.sides_only { knowledge.beside_open_hits() } else { knowledge.free };

        let mut scored = B::EMPTY;
        self.cell_scores.fill(0.0);
        for line in knowledge.geometry.lines() {
            if line.intersects(knowledge.open_hits) && line.intersects(candidates) {
                let scores = self.score(Segment::of_line(engine, knowledge, line), &knowledge.afloat);
                for (cell, score) in line.iter().zip(scores) {
                    self.cell_scores[cell.index()] += score;
                }
                scored |= line;
            }
        }

        let best = best_of(scored & candidates, |cell| self.cell_scores[cell.index()]);
        let has_score = best.iter().next().is_some_and(|cell| self.cell_scores[cell.index()] > 0.0);
        if has_score { best } else { B::EMPTY }
    }

    /// The cells with the highest score above 0, or `None` if no hit is open.
    #[inline(always)]
    fn best_cells<B: Bits, E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>) -> Option<B> {
        let geometry = &knowledge.geometry;
        let first_hit = knowledge.open_hits.iter().next()?;
        let row = geometry.row_of(first_hit);
        let column = geometry.column_of(first_hit);
        let hits_share_row = knowledge.open_hits.is_subset_of(row);
        if !hits_share_row && !knowledge.open_hits.is_subset_of(column) {
            return Some(self.best_on_board(engine, knowledge));
        }

        self.update_afloat_code(knowledge);
        let mut best = self.best_in_line(engine, knowledge, if hits_share_row { row } else { column });
        if best.score > self.max_single_hit_score {
            return Some(best.cells);
        }

        // Each line that crosses the line of hits has one open hit, and may still score as high.
        for hit in knowledge.open_hits.iter() {
            let crossing_line = select_unpredictable(hits_share_row, geometry.column_of(hit), geometry.row_of(hit));
            let crossing = self.best_in_line(engine, knowledge, crossing_line);
            let kept = select_unpredictable(best.score >= crossing.score, best.cells, B::EMPTY);
            let added = select_unpredictable(crossing.score >= best.score, crossing.cells, B::EMPTY);
            best = LineMaximum { score: best.score.max(crossing.score), cells: kept | added };
        }
        Some(best.cells)
    }
}

impl<E: Engine> Sinker<E> for Density {
    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, random: &mut Random) -> Option<Shot<E::Bits>> {
        engine.pick(self.best_cells(engine, knowledge)?, random)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Referee, ShotLog};
    use crate::kernel::{Backend, EngineTask};
    use crate::testing::{random_layout, rules};

    const HIT_WEIGHT: u32 = 3;

    /// The best cells, found by scoring every berth on the board.
    fn brute_force_best<B: Bits>(knowledge: &Knowledge<B>) -> B {
        let geometry = &knowledge.geometry;
        let mut scores = vec![0u128; geometry.board.size()];
        for length in knowledge.afloat.lengths() {
            for berth in geometry.berths_within(knowledge.free | knowledge.open_hits, length) {
                let hits = (geometry.mask(berth) & knowledge.open_hits).count() as u32;
                if hits == 0 {
                    continue;
                }
                let weight = u128::from(knowledge.afloat.ships(length)) * u128::from(HIT_WEIGHT).pow(hits);
                for cell in geometry.board.indices_of(berth) {
                    scores[cell.index()] += weight;
                }
            }
        }

        let candidates =
            if knowledge.sunk_report == SunkReport::Cells { knowledge.free } else { knowledge.beside_open_hits() };
        let scored = B::of(candidates.iter().filter(|cell| scores[cell.index()] > 0));
        best_of(scored, |cell| scores[cell.index()])
    }

    /// Plays 40 games, and compares the sinker with brute force before every shot.
    struct CompareWithBruteForce<'a> {
        rules: &'a Rules,
    }

    impl EngineTask for CompareWithBruteForce<'_> {
        type Output = ();

        fn with<E: Engine>(self, engine: E) {
            let rules = self.rules;
            let mut density = Density::new(rules, HIT_WEIGHT.into());
            let mut knowledge = Knowledge::new(rules, true);
            let mut referee = Referee::new(rules);
            let mut log = ShotLog::default();
            let mut random = Random::new(1);

            for seed in 0..40 {
                referee.begin(&random_layout(rules, seed), &mut log);
                knowledge.reset();
                while !referee.fleet_is_sunk(&log) {
                    let best = density.best_cells(engine, &knowledge).unwrap_or(E::Bits::EMPTY);
                    assert_eq!(best, brute_force_best(&knowledge), "{rules}");

                    let cell = engine.pick(best.or_else(knowledge.free), &mut random).unwrap().cell;
                    knowledge.record(cell, referee.fire(cell, &mut log));
                }
            }
        }
    }

    #[test]
    fn cached_scores_agree_with_brute_force() {
        for sunk in ["cells", "length", "none"] {
            for (board, fleet) in [("10x10", "5,4,3,3,2"), ("12x7", "7,4,4,2,1"), ("26x5", "25,6,2")] {
                let rules = rules(board, fleet, "allowed", sunk);
                for backend in [Backend::Fastest, Backend::Portable] {
                    backend.run(rules.board, CompareWithBruteForce { rules: &rules });
                }
            }
        }
    }
}
