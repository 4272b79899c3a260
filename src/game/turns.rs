//! The rule for who fires next in a match.

/// Who fires after a shot in a match. Solo games have no turns.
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
    /// A turn is one shot.
    Alternate,
    /// A turn lasts until a shot misses.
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
