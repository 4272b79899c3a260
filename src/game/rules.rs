//! The rules of a game, and how they are written.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Berth, Board, Cell, HitReport, Layout, MAX_SIDE, Salvo, SunkReport, Turns};
use crate::error::{Error, Result};
use crate::input::{choose_by, list_items};

pub(crate) const MAX_SHIPS: usize = 32;

/// The board, the fleet, how close ships may lie, what a hit and a sinking reveal, and who fires when.
///
/// Rules parse from the `key=value` words that they print as. A rule that is left out keeps its default.
///
/// ```
/// use seatrial::{Rules, SunkReport, Touching};
///
/// let rules: Rules = "board=8x6 fleet=2,4 touching=never".parse()?;
/// assert_eq!((rules.columns(), rules.rows()), (8, 6));
/// assert_eq!(rules.fleet(), [4, 2]);
/// assert_eq!(rules.touching(), Touching::Never);
/// assert_eq!(rules.sunk(), SunkReport::Cells);
///
/// assert_eq!(Rules::default().to_string(), "board=10x10 fleet=5,4,3,3,2 touching=allowed sunk=cells");
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rules {
    pub(crate) board: Board,
    pub(crate) fleet: Fleet,
    pub(crate) touching: Touching,
    pub(crate) sunk: SunkReport,
    pub(crate) turns: Turns,
    pub(crate) hits: HitReport,
    pub(crate) salvo: Salvo,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            board: Board { columns: 10, rows: 10 },
            fleet: Fleet(vec![5, 4, 3, 3, 2]),
            touching: Touching::Allowed,
            sunk: SunkReport::Cells,
            turns: Turns::Alternate,
            hits: HitReport::Plain,
            salvo: Salvo::Shots(1),
        }
    }
}

impl Rules {
    /// The board's width.
    pub fn columns(&self) -> u8 {
        self.board.columns
    }

    /// The board's height.
    pub fn rows(&self) -> u8 {
        self.board.rows
    }

    /// The ships' lengths, longest first.
    pub fn fleet(&self) -> &[u8] {
        &self.fleet.0
    }

    /// How close two ships may lie.
    pub fn touching(&self) -> Touching {
        self.touching
    }

    /// What the shooter is told when a ship sinks.
    pub fn sunk(&self) -> SunkReport {
        self.sunk
    }

    /// Who fires after a volley in a match.
    pub fn turns(&self) -> Turns {
        self.turns
    }

    /// What the shooter is told about a hit.
    pub fn hits(&self) -> HitReport {
        self.hits
    }

    /// How many shots a volley has.
    pub fn salvo(&self) -> Salvo {
        self.salvo
    }

    /// Every position that a ship of `length` can take on the empty board.
    pub fn berths(&self, length: u8) -> impl Iterator<Item = Berth> + use<> {
        self.board.berths(length)
    }

    /// Whether two ships may lie in these berths at once.
    pub fn allow_together(&self, one: Berth, other: Berth) -> bool {
        self.touching.conflict(one, other).is_none()
    }

    /// Checks that `layout` is legal. Its ships may be in any order.
    ///
    /// # Errors
    /// If the ships are not those of the fleet, or one leaves the board or lies too close to another.
    pub fn check_layout(&self, layout: &[Berth]) -> Result<()> {
        Layout::checked(layout.to_vec(), self)?;
        Ok(())
    }

