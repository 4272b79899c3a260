//! Choosing an engine at run time.

use super::{Engine, Plain};
use crate::error::Result;
use crate::game::{Board, Narrow, Wide};
use crate::input::choose;

const ENVIRONMENT_VARIABLE: &str = "SEATRIAL_PATH";

/// Work that is generic over the engine. It is a trait because a closure cannot be generic.
pub(crate) trait EngineTask {
    type Output;

    fn with<E: Engine>(self, engine: E) -> Self::Output;
}

/// Which engine plays the boards that fit a [`Narrow`] bitboard. Larger boards have only one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Backend {
    /// SIMD if the processor has it, and otherwise the same as `Portable`.
    #[default]
    Fastest,
    /// Scalar code.
    Portable,
    /// The engine of the larger boards: scalar code on [`Wide`] bitboards.
    Wide,
}

impl Backend {
    /// The backend that `SEATRIAL_PATH` names, by default the fastest.
    pub fn from_environment() -> Result<Self> {
        let Some(name) = std::env::var_os(ENVIRONMENT_VARIABLE) else { return Ok(Self::Fastest) };
        Ok(match choose(ENVIRONMENT_VARIABLE, &name.to_string_lossy(), &["fastest", "portable", "wide"])? {
            "fastest" => Self::Fastest,
            "portable" => Self::Portable,
            _ => Self::Wide,
        })
    }

    /// Runs scalar `work` with this backend's instructions enabled, such as those that count bits.
    #[inline(always)]
    pub fn accelerate<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if self == Self::Fastest
            && let Some(engine) = super::vector::Vector::detect()
        {
            return engine.enter(work);
        }
        work()
    }

    /// Runs `task` with this backend's engine for `board`.
    pub fn run<T: EngineTask>(self, board: Board, task: T) -> T::Output {
        if self == Self::Wide || !board.is_narrow() {
            return task.with(Plain::<Wide>::new());
        }

        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if self == Self::Fastest
            && let Some(engine) = super::vector::Vector::detect()
        {
            return task.with(engine);
        }

        task.with(Plain::<Narrow>::new())
    }
}
