//! timings.csv.

use polars::frame::DataFrame;

use crate::error::Result;
use crate::results::{FrameBuilder, RunAnalysis};

pub(super) fn timings(run: &RunAnalysis) -> Result<DataFrame> {
    let design = run.design();
    FrameBuilder::new(run.users_sides())
        .position("row", |&(row, _)| row)
        .text("side", |(_, side)| side.name(design.mode()))
        .text("label", |&(row, side)| design.label(row, side))
        .figure("ms_per_game", |&side| Some(run.timing(&[side])?.ms_per_game))
        .figure("slowest_ms", |&side| Some(run.timing(&[side])?.slowest_ms))
        .build()
}
