//! From an analysis to a verdict, text tables, CSV, JSON, Parquet, charts and the page.
//!
//! Everything here reads [`crate::results`], and plays nothing.

mod board;
mod charts;
mod csv;
pub(crate) mod diff;
mod draw;
mod explanation;
mod json;
mod layouts;
mod numbers;
mod page;
mod parquet;
mod replay;
#[cfg(test)]
mod snapshot_tests;
mod standings;
mod summary;
mod text_table;
mod timings;
mod verdict;

pub use charts::Picture;
pub(crate) use charts::pictures;
pub(crate) use csv::csv;
pub(crate) use explanation::{TextBlock, block_text, explanation, player_blocks};
pub(crate) use json::json;
pub(crate) use layouts::drawn_layouts;
pub(crate) use page::PlayerPages;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
pub(crate) use replay::BackLink;
pub use replay::Replay;
use standings::Contest;
use summary::summary_table;
use text_table::Length;
pub(crate) use text_table::{TextStyle, TextTable};
pub(crate) use timings::about_timings;
pub(crate) use verdict::{Reader, Verdict};

use crate::error::Result;
use crate::halt::Halt;
use crate::results::{Analysis, RunAnalysis, SearchAnalysis, Table};
use crate::store::Folder;

/// A table in the terminal leaves room for the verdict.
const PRINTED_LENGTH: Length = Length { whole: 20, best: 10 };
const GENERATIONS_FILE: &str = "search.csv";

/// The tables that a command prints: the standings and cross tables, or else the summary.
pub(crate) fn overview(analysis: Analysis, style: TextStyle) -> Vec<String> {
    let length = if style == TextStyle::Plain { PRINTED_LENGTH } else { Length::WHOLE };
    let mut tables = Vec::new();
    for Contest { with_rules, standings, cross_table } in Contest::all(analysis, length) {
        if !with_rules.is_empty() {
            tables.push(style.escape(&format!("Standings{with_rules}\n")));
        }
        tables.push(standings.render(style));
        tables.extend(cross_table.map(|table| table.text_table().render(style)));
    }
    if tables.is_empty() {
        tables.push(summary_table(analysis, length).render(style));
    }
    tables
}

/// Writes every file of the report, on the threads of the current pool.
pub(crate) fn write(analysis: Analysis, folder: &Folder, halt: &Halt) -> Result<()> {
    if let Analysis::Search(search) = analysis {
        // This file marks the folder as ours, so it goes first.
        folder.write(Folder::SEARCH_FILE, json::search_file(search).as_bytes())?;
    }

    let write_tables = || match analysis {
        Analysis::Run(run) => write_run_tables(run, folder, halt),
        Analysis::Search(search) => write_search_tables(search, folder),
    };
    let (tables, page) = rayon::join(write_tables, || page::write(analysis, folder, halt));
    tables.and(page)?;
    folder.sync_names()
}

fn write_run_tables(run: &RunAnalysis, folder: &Folder, halt: &Halt) -> Result<()> {
    let tables = Table::ALL.par_iter().filter(|&&table| run.has_table(table));
    tables.try_for_each(|&table| match table {
        Table::Shots | Table::Games => parquet::write(run, table, folder, halt),
        _ => csv::write(run, table, folder, halt),
    })
}

fn write_search_tables(search: &SearchAnalysis, folder: &Folder) -> Result<()> {
    if let Some(found) = &search.layouts {
        layouts::write(found, folder)?;
    }
    folder.write(GENERATIONS_FILE, &csv(&search.generations_frame()?)?)?;
    folder.write(Table::Summary.file_name(), &csv(&search.summary)?)
}
