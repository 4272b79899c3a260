//! The layouts that `exploit` found, as files and as text.

use super::board::text_board;
use crate::error::Result;
use crate::game::{Layout, ShotLog};
use crate::results::FoundLayouts;
use crate::store::Folder;

pub(super) const FORFEITS_FILE: &str = "forfeits.txt";

/// Each of the best layouts, as a line of berths and as a board.
pub(crate) fn drawn_layouts(found: &FoundLayouts) -> String {
    let drawn = |layout: &Layout| format!("{layout}\n{}\n", text_board(found.rules.board, layout, &ShotLog::default()));
    found.best.iter().map(drawn).collect()
}

/// Writes the best layouts, and those against which the attack forfeits if there are any.
pub(super) fn write(found: &FoundLayouts, folder: &Folder) -> Result<()> {
    let mut best = format!("# Layouts that last long against {}, under {}\n", found.attack, found.rules);
    for layout in &found.best {
        best += &format!("{layout}\n");
    }
    folder.write(FoundLayouts::FILE, best.as_bytes())?;

    if found.forfeiting.is_empty() {
        return Ok(());
    }
    let mut forfeits = String::new();
    for forfeiting in &found.forfeiting {
        let percent = 100.0 * forfeiting.share;
        forfeits += &format!("# {percent:.0}% of games, {}\n{}\n", forfeiting.cause(), forfeiting.layout);
    }
    folder.write(FORFEITS_FILE, forfeits.as_bytes())
}
