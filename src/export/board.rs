//! A board with its ships and shots, as text and as a picture.

use std::fmt;

use plotters::style::RGBColor;

use super::draw::{Body, ColourKey, GridPanel, Grids, LegendEntry, SERIES, Tile};
use crate::game::{Board, CellIndex, CellState, HitReport, Layout, Rules, ShotLog, SunkReport, View};

const SHIP: RGBColor = SERIES[0];
const UNHIT_SHIP: RGBColor = RGBColor(153, 153, 153);
const MISS: RGBColor = RGBColor(178, 216, 240);
const HIT: RGBColor = RGBColor(230, 159, 0);
const SINKING_HIT: RGBColor = RGBColor(165, 55, 0);

/// A layout and the shots that were fired at it.
#[derive(Clone)]
pub(super) struct TitledBoard {
    pub title: String,
    pub layout: Layout,
    pub log: ShotLog,
}

/// What a cell shows at the end of a game. The numbers are those of the shots, from 1.
#[derive(Clone, Copy)]
enum Mark {
    Water,
    Ship,
    Miss(usize),
    Hit(usize),
    SinkingHit(usize),
}

/// The mark of each cell, in reading order.
fn marks(board: Board, layout: &Layout, log: &ShotLog) -> Vec<Mark> {
    let mut marks = vec![Mark::Water; board.size()];
    for cell in layout.cells() {
        marks[board.index_of(cell).index()] = Mark::Ship;
    }
    for (number, shot) in (1..).zip(log.entries()) {
        marks[shot.cell.index()] = match (shot.hit, shot.sunk_length) {
            (false, _) => Mark::Miss(number),
            (true, None) => Mark::Hit(number),
            (true, Some(_)) => Mark::SinkingHit(number),
        };
    }
    marks
}

impl Mark {
    /// The mark as text. Its trailing space lines up with the closing bracket of a hit.
    fn text(self) -> String {
        match self {
            Self::Water => ". ".into(),
            Self::Ship => "# ".into(),
            Self::Miss(number) => format!("{number} "),
            Self::Hit(number) | Self::SinkingHit(number) => format!("[{number}]"),
        }
    }

    fn tile(self, ship_colour: RGBColor) -> Tile {
        match self {
            Self::Water => Tile::EMPTY,
            Self::Ship => Tile { colour: ship_colour, text: String::new() },
            Self::Miss(number) => Tile { colour: MISS, text: number.to_string() },
            Self::Hit(number) => Tile { colour: HIT, text: number.to_string() },
            Self::SinkingHit(number) => Tile { colour: SINKING_HIT, text: number.to_string() },
        }
    }
}

/// A board as text, with each shot's number on its cell.
pub(super) fn text_board(board: Board, layout: &Layout, log: &ShotLog) -> String {
    let cells: Vec<String> = marks(board, layout, log).into_iter().map(Mark::text).collect();
    text_grid(board, &cells, if log.len() > 99 { 5 } else { 4 })
}

/// A board as its shooter sees it after the shots of `log`, with a symbol on some other cells.
pub(super) fn position_board(rules: &Rules, log: &ShotLog, symbols: &[(CellIndex, char)]) -> String {
    let mut cells = vec![". ".to_owned(); rules.board.size()];
    let has_names = rules.hits == HitReport::Named;
    for shot in log.entries() {
        let is_known_sunk = match rules.sunk {
            SunkReport::None => false,
            SunkReport::Flag | SunkReport::Length if !has_names => shot.sunk_length.is_some(),
            _ => shot.ship.is_some_and(|ship| log.sunk_at(ship.into()).is_some()),
        };
        cells[shot.cell.index()] = match (shot.ship, is_known_sunk) {
            (None, _) => "o ".into(),
            (Some(ship), false) => hit_symbol(has_names.then_some(ship + 1)),
            (Some(_), true) => "S ".into(),
        };
    }
    for (cell, symbol) in symbols {
        cells[cell.index()] = format!("{symbol} ");
    }
    text_grid(rules.board, &cells, 2)
}

fn hit_symbol(ship: Option<u8>) -> String {
    ship.map_or("X ".into(), |number| format!("{number:<2}"))
}

/// The board as text: `o` is a miss, `X` or a ship's number a hit, `S` a sunk ship, `?` a pending shot, and `~` water that
/// has not been shot.
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = |cell| match self.state(cell) {
            CellState::Unknown | CellState::OffBoard => ". ".into(),
            CellState::Water => "~ ".into(),
            CellState::Miss => "o ".into(),
            CellState::Hit => hit_symbol(self.ship(cell)),
            CellState::Sunk => "S ".into(),
            CellState::Pending => "? ".into(),
        };
        let board = self.rules().board;
        f.write_str(&text_grid(board, &board.cells().map(symbol).collect::<Vec<_>>(), 2))
    }
}

/// `cells` in reading order, under the letters of the columns and beside the numbers of the rows.
pub(super) fn text_grid(board: Board, cells: &[String], cell_width: usize) -> String {
    let line = |label: &str, cells: &[String]| {
        let mut line = format!("{label:>3} ");
        for cell in cells {
            line += &format!("{cell:>cell_width$}");
        }
        format!("{}\n", line.trim_end())
    };

    let columns = usize::from(board.columns);
    let letters: Vec<String> = board.column_letters().map(|letter| format!("{letter} ")).collect();
    let mut text = line("", &letters);
    for (number, cells) in (1..).zip(cells.chunks(columns)) {
        text += &line(&number.to_string(), cells);
    }
    text
}

/// A picture of `boards`, with each shot's number on its cell.
pub(super) fn picture_boards(board: Board, boards: &[TitledBoard]) -> Body {
    let has_shots = boards.iter().any(|titled| titled.log.len() > 0);
    let ship_colour = if has_shots { UNHIT_SHIP } else { SHIP };
    let panel = |TitledBoard { title, layout, log }: &TitledBoard| GridPanel {
        title: title.clone(),
        tiles: marks(board, layout, log).into_iter().map(|mark| mark.tile(ship_colour)).collect(),
        ships: layout.berths.clone(),
    };

    let entry = |colour, name: &str| LegendEntry { colour, name: name.into() };
    let legend = if has_shots {
        vec![
            entry(UNHIT_SHIP, "ship, not hit"),
            entry(MISS, "miss"),
            entry(HIT, "hit"),
            entry(SINKING_HIT, "hit that sank a ship"),
        ]
    } else {
        vec![entry(SHIP, "ship")]
    };
    Body::Grids(Grids::of_boards(board, boards.iter().map(panel).collect(), ColourKey::Legend(legend)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Cell;
    use crate::testing::rules;

    #[test]
    fn a_position_shows_as_sunk_only_what_the_shooter_was_told() {
        for (sunk, expected) in [("none", "XXoX!"), ("flag", "XSoX!"), ("length", "XSoX!"), ("cells", "SSoX!")] {
            let rules = rules("5x2", "2,2", "allowed", sunk);
            let index = |column| rules.board.index_of(Cell::new(column, 0));
            let mut log = ShotLog::default();
            for (column, hit) in (0..).zip([Some((0, 0)), Some((0, 2)), None, Some((1, 0)), Some((1, 2))]) {
                log.push(index(column));
                if let Some((ship, sunk_length)) = hit {
                    log.mark_hit(ship, sunk_length);
                }
            }
            log.truncate(4);

            let text = position_board(&rules, &log, &[(index(4), '!')]);
            assert_eq!(text.lines().nth(1).unwrap().replace(' ', ""), format!("1{expected}"), "sunk={sunk}");
        }
    }
}
