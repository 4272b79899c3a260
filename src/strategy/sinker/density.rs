//! Fires where the berths through the open hits weigh most.
//!
//! A berth lies in one row or column, so each line with an open hit is scored alone. While all
//! open hits are in one line, no free cell is scored twice, and a line's best cells are looked up
//! by the stretch around its hits.

use super::Sinker;
use crate::game::{Bits, CellIndex, Knowledge, MAX_SIDE, Rules, ShipCounts, Shot, SunkReport};
use crate::kernel::{Engine, best_of};
use crate::random::Random;

/// One line, a bit for each cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Stretch {
    passable: u32,
    open: u32,
}

/// The best cells of a stretch.
#[derive(Debug, Clone, Copy, Default)]
struct Best {
    stretch: Stretch,
    afloat: u32,
    cells: u32,
    score: f64,
}

const REMEMBERED: usize = 1 << 14;

pub(super) struct Density {
    /// The hit weight to the power k, but 0 for k = 0.
    weights: [f64; MAX_SIDE + 1],
    /// No cell scores more than this in a line with one open hit.
    most_across: f64,
    /// Where sinkings reveal less than the cells, hits may stay open for ever.
    sides_only: bool,
    remembered: Box<[Best]>,
    scores: Vec<f64>,
    /// The ships afloat as one number, and the revision of the knowledge that it is from.
    afloat: (u32, u64),
}

impl Density {
    pub fn new(rules: &Rules, hit_weight: f64) -> Self {
        // On a binary grid, sums are exact in any order, and so are ties.
        let power = |k: usize| (libm::pow(hit_weight, k as f64) * 65536.0).round() / 65536.0;
        Self {
            weights: std::array::from_fn(|k| if k == 0 { 0.0 } else { power(k) }),
            most_across: power(1) * (rules.ship_cells() - rules.fleet().len()) as f64,
            sides_only: rules.sunk != SunkReport::Cells,
            remembered: vec![Best::default(); REMEMBERED].into(),
            scores: vec![0.0; rules.board.size()],
            afloat: (0, 0),
        }
    }

    fn score(&self, stretch: Stretch, afloat: &ShipCounts) -> [f64; 32] {
        let mut scores = [0.0; 32];
        for length in afloat.lengths() {
            let (starts, near) = (1..length).fold((stretch.passable, stretch.open), |(starts, near), steps| {
                (starts & stretch.passable >> steps, near | stretch.open >> steps)
            });
            for start in u128::from(starts & near).iter().map(CellIndex::index) {
                let hits = (stretch.open >> start & ((1 << length) - 1)).count_ones();
                let weight = f64::from(afloat.ships(length)) * self.weights[hits as usize];
                scores[start..start + usize::from(length)].iter_mut().for_each(|score| *score += weight);
            }
        }
        scores
    }

    #[inline(never)]
    fn work_out(&self, stretch: Stretch, afloat: &ShipCounts) -> Best {
        let scores = self.score(stretch, afloat);
        let allowed = if self.sides_only { stretch.open << 1 | stretch.open >> 1 } else { u32::MAX };
        let cells = best_of(u128::from(stretch.passable & !stretch.open & allowed), |bit| scores[bit.index()]);
        let score = cells.iter().next().map_or(0.0, |bit| scores[bit.index()]);
        Best { stretch, afloat: self.afloat.0, cells: if score > 0.0 { cells as u32 } else { 0 }, score }
    }

