//! A page for each player in the standings, with the games that it links to.

use std::collections::HashSet;
use std::path::PathBuf;

use askama::Template;
use itertools::Itertools;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use walkdir::WalkDir;

use super::{PlayerPages, filters, games, is_page, render};
use crate::error::Result;
use crate::export::explanation::{MapBlock, TextBlock, player_blocks};
use crate::export::replay::BackLink;
use crate::export::verdict::{Reader, partial};
use crate::halt::Halt;
use crate::results::{GameOf, JudgedGames, PlayerReview, RunAnalysis};
use crate::store::Folder;

#[derive(Template)]
#[template(path = "player.html")]
struct PlayerPage<'a> {
    title: &'a str,
    report_title: &'a str,
    stem: &'a str,
    partial: Option<String>,
    blocks: &'a [TextBlock],
}

/// Writes the pages, and removes those of players and games that are no longer there.
pub(super) fn write(run: &RunAnalysis, folder: &Folder, halt: &Halt) -> Result<()> {
    let pages = PlayerPages::of(run, &run.standings());
    let judged = JudgedGames::default();
    let players = pages.iter().collect_vec().into_par_iter();
    let written =
        players.map(|(player, stem)| write_player(run, &run.review(player, &judged, halt)?, stem, &pages, folder));
    let written: Vec<Vec<String>> = written.collect::<Result<_>>()?;
    let written: HashSet<PathBuf> = written.iter().flatten().map(|name| folder.path().join(name)).collect();

    for entry in WalkDir::new(folder.path().join(Folder::PLAYERS)).into_iter().flatten() {
        let Ok(name) = entry.path().strip_prefix(folder.path()) else { continue };
        let is_other_file = entry.file_type().is_file() && !written.contains(entry.path());
        if is_other_file && folder.read(name)?.is_some_and(|bytes| is_page(&bytes)) {
            folder.remove(name)?;
        }
    }
    Ok(())
}

/// Returns the names of the files.
fn write_player(
    run: &RunAnalysis,
    reviews: &[PlayerReview],
    stem: &str,
    pages: &PlayerPages,
    folder: &Folder,
) -> Result<Vec<String>> {
    let name = run.design().player_name(reviews[0].player);
    let blocks = player_blocks(run, reviews, pages, Reader::Public);
    let page =
        PlayerPage { title: &name, report_title: &run.header.title, stem, partial: partial(run), blocks: &blocks };

    let mut files = Vec::new();
    for block in &blocks {
        let TextBlock::Game(block) = block else { continue };
        let file = format!("{}/{}", Folder::PLAYERS, page.game_path(&block.game));
        let back = BackLink { path: &format!("../{stem}.html"), text: &name };
        games::write(run, block.game.shooter.row, block.game.number, back, &file, folder)?;
        files.push(file);
    }

    let file = format!("{}/{stem}.html", Folder::PLAYERS);
    folder.write_report_file(&file, render(&page)?.as_bytes())?;
    files.push(file);
    Ok(files)
}

impl PlayerPage<'_> {
    /// The page of `game`, from this one.
    fn game_path(&self, game: &GameOf) -> String {
        format!("games/{}-{}-{}.html", self.stem, game.shooter.row + 1, game.number + 1)
    }

    /// Each line of `map`, with each cell's percentage and its share of the largest.
    fn lines(map: &MapBlock) -> Vec<Vec<(f64, f64)>> {
        let largest = map.percentages.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let line = |line: &[f64]| line.iter().map(|&percentage| (percentage, percentage / largest)).collect();
        map.percentages.chunks(map.board.columns.into()).map(line).collect()
    }
}
