//! The text of the line protocol: the lines that a bot is sent, and how its answers are parsed.

use std::fmt;

use itertools::Itertools;

use super::Program;
use crate::agent::{Fault, ForfeitReason};
use crate::error::shorten;
use crate::game::{Berth, Cell, Layout, Outcome, Role, Rule, Rules};
use crate::input::is_hidden;

/// The last line of the greeting, with the protocol's version.
pub(super) const HELLO: &str = "hello 1";

/// How much of a wrong answer is quoted in a message.
pub(super) const MAX_QUOTED_ANSWER: usize = 60;
/// How much of any other line is shown.
pub(super) const MAX_SHOWN_LINE: usize = 200;

/// The end of a message about a timeout, where part of an answer has arrived.
pub(super) const UNFINISHED_LINE: &str = ": its line has no end";

/// What one process of a bot is asked to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Roles {
    Attack,
    Defence,
    Both,
}

impl Roles {
    pub const ALL: [Self; 3] = [Self::Attack, Self::Defence, Self::Both];

    pub fn includes(self, role: Role) -> bool {
        self == Self::Both || self == Self::from(role)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Defence => "defence",
            Self::Both => "both",
        }
    }
}

impl From<Role> for Roles {
    fn from(role: Role) -> Self {
        match role {
            Role::Attack => Self::Attack,
            Role::Defence => Self::Defence,
        }
    }
}

/// A line that a bot is sent after the greeting.
#[derive(Debug, Clone)]
pub(super) enum Message {
    Match,
    Game { seed: u32 },
    Place,
    Shoot,
    Result { cell: Cell, outcome: Outcome },
    Incoming(Cell),
    Illegal { reason: String },
    Over { won: bool },
    SoloGameOver,
    Quit,
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Match => f.write_str("match"),
            Self::Game { seed } => write!(f, "game {seed}"),
            Self::Place => f.write_str("place"),
            Self::Shoot => f.write_str("shoot"),
            Self::Result { cell, outcome } => match outcome {
                Outcome::Miss => write!(f, "miss {cell}"),
                Outcome::Hit => write!(f, "hit {cell}"),
                Outcome::Sunk { berth: Some(berth), .. } => write!(f, "sunk {cell} {} {berth}", berth.length()),
                Outcome::Sunk { length: Some(length), .. } => write!(f, "sunk {cell} {length}"),
                Outcome::Sunk { .. } => write!(f, "sunk {cell}"),
            },
            Self::Incoming(cell) => write!(f, "incoming {cell}"),
            Self::Illegal { ref reason } => write!(f, "illegal {reason}"),
            Self::Over { won: true } => f.write_str("over won"),
            Self::Over { won: false } => f.write_str("over lost"),
            Self::SoloGameOver => f.write_str("over done"),
            Self::Quit => f.write_str("quit"),
        }
    }
}

/// The lines that a new process is sent. It must answer `ready` or `refuse`.
pub(super) fn greeting(program: &Program, rules: &Rules, roles: Roles) -> String {
    let columns = rules.columns();
    let rows = rules.rows();
    let touching = rules.touching.name();
    let sunk = rules.sunk.name();
    let fleet = rules.fleet().iter().join(" ");

    let mut lines = format!("rules {columns} {rows} {touching} {sunk} {fleet}\n");
    if rules.shows(Rule::Turns) {
        lines += &format!("turns {}\n", rules.turns.name());
    }
    lines += &format!("role {}\n", roles.name());
    for (key, value) in &program.settings {
        lines += &format!("set {key} {value}\n");
    }
    lines + HELLO + "\n"
}

/// The reason in an answer to [`HELLO`] that is a refusal. It may be empty.
pub(super) fn parse_refusal(answer: &str) -> Option<String> {
    let (word, reason) = answer.split_once(char::is_whitespace).unwrap_or((answer, ""));
    word.eq_ignore_ascii_case("refuse").then(|| printable(reason.trim(), MAX_SHOWN_LINE))
}

