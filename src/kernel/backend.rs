//! Choosing an engine at run time.

use fearless_simd::Level;

use super::lanes::{self, LaneAttack, Plan};
use super::{Engine, Plain};
use crate::error::Result;
use crate::game::{Board, Narrow, Rules, Wide};
use crate::input::choose;

const ENVIRONMENT_VARIABLE: &str = "SEATRIAL_PATH";

/// Work that is generic over the engine. It is a trait because a closure cannot be generic.
pub(crate) trait EngineTask {
    type Output;

    fn with<E: Engine>(self, engine: E) -> Self::Output;
}

/// Which instructions the kernels use, and which engine plays the boards that fit a [`Narrow`] bitboard.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Backend {
    /// SIMD if the processor has it, and otherwise the same as `Portable`.
    #[default]
    Fastest,
    /// The same, but with vectors of at most 256 bits.
    Simd256,
    /// One game at a time, with only the instructions that every such processor has.
    Portable,
    /// The same, on the [`Wide`] bitboards of the larger boards.
    Wide,
}

impl Backend {
    /// The backend that `SEATRIAL_PATH` names, by default the fastest.
    pub fn from_environment() -> Result<Self> {
        let Some(name) = std::env::var_os(ENVIRONMENT_VARIABLE) else { return Ok(Self::Fastest) };
        Ok(match choose(ENVIRONMENT_VARIABLE, &name.to_string_lossy(), &["fastest", "simd256", "portable", "wide"])? {
            "fastest" => Self::Fastest,
            "simd256" => Self::Simd256,
            "portable" => Self::Portable,
            _ => Self::Wide,
        })
    }

    fn uses_simd(self) -> bool {
        matches!(self, Self::Fastest | Self::Simd256)
    }

    /// The vector instructions of its kernels. Without SIMD, they are those that every such processor has.
    pub fn level(self) -> Level {
        match self {
            Self::Fastest => Level::new(),
            #[cfg(target_arch = "x86_64")]
            Self::Simd256 => Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2),
            _ => Level::baseline(),
        }
    }

    /// The attack of `plan` in the widest lanes that this backend has. None if they do not cover `rules`.
    pub fn lanes(self, rules: &Rules, plan: &Plan) -> Option<Box<dyn LaneAttack>> {
        if !self.uses_simd() || !lanes::cover(rules) {
            return None;
        }

        #[cfg(target_arch = "x86_64")]
        return match Level::new().as_avx512() {
            Some(simd) if self == Self::Fastest => Some(lanes::build(simd, rules, plan)),
            _ => Some(lanes::build(Level::new().as_avx2()?, rules, plan)),
        };
        #[cfg(target_arch = "aarch64")]
        return Some(lanes::build(Level::new().as_neon()?, rules, plan));
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        None
    }

    /// Runs scalar `work` with this backend's instructions enabled, such as those that count bits.
    #[inline(always)]
    pub fn accelerate<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if self.uses_simd()
            && let Some(engine) = super::vector::Vector::detect()
        {
            return engine.enter(work);
        }
        work()
    }

    /// Runs `task` with this backend's engine for `board`.
    pub fn run<T: EngineTask>(self, board: Board, task: T) -> T::Output {
        if self == Self::Wide || !board.is_narrow() {
            return task.with(Plain::<Wide>::new(self));
        }

        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if self.uses_simd()
            && let Some(engine) = super::vector::Vector::detect()
        {
            return task.with(engine);
        }

        task.with(Plain::<Narrow>::new(self))
    }
}
