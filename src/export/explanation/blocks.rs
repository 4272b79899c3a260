//! The parts of an explanation, which the terminal prints and a player's page shows.

use itertools::Itertools;

use crate::experiment::GamePosition;
use crate::export::board::text_grid;
use crate::export::numbers::fixed;
use crate::export::{TextStyle, TextTable};
use crate::game::Board;
use crate::results::GameOf;
use crate::stats::Estimate;

pub(crate) enum TextBlock {
    Heading(String),
    Paragraph(String),
    Table(TextTable),
    Maps(Vec<MapBlock>),
    Game(GameBlock),
    /// A board as text, and the game that it is from.
    Position {
        board: String,
        game: GameOf,
        position: GamePosition,
    },
}

/// A game to watch.
pub(crate) struct GameBlock {
    pub title: String,
    pub game: GameOf,
    pub position: GamePosition,
}

/// A percentage for each cell of a board.
pub(crate) struct MapBlock {
    pub(in crate::export) title: &'static str,
    pub(in crate::export) board: Board,
    /// In reading order.
    pub(in crate::export) percentages: Vec<f64>,
}

impl MapBlock {
    pub(super) fn new(title: &'static str, board: Board, percentages: &[Option<Estimate>]) -> Self {
        Self { title, board, percentages: percentages.iter().map(|cell| cell.map_or(0.0, |cell| cell.value)).collect() }
    }

    fn text(&self) -> String {
        let cells = self.percentages.iter().map(|&percentage| fixed(percentage, 0) + " ").collect_vec();
        format!("{}\n{}", self.title, text_grid(self.board, &cells, 5))
    }
}

/// `blocks` with an empty line between them. `paragraph` makes the lines of a paragraph.
///
/// With the run's `folder`, as a shell must be given it, each game comes with the command that replays it.
pub(crate) fn block_text(blocks: Vec<TextBlock>, folder: Option<&str>, paragraph: impl Fn(String) -> String) -> String {
    let command = |game: GameOf, position: GamePosition| {
        let flags = format!("--row {} {}", game.shooter.row + 1, position.flags());
        folder.map_or(String::new(), |folder| format!("seatrial replay {folder} {flags} --odds\n"))
    };
    let text = |block| match block {
        TextBlock::Heading(heading) => format!("{heading}\n{}\n", "-".repeat(heading.chars().count())),
        TextBlock::Paragraph(sentences) => paragraph(sentences),
        TextBlock::Table(table) => table.render(TextStyle::Plain),
        TextBlock::Maps(maps) => maps.iter().map(MapBlock::text).join("\n"),
        TextBlock::Game(GameBlock { title, game, position }) => paragraph(title) + &command(game, position),
        TextBlock::Position { board, game, position } => board + &command(game, position),
    };
    blocks.into_iter().map(text).join("\n")
}