    /// The best score in `line`, which has an open hit, and the cells that have it.
    #[inline(always)]
    fn best_in<B: Bits, E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>, line: B) -> (f64, B) {
        let (passable, open) =
            (engine.gather(knowledge.free | knowledge.open_hits, line), engine.gather(knowledge.open_hits, line));
        let (first, last, reach) =
            (open.trailing_zeros(), (open | 1).ilog2(), u32::from(knowledge.afloat.longest()) - 1);
        let from = (32 - (!passable & ((1 << first) - 1)).leading_zeros()).max(first.saturating_sub(reach));
        let to = last + (!passable >> last).trailing_zeros().min(reach + 1);
        let stretch = Stretch { passable: (passable & ((1 << to) - 1)) >> from, open: open >> from };
        let key = u64::from(stretch.passable) << 40 ^ u64::from(stretch.open) << 20 ^ u64::from(self.afloat.0);
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - REMEMBERED.ilog2())) as usize;
        if self.remembered[slot].stretch != stretch || self.remembered[slot].afloat != self.afloat.0 {
            self.remembered[slot] = self.work_out(stretch, &knowledge.afloat);
        }
        (self.remembered[slot].score, engine.scatter(self.remembered[slot].cells << from, line))
    }

    /// The best cells wherever the open hits lie.
    #[inline(always)]
    fn best_anywhere<B: Bits, E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>) -> B {
        let allowed = if self.sides_only { knowledge.beside_open_hits() } else { knowledge.free };
        let mut scored = B::EMPTY;
        self.scores.fill(0.0);
        for line in knowledge.geometry.lines() {
            if line.intersects(knowledge.open_hits) && line.intersects(allowed) {
                let passable = engine.gather(knowledge.free | knowledge.open_hits, line);
                let scores =
                    self.score(Stretch { passable, open: engine.gather(knowledge.open_hits, line) }, &knowledge.afloat);
                line.iter().zip(scores).for_each(|(spot, score)| self.scores[spot.index()] += score);
                scored |= line;
            }
        }
        let best = best_of(scored & allowed, |spot| self.scores[spot.index()]);
        if best.iter().next().is_some_and(|spot| self.scores[spot.index()] > 0.0) { best } else { B::EMPTY }
    }

    #[inline(always)]
    fn best<B: Bits, E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>) -> Option<B> {
        let [row, column] = knowledge.geometry.lines_through(knowledge.open_hits.iter().next()?);
        let in_row = knowledge.open_hits.is_subset_of(row);
        if !in_row && !knowledge.open_hits.is_subset_of(column) {
            return Some(self.best_anywhere(engine, knowledge));
        }
        if self.afloat.1 != knowledge.revision {
            let digit = |number: u32, length| {
                number * (u32::from(knowledge.fleet.ships(length)) + 1) + u32::from(knowledge.afloat.ships(length))
            };
            self.afloat = (knowledge.fleet.lengths().fold(0, digit), knowledge.revision);
        }
        let (mut top, mut best) = self.best_in(engine, knowledge, if in_row { row } else { column });
        if top > self.most_across {
            return Some(best);
        }
        for hit in knowledge.open_hits.iter() {
            let across = knowledge.geometry.lines_through(hit)[usize::from(in_row)];
            let (score, cells) = self.best_in(engine, knowledge, across);
            let keep_if = |is_best: bool, cells: B| std::hint::select_unpredictable(is_best, cells, B::EMPTY);
            (top, best) = (top.max(score), keep_if(top >= score, best) | keep_if(score >= top, cells));
        }
        Some(best)
    }
}

impl<E: Engine> Sinker<E> for Density {
    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, random: &mut Random) -> Option<Shot<E::Bits>> {
        engine.pick(self.best(engine, knowledge)?, random)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Referee, ShotLog};
    use crate::kernel::{Backend, EngineTask};
    use crate::testing::{random_layout, rules};

    fn recount<B: Bits>(knowledge: &Knowledge<B>) -> B {
        let geometry = &knowledge.geometry;
        let mut scores = vec![0u128; geometry.board.size()];
        for length in knowledge.afloat.lengths() {
            for berth in geometry.berths_within(knowledge.free | knowledge.open_hits, length) {
                let hits = (geometry.mask(berth) & knowledge.open_hits).count() as u32;
                let weight = if hits == 0 { 0 } else { u128::from(knowledge.afloat.ships(length)) * 3u128.pow(hits) };
                geometry.board.indices_of(berth).for_each(|spot| scores[spot.index()] += weight);
            }
        }
        let allowed = if knowledge.report == SunkReport::Cells { knowledge.free } else { knowledge.beside_open_hits() };
        best_of(B::of(allowed.iter().filter(|spot| scores[spot.index()] > 0)), |spot| scores[spot.index()])
    }

    impl EngineTask for &Rules {
        type Output = ();

        fn with<E: Engine>(self, engine: E) {
            let (mut density, mut knowledge) = (Density::new(self, 3.0), Knowledge::new(self, true));
            let (mut referee, mut log, mut random) = (Referee::new(self), ShotLog::default(), Random::fixed(1));
            for seed in 0..40 {
                referee.begin(&random_layout(self, seed), &mut log);
                knowledge.reset();
                while !referee.fleet_is_sunk(&log) {
                    let best = density.best(engine, &knowledge).unwrap_or(E::Bits::EMPTY);
                    assert_eq!(best, recount(&knowledge), "{self}");
                    let spot = engine.pick(best.or_else(knowledge.free), &mut random).unwrap().cell;
                    knowledge.record(spot, referee.fire(spot, &mut log));
                }
            }
        }
    }

    #[test]
    fn looked_up_scores_agree_with_a_recount() {
        for sunk in ["cells", "length", "none"] {
            for (board, fleet) in [("10x10", "5,4,3,3,2"), ("12x7", "7,4,4,2,1"), ("26x5", "25,6,2")] {
                let rules = rules(board, fleet, "allowed", sunk);
                [Backend::Fastest, Backend::Portable].into_iter().for_each(|path| path.run(rules.board, &rules));
            }
        }
    }
}
