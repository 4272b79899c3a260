//! The hunt that fires at the cell with the highest weight. `ripple` is just this, and `bisector` adds to it.
//!
//! Weights are whole numbers, so that ties are exact.

use super::{Hunt, HuntConfig};
use crate::game::{Bits, CellIndex, Direction, Geometry, Knowledge, Outcome};
use crate::kernel::{Engine, Weight};
use crate::random::Random;
use crate::strategy::{Parameter, Settings};

pub(super) const CREDIT: &str = "the write-up 海战游戏心得, whose author is not known";

/// The kernels read weights in blocks of this many.
const BLOCK_SIZE: usize = 128;
/// In a stencil, this marks the cell that was shot. The kernel then takes that cell out of play.
const SHOT_CELL: i8 = -1;

/// A parameter that gives a weight, or a change to one, in hundredths at the finest.
pub(super) fn weight_parameter(name: &str, default: f64) -> Parameter {
    Parameter::number(name, default, 0.0..=1000.0).with_places(2)
}

/// The values of the weight parameters `names`, scaled to the smallest whole numbers with the same ratios.
pub(super) fn whole_weights<const N: usize>(settings: &Settings, names: [&str; N]) -> [i32; N] {
    let hundredths = names.map(|name| (settings.number(name) * 100.0).round() as i32);
    let divisor = hundredths.into_iter().fold(0, gcd).max(1);
    hundredths.map(|weight| weight / divisor)
}

fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// How a shot changes the weights around it.
#[derive(Clone, Copy)]
pub(super) struct ShotEffect {
    /// A shot changes its row and column: `reach` times at its sides, and one time fewer with each further step.
    pub reach: i8,
    pub hit_gain: i32,
    pub miss_loss: i32,
}

impl ShotEffect {
    /// The most that all shots of a game can change one cell's weight by.
    pub fn max_total(self) -> i32 {
        // Each of the four directions adds at most 1 + 2 + ... + reach times.
        let reach = i32::from(self.reach);
        2 * reach * (reach + 1) * self.hit_gain.max(self.miss_loss)
    }
}

/// The weights of one attack on one board.
#[derive(Clone)]
pub(super) struct WeightRules {
    /// Each cell's weight at the start of a game.
    pub initial: Vec<i32>,
    pub effect: ShotEffect,
    /// No weight may get further from 0 than this.
    pub max_weight: i32,
}

/// A weight for each cell, padded to whole blocks.
struct Weights<W> {
    current: Vec<W>,
    initial: Vec<W>,
    before_volley: Vec<W>,
}

impl<W: Weight> Weights<W> {
    fn new(initial: &[i32], padded_len: usize) -> Self {
        let mut initial: Vec<W> = initial.iter().copied().map(W::of).collect();
        initial.resize(padded_len, W::NONE);
        Self { current: initial.clone(), before_volley: initial.clone(), initial }
    }
}

/// 16-bit weights are faster, and are used where they cannot overflow.
enum Storage {
    I16(Weights<i16>),
    I32(Weights<i32>),
}

pub(super) struct WeightGrid<E> {
    engine: E,
    storage: Storage,
    /// The change after a miss and after a hit, indexed by whether the shot hit.
    change_if_hit: [i32; 2],
    /// One *stencil* for each cell in turn: how many times a shot there changes the weight of every cell.
    stencils: Vec<i8>,
    /// The length of a stencil and of the weights.
    padded_len: usize,
}

impl HuntConfig for WeightRules {
    type Hunt<E: Engine> = WeightGrid<E>;
    const READS_SINKINGS: bool = false;

    fn deduces_water(&self) -> bool {
        false
    }

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> WeightGrid<E> {
        let Self { initial, effect, max_weight } = self;
        let padded_len = geometry.board.size().next_multiple_of(BLOCK_SIZE);
        let mut stencils = vec![0; padded_len * geometry.board.size()];
        for (shot, stencil) in geometry.all.iter().zip(stencils.chunks_mut(padded_len)) {
            fill_stencil(stencil, geometry, shot, effect.reach);
        }

        // With a reach of 0, the gain and the loss are not part of any weight, but must fit too.
        let largest = effect.hit_gain.max(effect.miss_loss).max(*max_weight);
        let storage = if largest < -i32::from(i16::NONE) / 2 {
            Storage::I16(Weights::new(initial, padded_len))
        } else {
            Storage::I32(Weights::new(initial, padded_len))
        };
        WeightGrid { engine, storage, change_if_hit: [-effect.miss_loss, effect.hit_gain], stencils, padded_len }
    }
}

impl<E: Engine> Hunt<E> for WeightGrid<E> {
    #[inline(always)]
    fn begin(&mut self, _: &mut Random) {
        match &mut self.storage {
            Storage::I16(weights) => weights.current.copy_from_slice(&weights.initial),
            Storage::I32(weights) => weights.current.copy_from_slice(&weights.initial),
        }
    }

    #[inline(always)]
    fn begin_volley(&mut self, _: &Knowledge<E::Bits>) {
        match &mut self.storage {
            Storage::I16(weights) => weights.before_volley.copy_from_slice(&weights.current),
            Storage::I32(weights) => weights.before_volley.copy_from_slice(&weights.current),
        }
    }

    #[inline(always)]
    fn end_volley(&mut self) {
        match &mut self.storage {
            Storage::I16(weights) => std::mem::swap(&mut weights.current, &mut weights.before_volley),
            Storage::I32(weights) => std::mem::swap(&mut weights.current, &mut weights.before_volley),
        }
    }

    /// Takes `cell` out of play, and applies the [`ShotEffect`] around it.
    #[inline(always)]
    fn observe(&mut self, _: &Knowledge<E::Bits>, cell: CellIndex, outcome: Outcome) {
        let change = self.change_if_hit[usize::from(outcome != Outcome::Miss)];
        let stencil = &self.stencils[cell.index() * self.padded_len..];
        match &mut self.storage {
            Storage::I16(weights) => self.engine.add_scaled(&mut weights.current, stencil, Weight::of(change)),
            Storage::I32(weights) => self.engine.add_scaled(&mut weights.current, stencil, change),
        }
    }

    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        match &self.storage {
            Storage::I16(weights) => self.engine.heaviest(&weights.current, candidates),
            Storage::I32(weights) => self.engine.heaviest(&weights.current, candidates),
        }
    }
}

impl<E: Engine> WeightGrid<E> {
    /// Adds `gain` to the weight of each of `cells`.
    #[inline(always)]
    pub fn raise(&mut self, cells: E::Bits, gain: i32) {
        match &mut self.storage {
            Storage::I16(weights) => self.engine.raise(&mut weights.current, cells, Weight::of(gain)),
            Storage::I32(weights) => self.engine.raise(&mut weights.current, cells, gain),
        }
    }
}

fn fill_stencil<B: Bits>(stencil: &mut [i8], geometry: &Geometry<B>, shot: CellIndex, reach: i8) {
    stencil[shot.index()] = SHOT_CELL;
    for direction in Direction::ALL {
        let mut cell = shot;
        for times in (1..=reach).rev() {
            let next = geometry.neighbour(cell, direction);
            let is_at_edge = next == cell;
            if is_at_edge {
                break;
            }
            stencil[next.index()] = times;
            cell = next;
        }
    }
}
