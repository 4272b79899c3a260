//! How an interval narrows with more games.

use super::Estimate;

/// How far an interval reaches from its value.
///
/// Its noise shrinks with the root of the games. Its room for games that were not seen shrinks with the games
/// themselves, and is the larger part for a few games of a bot with the luck taken out.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub whole: f64,
    noise: f64,
}

impl Reach {
    /// `noise` is the same estimate with no room for unseen games, where that is known. None without an interval.
    pub fn of(estimate: Estimate, noise: Option<Estimate>) -> Option<Self> {
        let whole = estimate.reach()?;
        Some(Self { whole, noise: noise.and_then(Estimate::reach).map_or(whole, |noise| noise.min(whole)) })
    }

    /// How many times as many games would bring it down to `target`.
    pub fn growth_to(self, target: f64) -> f64 {
        (self.noise / target).powi(2).max(self.whole / target)
    }
}
