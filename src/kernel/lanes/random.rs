//! A random stream for each lane, which gives exactly the numbers of a [`Random`].

use fearless_simd::{Bytes, Select, Simd, SimdBase};

use super::numbers::{Lanes, Mask};
use crate::random::Random;

/// A generator's words are four times as wide as a lane. So lane n is element n / 4 of the vectors of *group* n mod 4,
/// and a shift moves a number between a lane and its word.
const GROUPS: usize = 4;
const LANE_BITS: u32 = 16;

/// The xoshiro256++ generator of each lane. In every draw, only the lanes in `drawing` move on.
pub(super) struct Generators<S: Simd> {
    simd: S,
    states: [[S::u64s; 4]; GROUPS],
}

/// A probability for each lane, as the number of 53-bit draws that succeed.
#[derive(Clone, Copy)]
pub(super) struct Chances<S: Simd>([S::i64s; GROUPS]);

impl<S: Simd> Chances<S> {
    pub fn splat(simd: S, probability: f64) -> Self {
        Self([S::i64s::splat(simd, successes(probability)); GROUPS])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, probability: f64) {
        self.0[lane % GROUPS][lane / GROUPS] = successes(probability);
    }
}

#[inline(always)]
fn successes(probability: f64) -> i64 {
    (probability * (1u64 << 53) as f64).ceil() as i64
}

#[inline(always)]
fn rotate_left<S: Simd>(words: S::u64s, bits: u32) -> S::u64s {
    words << bits | words >> (64 - bits)
}

impl<S: Simd> Generators<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, states: [[S::u64s::splat(simd, 0); _]; _] }
    }

    /// Has `lane` go on where `random` stands.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, random: &Random) {
        for (words, word) in self.states[lane % GROUPS].iter_mut().zip(random.state()) {
            words[lane / GROUPS] = word;
        }
    }

    /// The next word of each lane of `group`. The lanes that are `waiting` will give the same word again.
    #[inline(always)]
    fn words(&mut self, group: usize, waiting: Option<Mask<S>>) -> S::u64s {
        let [a, b, c, d] = self.states[group];
        let c_a = c ^ a;
        let d_b = d ^ b;
        let mut next = [a ^ d_b, b ^ c_a, c_a ^ (b << 17), rotate_left::<S>(d_b, 45)];

        if let Some(waiting) = waiting {
            let own_lanes = 0xffff << (LANE_BITS * group as u32);
            let moves_on = (waiting.to_ones().0.bitcast::<S::u64s>() & own_lanes).simd_eq(0);
            for (next, word) in next.iter_mut().zip([a, b, c, d]) {
                *next = moves_on.select(*next, word);
            }
        }
        self.states[group] = next;
        rotate_left::<S>(a + d, 23) + a
    }

    /// [`Random::below`].
    #[inline(always)]
    pub fn below(&mut self, bounds: Lanes<S>, drawing: Mask<S>) -> Lanes<S> {
        // With most sinkers, every lane draws for every shot.
        let waiting = !drawing;
        if waiting.any() { self.below_unless(bounds, Some(waiting)) } else { self.below_unless(bounds, None) }
    }

    #[inline(always)]
    fn below_unless(&mut self, bounds: Lanes<S>, waiting: Option<Mask<S>>) -> Lanes<S> {
        let mut results = S::u64s::splat(self.simd, 0);
        for group in 0..GROUPS {
            // Vectors multiply only 32-bit numbers, so the high half of the product is put together from two.
            let words = self.words(group, waiting);
            let bounds = (bounds.0.bitcast::<S::u64s>() >> (LANE_BITS * group as u32)) & 0xffff;
            let carry = ((words & 0xffff_ffff) * bounds) >> 32;
            results |= (((words >> 32) * bounds + carry) >> 32) << (LANE_BITS * group as u32);
        }
        Lanes(results.bitcast())
    }

    /// [`Random::chance`].
    #[inline(always)]
    pub fn chance(&mut self, chances: &Chances<S>, drawing: Mask<S>) -> Mask<S> {
        let mut results = S::u64s::splat(self.simd, 0);
        for group in 0..GROUPS {
            // The difference is negative for a success, and its top 11 bits are then all ones.
            let difference = (self.words(group, Some(!drawing)) >> 11) - chances.0[group].bitcast::<S::u64s>();
            results |= (difference >> (64 - LANE_BITS)) << (LANE_BITS * group as u32);
        }
        Lanes::zero(self.simd).exceeds(Lanes(results.bitcast()))
    }
}
