//! One machine's share of a run.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 1.
    pub index: u32,
    pub of: u32,
}

impl Shard {
    /// Its part of the `units` of `row`. The parts go round from row to row, so that many shards
    /// share the work even where a row has few matches.
    pub fn share(self, row: usize, units: u64) -> Range<u64> {
        let part = (u128::from(self.index) - 1 + row as u128) % u128::from(self.of);
        let boundary = |part: u128| (part * u128::from(units) / u128::from(self.of)) as u64;
        boundary(part)..boundary(part + 1)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let read = || {
            let (index, of) = typed.split_once('/')?;
            Some(Self { index: index.trim().parse().ok()?, of: of.trim().parse().ok()? })
        };
        read().filter(|shard| (1..=shard.of).contains(&shard.index)).ok_or_else(|| {
            Error::input(format!("`{typed}` is not a shard")).help("write I/N, with I from 1 to N, such as 2/8")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}
