//! How games go shot by shot, and matches game by game.

use super::ChartContext;
use crate::export::draw::{Body, Chart, Curve, Curves, Panel, SERIES};
use crate::simulate::Tally;
use crate::stats::{Estimate, Histogram, wilson};

/// A learning curve averages runs of games, to have at most this many points.
const MAX_POINTS: usize = 40;

/// The words of one chart.
struct Wording {
    name: &'static str,
    title: &'static str,
    x_axis: &'static str,
    y_axis: &'static str,
    note: String,
}

impl ChartContext<'_> {
    fn percent(&self, part: u64, whole: u64) -> Estimate {
        wilson(part as f64 / whole as f64, whole as f64, self.analysis.alpha).scaled(100.0)
    }

    fn course(
        &self,
        wording: Wording,
        reference: f64,
        points: impl Fn(usize, &Tally) -> Vec<(f64, Estimate)>,
    ) -> Chart {
        let (rows, legend, remark) = self.best(SERIES.len());
        let curves = rows
            .iter()
            .enumerate()
            .map(|(colour, &row)| Curve { colour, points: points(row, self.analysis.tally(row)) });
        let curves = Curves {
            panels: vec![Panel { title: String::new(), curves: curves.collect() }],
            legend,
            x_axis: wording.x_axis.into(),
            y_axis: wording.y_axis.into(),
            reference: Some(reference),
            ..Curves::default()
        };
        self.chart(wording.name, wording.title, wording.note + &remark, Body::Curves(curves))
    }

    /// A point for each game length that the row has come near, from the games of just that length and of at most that length.
    fn by_length(
        &self,
        name: &'static str,
        title: &'static str,
        y_axis: &'static str,
        count: fn(u64, u64) -> u64,
    ) -> Option<Chart> {
        let wording = Wording { name, title, x_axis: "shots", y_axis, note: "Bands are 95% intervals.".into() };
        let points = |_, tally: &Tally| {
            let Some(games) = Histogram::new(&tally.game_lengths) else { return Vec::new() };
            let lengths = tally
                .game_lengths
                .iter()
                .zip(games.running_totals())
                .enumerate()
                .take(games.percentile(100) + 1)
                .skip(games.percentile(0));
            lengths
                .map(|(shots, (&these, so_far))| (shots as f64, self.percent(count(these, so_far), games.games())))
                .collect()
        };
        (!self.is_match()).then(|| self.course(wording, 0.0, points))
    }

    pub(super) fn distribution(&self) -> Option<Chart> {
        self.by_length("distribution", "How many shots a game takes", "games of this length (%)", |these, _| these)
    }

    pub(super) fn finished(&self) -> Option<Chart> {
        self.by_length("finished", "Games finished by each shot", "games finished (%)", |_, so_far| so_far)
    }

    pub(super) fn hit_rate(&self) -> Chart {
        let caveat = if self.is_match() { ", as if games were independent. The shots are the player's" } else { "" };
        let note =
            format!("Among the games that fire the shot, while they are 1% or more. Bands are 95% intervals{caveat}.");
        let wording = Wording {
            name: "hit_rate",
            title: "Hit rate by shot number",
            x_axis: "shot number",
            y_axis: "shots that hit (%)",
            note,
        };
        self.course(wording, 0.0, |_, tally| {
            let least = tally.games().div_ceil(100);
            let fired = tally.sides[0].by_shot.iter().take_while(|counts| counts.games >= least);
            (1..).zip(fired).map(|(shot, counts)| (f64::from(shot), self.percent(counts.hits, counts.games))).collect()
        })
    }

    pub(super) fn learning(&self) -> Option<Chart> {
        let (size, risk) = (self.analysis.design().size, self.analysis.alpha);
        let width = (size.games as usize).div_ceil(MAX_POINTS);
        // An even run has each side move first equally often.
        let width = if width > 1 { width.next_multiple_of(2) } else { 1 };
        let averaged = if width > 1 { format!("Each point averages {width} games. ") } else { String::new() };
        let note = format!(
            "{averaged}Bands are approximate 95% intervals, widened as far as the games of a match hang together."
        );
        let wording = Wording {
            name: "learning",
            title: "Win rate over the course of a match",
            x_axis: "game of the match",
            y_axis: "games won (%)",
            note,
        };
        let points = |row: usize, tally: &Tally| {
            let (whole, matches) = (self.analysis.estimate(row), tally.done.count() as f64);
            let widening = whole
                .half_width()
                .zip(wilson(whole.value, tally.games() as f64, risk).half_width())
                .map(|(real, independent)| (real / independent).powi(2));
            let point = |(index, wins): (usize, &[u64])| {
                let games = wins.len() as f64;
                let share = wilson(
                    wins.iter().sum::<u64>() as f64 / (matches * games),
                    matches * games / widening.unwrap_or(1.0).clamp(1.0, games),
                    risk,
                );
                (
                    (index * width) as f64 + (games + 1.0) / 2.0,
                    Estimate { interval: widening.and(share.interval), ..share }.scaled(100.0),
                )
            };
            tally
                .matches
                .wins_by_game
                .chunks(width)
                .enumerate()
                .filter(|(_, wins)| 2 * wins.len() > width)
                .map(point)
                .collect()
        };
        self.is_match().then(|| self.course(wording, 50.0, points))
    }
}
