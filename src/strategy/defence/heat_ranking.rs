//! Ranks a ship's free berths by their heat, which is the sum of the heat of their cells.

use super::builder::FreeBerths;
use crate::game::{Berth, Bits, Board, CellIndex, Geometry, Orientation, Rules};
use crate::random::Random;

/// The heat of every berth of one orientation.
#[derive(Clone)]
struct BerthHeat {
    cell_count: usize,
    /// The offset from one cell of a berth to the next.
    stride: usize,
    /// One table for each length from 1 up, indexed by a berth's first cell.
    tables: Vec<f64>,
}

impl BerthHeat {
    fn new(board: Board, orientation: Orientation, longest: u8) -> Self {
        let cell_count = board.size();
        Self { cell_count, stride: board.stride(orientation), tables: vec![0.0; usize::from(longest) * cell_count] }
    }

    /// A berth's heat is that of the berth one cell shorter, plus that of its last cell.
    fn update(&mut self, cell_heat: &[f64]) {
        let (mut shorter_table, longer_tables) = self.tables.split_at_mut(self.cell_count);
        shorter_table.copy_from_slice(cell_heat);

        for (steps, table) in (1..).zip(longer_tables.chunks_mut(self.cell_count)) {
            let last_cells = cell_heat.get(steps * self.stride..).unwrap_or_default();
            for ((heat, shorter), last_cell) in table.iter_mut().zip(&*shorter_table).zip(last_cells) {
                *heat = shorter + last_cell;
            }
            shorter_table = table;
        }
    }

    #[inline]
    fn of_length(&self, length: u8) -> &[f64] {
        let start = (usize::from(length) - 1) * self.cell_count;
        &self.tables[start..start + self.cell_count]
    }
}

/// Chooses among the berths with the least heat.
#[derive(Clone)]
pub(super) struct HeatRanking {
    /// How many of the lowest ranks a berth is drawn from.
    choices: usize,
    horizontal: BerthHeat,
    vertical: BerthHeat,
    /// Scratch space: the heat of each free berth.
    free_heats: Vec<f64>,
    /// Scratch space: the orientation and first cell of each berth that ties for the drawn rank.
    tied: Vec<(Orientation, CellIndex)>,
}

impl HeatRanking {
    pub fn new(rules: &Rules, choices: usize) -> Self {
        let longest = rules.fleet()[0];
        Self {
            choices,
            horizontal: BerthHeat::new(rules.board, Orientation::Horizontal, longest),
            vertical: BerthHeat::new(rules.board, Orientation::Vertical, longest),
            free_heats: Vec::new(),
            tied: Vec::new(),
        }
    }

    /// Computes the heat of every berth from that of the cells.
    pub fn update(&mut self, cell_heat: &[f64]) {
        self.horizontal.update(cell_heat);
        self.vertical.update(cell_heat);
    }

    /// Draws one of the lowest ranks, and then one of the berths that tie for it.
    pub fn choose<B: Bits>(&mut self, geometry: &Geometry<B>, free: FreeBerths<B>, random: &mut Random) -> Berth {
        let heats_along = |orientation| match orientation {
            Orientation::Horizontal => self.horizontal.of_length(free.length),
            Orientation::Vertical => self.vertical.of_length(free.length),
        };

        // With one choice the rank is always 0, so the heats need not be listed.
        self.free_heats.clear();
        if self.choices > 1 {
            for orientation in Orientation::BOTH {
                let heats = heats_along(orientation);
                free.starts(orientation).for_each(|start| self.free_heats.push(heats[start.index()]));
            }
        }
        let rank = random.below(self.choices.min(self.free_heats.len()));
        let min_heat = if rank == 0 { 0.0 } else { *self.free_heats.select_nth_unstable_by(rank, f64::total_cmp).1 };

        // The berths of that rank have the least heat among those with at least `min_heat`.
        let mut least_heat = f64::INFINITY;
        for orientation in Orientation::BOTH {
            let heats = heats_along(orientation);
            free.starts(orientation).for_each(|start| {
                let heat = heats[start.index()];
                if heat <= least_heat && heat >= min_heat {
                    if heat < least_heat {
                        self.tied.clear();
                    }
                    self.tied.push((orientation, start));
                    least_heat = heat;
                }
            });
        }

        let (orientation, start) = self.tied[random.below(self.tied.len())];
        Berth::new(geometry.cell(start), orientation, free.length)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::Narrow;

    #[test]
    fn the_chosen_berths_are_the_first_of_a_sort_by_heat() {
        let rules = Rules::default();
        let geometry = Geometry::<Narrow>::new(rules.board);
        let available = geometry.select(|cell| cell.row() != 3);
        let mut random = Random::new(1);

        for (choices, length) in [(1, 2), (1, 5), (4, 3), (9, 4)] {
            let cell_heat: Vec<f64> = (0..100).map(|_| random.below(4) as f64).collect();
            let heat = |berth| rules.board.indices_of(berth).map(|cell| cell_heat[cell.index()] as u32).sum::<u32>();
            let mut heats: Vec<u32> = geometry.berths_within(available, length).map(heat).collect();
            heats.sort_unstable();
            let expected: BTreeSet<Berth> =
                geometry.berths_within(available, length).filter(|&berth| heat(berth) <= heats[choices - 1]).collect();

            let mut ranking = HeatRanking::new(&rules, choices);
            ranking.update(&cell_heat);
            let free = FreeBerths {
                length,
                horizontal: geometry.starts(available, Orientation::Horizontal, length),
                vertical: geometry.starts(available, Orientation::Vertical, length),
            };
            let chosen: BTreeSet<Berth> = (0..3000).map(|_| ranking.choose(&geometry, free, &mut random)).collect();

            assert_eq!(chosen, expected);
        }
    }
}
