//! Where an attack fires and where a defence hides, over all the rows that it has.

use super::{RunAnalysis, Shooter};
use crate::simulate::CellCounts;
use crate::stats::{Alpha, Estimate, wilson};

/// The standard errors on either side of a 95% interval.
const Z_95: f64 = 1.96;

/// The counters of each cell, summed over the shots of some shooters.
pub(crate) struct CellFigures {
    /// In reading order.
    cells: Vec<CellCounts>,
    games: u64,
    layouts: u64,
    longest_game: usize,
    /// The number of shooters. Rows may share their random numbers, so the intervals count the games of only one.
    shooters: f64,
    alpha: Alpha,
}

impl CellFigures {
    /// The `shooters` must have games, all on the same board.
    pub fn new(run: &RunAnalysis, shooters: &[Shooter]) -> Self {
        let cells = vec![CellCounts::default(); run.design().rules_of(shooters[0].row).board.size()];
        let mut sums =
            Self { cells, games: 0, layouts: 0, longest_game: 0, shooters: shooters.len() as f64, alpha: run.alpha };
        for &Shooter { row, side } in shooters {
            let shots = &run.tally(row).sides[side as usize];
            shots.add_cells_to(&mut sums.cells);
            sums.games += run.tally(row).games();
            sums.layouts += shots.layouts(run.design().rules_of(row));
            sums.longest_game = sums.longest_game.max(shots.longest_game());
        }
        sums
    }

    /// For each cell, the percentage of the games in which it was shot.
    pub fn shot_rates(&self) -> Vec<Option<Estimate>> {
        self.cells.iter().map(|cell| self.percentage(cell.shots, self.games)).collect()
    }

    /// For each cell, the percentage of the layouts that were fired at with a ship on it.
    pub fn occupied_rates(&self) -> Vec<Option<Estimate>> {
        self.cells.iter().map(|cell| self.percentage(cell.occupied, self.layouts)).collect()
    }

    /// For each cell, the mean number of the shots at it.
    pub fn shot_numbers(&self) -> Vec<Option<Estimate>> {
        self.cells.iter().map(|cell| (cell.shots > 0).then(|| self.mean_shot_number(cell))).collect()
    }

    fn percentage(&self, count: u64, total: u64) -> Option<Estimate> {
        (total > 0).then(|| wilson(count as f64 / total as f64, total as f64 / self.shooters, self.alpha).scaled(100.0))
    }

    fn mean_shot_number(&self, cell: &CellCounts) -> Estimate {
        let mean = cell.shot_number_sum as f64 / cell.shots as f64;
        let shots = cell.shots as f64 / self.shooters;
        if shots <= 1.0 {
            return Estimate::without_interval(mean);
        }

        // The tally has no sum of squares, so the variance is bounded by the range (the Bhatia-Davis inequality).
        let max_variance = (self.longest_game as f64 - mean) * (mean - 1.0);
        Estimate::around(mean, Z_95 * (max_variance / shots).sqrt())
    }
}
