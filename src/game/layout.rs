//! A placed fleet, and the check that the rules allow it.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;

use super::rules::Conflict;
use super::{Berth, Cell, Rules};
use crate::error::{Error, Result};
use crate::input::list_items;

/// A berth for every ship of a fleet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub berths: Vec<Berth>,
}

impl Layout {
    /// Reads a line of berths, and checks it against `rules`.
    pub fn parse(line: &str, rules: &Rules) -> Result<Self> {
        let berths = words(line).map(str::parse).collect::<Result<_>>()?;
        Self::checked(berths, rules)
    }

    /// The layout of `berths`, sorted longest first. It is an error if `rules` forbid it.
    pub fn checked(mut berths: Vec<Berth>, rules: &Rules) -> Result<Self> {
        berths.sort_by_key(|berth| Reverse(berth.length()));
        if !berths.iter().map(|berth| berth.length()).eq(rules.fleet().iter().copied()) {
            return Err(wrong_fleet(&berths, rules));
        }

        for (index, &berth) in berths.iter().enumerate() {
            check_on_board(berth, rules)?;
            for &earlier in &berths[..index] {
                check_distance(earlier, berth, rules)?;
            }
        }
        Ok(Self { berths })
    }

    /// The cells under the ships.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.berths.iter().flat_map(|berth| berth.cells())
    }

    /// Replaces the berths, and reuses their allocation.
    pub fn set(&mut self, berths: &[Berth]) {
        self.berths.clear();
        self.berths.extend_from_slice(berths);
    }
}

/// The words of a line of berths, which a spreadsheet may have quoted.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split('"').flat_map(list_items)
}

/// The error for `berths` whose lengths are not those of the fleet.
pub(super) fn wrong_fleet(berths: &[Berth], rules: &Rules) -> Error {
    let lengths = berths.iter().map(|berth| berth.length()).sorted().rev().join(",");
    let found = if berths.is_empty() { "no ships".into() } else { format!("ships of {lengths}") };
    Error::input(format!("the layout has {found}, but the fleet is {}", rules.fleet))
}

fn check_on_board(berth: Berth, rules: &Rules) -> Result<()> {
    match berth.cells().find(|&cell| !rules.board.contains(cell)) {
        Some(cell) => Err(Error::input(format!("{berth} leaves the {} board at {cell}", rules.board))),
        None => Ok(()),
    }
}

fn check_distance(earlier: Berth, berth: Berth, rules: &Rules) -> Result<()> {
    let message = match rules.touching.conflict(berth, earlier) {
        None => return Ok(()),
        Some(Conflict::Overlap(cell)) => format!("{earlier} and {berth} overlap at {cell}"),
        Some(Conflict::Touch(cell)) => {
            format!("{earlier} and {berth} touch at {cell}, but touching is `{}`", rules.touching.name())
        }
    };
    Err(Error::input(message))
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.berths.iter().format(" "))
    }
}
