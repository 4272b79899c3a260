//! The text of the line protocol: the lines that a bot is sent, and how its answers are parsed.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::Program;
use crate::agent::{Fault, ForfeitReason};
use crate::error::shorten;
use crate::game::{Berth, Cell, Layout, Outcome, Role, Rule, Rules};
use crate::input::is_hidden;
use crate::random::Random;

/// The last line of the greeting, with the protocol's version.
pub(super) const HELLO: &str = "hello 1";

/// These two lines are for the whole process, so they have no slot's number.
pub(super) const GO: &str = "go\n";
pub(super) const QUIT: &str = "quit\n";

/// No more slots than this are used, since more would gain nothing and each takes memory.
const MAX_SLOTS: usize = 4096;

/// How much of a wrong answer is quoted in a message.
pub(super) const MAX_QUOTED_ANSWER: usize = 60;
/// How much of any other line is shown.
pub(super) const MAX_SHOWN_LINE: usize = 200;

/// The end of a message about a timeout, where part of an answer has arrived.
pub(super) const UNFINISHED_LINE: &str = ": its line has no end";

/// What a bot does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Roles {
    /// It shoots.
    Attack,
    /// It places ships.
    Defence,
    /// It does both, with one memory.
    Both,
}

impl Roles {
    pub(crate) const ALL: [Self; 3] = [Self::Attack, Self::Defence, Self::Both];

    pub(crate) fn includes(self, role: Role) -> bool {
        self == Self::Both || self == Self::from(role)
    }

    pub(crate) fn name(self) -> &'static str {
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

/// The seed of a bot's game. It is the next draw of `random`, which is not advanced.
pub(crate) fn game_seed(random: &Random) -> u32 {
    random.clone().word() as u32
}

/// A line of one conversation.
#[derive(Debug, Clone)]
pub(super) enum Message {
    Match,
    Game { seed: u32 },
    Place,
    Volley { shots: usize },
    Shoot,
    Result { cell: Cell, outcome: Outcome },
    Incoming(Cell),
    Illegal { reason: Box<str> },
    Over { won: bool },
    SoloGameOver,
}

impl Message {
    /// Appends the line without its end. The frequent ones avoid `format!`, which would halve a fast bot's speed.
    #[inline(always)]
    pub fn write_to(&self, text: &mut String) {
        let mut with_cell = |word: &str, cell: Cell| {
            text.push_str(word);
            text.push(cell.column_letter());
            push_number(text, usize::from(cell.row()) + 1);
        };
        match *self {
            Self::Match => text.push_str("match"),
            Self::Game { seed } => text.push_str(&format!("game {seed}")),
            Self::Place => text.push_str("place"),
            Self::Volley { shots } => {
                text.push_str("volley ");
                push_number(text, shots);
            }
            Self::Shoot => text.push_str("shoot"),
            Self::Result { cell, outcome: Outcome::Miss } => with_cell("miss ", cell),
            Self::Result { outcome: Outcome::Pending, .. } => unreachable!("a result is sent only once it is known"),
            Self::Result { cell, outcome: Outcome::Hit { ship } } => {
                with_cell("hit ", cell);
                push_ship(text, ship);
            }
            Self::Result { cell, outcome: Outcome::Sunk { length, berth, ship } } => {
                with_cell("sunk ", cell);
                // Writing to a string cannot fail.
                let _ = match (length, berth) {
                    (_, Some(berth)) => write!(text, " {} {berth}", berth.length()),
                    (Some(length), None) => write!(text, " {length}"),
                    (None, None) => Ok(()),
                };
                push_ship(text, ship);
            }
            Self::Incoming(cell) => with_cell("incoming ", cell),
            Self::Illegal { ref reason } => text.push_str(&format!("illegal {reason}")),
            Self::Over { won: true } => text.push_str("over won"),
            Self::Over { won: false } => text.push_str("over lost"),
            Self::SoloGameOver => text.push_str("over done"),
        }
    }
}

#[inline(always)]
fn push_ship(text: &mut String, ship: Option<u8>) {
    if let Some(number) = ship {
        text.push_str(" ship ");
        push_number(text, number.into());
    }
}

/// Appends the digits of a `number` below 10,000, several times as fast as `write!` does.
#[inline(always)]
pub(super) fn push_number(text: &mut String, number: usize) {
    for place in [1000, 100, 10, 1] {
        if number >= place || place == 1 {
            text.push(char::from(b'0' + (number / place % 10) as u8));
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write_to(&mut text);
        f.write_str(&text)
    }
}

/// What a new process of a bot is told. It must answer `ready` or `refuse`.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Greeting {
    bot: String,
    /// The lines that give the rules and the role.
    pub conditions: String,
    settings: Vec<(String, String)>,
}

impl Greeting {
    pub fn new(program: &Program, rules: &Rules, roles: Roles) -> Self {
        let columns = rules.columns();
        let rows = rules.rows();
        let touching = rules.touching.name();
        let sunk = rules.sunk.name();
        let fleet = rules.fleet().iter().join(" ");

        let mut conditions = format!("rules {columns} {rows} {touching} {sunk} {fleet}\n");
        for rule in Rule::OPTIONAL.into_iter().filter(|&rule| rules.shows(rule)) {
            conditions += &format!("{} {}\n", rule.name(), rules.value(rule));
        }
        conditions += &format!("role {}\n", roles.name());
        Self { bot: program.name.clone(), conditions, settings: program.settings.clone() }
    }