    /// Each rule's key and value, as they are typed.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, String)> {
        Rule::ALL.into_iter().map(|rule| (rule.name(), self.value(rule)))
    }

    /// The number of cells that the fleet covers.
    pub(crate) fn ship_cells(&self) -> usize {
        self.fleet().iter().map(|&length| usize::from(length)).sum()
    }

    /// Whether a sinking is announced, but may leave open which of the hits were that ship.
    #[inline]
    pub(crate) fn hides_sunk_ships(&self) -> bool {
        self.touching == Touching::Allowed
            && matches!(self.sunk, SunkReport::Flag | SunkReport::Length)
            && self.hits == HitReport::Plain
    }

    /// Whether a result may come later than its shot.
    #[inline(always)]
    pub(crate) fn has_salvo(&self) -> bool {
        self.salvo != Salvo::Shots(1)
    }

    /// The shots of a game's first volley.
    #[inline(always)]
    pub(crate) fn first_volley(&self) -> usize {
        match self.salvo {
            Salvo::Shots(shots) => shots.into(),
            Salvo::Ships => self.fleet().len(),
        }
    }

    /// The shots of a solo game whose first shots all hit.
    pub(crate) fn fewest_shots(&self) -> usize {
        self.ship_cells().next_multiple_of(self.first_volley()).min(self.board.size())
    }

    /// Checks what [`Self::set`] cannot, since it takes one rule at a time.
    pub(crate) fn check_salvo(&self) -> Result<()> {
        let (board, cells) = (self.board, self.board.size());
        match self.salvo {
            Salvo::Shots(shots) if usize::from(shots) > cells => {
                Err(Error::input(format!("a salvo of {shots} has more shots than the {board} board has cells"))
                    .help(format!("give a salvo from 1 to {cells}")))
            }
            _ => Ok(()),
        }
    }

    /// The same rules, except that ships may not share a side.
    pub(crate) fn with_gaps(&self) -> Self {
        Self { touching: self.touching.max(Touching::Corners), ..self.clone() }
    }

    /// Sets `rule` from its value as a user would type it.
    pub(crate) fn set(&mut self, rule: Rule, value: &str) -> Result<()> {
        match rule {
            Rule::Board => self.board = value.parse()?,
            Rule::Fleet => self.fleet = value.parse()?,
            Rule::Touching => self.touching = choose_by("touching rule", value, &Touching::ALL, Touching::name)?,
            Rule::Sunk => self.sunk = choose_by("sunk report", value, &SunkReport::ALL, SunkReport::name)?,
            Rule::Turns => self.turns = choose_by("rule for turns", value, &Turns::ALL, Turns::name)?,
            Rule::Hits => self.hits = choose_by("rule for hits", value, &HitReport::ALL, HitReport::name)?,
            Rule::Salvo => self.salvo = value.parse()?,
        }
        // A shooter that is told each hit's ship can count when that sinks.
        if self.hits == HitReport::Named {
            self.sunk = self.sunk.max(SunkReport::Length);
        }
        Ok(())
    }

    /// The value of `rule`, in the form that [`Self::set`] reads.
    pub(crate) fn value(&self, rule: Rule) -> String {
        match rule {
            Rule::Board => self.board.to_string(),
            Rule::Fleet => self.fleet.to_string(),
            Rule::Touching => self.touching.name().into(),
            Rule::Sunk => self.sunk.name().into(),
            Rule::Turns => self.turns.name().into(),
            Rule::Hits => self.hits.name().into(),
            Rule::Salvo => self.salvo.to_string(),
        }
    }

    /// Whether `rule` is written out with the others. An optional rule is left out while it has its default.
    pub(crate) fn shows(&self, rule: Rule) -> bool {
        !Rule::OPTIONAL.contains(&rule) || self.value(rule) != Self::default().value(rule)
    }

    /// The values of `rules`, as in `board=8x8 sunk=flag`.
    pub(crate) fn describe(&self, rules: impl Iterator<Item = Rule>) -> String {
        rules.map(|rule| format!("{}={}", rule.name(), self.value(rule))).join(" ")
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let mut rules = Self::default();
        let mut seen = Vec::new();
        for word in typed.split_whitespace() {
            let Some((key, value)) = word.split_once('=') else {
                return Err(Error::input(format!("`{word}` is not a rule and its value"))
                    .help("write key=value with no spaces inside, as in `board=8x8 fleet=4,3,2`"));
            };

            let rule: Rule = key.parse()?;
            if seen.contains(&rule) {
                return Err(Error::input(format!("`{}` is set twice", rule.name())));
            }
            seen.push(rule);
            rules.set(rule, value)?;
        }
        rules.check_salvo()?;
        Ok(rules)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = Rule::ALL.into_iter().filter(|&rule| self.shows(rule));
        f.write_str(&self.describe(shown))
    }
}

/// One of the settings that make up [`Rules`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    Board,
    Fleet,
    Touching,
    Sunk,
    Turns,
    Hits,
    Salvo,
}

impl Rule {
    pub const ALL: [Self; 7] =
        [Self::Board, Self::Fleet, Self::Touching, Self::Sunk, Self::Turns, Self::Hits, Self::Salvo];
    /// The rules that most games do without. A bot hears of each in a line of its own.
    pub const OPTIONAL: [Self; 3] = [Self::Turns, Self::Hits, Self::Salvo];

    /// The rule's key in an experiment file, which is also its flag.
    pub fn name(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::Fleet => "fleet",
            Self::Touching => "touching",
            Self::Sunk => "sunk",
            Self::Turns => "turns",
            Self::Hits => "hits",
            Self::Salvo => "salvo",
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        choose_by("rule", typed, &Self::ALL, Self::name)
    }
}

/// How close two ships may lie. The variants are ordered from the loosest to the strictest.
///
/// ```
/// use seatrial::{Rules, Touching};
///
/// let rules: Rules = "touching=corners".parse()?;
/// assert_eq!(rules.touching(), Touching::Corners);
/// assert!(rules.allow_together("A1h2".parse()?, "C2h3".parse()?));
/// assert!(!rules.allow_together("A1h2".parse()?, "B2h3".parse()?));
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Touching {
    /// Ships may share a side.
    Allowed,
    /// Ships may share a corner, but not a side.
    Corners,
    /// Ships may share neither a side nor a corner.
    Never,
}

/// Why two ships cannot both be placed, and the cell of the first where that shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conflict {
    Overlap(Cell),
    Touch(Cell),
}

