//! One game, as text and as a picture.

use std::fmt::Write;

use plotters::style::RGBColor;

use super::draw::{Body, Chart, Grid, Grids, Key, SERIES, Tile};
use crate::error::Result;
use crate::experiment::{Design, Side};
use crate::game::{Board, Layout, ShotLog};
use crate::simulate::Game;
use crate::words::count_of;

/// What a cell of a finished game shows.
#[derive(Clone, Copy)]
enum Mark {
    Miss(usize),
    Hit(usize),
    Sinking(usize),
    Ship,
    Water,
}

pub(crate) struct Replay {
    heading: String,
    outcome: String,
    footer: String,
    board: Board,
    /// Each board's title, ships and shots.
    boards: Vec<(String, Layout, ShotLog)>,
    evidence: Option<String>,
}

fn marks(board: Board, layout: &Layout, log: &ShotLog) -> Vec<Mark> {
    let mut marks = vec![Mark::Water; board.size()];
    layout.cells().for_each(|cell| marks[board.index_of(cell).index()] = Mark::Ship);
    for (number, entry) in (1..).zip(log.entries()) {
        marks[entry.cell.index()] = match (entry.hit, entry.sunk_length) {
            (false, _) => Mark::Miss(number),
            (true, None) => Mark::Hit(number),
            (true, Some(_)) => Mark::Sinking(number),
        };
    }
    marks
}

/// A board in text, with each shot's number on its cell.
pub(crate) fn text_board(board: Board, layout: &Layout, log: &ShotLog) -> String {
    let width = if log.len() > 99 { 5 } else { 4 };
    let cell = |mark: &Mark| match mark {
        Mark::Miss(number) => format!("{:>width$}", format!("{number} ")),
        Mark::Hit(number) | Mark::Sinking(number) => format!("{:>width$}", format!("[{number}]")),
        Mark::Ship => format!("{:>width$}", "# "),
        Mark::Water => format!("{:>width$}", ". "),
    };
    let letters: String = board
        .cells()
        .take(board.columns.into())
        .map(|cell| format!("{:>width$}", format!("{} ", cell.column_letter())))
        .collect();
    let marks = marks(board, layout, log);
    let rows = (1..)
        .zip(marks.chunks(board.columns.into()))
        .map(|(row, marks)| format!("{row:>3} {}", marks.iter().map(cell).collect::<String>()));
    [format!("    {letters}")].into_iter().chain(rows).map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// Boards with their ships, and each shot's number on its cell.
pub(crate) fn picture_boards(board: Board, boards: &[(String, Layout, ShotLog)]) -> Body {
    let tile = |mark: Mark| {
        let (value, number) = match mark {
            Mark::Ship => (0.0, None),
            Mark::Miss(number) => (1.0, Some(number)),
            Mark::Hit(number) => (2.0, Some(number)),
            Mark::Sinking(number) => (3.0, Some(number)),
            Mark::Water => return None,
        };
        Some(Tile { value, text: number.map_or(String::new(), |number| number.to_string()) })
    };
    let panel = |(title, layout, log): &(String, Layout, ShotLog)| Grid {
        title: title.clone(),
        tiles: marks(board, layout, log).into_iter().map(tile).collect(),
        ships: layout.berths.clone(),
    };
    let mut swatches = vec![
        (SERIES[7], "ship, not hit"),
        (RGBColor(178, 216, 240), "miss"),
        (SERIES[4], "hit"),
        (RGBColor(165, 55, 0), "hit that sank a ship"),
    ];
    if boards.iter().all(|(.., log)| log.len() == 0) {
        swatches = vec![(SERIES[0], "ship")];
    }
    Body::Grids(Grids::of_boards(board, boards.iter().map(panel).collect(), Key::Swatches(swatches)))
}

impl Replay {
    pub fn new(design: &Design, row: usize, number: u64, game: Game, evidence: Option<String>) -> Self {
        let (labels, rules, (match_number, game_number)) =
            (design.labels(row), design.rules_of(row), design.size.locate(number));
        let shots = |side: Side| count_of(game.attempts[side as usize].log.len() as u64, "shot");
        let outcome = match (game.forfeited, game.winner) {
            (Some(side), Some(_)) => format!("{} forfeited, and so lost.", labels[side as usize]),
            (Some(side), None) => {
                format!("{} forfeited, so the game counts as {} shots.", labels[side as usize], game.score(rules))
            }
            (None, Some(side)) => {
                format!("The {}, {}, won with {}.", side.name(true), labels[side as usize], shots(side))
            }
            (None, None) => format!("{} sank the fleet with {}.", labels[0], shots(Side::Player)),
        };
        let sides = Side::BOTH.into_iter().take(1 + usize::from(design.is_match())).zip(game.attempts);
        let title = |side: Side| format!("{} fires at {}", labels[side as usize], labels[side.other() as usize]);
        Self {
            heading: format!(
                "Row {}{}, game {game_number}",
                row + 1,
                match_number.map_or(String::new(), |number| format!(", match {number}"))
            ),
            outcome,
            footer: format!("{rules}  ·  seed {}", design.seed.0),
            board: rules.board,
            boards: sides.map(|(side, attempt)| (title(side), attempt.target, attempt.log)).collect(),
            evidence,
        }
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}  ·  {}\n", self.heading, self.footer);
        for (title, layout, log) in &self.boards {
            // Writing to a string cannot fail.
            let _ = write!(text, "\n{title}: {layout}\n\n{}", text_board(self.board, layout, log));
            for (index, entry) in log.entries().enumerate() {
                let shot =
                    format!("{:>4} {:<3} {:<4}", index + 1, self.board.cell(entry.cell).to_string(), entry.result());
                let _ = write!(text, "{}{shot}", if index % 6 == 0 { "\n" } else { "" });
            }
            text.push('\n');
        }
        let evidence = self.evidence.as_ref().map_or(String::new(), |evidence| format!("{evidence}\n"));
        let text = format!(
            "{text}\nNumbers are shots, [ ] is a hit, and # a ship's cell that was not hit.\n{}\n{evidence}",
            self.outcome
        );
        text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let notes = vec![format!("{} Numbers give the order of the shots.", self.outcome)];
        let body = picture_boards(self.board, &self.boards);
        Chart { file_name: String::new(), title: self.heading.clone(), notes, footer: self.footer.clone(), body }.png()
    }
}
