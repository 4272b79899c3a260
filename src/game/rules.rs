use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Berth, Board, Cell, MAX_SIDE};
use crate::error::{Error, Result};
use crate::input::choose;

pub(crate) const MAX_SHIPS: usize = 32;
pub(crate) const RULE_KEYS: [&str; 4] = ["board", "fleet", "touching", "sunk"];

/// The board, the fleet, how close ships may lie, and what a sinking reveals.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Spelled", try_from = "Spelled")]
pub struct Rules {
    pub(crate) board: Board,
    pub(crate) fleet: Fleet,
    pub(crate) touching: Touching,
    pub(crate) sunk: SunkReport,
}

/// One of the settings that make up [`Rules`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    Board,
    Fleet,
    Touching,
    Sunk,
}

impl Rule {
    pub const ALL: [Self; 4] = [Self::Board, Self::Fleet, Self::Touching, Self::Sunk];

    /// Its key in an experiment file, and its flag.
    pub fn name(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::Fleet => "fleet",
            Self::Touching => "touching",
            Self::Sunk => "sunk",
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        by_name("rule", typed, &Self::ALL.map(|rule| (rule.name(), rule)))
    }
}

/// Ship lengths, longest first.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Fleet(Vec<u8>);

/// How close two ships may lie, from the loosest rule to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Touching {
    Allowed,
    Corners,
    Never,
}

/// What the last hit on a ship reveals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SunkReport {
    None,
    Flag,
    Length,
    Cells,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            board: Board { columns: 10, rows: 10 },
            fleet: Fleet(vec![5, 4, 3, 3, 2]),
            touching: Touching::Allowed,
            sunk: SunkReport::Cells,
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

    /// Every position that a ship of `length` can take on the empty board.
    pub fn berths(&self, length: u8) -> impl Iterator<Item = Berth> + use<> {
        self.board.berths(length)
    }

    /// Whether two ships may lie in these berths at once.
    pub fn allow_together(&self, one: Berth, other: Berth) -> bool {
        self.touching.clash(one, other).is_none()
    }

    pub(crate) fn ship_cells(&self) -> usize {
        self.fleet().iter().map(|&length| usize::from(length)).sum()
    }

    /// The same rules, but ships share no side.
    pub(crate) fn with_gaps(&self) -> Self {
        Self { touching: self.touching.max(Touching::Corners), ..self.clone() }
    }

    /// Sets `rule` from its value as a user would type it.
    pub(crate) fn set(&mut self, rule: Rule, value: &str) -> Result<()> {
        match rule {
            Rule::Board => self.board = value.parse()?,
            Rule::Fleet => self.fleet = value.parse()?,
            Rule::Touching => self.touching = by_name("touching rule", value, &Touching::NAMED)?,
            Rule::Sunk => self.sunk = by_name("sunk report", value, &SunkReport::NAMED)?,
        }
        Ok(())
    }

    /// The value of `rule`, spelled as [`Self::set`] reads it.
    pub(crate) fn value(&self, rule: Rule) -> String {
        match rule {
            Rule::Board => self.board.to_string(),
            Rule::Fleet => self.fleet.to_string(),
            Rule::Touching => self.touching.name().into(),
            Rule::Sunk => self.sunk.name().into(),
        }
    }

    /// The values of [`RULE_KEYS`], as [`Self::set`] reads them.
    pub(crate) fn values(&self) -> [String; 4] {
        [self.board.to_string(), self.fleet.to_string(), self.touching.name().into(), self.sunk.name().into()]
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [board, fleet, touching, sunk] = self.values();
        write!(f, "board={board} fleet={fleet} touching={touching} sunk={sunk}")
    }
}

fn by_name<T: Copy>(what: &str, typed: &str, named: &[(&str, T)]) -> Result<T> {
    let names: Vec<&str> = named.iter().map(|pair| pair.0).collect();
    let name = choose(what, typed, &names)?;
    Ok(named.iter().find(|pair| pair.0 == name).unwrap_or(&named[0]).1)
}

impl Touching {
    const NAMED: [(&str, Self); 3] = [("allowed", Self::Allowed), ("corners", Self::Corners), ("never", Self::Never)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// A cell of `one` that is too close to `other`, and whether the two overlap there.
    pub fn clash(self, one: Berth, other: Berth) -> Option<(Cell, bool)> {
        let gap = |at: u8, from: u8, to: u8| u16::from(from.saturating_sub(at).max(at.saturating_sub(to)));
        let gaps = |cell: Cell| {
            let (from, to) = (other.start(), other.end());
            (gap(cell.column(), from.column(), to.column()), gap(cell.row(), from.row(), to.row()))
        };
        let nearest = one.cells().min_by_key(|&cell| gaps(cell).0 + gaps(cell).1)?;
        let (across, down) = gaps(nearest);
        let too_close = match self {
            Self::Allowed => across + down == 0,
            Self::Corners => across + down <= 1,
            Self::Never => across.max(down) <= 1,
        };
        too_close.then_some((nearest, across + down == 0))
    }
}

impl SunkReport {
    const NAMED: [(&str, Self); 4] =
        [("none", Self::None), ("flag", Self::Flag), ("length", Self::Length), ("cells", Self::Cells)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

impl FromStr for Fleet {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let refuse = |why: String| Error::input(why).help("a fleet is 1 to 32 lengths from 1 to 26, such as 5,4,3,3,2");
        let length = |word: &str| {
            let length = word.parse().ok().filter(|&length: &u8| (1..=MAX_SIDE).contains(&length.into()));
            length.ok_or_else(|| refuse(format!("`{word}` is not a ship's length")))
        };
        let words = typed.split([',', ';', ' ']).filter(|word| !word.is_empty());
        let mut lengths = words.map(length).collect::<Result<Vec<u8>>>()?;
        if !(1..=MAX_SHIPS).contains(&lengths.len()) {
            return Err(refuse(format!("the fleet has {} ships", lengths.len())));
        }
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self(lengths))
    }
}

impl fmt::Display for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(u8::to_string).collect::<Vec<_>>().join(","))
    }
}

/// The rules as they are stored.
#[derive(Serialize, Deserialize)]
struct Spelled {
    board: String,
    fleet: String,
    touching: String,
    sunk: String,
}

impl From<Rules> for Spelled {
    fn from(rules: Rules) -> Self {
        let [board, fleet, touching, sunk] = rules.values();
        Self { board, fleet, touching, sunk }
    }
}

impl TryFrom<Spelled> for Rules {
    type Error = Error;

    fn try_from(spelled: Spelled) -> Result<Self> {
        let mut rules = Self::default();
        for (rule, value) in Rule::ALL.into_iter().zip([spelled.board, spelled.fleet, spelled.touching, spelled.sunk]) {
            rules.set(rule, &value)?;
        }
        Ok(rules)
    }
}
