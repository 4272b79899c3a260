//! Ranks a ship's free berths by their heat, which is the sum of the heat of their cells.

use super::builder::FreeBerths;
use crate::game::{Berth, Bits, Geometry, Orientation};
use crate::kernel::{Backend, BerthHeat};
use crate::random::Random;

/// Chooses among the berths with the least heat.
#[derive(Clone)]
pub(super) struct HeatRanking {
    pub backend: Backend,
    /// How many of the lowest ranks a berth is drawn from.
    choices: usize,
    /// Scratch space: the heat of each free berth.
    free_heats: Vec<f64>,
}

impl HeatRanking {
    pub fn new(choices: usize) -> Self {
        Self { backend: Backend::default(), choices, free_heats: Vec::new() }
    }

    /// Draws one of the lowest ranks, and then one of the berths that tie for it.
    pub fn choose<B: Bits>(
        &mut self,
        geometry: &Geometry<B>,
        cell_heat: &[f64],
        free: FreeBerths<B>,
        random: &mut Random,
    ) -> Berth {
        let heat_along =
            |orientation| BerthHeat { cell_heat, length: free.length, stride: geometry.board.stride(orientation) };

        // With one choice the rank is always 0, so the heats need not be listed.
        self.free_heats.clear();
        if self.choices > 1 {
            for orientation in Orientation::BOTH {
                free.starts(orientation)
                    .for_each(|start| self.free_heats.push(heat_along(orientation).of(start.index())));
            }
        }
        let rank = random.below(self.choices.min(self.free_heats.len()));
        let floor = if rank == 0 { 0.0 } else { *self.free_heats.select_nth_unstable_by(rank, f64::total_cmp).1 };

        // The berths of that rank have the least heat among those with at least `floor`.
        let least_along = |orientation: Orientation| match free.starts(orientation) {
            starts if starts.is_empty() => (f64::INFINITY, starts),
            starts => heat_along(orientation).least(self.backend, starts, floor),
        };
        let (horizontal_heat, horizontal) = least_along(Orientation::Horizontal);
        let (vertical_heat, vertical) = least_along(Orientation::Vertical);
        let tied = FreeBerths {
            horizontal: if horizontal_heat <= vertical_heat { horizontal } else { B::EMPTY },
            vertical: if vertical_heat <= horizontal_heat { vertical } else { B::EMPTY },
            ..free
        };
        self.backend.accelerate(
            #[inline(always)]
            || tied.draw(geometry, random),
        )
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::{Narrow, Rules};

    #[test]
    fn the_chosen_berths_are_the_first_of_a_sort_by_heat() {
        let rules = Rules::default();
        let geometry = Geometry::<Narrow>::new(rules.board);
        let available = geometry.select(|cell| cell.row() != 3);
        let mut random = Random::new(1);

        for (choices, length) in [(1, 2), (1, 5), (4, 3), (9, 4)] {
            let mut cell_heat: Vec<f64> = (0..100).map(|_| random.below(4) as f64).collect();
            cell_heat.resize(100 + BerthHeat::PADDING, 0.0);
            let heat = |berth| rules.board.indices_of(berth).map(|cell| cell_heat[cell.index()] as u32).sum::<u32>();
            let mut heats: Vec<u32> = geometry.berths_within(available, length).map(heat).collect();
            heats.sort_unstable();
            let expected: BTreeSet<Berth> =
                geometry.berths_within(available, length).filter(|&berth| heat(berth) <= heats[choices - 1]).collect();

            let mut ranking = HeatRanking::new(choices);
            let free = FreeBerths {
                length,
                horizontal: geometry.starts(available, Orientation::Horizontal, length),
                vertical: geometry.starts(available, Orientation::Vertical, length),
                ships: Narrow::EMPTY,
            };

            for backend in [Backend::Fastest, Backend::Simd256, Backend::Portable] {
                ranking.backend = backend;
                let chosen = (0..3000).map(|_| ranking.choose(&geometry, &cell_heat, free, &mut random));
                assert_eq!(chosen.collect::<BTreeSet<_>>(), expected);
            }
        }
    }
}