impl Touching {
    pub(super) const ALL: [Self; 3] = [Self::Allowed, Self::Corners, Self::Never];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Corners => "corners",
            Self::Never => "never",
        }
    }

    pub(crate) fn conflict(self, one: Berth, other: Berth) -> Option<Conflict> {
        let nearest = one.cells().min_by_key(|&cell| Distance::between(cell, other).steps())?;
        let distance = Distance::between(nearest, other);
        if distance.steps() == 0 {
            return Some(Conflict::Overlap(nearest));
        }

        let is_too_close = match self {
            Self::Allowed => false,
            Self::Corners => distance.steps() == 1,
            Self::Never => distance.columns <= 1 && distance.rows <= 1,
        };
        is_too_close.then_some(Conflict::Touch(nearest))
    }
}

/// How far a cell is from the nearest cell of a berth.
struct Distance {
    columns: u8,
    rows: u8,
}

impl Distance {
    fn between(cell: Cell, berth: Berth) -> Self {
        let outside = |position: u8, first: u8, last: u8| position.abs_diff(position.max(first).min(last));
        Self {
            columns: outside(cell.column(), berth.start().column(), berth.end().column()),
            rows: outside(cell.row(), berth.start().row(), berth.end().row()),
        }
    }

    /// The Manhattan distance.
    fn steps(&self) -> u16 {
        u16::from(self.columns) + u16::from(self.rows)
    }
}

/// Ship lengths, longest first.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Fleet(Vec<u8>);

impl FromStr for Fleet {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let help = || format!("a fleet is 1 to {MAX_SHIPS} lengths from 1 to {MAX_SIDE}, such as 5,4,3,3,2");

        let mut lengths = Vec::new();
        for word in list_items(typed) {
            match word.parse::<u8>() {
                Ok(length) if (1..=MAX_SIDE).contains(&length.into()) => lengths.push(length),
                _ => return Err(Error::input(format!("`{word}` is not a ship's length")).help(help())),
            }
        }
        if !(1..=MAX_SHIPS).contains(&lengths.len()) {
            return Err(Error::input(format!("the fleet has {} ships", lengths.len())).help(help()));
        }

        lengths.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self(lengths))
    }
}

impl fmt::Display for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().join(","))
    }
}

// Each value is stored as text, so that reading it checks it.
impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let shown = Rule::ALL.into_iter().filter(|&rule| self.shows(rule));
        to.collect_map(shown.map(|rule| (rule.name(), self.value(rule))))
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut rules = Self::default();
        for (key, value) in BTreeMap::<String, String>::deserialize(from)? {
            key.parse().and_then(|rule| rules.set(rule, &value)).map_err(serde::de::Error::custom)?;
        }
        Ok(rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printed_rules_read_back() {
        for touching in Touching::ALL {
            for sunk in SunkReport::ALL {
                for turns in Turns::ALL {
                    let rules = Rules { touching, sunk, turns, ..Rules::default() };
                    assert_eq!(rules.to_string().parse::<Rules>().unwrap(), rules);
                    assert_eq!(serde_json::from_value::<Rules>(serde_json::to_value(&rules).unwrap()).unwrap(), rules);
                }
            }
        }
        for typed in ["hits=named salvo=100", "salvo=ships"] {
            let rules: Rules = typed.parse().unwrap();
            assert_eq!(rules.to_string(), format!("{} {typed}", Rules::default()));
            assert_eq!(serde_json::from_value::<Rules>(serde_json::to_value(&rules).unwrap()).unwrap(), rules);
        }
        assert_eq!("".parse::<Rules>().unwrap(), Rules::default());
    }

    #[test]
    fn errors_name_the_cause() {
        for (typed, cause) in [
            ("bord=8x8", "did you mean `board`"),
            ("fleet=3, 2", "`2` is not a rule and its value"),
            ("fleet=", "0 ships"),
            ("fleet=27", "`27` is not a ship's length"),
            ("sunk=flag sunk=none", "set twice"),
            ("salvo=0", "`0` is not a salvo"),
            ("salvo=37 board=6x6", "more shots than the 6x6 board has cells"),
        ] {
            let error = typed.parse::<Rules>().unwrap_err();
            assert!(error.to_string().contains(cause), "{typed}: {error}");
        }
    }

    #[test]
    fn touching_agrees_with_a_comparison_of_every_pair_of_cells() {
        let board = Board { columns: 5, rows: 4 };
        let berths: Vec<Berth> = (1..=3).flat_map(|length| board.berths(length)).collect();
        for touching in Touching::ALL {
            let are_too_close = |a: Cell, b: Cell| match (a.column().abs_diff(b.column()), a.row().abs_diff(b.row())) {
                (0, 0) => true,
                (0, 1) | (1, 0) => touching != Touching::Allowed,
                (1, 1) => touching == Touching::Never,
                _ => false,
            };
            for &one in &berths {
                for &other in &berths {
                    let expected = one.cells().any(|a| other.cells().any(|b| are_too_close(a, b)));
                    assert_eq!(touching.conflict(one, other).is_some(), expected, "{touching:?} {one} {other}");
                }
            }
        }
    }
}
