//! What is kept of the conversation in one of a bot's slots.

use std::time::Duration;

use super::protocol::{MAX_SHOWN_LINE, Message, printable};
use crate::game::Cell;

/// How many of the last lines are kept, as the evidence of a forfeit.
const MAX_LINES: usize = 8;

#[derive(Default)]
pub(super) struct Conversation {
    /// Whether it has been told `match`. After a failure it is told nothing until its next game.
    pub is_in_match: bool,
    pub stage: Stage,
    /// The answer to its last question, without the slot's number.
    pub answer: String,
    /// How often in a row it has been asked again.
    pub retries: u64,
    /// The time that the rounds of the current game have taken.
    pub time_in_game: Duration,
    pub games_without_question: u64,
    /// The last lines of the current game. Earlier games are left out, since they depend on which worker plays it.
    /// They form a ring, in which `recorded` gives the next place.
    lines: [Option<Line>; MAX_LINES],
    recorded: usize,
}

/// How far a question has got.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    NotAsked,
    Asked,
    Answered,
}

pub(super) enum Line {
    Sent(Message),
    /// An answer that was a legal shot. Its text is not kept, since that would slow a fast bot.
    Fired(Cell),
    Received(String),
}

impl Conversation {
    pub fn begin_game(&mut self) {
        self.lines = Default::default();
        self.retries = 0;
        self.time_in_game = Duration::ZERO;
        self.games_without_question += 1;
    }

    #[inline(always)]
    pub fn record(&mut self, line: Line) {
        self.lines[self.recorded % MAX_LINES] = Some(line);
        self.recorded += 1;
    }

    /// The lines that are kept, the oldest first.
    fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> {
        let (newer, older) = self.lines.split_at(self.recorded % MAX_LINES);
        older.iter().chain(newer).flatten()
    }

    /// Ends a question with this legal `answer`.
    #[inline(always)]
    pub fn accept(&mut self, answer: Line) {
        self.record(answer);
        self.stage = Stage::NotAsked;
        self.retries = 0;
    }

    /// The last question and its answer, if that was not a legal shot and nothing was sent after it.
    pub fn last_answer(&self) -> Option<(&Message, &str)> {
        let mut lines = self.lines().rev();
        match (lines.next()?, lines.next()?) {
            (Line::Received(answer), Line::Sent(question)) => Some((question, answer)),
            _ => None,
        }
    }

    /// The last lines under a heading. They have no slot's number, since that depends on the threads.
    pub fn transcript(&self) -> String {
        let mut text = String::from("last lines:");
        for line in self.lines() {
            text += &match line {
                Line::Sent(message) => format!("\n> {message}"),
                Line::Fired(cell) => format!("\n< {cell}"),
                Line::Received(answer) => format!("\n< {}", printable(answer, MAX_SHOWN_LINE)),
            };
        }
        text
    }
}