/// Parses the answer to `shoot`. The cell may still be off the board.
pub(super) fn parse_cell(answer: &str) -> Result<Cell, Fault> {
    if let Ok(cell) = answer.parse() {
        return Ok(cell);
    }
    if answer.eq_ignore_ascii_case("resign") {
        return Err(Fault::forfeit(ForfeitReason::Resign, "it resigned"));
    }

    // An answer such as A0 or B99 has the form of a cell, but is on no board.
    let looks_like_cell = answer
        .split_at_checked(1)
        .is_some_and(|(letter, row)| letter.contains(char::is_alphabetic) && row.trim().parse::<i64>().is_ok());
    if looks_like_cell {
        Err(Fault::forfeit(ForfeitReason::IllegalShot, format!("{answer} is off the board")))
    } else {
        let quoted = printable(answer, MAX_QUOTED_ANSWER);
        Err(Fault::forfeit(ForfeitReason::Nonsense, format!("`{quoted}` is not a cell")))
    }
}

/// Parses the answer to `place`, and checks it against the rules.
pub(super) fn parse_layout(answer: &str, rules: &Rules) -> Result<Layout, Fault> {
    Layout::parse(answer, rules).map_err(|error| {
        let has_berth = answer.split_whitespace().any(|word| word.parse::<Berth>().is_ok());
        let reason = if has_berth { ForfeitReason::IllegalLayout } else { ForfeitReason::Nonsense };
        Fault::forfeit(reason, printable(error.message(), MAX_SHOWN_LINE))
    })
}

/// A bot's `text`, made safe for a terminal and cut to `max_chars` characters.
pub(super) fn printable(text: &str, max_chars: usize) -> String {
    shorten(text, max_chars).replace(|c: char| is_hidden(c) && c != '\n', " ")
}

/// Advice for the author of a bot that forfeited for `reason`. `answered` is its last question and answer, if any.
pub(super) fn advice(reason: ForfeitReason, answered: Option<(&Message, &str)>) -> &'static str {
    // Numbers without words are an answer in another notation, and no stray message.
    let is_notation = |answer: &str| {
        answer.contains(|c: char| c.is_ascii_digit())
            && answer.split(|c: char| !c.is_alphabetic()).all(|word| word.len() < 2)
    };
    let reason = match (reason, answered) {
        (ForfeitReason::Nonsense, Some((Message::Shoot, answer))) if is_notation(answer) => {
            return "write a cell as its column letter and its row number, from A1 at the top left, such as B7";
        }
        (ForfeitReason::Nonsense, Some((Message::Place, answer))) if is_notation(answer) => {
            ForfeitReason::IllegalLayout
        }
        _ => reason,
    };

    match reason {
        ForfeitReason::Crash => {
            "a bot must keep running from game to game, and ignore lines that it does not know\n\
             if it failed, its standard error shows why"
        }
        ForfeitReason::Timeout => {
            "end each answer with a line break and flush the output: print(..., flush=True) in Python, fflush(stdout) in C\n\
             a bot that is just too slow needs a longer --move-timeout or --game-timeout"
        }
        ForfeitReason::Nonsense | ForfeitReason::Resign => {
            "answer only `hello`, `place` and `shoot`, with one line each; print anything else on standard error"
        }
        ForfeitReason::IllegalShot => {
            "fire once at each cell, from A1 (column letter, row number from 1), and start afresh at `game`"
        }
        ForfeitReason::IllegalLayout => {
            "give the position of each ship of the `rules` line, such as C3v4: its top or left cell, h or v, its length"
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;
    use crate::testing::{random_layout, seeded};

    /// Text that is nearly a cell or a layout, or any printable text.
    const NOISE: &str = "([a-kA-Ké]-?[0-9]{0,3}[hvHV]?[0-9]? *){0,6}|\\PC{0,12}";

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_answer_is_parsed_or_refused(noise in NOISE) {
            let rules = Rules::default();
            if let Ok(cell) = parse_cell(&noise) {
                prop_assert_eq!(parse_cell(&cell.to_string()).ok(), Some(cell));
            }
            if let Ok(layout) = parse_layout(&noise, &rules) {
                prop_assert_eq!(parse_layout(&layout.to_string(), &rules).ok(), Some(layout));
            }
        }

        #[test]
        fn a_layout_may_have_lower_case_and_extra_spaces(seed: u64) {
            let rules = Rules::default();
            let layout = random_layout(&rules, seed);
            let answer = layout.to_string().to_lowercase().replace(' ', " \t ");
            prop_assert_eq!(parse_layout(&answer, &rules).ok(), Some(layout));
        }
    }
}
