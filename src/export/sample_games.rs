//! The few recorded games that a report's page links to.

use super::Replay;
use crate::error::Result;
use crate::results::RunAnalysis;
use crate::store::Folder;
use crate::strategy::Effort;

const GAMES: usize = 3;

pub(super) struct GameLink {
    pub file_name: String,
    /// Says which game it is, by its row and its number.
    pub heading: String,
    pub outcome: String,
}

/// Writes a page for the first game of each of the best rows. Where the rows are few, their next games follow.
pub(super) fn write(run: &RunAnalysis, folder: &Folder) -> Result<Vec<GameLink>> {
    let rows = best_rows(run);
    let numbers = 0..run.design().record.games().min(GAMES as u64);
    let choices = numbers.flat_map(|number| rows.iter().map(move |&row| (row, number)));

    let mut links = Vec::new();
    for (row, number) in choices.take(GAMES) {
        let Some(game) = run.recorded_game(row, number)? else { continue };
        let mut replay = Replay::new(run.design(), row, number, game, None);
        replay.judge(Effort::Moderate);

        let file_name = format!("game_{}.html", links.len() + 1);
        folder.write_report_file(&file_name, replay.html()?.as_bytes())?;
        links.push(GameLink { file_name, heading: replay.heading(), outcome: replay.outcome() });
    }
    Ok(links)
}

/// In a league, these are the rows in which the first three players meet.
fn best_rows(run: &RunAnalysis) -> Vec<usize> {
    match run.leagues.first() {
        Some(league) => [(0, 1), (0, 2), (1, 2)].iter().filter_map(|&(a, b)| league.row_of(a, b)).collect(),
        None => run.ranking.iter().copied().take(GAMES).collect(),
    }
}
