//! The few recorded games that a report's pages link to.

use itertools::Itertools;

use crate::error::Result;
use crate::export::Replay;
use crate::export::replay::BackLink;
use crate::results::RunAnalysis;
use crate::store::Folder;
use crate::strategy::Effort;

const GAMES: usize = 3;

pub(super) struct GameLink {
    pub file_name: String,
    /// Says who plays, and which game it is.
    pub heading: String,
    pub outcome: String,
}

/// Writes a page for a game of each of the best rows. Each has another number, since rows share their layouts.
pub(super) fn write_samples(run: &RunAnalysis, folder: &Folder) -> Result<Vec<GameLink>> {
    let rows = best_rows(run).into_iter().cycle().take(GAMES);
    let games = rows.zip(0..).filter_map(|(row, index)| Some((row, game_number(run, row, index)?)));

    let mut links = Vec::new();
    for (row, number) in games.unique() {
        let file_name = format!("game_{}.html", links.len() + 1);
        let back = BackLink { path: "index.html", text: &run.header.title };
        if let Some(replay) = write(run, row, number, back, &file_name, folder)? {
            let heading = replay.heading() + &run.with_rules(run.design().rows[row].rules);
            links.push(GameLink { file_name, heading, outcome: replay.outcome() });
        }
    }
    Ok(links)
}

/// Writes the page of a game, and returns the game. None if it was not recorded.
pub(super) fn write(
    run: &RunAnalysis,
    row: usize,
    number: u64,
    back: BackLink,
    file_name: &str,
    folder: &Folder,
) -> Result<Option<Replay>> {
    let Some(game) = run.recorded_game(row, number)? else { return Ok(None) };
    let mut replay = Replay::new(run.design(), row, number, game, None);
    replay.judge(Effort::Moderate);
    folder.write_report_file(file_name, replay.page(Some(back))?.as_bytes())?;
    Ok(Some(replay))
}

/// In a league, these are the rows in which the first three players meet.
fn best_rows(run: &RunAnalysis) -> Vec<usize> {
    match run.leagues.first() {
        Some(league) => [(0, 1), (0, 2), (1, 2)].iter().filter_map(|&(a, b)| league.row_of(a, b)).collect(),
        None => run.best_rows(GAMES),
    }
}

/// The recorded games of the first match count from its end where a side learns, so that there is a history.
fn game_number(run: &RunAnalysis, row: usize, index: u64) -> Option<u64> {
    let design = run.design();
    let recorded = design.record.games().min(design.size.games);
    let index = index.checked_rem(recorded)?;
    Some(if design.rows[row].remembers { recorded - 1 - index } else { index })
}
