//! Maps of the board: where and when an attack fires, and where a defence hides.

use std::collections::HashSet;

use super::{ChartContext, only_the_best, widest_interval};
use crate::experiment::{Side, Variant};
use crate::export::draw::{Body, Chart, Grid, Grids, Key, Palette, Tile};
use crate::results::labels::variant_names;
use crate::simulate::{CellCounts, ShotTally};
use crate::stats::{Estimate, wilson};
use crate::strategy::Role;

const MAX_BOARDS: usize = 6;

/// One variant at work in one row.
struct Subject<'a> {
    row: usize,
    variant: &'a Variant,
    /// Its own shots, or those fired at it.
    shots: &'a ShotTally,
}

impl ChartContext<'_> {
    /// Each variant of `role` in the best row that it has on the board of the best row of all.
    fn subjects(&self, role: Role) -> Vec<Subject<'_>> {
        let (design, mut seen, mut subjects) = (self.analysis.design(), HashSet::new(), Vec::new());
        let mut rows: Vec<usize> = self
            .ranking
            .iter()
            .copied()
            .filter(|&row| design.rules_of(row).board == design.rules_of(self.ranking[0]).board)
            .collect();
        if !self.is_match() && (role == Role::Defence) != self.analysis.more_is_better() {
            rows.reverse();
        }
        for side in Side::BOTH {
            for &row in &rows {
                let Some(lineup) = [Some(design.rows[row].player), design.rows[row].opponent][side as usize] else {
                    continue;
                };
                let shooter = if role == Role::Defence && self.is_match() { side.other() } else { side };
                if seen.insert(if role == Role::Attack { lineup.attack } else { lineup.defence }) {
                    subjects.push(Subject {
                        row,
                        variant: design.variant(lineup, role),
                        shots: &self.analysis.tally(row).sides[shooter as usize],
                    });
                }
            }
        }
        subjects
    }

    /// `figures` gives each cell's.
    fn board_map(
        &self,
        role: Role,
        [name, title, measure, unit]: [&str; 4],
        figures: impl Fn(&Subject) -> Vec<Option<Estimate>>,
    ) -> Chart {
        let all = self.subjects(role);
        let subjects = &all[..all.len().min(MAX_BOARDS)];
        let figures: Vec<_> = subjects.iter().map(figures).collect();
        let names = variant_names(&subjects.iter().map(|subject| subject.variant).collect::<Vec<_>>());
        let tile = |figure: &Option<Estimate>| {
            figure.map(|figure| Tile { value: figure.value, text: format!("{:.0}", figure.value) })
        };
        let panels = subjects.iter().zip(names).zip(&figures).map(|((subject, name), figures)| Grid {
            title: format!("{name} (row {})", subject.row + 1),
            tiles: figures.iter().map(tile).collect(),
            ships: Vec::new(),
        });
        let grids = Grids::of_boards(
            self.analysis.design().rules_of(subjects[0].row).board,
            panels.collect(),
            Key::Bar(Palette::Rising, measure.into()),
        );
        let caveat =
            if self.analysis.design().batches_by_match() { " That takes the games as independent." } else { "" };
        let remark = only_the_best(subjects.len(), all.len(), &format!("{}s", role.name()));
        self.chart(
            name,
            title,
            widest_interval(figures.iter().flatten().flatten().copied(), unit) + caveat + &remark,
            Body::Grids(grids),
        )
    }

    pub(super) fn boards(&self) -> [Chart; 3] {
        let shares = |subject: &Subject, counter: fn(&CellCounts) -> u64, whole: u64| {
            let share = |counts: &CellCounts| {
                wilson(counter(counts) as f64 / whole as f64, whole as f64, self.analysis.alpha).scaled(100.0)
            };
            subject.shots.by_cell.iter().map(|counts| (whole > 0).then(|| share(counts))).collect()
        };
        let timings = |subject: &Subject| {
            let last_shot = subject.shots.by_shot.partition_point(|counts| counts.games > 0) as f64;
            let timing = |&CellCounts { shots: games, shot_number_sum: numbers, .. }: &CellCounts| {
                // Only sums are kept, so the spread is bounded by the range (Bhatia and Davis).
                let mean = numbers as f64 / games as f64;
                let half = 1.96 * ((last_shot - mean) * (mean - 1.0) / games as f64).sqrt();
                match games {
                    0 => None,
                    1 => Some(Estimate::without_interval(mean)),
                    _ => Some(Estimate::around(mean, half)),
                }
            };
            subject.shots.by_cell.iter().map(timing).collect()
        };
        let points = "percentage points";
        [
            self.board_map(
                Role::Attack,
                ["fired_where", "Where an attack fires", "games in which the cell is shot (%)", points],
                |subject| shares(subject, |counts| counts.shots, self.analysis.tally(subject.row).games()),
            ),
            self.board_map(
                Role::Attack,
                [
                    "fired_when",
                    "When an attack fires at a cell",
                    "mean shot number, in the games that shoot the cell",
                    "shots",
                ],
                timings,
            ),
            self.board_map(
                Role::Defence,
                ["hidden_where", "Where a defence hides its ships", "layouts with a ship on the cell (%)", points],
                |subject| {
                    shares(
                        subject,
                        |counts| counts.occupied,
                        subject.shots.layouts(self.analysis.design().rules_of(subject.row)),
                    )
                },
            ),
        ]
    }
}
