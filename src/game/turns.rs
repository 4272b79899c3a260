//! The rules for who fires next in a match, and for how many shots.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// Who fires after a volley in a match. Solo games have no turns.
///
/// ```
/// use seatrial::{Rules, Turns};
///
/// let rules: Rules = "turns=again-on-hit".parse()?;
/// assert_eq!(rules.turns(), Turns::AgainOnHit);
/// assert_eq!(Rules::default().turns(), Turns::Alternate);
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turns {
    /// A turn is one volley.
    Alternate,
    /// A turn lasts until a volley has no hit.
    AgainOnHit,
}

impl Turns {
    pub(super) const ALL: [Self; 2] = [Self::Alternate, Self::AgainOnHit];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Alternate => "alternate",
            Self::AgainOnHit => "again-on-hit",
        }
    }
}

/// The size of a *volley*: the shots that are all chosen before any of their results is told.
///
/// A volley is smaller only if fewer cells are left. It is fired in full, even if an earlier shot of it sinks the fleet.
///
/// ```
/// use seatrial::{CellState, Game, Outcome, Rules, Salvo};
///
/// let rules: Rules = "board=4x1 fleet=1 salvo=2".parse()?;
/// assert_eq!(rules.salvo(), Salvo::Shots(2));
///
/// let mut game = Game::new(&rules, &["A1h1".parse()?])?;
/// assert_eq!(game.fire("A1".parse()?)?, Outcome::Pending);
/// assert_eq!(game.view().state("A1".parse()?), CellState::Pending);
/// assert!(!game.is_over());
///
/// game.fire("B1".parse()?)?;
/// assert_eq!(game.view().state("A1".parse()?), CellState::Sunk);
/// assert!(game.is_over());
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Salvo {
    /// This many shots. The default is 1.
    Shots(u16),
    /// A shot for each of the shooter's own ships afloat. Only a match has this.
    Ships,
}

impl FromStr for Salvo {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        match typed.trim().parse() {
            Ok(shots @ 1..) => Ok(Self::Shots(shots)),
            _ if typed.trim().eq_ignore_ascii_case("ships") => Ok(Self::Ships),
            _ => Err(Error::input(format!("`{typed}` is not a salvo")).help(
                "give the shots of a turn, from 1 to the board's cells, or `ships` for one for each ship afloat",
            )),
        }
    }
}

impl fmt::Display for Salvo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shots(shots) => shots.fmt(f),
            Self::Ships => f.write_str("ships"),
        }
    }
}
