//! The integer types of cell weights.

use std::ops::{Add, Mul};

/// A cell's weight. Attacks use `i16` if their weights are small enough, since a vector holds twice as many.
pub(crate) trait Weight: Copy + Ord + From<i8> + Add<Output = Self> + Mul<Output = Self> + 'static {
    /// The weight of a cell that is out of play. It stays the lowest while no weight changes by half its magnitude.
    const NONE: Self;

    /// Converts `weight`, which must fit.
    fn of(weight: i32) -> Self;
}

impl Weight for i16 {
    const NONE: Self = -(1 << 14);

    #[inline(always)]
    fn of(weight: i32) -> Self {
        weight as Self
    }
}

impl Weight for i32 {
    const NONE: Self = -(1 << 30);

    #[inline(always)]
    fn of(weight: i32) -> Self {
        weight
    }
}