    /// The lines after the conditions. A reusable process is sent them again for other values.
    pub fn ending(&self) -> String {
        self.settings.iter().map(|(key, value)| format!("set {key} {value}\n")).join("") + HELLO + "\n"
    }

    /// Whether both set the same parameters, so that the second leaves no value of the first in place.
    pub fn differs_only_in_values(&self, other: &Self) -> bool {
        let has_same_keys = self.settings.iter().map(|(key, _)| key).eq(other.settings.iter().map(|(key, _)| key));
        self.bot == other.bot && self.conditions == other.conditions && has_same_keys
    }
}

/// What a process offers in its `ready` line.
#[derive(Clone, Copy, Default)]
pub(super) struct Ready {
    /// None if it holds one conversation, whose lines have no number.
    pub slots: Option<usize>,
    /// Whether its parameters may be set again.
    pub is_reusable: bool,
    /// Whether its author vouches that its slots share nothing, since its games cannot show that.
    pub is_unchecked: bool,
}

pub(super) enum Reply {
    Ready(Ready),
    /// With its reason, which may be empty.
    Refusal(String),
    /// A line that starts with `ready slots`, and goes on wrongly.
    BadSlots,
}

/// Parses a line that follows [`HELLO`]. None if it is no reply, such as the banner of a library.
pub(super) fn parse_reply(line: &str) -> Option<Reply> {
    let lower_case = line.to_ascii_lowercase();
    let mut words = lower_case.split_whitespace();
    let first = words.next()?;
    let mut words: Vec<&str> = words.collect();
    let mut take = |offer: &str| words.extract_if(.., |word| *word == offer).count() > 0;
    let ready = Ready { slots: None, is_reusable: take("reusable"), is_unchecked: take("unchecked") };
    Some(match (first, &words[..]) {
        ("ready", []) => Reply::Ready(ready),
        ("ready", ["slots", count]) if let Ok(slots @ 1..) = count.parse::<u128>() => {
            Reply::Ready(Ready { slots: Some(slots.min(MAX_SLOTS as u128) as usize), ..ready })
        }
        ("ready", ["slots", ..]) => Reply::BadSlots,
        ("refuse", _) => Reply::Refusal(printable(line["refuse".len()..].trim(), MAX_SHOWN_LINE)),
        _ => return None,
    })
}

/// Splits a line from a bot with slots into the slot's number and the answer.
#[inline]
pub(super) fn split_slot(line: &str) -> Result<(usize, &str), Fault> {
    let (digits, answer) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    match (digits.parse(), answer.strip_prefix(char::is_whitespace)) {
        (Ok(slot), Some(answer)) => Ok((slot, answer.trim_start())),
        _ => {
            let quoted = printable(line, MAX_QUOTED_ANSWER);
            Err(Fault::forfeit(ForfeitReason::Nonsense, format!("`{quoted}` is not a slot's number and an answer")))
        }
    }
}

/// Parses the answer to `shoot`. The cell may still be off the board.
#[inline]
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
pub(super) fn advice(
    reason: ForfeitReason,
    answered: Option<(&Message, &str)>,
    has_slots: bool,
    rules: &Rules,
) -> String {
    let mut advice = String::from(advice_for_any_bot(reason, answered));
    if rules.has_salvo() && matches!(reason, ForfeitReason::IllegalShot | ForfeitReason::Timeout) {
        advice +=
            "\nunder salvo, results come only after the last `shoot` of a volley, so note each cell when you choose it";
    }
    if has_slots && matches!(reason, ForfeitReason::Nonsense | ForfeitReason::Timeout) {
        advice += "\nwith slots, answer each question once, after its slot's number, as in `17 B7`, and flush at `go`; \
            the lines below leave out the numbers and `go`";
    }
    advice
}

fn advice_for_any_bot(reason: ForfeitReason, answered: Option<(&Message, &str)>) -> &'static str {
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
            "answer only `hello`, `place` and `shoot`, with one line each; print anything else on standard error, \
             or after a #"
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
            for line in [format!("ready slots {noise}"), format!("REFUSE {noise}")] {
                assert!(parse_reply(&line).is_some());
            }
            prop_assert_eq!(split_slot(&format!("17 {noise}")).ok().map(|(slot, _)| slot), Some(17));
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
