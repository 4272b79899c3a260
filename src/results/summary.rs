//! The frame of summary.csv, which has a line for each row of a run.

use std::collections::HashSet;

use polars::frame::DataFrame;

use super::row::RowResult;
use super::stopping::Stops;
use super::{FrameBuilder, Measure};
use crate::error::Result;
use crate::experiment::{Design, Factor};
use crate::game::Side;
use crate::input::{self, without_trailing_zeros};
use crate::schedule::StopReason;
use crate::stats::Histogram;
use crate::store::RunData;

pub(super) fn summary(data: &RunData, rows: &[RowResult], stops: &Stops) -> Result<DataFrame> {
    let design = data.design();
    let mut frame = FrameBuilder::of_rows(design);
    for factor in &design.swept {
        frame = with_factor_column(frame, design, factor);
    }

    let games = |&row: &usize| data.tally(row).games();
    let plain = |&row: &usize| Some(rows[row].estimate?.plain);
    frame = if design.is_match() {
        frame
            .column("matches", |&row| data.tally(row).done.count())
            .column("games", games)
            .estimate(Measure::WinRate.column(), "", plain)
            .column("matches_won", |&row| data.tally(row).matches.won)
            .column("matches_lost", |&row| data.tally(row).matches.lost)
            .column("forfeits", |&row| data.tally(row).forfeits_by(Side::Player).count() as u64)
            .column("opponent_forfeits", |&row| data.tally(row).forfeits_by(Side::Opponent).count() as u64)
    } else {
        let lengths: Vec<_> = data.rows.iter().map(|state| Histogram::new(&state.tally.game_lengths)).collect();
        frame
            .column("games", games)
            .figure(Measure::Shots.column(), |row| Some(plain(row)?.value))
            .figure("sd", |&row| lengths[row]?.standard_deviation())
            .interval("", plain)
            .column("min", |&row| Some(lengths[row]?.min() as u32))
            .column("p50", |&row| Some(lengths[row]?.percentile(50) as u32))
            .column("p95", |&row| Some(lengths[row]?.percentile(95) as u32))
            .column("max", |&row| Some(lengths[row]?.max() as u32))
            .column("forfeits", |&row| data.tally(row).forfeits.len() as u64)
            .figure("mean_completed", |&row| mean_completed(data, row))
            .estimate("adjusted_mean", "adjusted_", |&row| rows[row].equivalent_games.and(rows[row].preferred()))
            .column("equivalent_games", |&row| rows[row].equivalent_games)
    };

    frame = frame.column("stopped", |&row| stops.reasons[row].map(StopReason::name));
    let illegal = |&row: &usize| data.illegal_answers(row);
    frame = if design.is_match() {
        frame
            .column("illegal", |row| Some(illegal(row)?[Side::Player as usize]))
            .column("opponent_illegal", |row| Some(illegal(row)?[Side::Opponent as usize]))
    } else {
        frame.column("illegal", |row| Some(illegal(row)?.iter().sum::<u64>()))
    };
    if stops.is_partial() {
        frame = frame.column("partial", |_| true);
    }
    frame.build()
}

pub(super) fn mean_completed(data: &RunData, row: usize) -> Option<f64> {
    data.tally(row).batches_without(&Side::BOTH, data.design().rules_of(row), 1).mean()
}

/// Adds each row's value of `factor`: as numbers if that loses nothing but trailing zeros, and else as text.
fn with_factor_column(frame: FrameBuilder<usize>, design: &Design, factor: &Factor) -> FrameBuilder<usize> {
    let as_number =
        |value: &String| input::as_number(value).filter(|number| number.to_string() == without_trailing_zeros(value));
    let values: Vec<Option<String>> = (0..design.rows.len()).map(|row| design.value(row, factor)).collect();

    let name = factor.to_string();
    let texts: HashSet<&String> = values.iter().flatten().collect();
    let numbers: HashSet<u64> = texts.iter().copied().filter_map(as_number).map(f64::to_bits).collect();
    if numbers.len() == texts.len() {
        frame.column(&name, |&row| values[row].as_ref().and_then(as_number))
    } else {
        frame.column(&name, |&row| values[row].clone())
    }
}
