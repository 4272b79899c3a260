use std::fmt;

use super::rules::Conflict;
use super::{Berth, Cell, Rules};
use crate::error::{Error, Result};

/// A berth for every ship of a fleet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub berths: Vec<Berth>,
}

impl Layout {
    /// Reads a line of berths, and checks it against `rules`.
    pub fn parse(line: &str, rules: &Rules) -> Result<Self> {
        let words = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|word| !word.is_empty());
        Self::checked(words.map(str::parse).collect::<Result<_>>()?, rules)
    }

    /// The layout of `berths`, longest ship first, or why `rules` forbid it.
    pub fn checked(mut berths: Vec<Berth>, rules: &Rules) -> Result<Self> {
        berths.sort_by_key(|berth| std::cmp::Reverse(berth.length()));
        if !berths.iter().map(|berth| berth.length()).eq(rules.fleet().iter().copied()) {
            let lengths: Vec<String> = berths.iter().map(|berth| berth.length().to_string()).collect();
            let found = if berths.is_empty() { "no ships".into() } else { format!("ships of {}", lengths.join(",")) };
            let fleet = &rules.fleet;
            return Err(Error::input(format!("the layout has {found}, but the fleet is {fleet}")));
        }
        for (index, &berth) in berths.iter().enumerate() {
            if let Some(cell) = berth.cells().find(|&cell| !rules.board.contains(cell)) {
                return Err(Error::input(format!("{berth} leaves the {} board at {cell}", rules.board)));
            }
            for &other in &berths[..index] {
                match rules.touching.conflict(berth, other) {
                    Some(Conflict::Overlap(cell)) => {
                        return Err(Error::input(format!("{other} and {berth} overlap at {cell}")));
                    }
                    Some(Conflict::Touch(cell)) => {
                        let rule = rules.touching.name();
                        return Err(Error::input(format!(
                            "{other} and {berth} touch at {cell}, but touching is `{rule}`"
                        )));
                    }
                    None => {}
                }
            }
        }
        Ok(Self { berths })
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.berths.iter().flat_map(|berth| berth.cells())
    }

    /// Makes this a copy of `berths` without allocating.
    pub fn set(&mut self, berths: &[Berth]) {
        self.berths.clear();
        self.berths.extend_from_slice(berths);
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, berth) in self.berths.iter().enumerate() {
            write!(f, "{}{berth}", if index == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}
