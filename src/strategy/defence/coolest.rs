//! Ranking a ship's free berths by the heat under them.

use super::sequential::Vacancies;
use crate::game::{Berth, Bits, Board, CellIndex, Geometry, Orientation, Rules};
use crate::random::Random;

#[derive(Clone)]
pub(super) struct Ranking {
    board: Board,
    choices: usize,
    /// The heat under each berth, by orientation, length and first cell.
    sums: [Vec<f64>; 2],
    free: Vec<f64>,
    tied: Vec<(Orientation, CellIndex)>,
}

impl Ranking {
    pub fn new(rules: &Rules, choices: usize) -> Self {
        let sums = vec![0.0; usize::from(rules.fleet()[0]) * rules.board.size()];
        Self { board: rules.board, choices, sums: [sums.clone(), sums], free: Vec::new(), tied: Vec::new() }
    }

    /// Sums `heat` for every berth, each length from the one before.
    pub fn sum_up(&mut self, heat: &[f64]) {
        for (way, sums) in Orientation::BOTH.into_iter().zip(&mut self.sums) {
            let (mut shorter, longer) = sums.split_at_mut(heat.len());
            shorter.copy_from_slice(heat);
            for (steps, sums) in (1..).zip(longer.chunks_mut(heat.len())) {
                let last_cells = heat.get(steps * self.board.stride(way)..).unwrap_or_default();
                sums.iter_mut().zip(&*shorter).zip(last_cells).for_each(|((sum, shorter), last)| *sum = shorter + last);
                shorter = sums;
            }
        }
    }

    /// One of the coolest berths: a rank is drawn, and then one of the berths that tie for it.
    pub fn choose<B: Bits>(
        &mut self,
        geometry: &Geometry<B>,
        Vacancies { length, starts }: Vacancies<B>,
        random: &mut Random,
    ) -> Berth {
        let cells = self.board.size();
        let sums = self.sums.each_ref().map(|sums| &sums[(usize::from(length) - 1) * cells..][..cells]);
        self.free.clear();
        for way in (0..2).filter(|_| self.choices > 1) {
            starts[way].for_each(|start| self.free.push(sums[way][start.index()]));
        }
        // The berths wanted are the coolest of those that are at least this warm.
        let floor = match random.below(self.choices.min(self.free.len())) {
            0 => 0.0,
            rank => *self.free.select_nth_unstable_by(rank, f64::total_cmp).1,
        };
        let mut coolest = f64::INFINITY;
        for way in Orientation::BOTH {
            starts[way as usize].for_each(|start| {
                let sum = sums[way as usize][start.index()];
                if sum <= coolest && sum >= floor {
                    self.tied.truncate(if sum < coolest { 0 } else { usize::MAX });
                    self.tied.push((way, start));
                    coolest = sum;
                }
            });
        }
        let (way, start) = self.tied[random.below(self.tied.len())];
        Berth::new(geometry.cell(start), way, length)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::Narrow;

    #[test]
    fn the_berths_chosen_are_the_coolest_of_a_plain_ranking() {
        let (rules, mut random) = (Rules::default(), Random::fixed(1));
        let geometry = Geometry::<Narrow>::new(rules.board);
        for (choices, length) in [(1, 2), (1, 5), (4, 3), (9, 4)] {
            let heat: Vec<f64> = (0..100).map(|_| random.below(4) as f64).collect();
            let room = geometry.select(|cell| cell.row() != 3);
            let sum = |berth: Berth| rules.board.indices_of(berth).map(|spot| heat[spot.index()] as u32).sum::<u32>();
            let mut sums: Vec<u32> = geometry.berths_within(room, length).map(sum).collect();
            sums.sort_unstable();
            let expected: BTreeSet<Berth> =
                geometry.berths_within(room, length).filter(|&berth| sum(berth) <= sums[choices - 1]).collect();
            let mut ranking = Ranking::new(&rules, choices);
            ranking.sum_up(&heat);
            let vacancies =
                Vacancies { length, starts: Orientation::BOTH.map(|way| geometry.starts(room, way, length)) };
            assert_eq!(
                (0..3000).map(|_| ranking.choose(&geometry, vacancies, &mut random)).collect::<BTreeSet<_>>(),
                expected
            );
        }
    }
}
