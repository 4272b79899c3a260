//! `sink=density` under `salvo`: fires at the best cells of the best lines, and leaves the rest of the volley to the hunt.

use super::density::Density;
use crate::game::{Bits, Knowledge};
use crate::kernel::{Engine, LineMaximum};

/// A volley takes the cells with more than this share of the score of its first. At the last ship it takes them all.
const MIN_SHARE: f64 = 0.3;

pub(super) struct VolleyDensity<B> {
    density: Box<Density>,
    /// The rows and columns that are still worth a shot in this volley, each with its best cells.
    lines: Vec<(B, LineMaximum<B>)>,
    min_score: f64,
}

impl<B: Bits> VolleyDensity<B> {
    pub fn new(density: Box<Density>) -> Self {
        Self { density, lines: Vec::new(), min_score: 0.0 }
    }

    #[inline(always)]
    pub fn best_cells<E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>) -> B {
        self.update_lines(engine, knowledge);
        let best_score = self.best_score();
        let best_lines = self.lines.iter().filter(|(_, best)| best.score == best_score);
        best_lines.fold(B::EMPTY, |cells, (_, best)| cells | best.cells) & knowledge.free
    }

    #[inline(always)]
    fn best_score(&self) -> f64 {
        self.lines.iter().map(|(_, best)| best.score).fold(0.0, f64::max)
    }

    #[inline(always)]
    fn update_lines<E: Engine<Bits = B>>(&mut self, engine: E, knowledge: &Knowledge<B>) {
        let &Knowledge { ref geometry, free, open_hits, .. } = knowledge;
        let is_last_ship = knowledge.afloat.total() == 1;
        if knowledge.pending().is_empty() {
            self.density.update_afloat(knowledge);
            self.lines.clear();
            for line in geometry.lines().filter(|line| line.intersects(open_hits)) {
                self.lines.push((line, self.density.best_in_line(engine, free, open_hits, line)));
            }
            self.min_score = if is_last_ship { 0.0 } else { MIN_SHARE * self.best_score() };
        }

        // A line whose best cells are all pending goes on as if those had missed. With nothing left to hunt, it goes on
        // beyond them instead, in turn with the other lines.
        for (line, best) in self.lines.iter_mut().filter(|(_, best)| !best.cells.intersects(free)) {
            let hits = if is_last_ship { open_hits | knowledge.pending() } else { open_hits };
            let next = self.density.best_in_line(engine, free, hits, *line);
            *best = if is_last_ship { LineMaximum { score: next.score.min(best.score / 2.0), ..next } } else { next };
        }
        self.lines.retain(|(_, best)| best.score > self.min_score);
    }
}
