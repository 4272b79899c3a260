//! From stored results to frames, a verdict, CSV tables, charts and the page. It plays nothing.

mod analysis;
mod charts;
mod csv;
pub(crate) mod draw;
mod labels;
mod league;
mod lines;
mod numbers;
mod overview;
mod page;
mod page_content;
mod parquet;
mod replay;
mod tables;
mod verdict;

pub(crate) use analysis::{Analysis, schedule};
pub(crate) use csv::{csv, json};
pub(crate) use lines::Lines;
pub(crate) use numbers::{count_of, plus_minus};
pub(crate) use overview::Overview;
pub(crate) use page::Page;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
pub(crate) use replay::{Replay, picture_boards, text_board};
pub use tables::Table;
pub(crate) use verdict::{capitalised, concessions, verdict};

use crate::error::{Error, Result};
use crate::halt::Halt;
use crate::store::Folder;

/// Writes every file of the report, on the threads of the current pool.
pub(crate) fn write(analysis: &Analysis, folder: &Folder, halt: &Halt) -> Result<()> {
    let go_on = || if halt.is_requested() { Err(Error::interrupted()) } else { Ok(()) };
    let tables = || {
        Table::ALL.par_iter().try_for_each(|&table| match table {
            _ if !table.applies(analysis) => folder.remove(table.file_name()),
            Table::Shots | Table::Games => parquet::write(table, analysis.stored, folder, &go_on),
            _ => csv::write(table, analysis, folder, &go_on),
        })
    };
    let pictures = || {
        let charts = charts::choose(analysis);
        let is_stale = |name: &String| charts.iter().all(|chart| chart.file_name != *name);
        charts::file_names().filter(is_stale).try_for_each(|name| folder.remove(&name))?;
        Page::of_run(analysis).write(&charts, folder, &go_on)
    };
    let (tables, pictures) = rayon::join(tables, pictures);
    tables.and(pictures)
}
