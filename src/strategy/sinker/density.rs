//! `sink=density`: fires at the cell with the highest score, summed over the berths through it and an open hit.
//!
//! A berth lies in one row or column, so a [`LineScorer`] scores each line with an open hit separately. While all
//! open hits are in one line, no free cell gets a score from two lines, and only each line's best cells are needed.

use std::hint::select_unpredictable;

use crate::game::{Bits, Knowledge, Rules, set_bits};
use crate::kernel::{Afloat, Engine, LineMaximum, LineScorer, Segment, best_of};

#[inline(always)]
fn segment_of<E: Engine>(engine: E, free: E::Bits, open_hits: E::Bits, line: E::Bits) -> Segment {
    Segment { passable: engine.gather(free | open_hits, line), open_hits: engine.gather(open_hits, line) }
}

pub(in crate::strategy) struct Density {
    scorer: LineScorer,
    /// Scratch space: a score for each cell of the board.
    cell_scores: Vec<f64>,
    /// For each row and column, its last scores, with the segment and the [`Knowledge::afloat_version`] that they are for.
    line_scores: Vec<(Segment, u64, [f64; 32])>,
    afloat: Afloat,
    /// The [`Knowledge::afloat_version`] that `afloat` was computed for.
    afloat_version: u64,
}

impl Density {
    pub fn new(rules: &Rules, hit_weight: f64) -> Self {
        Self {
            scorer: LineScorer::new(rules, hit_weight),
            cell_scores: vec![0.0; rules.board.size()],
            line_scores: vec![Default::default(); (rules.board.rows + rules.board.columns).into()],
            afloat: Afloat::default(),
            afloat_version: 0,
        }
    }

    /// Must be called before [`Self::best_in_line`] whenever a ship may have sunk.
    #[inline(always)]
    pub(super) fn update_afloat<B>(&mut self, knowledge: &Knowledge<B>) {
        if self.afloat_version != knowledge.afloat_version {
            self.afloat = Afloat::new(knowledge.afloat, &knowledge.fleet);
            self.afloat_version = knowledge.afloat_version;
        }
    }

    /// The best cells of `line`, which must have one of the `open_hits`, by the berths along it.
    #[inline(always)]
    pub(super) fn best_in_line<B: Bits, E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        free: B,
        open_hits: B,
        line: B,
    ) -> LineMaximum<B> {
        let LineMaximum { score, cells } = self.scorer.best(segment_of(engine, free, open_hits, line), &self.afloat);
        LineMaximum { score, cells: engine.scatter(cells, line) }
    }

    /// The best cells for open hits that do not all lie in one line.
    #[inline(always)]
    fn best_on_board<B: Bits, E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>) -> B {
        let candidates = if self.scorer.sides_only { knowledge.beside_open_hits() } else { knowledge.free };

        let mut scored = B::EMPTY;
        self.cell_scores.fill(0.0);
        for (line, (segment, version, scores)) in knowledge.geometry.lines().zip(&mut self.line_scores) {
            if line.intersects(knowledge.open_hits) && line.intersects(candidates) {
                let current = (segment_of(engine, knowledge.free, knowledge.open_hits, line), knowledge.afloat_version);
                if (*segment, *version) != current {
                    (*segment, *version) = current;
                    *scores = self.scorer.scores(*segment, &self.afloat);
                }
                for (cell, offset) in (line & candidates).iter().zip(set_bits(engine.gather(candidates, line))) {
                    self.cell_scores[cell.index()] += scores[offset];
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
    pub fn best_cells<B: Bits, E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>) -> Option<B> {
        let &Knowledge { ref geometry, free, open_hits, .. } = knowledge;
        let first_hit = open_hits.iter().next()?;
        self.update_afloat(knowledge);

        let row = geometry.row_of(first_hit);
        let column = geometry.column_of(first_hit);
        let hits_share_row = knowledge.open_hits.is_subset_of(row);
        if !hits_share_row && !knowledge.open_hits.is_subset_of(column) {
            return Some(self.best_on_board(engine, knowledge));
        }

        let mut best = self.best_in_line(engine, free, open_hits, if hits_share_row { row } else { column });
        if best.score > self.scorer.max_single_hit_score {
            return Some(best.cells);
        }

        // Each line that crosses the line of hits has one open hit, and may still score as high.
        for hit in knowledge.open_hits.iter() {
            let crossing_line = select_unpredictable(hits_share_row, geometry.column_of(hit), geometry.row_of(hit));
            let crossing = self.best_in_line(engine, free, open_hits, crossing_line);
            let kept = select_unpredictable(best.score >= crossing.score, best.cells, B::EMPTY);
            let added = select_unpredictable(crossing.score >= best.score, crossing.cells, B::EMPTY);
            best = LineMaximum { score: best.score.max(crossing.score), cells: kept | added };
        }
        Some(best.cells)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Referee, ShotLog, SunkReport};
    use crate::kernel::{Backend, EngineTask};
    use crate::random::Random;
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
    struct CompareScores<'a>(&'a Rules);

    impl EngineTask for CompareScores<'_> {
        type Output = ();

        fn with<E: Engine>(self, engine: E) {
            let rules = self.0;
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
                    backend.run(rules.board, CompareScores(&rules));
                }
            }
        }
    }
}
