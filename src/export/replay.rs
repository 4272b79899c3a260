//! One game, as text and as a picture.

use std::cmp::Ordering;
use std::fs;
use std::path::Path;

use super::board::{TitledBoard, picture_boards, text_board};
use super::draw::{Chart, Svg};
use crate::error::{Error, Result};
use crate::experiment::{Design, GamePosition, Side};
use crate::game::{Board, Mode, ShotLog};
use crate::luck::Luck;
use crate::simulate::Game;
use crate::words::count_of;

const SHOTS_PER_LINE: usize = 6;

pub(crate) struct Replay {
    /// Which game it is.
    heading: String,
    /// The rules and the seed.
    settings: String,
    outcome: String,
    board: Board,
    /// One for each side that shoots.
    boards: Vec<TitledBoard>,
    /// What is known about the game's forfeit, if it had one.
    evidence: Option<String>,
}

impl Replay {
    /// `number` counts the games of `row` from 0, through all its matches.
    pub fn new(design: &Design, row: usize, number: u64, game: Game, evidence: Option<String>) -> Self {
        let GamePosition { match_number, game_number } = design.size.locate(number);
        let heading = match match_number {
            Some(match_number) => format!("Row {}, match {match_number}, game {game_number}", row + 1),
            None => format!("Row {}, game {game_number}", row + 1),
        };
        let outcome = outcome(design, row, &game);

        let mut boards = Vec::new();
        for (&side, attempt) in Side::shooting_in(design.mode()).iter().zip(game.attempts) {
            let title = format!("{} fires at {}", design.label(row, side), design.label(row, side.other()));
            boards.push(TitledBoard { title, layout: attempt.target, log: attempt.log });
        }

        let rules = design.rules_of(row);
        let settings = format!("{rules}  ·  seed {}", design.seed.0);
        Self { heading, settings, outcome, board: rules.board, boards, evidence }
    }

    /// Adds a sentence to the outcome, which both the text and the picture show.
    pub fn add_caveat(&mut self, sentence: &str) {
        self.outcome = format!("{} {sentence}", self.outcome);
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}  ·  {}\n", self.heading, self.settings);
        for TitledBoard { title, layout, log } in &self.boards {
            text += &format!("\n{title}: {layout}\n\n");
            text += &text_board(self.board, layout, log);
            text += &self.shot_list(log);
            text += "\n";
        }

        text += "\nNumbers are shots, [ ] is a hit, and # a ship's cell that was not hit.\n";
        text += &format!("{}\n", self.outcome);
        if let Some(evidence) = &self.evidence {
            text += &format!("{evidence}\n");
        }
        text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
    }

    fn shot_list(&self, log: &ShotLog) -> String {
        let mut list = String::new();
        for (index, shot) in log.entries().enumerate() {
            if index % SHOTS_PER_LINE == 0 {
                list += "\n";
            }
            let cell = self.board.cell(shot.cell).to_string();
            list += &format!("{:>4} {cell:<3} {:<4}", index + 1, shot.result());
        }
        list
    }

    /// Writes the picture to `png_path`, and as an SVG file beside it. The user did not name that second file, so
    /// anything else of its name is left alone, and `tell` is told.
    pub fn write_pictures(&self, png_path: &Path, tell: impl FnOnce(&str)) -> Result<()> {
        let write = |path: &Path, bytes: &[u8]| fs::write(path, bytes).map_err(|cause| Error::io("write", path, cause));
        let svg = self.chart().to_svg()?;
        write(png_path, &svg.to_png()?)?;

        let svg_path = png_path.with_extension("svg");
        let is_earlier_chart = svg_path.is_file() && fs::read(&svg_path).is_ok_and(|bytes| Svg::is_chart_file(&bytes));
        if svg_path.exists() && !is_earlier_chart {
            tell(&format!("no SVG was written, because {} exists and is not a seatrial SVG", svg_path.display()));
            return Ok(());
        }
        write(&svg_path, svg.to_file().as_bytes())
    }

    fn chart(&self) -> Chart {
        Chart {
            title: self.heading.clone(),
            notes: vec![format!("{} Numbers give the order of the shots.", self.outcome)],
            footer: self.settings.clone(),
            body: picture_boards(self.board, &self.boards),
        }
    }
}

/// How `game` ended, in a sentence.
fn outcome(design: &Design, row: usize, game: &Game) -> String {
    let label = |side: Side| design.label(row, side);
    let shots = |side: Side| count_of(game.attempts[side as usize].log.len() as u64, "shot");

    // Only a game of a match has a winner.
    match (game.forfeited, game.winner) {
        (Some(side), Some(_)) => format!("{} forfeited, and so lost.", label(side)),
        (Some(side), None) => {
            format!("{} forfeited, so the game counts as {} shots.", label(side), game.score(design.rules_of(row)))
        }
        (None, Some(side)) => format!("The {}, {}, won with {}.", side.name(Mode::Match), label(side), shots(side)),
        (None, None) => {
            let luck = game.luck.map_or(String::new(), |luck| about_luck(luck, game.score(design.rules_of(row))));
            format!("{} sank the fleet with {}.{luck}", label(Side::Player), shots(Side::Player))
        }
    }
}

/// A sentence, after a space, on the `luck` of a game of this many `shots`.
fn about_luck(luck: Luck, shots: usize) -> String {
    let tenths = (luck.shots() * 10.0).round();
    let adjusted = shots as f64 - tenths / 10.0;
    let amount = tenths.abs() / 10.0;
    match tenths.partial_cmp(&0.0) {
        Some(Ordering::Less) => {
            format!(" Good luck saved it about {amount:.1}, so its adjusted length is {adjusted:.1}.")
        }
        Some(Ordering::Greater) => {
            format!(" Bad luck cost it about {amount:.1}, so its adjusted length is {adjusted:.1}.")
        }
        _ => " Its good luck and its bad luck cancelled out.".into(),
    }
}
