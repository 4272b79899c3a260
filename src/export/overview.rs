//! The summary as people read it, in the terminal and on the page.

use super::Analysis;
use super::numbers::{fixed, places};
use crate::experiment::Side;
use crate::input::with_commas;
use crate::stats::Histogram;

pub(crate) struct Overview {
    pub columns: Vec<OverviewColumn>,
    /// Says so where rows are left out.
    pub note: Option<String>,
}

pub(crate) struct OverviewColumn {
    pub heading: &'static str,
    pub is_text: bool,
    pub cells: Vec<String>,
}

impl Overview {
    /// Every row in order, or else the best `most`.
    pub fn new(analysis: &Analysis, most: usize) -> Self {
        let (design, is_match) = (analysis.design, analysis.design.is_match());
        let is_cut = design.rows.len() > most;
        let rows: Vec<usize> =
            if is_cut { analysis.ranking().into_iter().take(most).collect() } else { (0..design.rows.len()).collect() };
        let tally = |row: usize| analysis.stored.tally(row);
        let estimate = |row: usize| {
            analysis.estimates[row].map(|estimate| estimate.mapped(0.0, if is_match { 100.0 } else { 1.0 }))
        };
        let digits = rows.iter().filter_map(|&row| estimate(row)).map(places).max().unwrap_or(0).clamp(1, 4);
        let figure = |number: f64| fixed(number, digits) + if is_match { "%" } else { "" };
        let has_forfeits = rows.iter().any(|&row| !tally(row).forfeits.is_empty());
        let mut columns = Vec::new();
        let mut add = |heading, is_text, cell: &dyn Fn(usize) -> Option<String>| {
            columns.push(OverviewColumn {
                heading,
                is_text,
                cells: rows.iter().map(|&row| cell(row).unwrap_or_default()).collect(),
            });
        };
        add("row", false, &|row| Some((row + 1).to_string()));
        for side in Side::BOTH {
            add(side.name(is_match), true, &|row| Some(design.labels(row)[side as usize].clone()));
        }
        if design.rules.len() > 1 {
            add("rules", true, &|row| Some(analysis.rule_names[design.rows[row].rules].clone()));
        }
        add("games", false, &|row| Some(with_commas(tally(row).games())));
        let mark = |row: usize| if tally(row).forfeits.is_empty() { "" } else { "*" };
        add(if is_match { "win rate" } else { "mean" }, false, &|row| Some(figure(estimate(row)?.value) + mark(row)));
        add("95% interval", false, &|row| Some(estimate(row)?.interval?.map(figure).join(" to ")));
        if is_match {
            add("matches won", false, &|row| {
                Some(format!("{} of {}", with_commas(tally(row).matches.won), with_commas(tally(row).done.count())))
            });
        } else {
            let games = |row: usize| Histogram::new(&tally(row).game_lengths);
            add("sd", false, &|row| Some(fixed(games(row)?.deviation()?, 2)));
            add("p50", false, &|row| Some(games(row)?.percentile(50).to_string()));
            add("p95", false, &|row| Some(games(row)?.percentile(95).to_string()));
        }
        if has_forfeits && is_match {
            add("forfeits", false, &|row| Some(with_commas(tally(row).forfeits_by(Side::Player).count())));
            add("opponent's", false, &|row| Some(with_commas(tally(row).forfeits_by(Side::Opponent).count())));
        } else if has_forfeits {
            add("forfeits", false, &|row| Some(with_commas(tally(row).forfeits.len())));
            add("mean completed", false, &|row| {
                Some(figure(tally(row).batches_without(&Side::BOTH, design.rules_of(row), 1).mean()?))
            });
        }
        let cut = is_cut.then(|| {
            format!(
                "The best {} of {} rows; summary.csv and --format csv have them all.",
                with_commas(rows.len()),
                with_commas(design.rows.len())
            )
        });
        let notes: Vec<String> =
            cut.into_iter().chain(has_forfeits.then(|| "* includes forfeited games".into())).collect();
        Self { columns, note: (!notes.is_empty()).then(|| notes.join(" ")) }
    }

    /// Any table, from its headings, each with whether its column is text, and its lines.
    pub fn of_lines(headings: &[(&'static str, bool)], lines: impl IntoIterator<Item = Vec<String>>) -> Self {
        let mut columns: Vec<_> =
            headings.iter().map(|&(heading, is_text)| OverviewColumn { heading, is_text, cells: Vec::new() }).collect();
        for line in lines {
            columns.iter_mut().zip(line).for_each(|(column, cell)| column.cells.push(cell));
        }
        Self { columns, note: None }
    }

    /// The cells line by line, each with its column.
    pub fn lines(&self) -> Vec<Vec<(&OverviewColumn, &str)>> {
        (0..self.columns[0].cells.len())
            .map(|line| self.columns.iter().map(|column| (column, column.cells[line].as_str())).collect())
            .collect()
    }
}
