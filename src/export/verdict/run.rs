//! The verdict on a run: its findings or its leagues, and the caveats.

use super::paragraph::{MAX_LINES, Paragraph, first_few, min_lines, shortened};
use super::{effects, failures, findings, league, luck, stopping};
use crate::results::{League, RunAnalysis, Table};
use crate::words::{count_of, with_commas};

pub(super) fn partial(run: &RunAnalysis) -> Option<String> {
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

/// The findings and the method, shortened to a few lines. What is said of suspect rows and forfeits is kept in full.
pub(super) fn sentences(run: &RunAnalysis) -> Vec<String> {
    let method = match stopping::sentence(run) {
        Some(stop) => Some(Paragraph::new(stop).with_details(luck::sentences(run))),
        None => Some(luck::sentences(run).join(" ")).filter(|text| !text.is_empty()).map(Paragraph::new),
    };
    let max_lines = MAX_LINES.saturating_sub(min_lines(&method));

    // Two players make one row, which says more than their ratings do.
    let leagues: Vec<&League> = run.leagues.iter().filter(|league| league.standings.len() > 2).collect();
    let mut paragraphs =
        if leagues.is_empty() { findings::paragraphs(run, max_lines) } else { about_leagues(run, &leagues, max_lines) };
    paragraphs.extend(method);

    // A suspect row comes first, so that nobody reads its figure without the warning.
    let mut sentences = Vec::from_iter(luck::about_suspects(run));
    sentences.extend(shortened(paragraphs));
    sentences.extend(failures::about_faults(run).iter().map(Paragraph::text));
    sentences.extend(failures::about_copies(run));
    sentences
}

fn about_leagues(run: &RunAnalysis, leagues: &[&League], max_lines: usize) -> Vec<Paragraph> {
    let mut paragraphs = Vec::from_iter(effects::paragraph(run));
    let max_lines = max_lines.saturating_sub(min_lines(&paragraphs));
    let leagues = leagues.iter().map(|league| league::paragraph(run, league));
    paragraphs.extend(first_few(leagues, max_lines, "set", Table::Ratings));
    paragraphs
}
