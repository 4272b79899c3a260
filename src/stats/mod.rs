//! Pure functions from tallies to estimates. `docs/statistics.md` gives the methods and their sources.

mod adjusted;
mod effects;
mod estimate;
mod first_move;
mod histogram;
mod paired;
mod proportion;
mod ratings;
mod reach;
mod row;
mod skewed;
mod student;

pub(crate) use adjusted::{Adjustable, MIN_ADJUSTED_GAMES, Samples, Unadjusted};
pub(crate) use effects::{Combination, Levels, Term, effects};
pub(crate) use estimate::{Alpha, Estimate, Interval};
pub(crate) use first_move::{ByFirstMove, first_mover_share};
pub(crate) use histogram::Histogram;
pub(crate) use paired::{Difference, Sample};
pub(crate) use proportion::{EVEN_WIN_RATE, SoloGames, match_win_rate, solo_win_rate, wilson};
pub(crate) use ratings::{PairResult, PairStreams, Rating, ratings};
pub(crate) use reach::Reach;
