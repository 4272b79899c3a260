//! Maps of the board: where and when an attack fires, and where a defence hides its ships.

use itertools::Itertools;

use super::common::{Note, run_chart};
use crate::experiment::{Variant, group_by};
use crate::export::draw::{Body, Chart, ColourKey, ColourScale, GridPanel, Grids, Tile};
use crate::game::{Role, Side};
use crate::results::labels::variant_names;
use crate::results::{CellFigures, RunAnalysis, Shooter};
use crate::stats::Estimate;
use crate::words::with_commas;

const MAX_BOARDS: usize = 6;

/// A value for each cell, in reading order.
type Map = Vec<Option<Estimate>>;

/// A chart with a board for each attack, or for each defence.
struct BoardMap {
    role: Role,
    title: &'static str,
    /// What the colours measure.
    key_title: &'static str,
    /// The unit of the intervals.
    unit: &'static str,
    values: fn(&CellFigures) -> Map,
}

pub(super) fn fired_where(run: &RunAnalysis) -> Option<Chart> {
    let map = BoardMap {
        role: Role::Attack,
        title: "Where an attack fires",
        key_title: "games in which the cell is shot (%)",
        unit: "percentage points",
        values: CellFigures::shot_rates,
    };
    map.chart(run)
}

pub(super) fn fired_when(run: &RunAnalysis) -> Option<Chart> {
    let map = BoardMap {
        role: Role::Attack,
        title: "When an attack fires at a cell",
        key_title: "mean shot number, in the games that shoot the cell",
        unit: "shots",
        values: CellFigures::shot_numbers,
    };
    map.chart(run)
}

pub(super) fn hidden_where(run: &RunAnalysis) -> Option<Chart> {
    let map = BoardMap {
        role: Role::Defence,
        title: "Where a defence hides its ships",
        key_title: "layouts with a ship on the cell (%)",
        unit: "percentage points",
        values: CellFigures::occupied_rates,
    };
    map.chart(run)
}

impl BoardMap {
    fn chart(&self, run: &RunAnalysis) -> Option<Chart> {
        let design = run.design();
        let rules = design.rows[*run.ranking.first()?].rules;
        let (variants, shooters): (Vec<&Variant>, Vec<Vec<Shooter>>) = self.subjects(run, rules).into_iter().unzip();
        let maps = shooters.iter().map(|shooters| (self.values)(&CellFigures::new(run, shooters))).collect_vec();
        let shown = most_unlike(&maps);

        let estimates = || shown.iter().flat_map(|&index| &maps[index]).flatten().copied();
        let scale = ColourScale::sequential(estimates().map(|estimate| estimate.value));
        let names = variant_names(&variants);
        let panel = |&index: &usize| {
            let tiles = maps[index].iter().map(|&value| Tile::of(value, &scale, 0)).collect();
            GridPanel { title: names[index].clone(), tiles, ships: Vec::new() }
        };
        let panels = shown.iter().map(panel).collect();

        let mut note = Note::widest_interval(estimates(), self.unit);
        if design.batches_by_match() {
            note.add("The intervals treat the games as independent.");
        }
        if shooters.iter().any(|shooters| shooters.len() > 1) {
            note.add("A board has the games against all that it met.");
        }
        if shown.len() < maps.len() {
            let all = format!("{} {}s", with_commas(maps.len()), self.role.name());
            note.add(&format!(
                "Of {all}, these are that of the best row and the {} that differ most.",
                shown.len() - 1
            ));
        }

        let key = ColourKey::ColourBar { title: self.key_title.into(), scale };
        let title = format!("{}{}", self.title, run.with_rules(rules));
        Some(run_chart(run, &title, note, Body::Grids(Grids::of_boards(design.rules[rules].board, panels, key))))
    }

    /// Each attack with its shots under these `rules`, or each defence with those at it. The best comes first.
    fn subjects<'a>(&self, run: &'a RunAnalysis, rules: usize) -> Vec<(&'a Variant, Vec<Shooter>)> {
        let design = run.design();
        let mut rows = run.ranking.iter().copied().filter(|&row| design.rows[row].rules == rules).collect_vec();
        // In solo games, what is best for an attack is worst for a defence.
        if !design.is_match() && (self.role == Role::Defence) != run.more_is_better() {
            rows.reverse();
        }

        let sides = Side::shooting_in(design.mode()).iter().cartesian_product(rows);
        let owners = group_by(sides, |&(&side, row)| design.rows[row].lineup_with(side).index(self.role));
        // A solo row has only the player's shots, and they are fired at the player's own defence.
        let is_fired_at = self.role == Role::Defence && design.is_match();
        let shooter =
            |&(&side, row): &(&Side, usize)| Shooter { row, side: if is_fired_at { side.other() } else { side } };
        let subject = |sides: Vec<(&Side, usize)>| {
            let (&side, row) = sides[0];
            (design.variant(design.rows[row].lineup_with(side), self.role), sides.iter().map(shooter).collect())
        };
        owners.into_iter().map(subject).collect()
    }
}

/// The indices of the maps to show, in order: the first, and then always the one that is furthest from those chosen.
fn most_unlike(maps: &[Map]) -> Vec<usize> {
    let distance = |a: usize, b: usize| -> f64 {
        maps[a].iter().zip(&maps[b]).filter_map(|(a, b)| Some((a.as_ref()?.value - b.as_ref()?.value).powi(2))).sum()
    };
    let mut chosen = vec![0];
    while chosen.len() < MAX_BOARDS.min(maps.len()) {
        let others = (0..maps.len()).filter(|index| !chosen.contains(index));
        let gaps = others.map(|index| (index, chosen.iter().map(|&own| distance(own, index)).fold(f64::MAX, f64::min)));
        chosen.extend(gaps.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index));
    }
    chosen.sort_unstable();
    chosen
}
