//! The fading of what a strategy remembers from game to game.

/// A smaller sum becomes 0, because arithmetic on subnormal numbers is very slow.
const MIN_SUM: f64 = 1e-200;

/// What is kept of `sum` after one more game.
#[inline(always)]
pub(super) fn decayed(sum: f64, decay: f64) -> f64 {
    if sum < MIN_SUM { 0.0 } else { sum * decay }
}
