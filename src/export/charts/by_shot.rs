//! Charts against the number of shots: game lengths and hit rates.

use super::common::{BANDS, Note, percentage, run_chart};
use super::row_curves::RowCurves;
use crate::export::draw::{Body, Chart, CurvePoint};
use crate::game::Side;
use crate::results::RunAnalysis;
use crate::stats::Histogram;

pub(super) fn distribution(run: &RunAnalysis) -> Option<Chart> {
    game_lengths(run, "How many shots a game takes", "games of this length (%)", |lengths, shots| lengths[shots])
}

pub(super) fn finished(run: &RunAnalysis) -> Option<Chart> {
    game_lengths(run, "Games finished by each shot", "games finished (%)", |lengths, shots| {
        lengths[..=shots].iter().sum()
    })
}

/// Each curve runs from its row's shortest game to its longest, a volley at a time. From the number of games of each
/// length, `count` gives the games that the point at some number of shots stands for.
fn game_lengths(run: &RunAnalysis, title: &str, y_title: &str, count: fn(&[u64], usize) -> u64) -> Option<Chart> {
    if run.design().is_match() {
        return None;
    }

    let mut note = Note::about_intervals(BANDS);
    let curves = RowCurves::new(run, &mut note).plot("shots", y_title, |row| {
        let lengths = &run.tally(row).game_lengths;
        let Some(histogram) = Histogram::new(lengths) else { return Vec::new() };
        let share = |shots: usize| percentage(count(lengths, shots), histogram.games(), run.alpha);
        let volley = run.design().rules_of(row).first_volley();
        let is_possible = |shots: &usize| shots.is_multiple_of(volley) || lengths[*shots] > 0;
        (histogram.min()..=histogram.max())
            .filter(is_possible)
            .map(|shots| CurvePoint { x: shots as f64, y: share(shots) })
            .collect()
    });
    Some(run_chart(run, title, note, Body::Curves(curves)))
}

pub(super) fn hit_rate(run: &RunAnalysis) -> Option<Chart> {
    let mut note = Note::about_intervals(BANDS);
    note.add("A line ends when fewer than 1% of the games last that long.");
    if run.design().is_match() {
        note.add("They treat the games as independent. The shots are the player's.");
    }

    let curves = RowCurves::new(run, &mut note).plot("shot number", "shots that hit (%)", |row| {
        let tally = run.tally(row);
        let min_games = tally.games().div_ceil(100);
        let mut points = Vec::new();
        for (shot, counts) in (1..).zip(&tally.sides[Side::Player as usize].by_shot) {
            if counts.games < min_games {
                break;
            }
            points.push(CurvePoint { x: f64::from(shot), y: percentage(counts.hits, counts.games, run.alpha) });
        }
        points
    });
    Some(run_chart(run, "Hit rate by shot number", note, Body::Curves(curves)))
}
