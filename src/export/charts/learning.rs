//! The win rate from the first game of a match to the last.

use super::common::{EVEN_PERCENT, Note, run_chart};
use super::row_curves::RowCurves;
use crate::export::draw::{Body, Chart, CurvePoint, Curves};
use crate::results::RunAnalysis;
use crate::stats::{Estimate, wilson};

/// Consecutive games are averaged in bins, so that a curve has at most this many points.
const MAX_POINTS: usize = 40;

pub(super) fn learning(run: &RunAnalysis) -> Option<Chart> {
    if !run.design().is_match() {
        return None;
    }

    let mut note =
        Note::about_intervals("Bands are approximate 95% intervals, widened for the correlation within a match.");
    let mut bin_size = (run.design().size.games as usize).div_ceil(MAX_POINTS);
    if bin_size > 1 {
        // In a bin of even size, each side moves first equally often.
        bin_size = bin_size.next_multiple_of(2);
        note.add(&format!("Each point averages {bin_size} games."));
    }

    let curves =
        RowCurves::new(run, &mut note).plot("game of the match", "games won (%)", |row| points(run, row, bin_size));
    let curves = Curves { reference: Some(EVEN_PERCENT), ..curves };
    Some(run_chart(run, "Win rate over the course of a match", note, Body::Curves(curves)))
}

fn points(run: &RunAnalysis, row: usize, bin_size: usize) -> Vec<CurvePoint> {
    let tally = run.tally(row);
    let matches = tally.done.count() as f64;
    let design_effect = design_effect(run, row);

    let mut points = Vec::new();
    for (index, wins) in tally.matches.wins_by_game.chunks(bin_size).enumerate() {
        // A short last bin would be much noisier than the others.
        if 2 * wins.len() <= bin_size {
            continue;
        }

        let bin_games = wins.len() as f64;
        let games = matches * bin_games;
        let share = wins.iter().sum::<u64>() as f64 / games;
        let win_rate = match design_effect {
            // At worst, the games of one match are worth one game.
            Some(effect) => wilson(share, games / effect.clamp(1.0, bin_games), run.alpha),
            None => Estimate::without_interval(share),
        };
        let middle_game = (index * bin_size) as f64 + (bin_games + 1.0) / 2.0;
        points.push(CurvePoint { x: middle_game, y: win_rate.scaled(100.0) });
    }
    points
}

/// The variance of the win rate of `row`, divided by what it would be if all games were independent.
fn design_effect(run: &RunAnalysis, row: usize) -> Option<f64> {
    let actual = run.estimate(row);
    let independent = wilson(actual.value, run.tally(row).games() as f64, run.alpha);
    Some((actual.half_width()? / independent.half_width()?).powi(2))
}
