//! A board with its ships and shots, as text and as a picture.

use plotters::style::RGBColor;

use super::draw::{Body, ColourKey, GridPanel, Grids, LegendEntry, SERIES, Tile};
use crate::game::{Board, Layout, ShotLog};

const SHIP: RGBColor = SERIES[0];
const UNHIT_SHIP: RGBColor = RGBColor(153, 153, 153);
const MISS: RGBColor = RGBColor(178, 216, 240);
const HIT: RGBColor = RGBColor(230, 159, 0);
const SINKING_HIT: RGBColor = RGBColor(165, 55, 0);

/// A layout and the shots that were fired at it.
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
    /// The trailing spaces line up with a hit's closing bracket.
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
    let cell_width = if log.len() > 99 { 5 } else { 4 };
    let line = |label: &str, cells: Vec<String>| {
        let mut line = format!("{label:>3} ");
        for cell in cells {
            line += &format!("{cell:>cell_width$}");
        }
        format!("{}\n", line.trim_end())
    };

    let columns = usize::from(board.columns);
    let letters = board.cells().take(columns).map(|cell| format!("{} ", cell.column_letter()));
    let mut text = line("", letters.collect());
    for (row, marks) in (1..).zip(marks(board, layout, log).chunks(columns)) {
        text += &line(&row.to_string(), marks.iter().map(|mark| mark.text()).collect());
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
