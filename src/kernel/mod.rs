//! The few routines that games spend their time in, once in plain Rust and once in vectors.
//!
//! Both give the same answers, so results do not depend on the processor. Everything between
//! [`Engine::enter`] and a kernel is `#[inline(always)]`: code that is not inlined there is
//! compiled without the vector instructions.

mod plain;
#[cfg(test)]
mod tests;
mod tracker;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;

use std::ops::{Add, Mul};

pub(crate) use plain::{Plain, best_of};
pub(crate) use tracker::GapTracker;

use crate::error::Result;
use crate::game::{Bits, Board, CellIndex, Narrow, Orientation, ShipCounts, Shot, Wide};
use crate::input::choose;
use crate::random::Random;

/// A bitboard width with the kernels that work on it.
pub(crate) trait Engine: Copy + 'static {
    type Bits: Bits;
    /// For each cell, its distance to the nearest blocked cell or edge in each direction:
    /// 1 where that is adjacent, and 0 for a blocked cell.
    type Gaps;
    /// Whether a copy of the shot loop for every sinker is worth its time to compile.
    const IS_FAST: bool;

    /// Runs `work` with this engine's instructions switched on.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The spot of `set` with `rank` spots before it.
    fn nth(self, set: Self::Bits, rank: usize) -> Shot<Self::Bits>;

    /// One bit for each of the at most 32 spots of `line`: whether `set` has it.
    fn gather(self, set: Self::Bits, line: Self::Bits) -> u32;
    /// The reverse of [`Self::gather`].
    fn scatter(self, bits: u32, line: Self::Bits) -> Self::Bits;

    fn gaps(self, board: Board) -> Self::Gaps;
    fn unblock_all(self, gaps: &mut Self::Gaps);
    fn block(self, gaps: &mut Self::Gaps, obstacle: Obstacle);

    /// The cells of `among` that lie under most berths.
    fn most_covered(self, gaps: &Self::Gaps, berths: &BerthCounts, among: Self::Bits) -> Self::Bits;

    /// The cells of `among` with the highest a·b·(2d − a mod d − b mod d), summed over both axes.
    fn widest_gaps(self, gaps: &Self::Gaps, distance: u8, among: Self::Bits) -> Self::Bits;

    /// The cells of `among` with the greatest weight. `weights` is padded to a multiple of 128.
    /// It is quickest where no cell outside `among` is heavier.
    fn heaviest<W: Weight>(self, weights: &[W], among: Self::Bits) -> Self::Bits;

    /// Adds `change` times each strength of `wave` to `weights`, and makes the weight under a negative
    /// strength [`Weight::NONE`]. Whole vectors are written, since [`Self::heaviest`] reads them so next.
    fn add_wave<W: Weight>(self, weights: &mut [W], wave: &[i8], change: W);

    /// Adds `gain` to the weight of each of `cells`.
    fn raise<W: Weight>(self, weights: &mut [W], cells: Self::Bits, gain: W);

    /// A random spot of `set`: the k-th in reading order, from one draw.
    #[inline(always)]
    fn pick(self, set: Self::Bits, random: &mut Random) -> Option<Shot<Self::Bits>> {
        if set.is_empty() { None } else { Some(self.nth(set, random.below(set.count()))) }
    }
}

/// A line of cells to block. The default has none.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Obstacle {
    // Whole words: bytes that are stored apart and loaded together hold the processor up.
    start: usize,
    /// Twice the length, and one more if it is vertical.
    shape: usize,
}

impl Obstacle {
    #[inline(always)]
    fn new(start: CellIndex, length: u8, orientation: Orientation) -> Self {
        Self { start: start.index(), shape: 2 * usize::from(length) + orientation as usize }
    }
}

/// A cell's weight. Twice as many 16-bit ones fit a vector.
pub(crate) trait Weight: Copy + Ord + From<i8> + Add<Output = Self> + Mul<Output = Self> + 'static {
    /// That of a cell that is out of play. Weights that change by less than half its size stay above it.
    const NONE: Self;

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

/// How many berths fit between two blocked cells that are n apart.
///
/// A cell with gaps a and b then lies under `fit[a + b] − fit[a] − fit[b]` of them: those of its
/// whole run, less those wholly to one side. So a sinking changes this table, and no cell.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct BerthCounts {
    fit: [u16; 32],
}

const FIT_BY_LENGTH: [[u16; 32]; 32] = {
    let mut table = [[0; 32]; 32];
    let mut entry = 0;
    while entry < 32 * 32 {
        let (length, span) = (entry / 32, entry % 32);
        // A ship of length 1 adds the same to every cell, so it is left out.
        table[length][span] = if length > 1 { span.saturating_sub(length) as u16 } else { 0 };
        entry += 1;
    }
    table
};

impl BerthCounts {
    /// Counts each length afloat as often as it has ships, but at `most_per_length` times.
    #[inline(always)]
    pub fn new(afloat: &ShipCounts, fleet: &ShipCounts, most_per_length: u8) -> Self {
        let mut fit = [0; 32];
        // The fleet's lengths, and not those afloat, make the loop's end predictable.
        for length in fleet.lengths() {
            let ships = u16::from(afloat.ships(length).min(most_per_length));
            for (sum, count) in fit.iter_mut().zip(&FIT_BY_LENGTH[usize::from(length) % 32]) {
                *sum += ships * count;
            }
        }
        Self { fit }
    }
}

/// Work that needs an engine, whichever it is.
pub(crate) trait EngineTask {
    type Output;

    fn with<E: Engine>(self, engine: E) -> Self::Output;
}

/// Which engine plays the boards that have a choice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Backend {
    /// Vectors where the processor has them.
    #[default]
    Fastest,
    Portable,
    /// The engine of large boards.
    Wide,
}

impl Backend {
    /// The path that `SEATRIAL_PATH` names, by default the fastest.
    pub fn from_environment() -> Result<Self> {
        let Some(name) = std::env::var_os("SEATRIAL_PATH") else { return Ok(Self::Fastest) };
        Ok(match choose("SEATRIAL_PATH", &name.to_string_lossy(), &["fastest", "portable", "wide"])? {
            "fastest" => Self::Fastest,
            "portable" => Self::Portable,
            _ => Self::Wide,
        })
    }

    pub fn run<T: EngineTask>(self, board: Board, task: T) -> T::Output {
        if self == Self::Wide || !board.is_narrow() {
            return task.with(Plain::<Wide>::new());
        }
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(engine) = vector::Vector::detect().filter(|_| self == Self::Fastest) {
            return task.with(engine);
        }
        task.with(Plain::<Narrow>::new())
    }
}
