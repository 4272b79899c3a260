//! What ripple and bisector share: a grid of weights, in fixed point so that ties are exact.

use crate::game::{Bits, CellIndex, Direction, Geometry};
use crate::kernel::{Engine, Weight};
use crate::strategy::{Parameter, Settings};

pub(super) const CREDIT: &str = "the write-up 海战游戏心得, whose author is not known";

pub(super) fn gain(name: &str, default: f64) -> Parameter {
    Parameter::number(name, default, 0.0..=1000.0).with_places(2)
}

/// The gains that `names` give, as the smallest whole numbers with the same ratios.
pub(super) fn whole_gains<const N: usize>(settings: &Settings, names: [&str; N]) -> [i32; N] {
    fn divisor(a: i32, b: i32) -> i32 {
        if b == 0 { a } else { divisor(b, a % b) }
    }
    let hundredths = names.map(|name| (settings.number(name) * 100.0).round() as i32);
    hundredths.map(|gain| gain / hundredths.into_iter().fold(0, divisor).max(1))
}

/// The weights as they stand, and as a game starts.
enum Grid {
    Small([Vec<i16>; 2]),
    Large([Vec<i32>; 2]),
}

pub(super) struct Weights<E> {
    engine: E,
    grid: Grid,
    /// For each spot in turn, how strongly a shot there is felt on every cell.
    waves: Vec<i8>,
    padded_cells: usize,
}

fn padded<W: Weight>(first: impl Iterator<Item = i32>, length: usize) -> [Vec<W>; 2] {
    let weights: Vec<W> = first.map(W::of).chain(std::iter::repeat(W::NONE)).take(length).collect();
    [weights.clone(), weights]
}

impl<E: Engine> Weights<E> {
    /// A shot is felt along its row and column: `reach` times at its sides, and one less with each step.
    /// No weight may get further from 0 than `bound`.
    pub fn new(
        engine: E,
        geometry: &Geometry<E::Bits>,
        first: impl Iterator<Item = i32>,
        reach: i8,
        bound: i32,
    ) -> Self {
        let padded_cells = geometry.board.size().next_multiple_of(128);
        let mut waves = vec![0; padded_cells * geometry.board.size()];
        for (centre, wave) in geometry.all.iter().zip(waves.chunks_mut(padded_cells)) {
            wave[centre.index()] = -1;
            for direction in Direction::ALL {
                let next = |&spot: &CellIndex| Some(geometry.neighbour(spot, direction)).filter(|&next| next != spot);
                let arm = std::iter::successors(next(&centre), next);
                arm.zip((1..=reach).rev()).for_each(|(spot, strength)| wave[spot.index()] = strength);
            }
        }
        let is_small = bound < -i32::from(i16::NONE) / 2;
        let grid =
            if is_small { Grid::Small(padded(first, padded_cells)) } else { Grid::Large(padded(first, padded_cells)) };
        Self { engine, grid, waves, padded_cells }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        match &mut self.grid {
            Grid::Small([now, first]) => now.copy_from_slice(first),
            Grid::Large([now, first]) => now.copy_from_slice(first),
        }
    }

    /// Takes `spot` out of play, and adds `change` times its wave.
    #[inline(always)]
    pub fn shoot(&mut self, spot: CellIndex, change: i32) {
        let wave = &self.waves[spot.index() * self.padded_cells..];
        match &mut self.grid {
            Grid::Small([now, _]) => self.engine.add_wave(now, wave, Weight::of(change)),
            Grid::Large([now, _]) => self.engine.add_wave(now, wave, change),
        }
    }

    #[inline(always)]
    pub fn raise(&mut self, cells: E::Bits, gain: i32) {
        match &mut self.grid {
            Grid::Small([now, _]) => self.engine.raise(now, cells, Weight::of(gain)),
            Grid::Large([now, _]) => self.engine.raise(now, cells, gain),
        }
    }

    #[inline(always)]
    pub fn heaviest(&self, among: E::Bits) -> E::Bits {
        match &self.grid {
            Grid::Small([now, _]) => self.engine.heaviest(now, among),
            Grid::Large([now, _]) => self.engine.heaviest(now, among),
        }
    }
}
