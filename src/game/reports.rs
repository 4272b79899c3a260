//! The rules for what a shooter is told about a hit and about a sinking.

/// What the shooter is told when a ship sinks. The variants are ordered from the least to the most.
///
/// ```
/// use seatrial::{CellState, Rules, SunkReport, View};
///
/// let rules: Rules = "fleet=2,1 sunk=none".parse()?;
/// assert_eq!(rules.sunk(), SunkReport::None);
///
/// // The ship at C3 has sunk, but the shooter sees only a hit.
/// let view = View::after(&rules, &["A1h2".parse()?, "C3h1".parse()?], &["C3".parse()?])?;
/// assert_eq!(view.state("C3".parse()?), CellState::Hit);
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SunkReport {
    /// Only that the shot was a hit.
    None,
    /// That a ship sank.
    Flag,
    /// That a ship sank, and its length.
    Length,
    /// That a ship sank, and the cells that it covered.
    Cells,
}

impl SunkReport {
    pub(super) const ALL: [Self; 4] = [Self::None, Self::Flag, Self::Length, Self::Cells];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Flag => "flag",
            Self::Length => "length",
            Self::Cells => "cells",
        }
    }
}

/// What the shooter is told about a hit.
///
/// ```
/// use seatrial::{HitReport, Rules, SunkReport, View};
///
/// let rules: Rules = "fleet=3,2 hits=named sunk=none".parse()?;
/// assert_eq!((rules.hits(), rules.sunk()), (HitReport::Named, SunkReport::Length));
///
/// let view = View::after(&rules, &["A1h3".parse()?, "A2h2".parse()?], &["B2".parse()?])?;
/// assert_eq!(view.ship("B2".parse()?), Some(2));
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitReport {
    /// Only that the shot was a hit.
    Plain,
    /// Which ship it struck, by its number in [the fleet](crate::Rules::fleet), from 1.
    Named,
}

impl HitReport {
    pub(super) const ALL: [Self; 2] = [Self::Plain, Self::Named];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Named => "named",
        }
    }
}
