//! The verdict on a run: its findings or its leagues, and the caveats.

use itertools::Itertools;

use super::paragraph::first_few;
use super::{edges, effects, failures, findings, league, luck, stopping};
use crate::results::{League, RunAnalysis, Table};
use crate::words::{count_of, with_commas};

pub(in crate::export) fn partial(run: &RunAnalysis) -> Option<String> {
    if !run.is_partial() {
        return None;
    }
    let design = run.design();
    if design.stopping.is_sequential() {
        return Some(format!("PARTIAL RESULTS: the run is unfinished, with {} so far.", count_of(run.games(), "game")));
    }

    let total = design.size.games_per_row().saturating_mul(run.qualified().count() as u64);
    let why = match run.manifest().shard {
        Some(shard) => format!("this is only shard {shard}"),
        None => "the run is unfinished".into(),
    };
    Some(format!("PARTIAL RESULTS: {why}, with {} of {}.", with_commas(run.games()), count_of(total, "game")))
}

pub(super) fn sentences(run: &RunAnalysis) -> Vec<String> {
    // A suspect row comes first, so that nobody reads its figure without the warning.
    let mut sentences = Vec::from_iter(luck::about_suspects(run));

    // Two players make one row, which says more than their ratings do.
    let leagues: Vec<&League> = run.leagues.iter().filter(|league| league.standings.len() > 2).collect();
    if leagues.is_empty() {
        sentences.extend(findings::paragraphs(run));
    } else {
        sentences.extend(first_few(leagues.iter().map(|league| league::paragraph(run, league)), "set", Table::Ratings));
        sentences.extend(edges::paragraph(leagues.iter().flat_map(|league| run.edges_of_league(league))));
    }
    sentences.extend(effects::paragraph(run));

    let method = stopping::sentence(run).into_iter().chain(luck::sentences(run)).join(" ");
    sentences.extend((!method.is_empty()).then_some(method));
    sentences.extend(failures::about_faults(run));
    sentences.extend(failures::about_copies(run));
    sentences
}
