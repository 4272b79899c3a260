//! One game, or one layout as two rows played it: as text, as a picture and as a page.

mod outcome;
mod picture;
mod text;
mod viewer;

use itertools::Itertools;
pub(crate) use viewer::BackLink;

use super::board::TitledBoard;
use super::explanation::shots::about_method;
use crate::experiment::{Design, GamePosition};
use crate::game::{Layout, Rules, Side};
use crate::review::{Judge, JudgedShot};
use crate::simulate::{GameRecord, TurnOrder};
use crate::strategy::Effort;

/// One game of a run, from [`Results::replay`](crate::Results::replay).
pub struct Replay {
    position: GamePosition,
    /// None in a contest, whose seed is secret.
    seed: Option<u64>,
    /// The game of the row that was asked for, and then any that is set against it. They share a board.
    games: Vec<RowGame>,
}

/// The game as one row played it.
struct RowGame {
    row: usize,
    /// By [`Side`].
    names: [String; 2],
    rules: Rules,
    /// See [`TurnOrder::at`].
    order: Option<TurnOrder>,
    /// A board for each side that shoots.
    boards: Vec<TitledBoard>,
    /// For each of `boards`, its shots with their odds. It is empty until [`Replay::judge`].
    judged: Vec<Vec<JudgedShot>>,
    outcome: String,
    /// What is known about the game's forfeit, and about doubts that it is the run's game. Only the text shows this,
    /// since it may have paths and a bot's own words.
    evidence: Option<String>,
}

impl Replay {
    /// `number` counts the games of `row` from 0, through all its matches.
    pub(crate) fn new(design: &Design, row: usize, number: u64, game: GameRecord, evidence: Option<String>) -> Self {
        let outcome = outcome::outcome(design, row, &game);
        let mut boards = Vec::new();
        for (&side, attempt) in Side::shooting_in(design.mode()).iter().zip(game.attempts) {
            let title = format!("{} fires at {}", design.name(row, side), design.name(row, side.other()));
            boards.push(TitledBoard { title, layout: attempt.target, log: *attempt.log });
        }

        let position = design.size.locate(number);
        let order = TurnOrder::at(design, row, position);
        let game = RowGame {
            row,
            names: design.names(row),
            rules: design.rules_of(row).clone(),
            order,
            boards,
            judged: Vec::new(),
            outcome,
            evidence,
        };
        Self { position, seed: (!design.is_contest()).then_some(design.seed.0), games: vec![game] }
    }

    /// Says that this may not be the game of the run, for these `reasons`.
    pub(crate) fn add_doubts(&mut self, reasons: &str) {
        let game = &mut self.games[0];
        game.outcome += " This may not be the game of the run.";
        let doubts = format!("The doubt: {reasons}. Only an unchanged bot that follows its seed repeats a game.");
        game.evidence = Some([doubts].into_iter().chain(game.evidence.take()).join("\n"));
    }

    /// The layout that `side` fired at.
    pub(crate) fn target(&self, side: Side) -> &Layout {
        &self.games[0].boards[side as usize].layout
    }

    /// Shows the game of `other` after this one.
    pub(crate) fn set_against(&mut self, other: Self) {
        self.games.extend(other.games);
        for game in &mut self.games {
            for board in &mut game.boards {
                board.title = format!("Row {}: {}", game.row + 1, board.title);
            }
        }
    }

    /// Works out the odds of every shot, for [`Self::text`] and [`Self::html`]. That takes about a second.
    pub fn add_odds(&mut self) {
        self.judge(Effort::Thorough);
    }

    pub(crate) fn judge(&mut self, effort: Effort) {
        for game in &mut self.games {
            let mut judge = Judge::new(&game.rules);
            game.judged = game.boards.iter().map(|board| judge.game(&board.layout, &board.log, effort)).collect();
        }
    }

    /// Says who plays, and which game it is.
    pub(crate) fn heading(&self) -> String {
        let pairs = self.games.iter().map(|game| game.names.join(" against ")).dedup().join(", and ");
        format!("{pairs}: {}", self.position)
    }

    /// How the game ended, for each row.
    pub(crate) fn outcome(&self) -> String {
        self.games.iter().map(|game| game.outcome.as_str()).join(" ")
    }

    /// The rows, the rules and the seed.
    fn settings(&self) -> String {
        let rows = self.games.iter().map(|game| format!("row {}", game.row + 1)).join(" and ");
        let rules = self.games.iter().map(|game| &game.rules).dedup().join(", against ");
        [rows, rules].into_iter().chain(self.seed.map(|seed| format!("seed {seed}"))).join("  ·  ")
    }

    /// What the odds are, and how they were found.
    fn about_odds(&self) -> String {
        let mut by_accuracy = [0; 3];
        for shot in self.games.iter().flat_map(|game| &game.judged).flatten() {
            by_accuracy[shot.chances.accuracy as usize] += 1;
        }
        let method = about_method(by_accuracy);
        let mut text =
            format!("A chance goes by what the shooter could know, with all legal layouts equally likely. {method}");
        if self.games.iter().any(|game| game.rules.has_salvo()) {
            text += " Chances are those before the volley, and a shot is set against the cells that its volley left out. \
                A good volley spreads its shots, so they must fall further short to be bad.";
        }
        text
    }
}
