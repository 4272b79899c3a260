//! The list of the files that have a report's figures.

use crate::export::GENERATIONS_FILE;
use crate::results::{Analysis, FoundLayouts, Table};

pub(super) struct TableLink {
    pub file_name: &'static str,
    pub contents: &'static str,
    /// Whether it may quote bots. A contest's page is made to be published, and so does not link to it.
    pub is_private: bool,
}

pub(super) fn links(analysis: Analysis) -> Vec<TableLink> {
    let public = |file_name, contents| TableLink { file_name, contents, is_private: false };
    match analysis {
        Analysis::Run(run) => {
            let tables = Table::ALL.iter().filter(|&&table| run.has_table(table));
            tables
                .map(|&table| TableLink {
                    is_private: run.header.is_contest && matches!(table, Table::Forfeits | Table::Standings),
                    ..public(table.file_name(), contents(table))
                })
                .collect()
        }
        Analysis::Search(search) => {
            let mut links = vec![
                public(Table::Summary.file_name(), "the start and the winner, on fresh games"),
                public(GENERATIONS_FILE, "the course of the search"),
            ];
            links.extend(search.layouts.as_ref().map(|_| public(FoundLayouts::FILE, "the layouts that were found")));
            links
        }
    }
}

fn contents(table: Table) -> &'static str {
    match table {
        Table::Summary => "the result of each row",
        Table::Comparisons => "the differences between rows",
        Table::Distribution => "the games of each length",
        Table::ByShot => "hits by shot number",
        Table::ByCell => "shots and ships by cell",
        Table::ByGame => "wins over the course of a match",
        Table::Ratings => "Elo ratings",
        Table::Forfeits => "forfeited games",
        Table::Shots => "each recorded shot",
        Table::Games => "each recorded game",
        Table::Effects => "how much each parameter matters",
        Table::Field => "averages over all opponents",
        Table::Phases => "misses in each phase of a game",
        Table::Ships => "when each ship is found and sunk",
        Table::Standings => "the standings",
        Table::Timings => "the time that bots took",
    }
}
