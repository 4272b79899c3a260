//! Random streams, each keyed by the run's seed, its purpose, the side and the game.
//!
//! No stream depends on another, so any game can be played alone, on any thread.

use std::convert::Infallible;

use rand::{Rng, SeedableRng, TryRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// The random numbers of one side in one game.
///
/// A strategy that uses no other randomness is reproducible. This is a [`rand::Rng`], so the re-exported
/// [`rand`] works with it.
///
/// ```
/// use seatrial::Random;
/// use seatrial::rand::RngExt;
/// use seatrial::rand::seq::SliceRandom;
///
/// let mut random = Random::new(7);
/// assert_eq!(random.below(1000), Random::new(7).below(1000));
/// assert!((1..=6).contains(&random.random_range(1..=6)));
///
/// let mut lengths = [5, 4, 3, 3, 2];
/// lengths.shuffle(&mut random);
/// ```
#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

/// The number that determines every game of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seed(pub u64);

/// What a stream is for. The numbers are part of the key, so changing one would change every game.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Purpose {
    Placing = 1,
    Shooting = 2,
    Preparing = 3,
    Searching = 4,
    Confirming = 5,
    Pairing = 6,
    Checking = 7,
    Redrawing = 8,
    Fitting = 9,
}

/// The streams of one purpose and side: one for each game.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Streams(u64);

/// The step of SplitMix64.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Hashes `word` into `key` with SplitMix64's finaliser, so that similar keys give unrelated streams.
#[inline(always)]
fn mix(key: u64, word: u64) -> u64 {
    let mut mixed = (key ^ word).wrapping_add(GOLDEN_RATIO);
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

impl Seed {
    /// A seed from the system. It has 63 bits, the most that an experiment file can hold.
    pub fn secret() -> crate::Result<Self> {
        let bits = getrandom::u64().map_err(|cause| Error::failure(format!("cannot draw a secret seed: {cause}")))?;
        Ok(Self(bits >> 1))
    }

    /// `salt` is the strategy's parameter of that name.
    pub fn streams(self, purpose: Purpose, side: usize, salt: u64) -> Streams {
        let words = [self.0, purpose as u64, side as u64, salt];
        Streams(words.into_iter().fold(0, mix))
    }

    /// A seed whose games are independent of this one's.
    pub fn derive(self, purpose: Purpose, round: u64) -> Self {
        Self(mix(self.streams(purpose, 0, 0).0, round))
    }

    /// The seed of two players with these labels. It is the same in either order.
    pub fn for_pair(self, one: &str, other: &str) -> Self {
        let hash = |label: &str| label.bytes().map(u64::from).fold(0, mix);
        Self(mix(self.derive(Purpose::Pairing, hash(one.min(other))).0, hash(one.max(other))))
    }
}

impl Streams {
    #[inline(always)]
    pub fn game(self, match_index: u64, game_index: u64) -> Random {
        let key = mix(mix(self.0, match_index), game_index);

        // These are the outputs of SplitMix64 that `seed_from_u64` would use, but that cannot be inlined.
        let mut seed = [0; 32];
        for (steps, word) in (0..).zip(seed.as_chunks_mut().0) {
            *word = mix(key.wrapping_add(GOLDEN_RATIO.wrapping_mul(steps)), 0).to_le_bytes();
        }
        Random(Xoshiro256PlusPlus::from_seed(seed))
    }
}

impl Random {
    /// A stream that is independent of any run, as for a unit test. The same seed always gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Seed(seed).streams(Purpose::Preparing, 0, 0).game(0, 0)
    }

    /// A whole number from 0 up to but not including `bound`, from one draw; 0 if `bound` is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    /// True with the given probability, from one draw.
    #[inline(always)]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// A number from 0 up to but not including 1.
    #[inline(always)]
    pub(crate) fn fraction(&mut self) -> f64 {
        // 53 bits fill an `f64`. Converting from a signed integer is one instruction on x86-64.
        (self.word() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    /// 64 random bits.
    #[inline(always)]
    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A standard normal number, by the Box-Muller transform.
    pub(crate) fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.fraction())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.fraction())
    }
}

impl TryRng for Random {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}
