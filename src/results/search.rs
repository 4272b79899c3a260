//! The results of a search: for the best parameters, or for the layouts that last longest.

use std::collections::BTreeSet;

use itertools::Itertools;
use polars::frame::DataFrame;

use super::{FrameBuilder, Header, Measure, Winner};
use crate::agent::Forfeit;
use crate::error::Result;
use crate::game::{Layout, Rules};
use crate::schedule::{ForfeitCounts, Objective, Score};
use crate::stats::{Adjustable, Alpha, Difference, Estimate, Samples};

const MAX_FORFEITING_LAYOUTS: usize = 100;

pub(crate) struct SearchAnalysis {
    pub header: Header,
    /// The number of games that the search may play.
    pub budget: u64,
    pub objective: Objective,
    pub measure: Measure,
    /// `tune` makes one search for each strategy or swept value, and `exploit` just one.
    pub searches: Vec<SearchHistory>,
    /// None for `tune`.
    pub layouts: Option<FoundLayouts>,
    pub summary: DataFrame,
}

/// One search, from its starting point to its winner.
pub(crate) struct SearchHistory {
    /// The label of the starting point.
    pub start: String,
    /// The label of the best candidate so far.
    pub winner: String,
    pub generations: Vec<Generation>,
    /// How many candidates were dropped because a side forfeited game after game with them.
    pub dropped_candidates: u64,
    /// None if the search was stopped before its end.
    pub confirmation: Option<Confirmation>,
    /// The defences whose odds are not known. None if the luck could be measured in every row, or
    /// if that was not asked for.
    pub unmeasured_luck: Option<BTreeSet<String>>,
}

pub(crate) struct Generation {
    /// The games that the search had played by the end of this generation.
    pub games: u64,
    /// The label of the best candidate.
    pub leader: String,
    /// The candidates' means, the best first. There is at least one.
    means: Vec<Adjustable<f64>>,
}

/// The start and the winner of a search, measured on games that the search never saw.
pub(crate) struct Confirmation {
    pub start: Measurement,
    pub winner: Measurement,
    /// By how much the winner is better.
    pub gain: Adjustable<Estimate>,
    /// Whether the luck of either does not average out. Then no gain is claimed.
    pub is_suspect: bool,
}

pub(crate) struct Measurement {
    pub mean: Adjustable<Estimate>,
    /// How many plain games would give as narrow an interval. None unless the mean is adjusted.
    pub equivalent_games: Option<u64>,
    pub games: u64,
    pub forfeits: ForfeitCounts,
}

/// What `exploit` found.
pub(crate) struct FoundLayouts {
    /// The label of the attack that they hide from.
    pub attack: String,
    pub rules: Rules,
    /// The longest lasting first.
    pub best: Vec<Layout>,
    /// The layouts against which the attack forfeits, the most often first.
    pub forfeiting: Vec<ForfeitingLayout>,
}

pub(crate) struct ForfeitingLayout {
    pub layout: Layout,
    /// The share of its games that the attack forfeited.
    pub share: f64,
    pub first: Forfeit,
}

/// A line of the summary: the start or the winner of one search.
pub(crate) struct SummaryLine<'a> {
    search: usize,
    /// `start` or `winner`.
    pub kind: &'static str,
    pub label: &'a str,
    pub measurement: Option<&'a Measurement>,
    /// By how much it is better than the start. Only a winner other than the start has a gain.
    pub gain: Option<Adjustable<Estimate>>,
}

impl SearchHistory {
    pub fn new(start: String) -> Self {
        Self {
            winner: start.clone(),
            start,
            generations: Vec::new(),
            dropped_candidates: 0,
            confirmation: None,
            unmeasured_luck: None,
        }
    }

    /// Adds a generation whose candidates have these `scores`, and of which `ranking` has the best first.
    pub fn add_generation(&mut self, games: u64, leader: String, scores: &[Score], ranking: &[usize]) {
        let means: Vec<Adjustable<f64>> = ranking.iter().filter_map(|&index| scores[index].mean()).collect();
        self.dropped_candidates += (scores.len() - means.len()) as u64;
        self.winner.clone_from(&leader);
        self.generations.push(Generation { games, leader, means });
    }
}

impl Generation {
    /// The mean of the candidate that is this many quarters of the way from the best to the worst: 0 to 3.
    pub fn quartile(&self, quarters: usize) -> Adjustable<f64> {
        self.means[self.means.len() * quarters / 4]
    }

    pub fn best(&self) -> Adjustable<f64> {
        self.quartile(0)
    }

    pub fn median(&self) -> Adjustable<f64> {
        self.quartile(2)
    }

    pub fn is_adjusted(&self) -> bool {
        self.best().adjusted.is_some()
    }
}

impl Confirmation {
    /// Whether the winner is known to be better than the start.
    pub fn has_gain(&self) -> bool {
        !self.is_suspect && Winner::by_lead(self.gain.preferred()) == Winner::First
    }

    pub fn new(objective: Objective, start: &Score, winner: &Score) -> Result<Self> {
        let (Some(start_samples), Some(winner_samples)) = (start.samples(), winner.samples()) else {
            return Err(Score::forfeits_error("the final measurement", &[start.clone(), winner.clone()]));
        };

        let alpha = Alpha::DEFAULT;
        let measurement = |score: &Score, samples: &Samples| Measurement {
            mean: samples.estimate(alpha),
            equivalent_games: samples.equivalent_games(),
            games: score.games(),
            forfeits: score.forfeits,
        };
        let as_gain = |difference: Difference| difference.estimate.scaled(objective.sign());
        Ok(Self {
            start: measurement(start, &start_samples),
            winner: measurement(winner, &winner_samples),
            gain: winner_samples.minus(&start_samples, alpha).map(as_gain),
            is_suspect: start_samples.is_suspect() || winner_samples.is_suspect(),
        })
    }
}

impl SummaryLine<'_> {
    /// None unless it was measured with the luck taken out.
    pub fn equivalent_games(&self) -> Option<u64> {
        self.measurement?.equivalent_games
    }
}

impl FoundLayouts {
    /// The file that holds the best layouts, in the form that the defence `fixed` reads.
    pub const FILE: &str = "layouts.txt";

    /// Notes those of `layouts` against which the attack forfeited, going by their `scores`.
    pub fn note_forfeits(&mut self, layouts: &[Layout], scores: &[Score]) {
        for (layout, score) in layouts.iter().zip(scores) {
            let Some(first) = score.first_forfeit.clone() else { continue };
            let forfeits = score.forfeits.other;
            let share = if score.has_failed { 1.0 } else { forfeits as f64 / (forfeits + score.games()) as f64 };
            self.forfeiting.push(ForfeitingLayout { layout: layout.clone(), share, first });
        }

        self.forfeiting.sort_by(|a, b| b.share.total_cmp(&a.share));
        let distinct = self.forfeiting.drain(..).unique_by(|forfeiting| forfeiting.layout.clone());
        self.forfeiting = distinct.take(MAX_FORFEITING_LAYOUTS).collect();
    }
}

impl ForfeitingLayout {
    /// The reason for the first forfeit, in one line.
    pub fn cause(&self) -> String {
        format!("{}: {}", self.first.reason.name(), self.first.summary())
    }
}

impl SearchAnalysis {
    /// Why some luck was not measured. All searches have the same budget and defences, and so the same reason.
    pub fn unmeasured_luck(&self) -> Option<&BTreeSet<String>> {
        self.searches.first()?.unmeasured_luck.as_ref()
    }

    pub fn new(
        header: Header,
        budget: u64,
        objective: Objective,
        searches: Vec<SearchHistory>,
        layouts: Option<FoundLayouts>,
    ) -> Result<Self> {
        let measure = if matches!(objective, Objective::MostWins) { Measure::WinRate } else { Measure::Shots };
        let summary = summary_frame(&searches, measure)?;
        Ok(Self { header, budget, objective, measure, searches, layouts, summary })
    }

    /// The label of each search's winner, or the best layouts as text.
    pub fn best(&self) -> Vec<String> {
        match &self.layouts {
            Some(layouts) => layouts.best.iter().map(Layout::to_string).collect(),
            None => self.searches.iter().map(|search| search.winner.clone()).collect(),
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.searches.iter().any(|search| search.confirmation.is_none())
    }

    /// The frame of search.csv: a line for each generation.
    pub fn generations_frame(&self) -> Result<DataFrame> {
        let mut lines = Vec::new();
        for (index, search) in self.searches.iter().enumerate() {
            lines.extend(search.generations.iter().map(|generation| (index, generation)));
        }

        FrameBuilder::new(lines)
            .position("search", |&(search, _)| search)
            .column("games", |(_, generation)| generation.games)
            .text("leader", |&(_, generation)| &generation.leader)
            .figure("best", |(_, generation)| Some(generation.best().plain))
            .figure("median", |(_, generation)| Some(generation.median().plain))
            .figure("adjusted_best", |(_, generation)| generation.best().adjusted)
            .figure("adjusted_median", |(_, generation)| generation.median().adjusted)
            .build()
    }
}

/// A line for each search's start, and then one for its winner.
pub(crate) fn summary_lines(searches: &[SearchHistory]) -> Vec<SummaryLine<'_>> {
    let mut lines = Vec::new();
    for (search, SearchHistory { start, winner, confirmation, .. }) in searches.iter().enumerate() {
        let confirmation = confirmation.as_ref();
        let measurement = confirmation.map(|confirmation| &confirmation.start);
        lines.push(SummaryLine { search, kind: "start", label: start, measurement, gain: None });

        let measurement = confirmation.map(|confirmation| &confirmation.winner);
        let gain = confirmation.filter(|_| winner != start).map(|confirmation| confirmation.gain);
        lines.push(SummaryLine { search, kind: "winner", label: winner, measurement, gain });
    }
    lines
}

fn summary_frame(searches: &[SearchHistory], measure: Measure) -> Result<DataFrame> {
    let lines = summary_lines(searches);
    FrameBuilder::new(0..lines.len())
        .position("row", |&row| row)
        .position("search", |&row| lines[row].search)
        .text("kind", |&row| lines[row].kind)
        .text("label", |&row| lines[row].label)
        .column("games", |&row| Some(lines[row].measurement?.games))
        .estimate(measure.column(), "", |&row| Some(lines[row].measurement?.mean.plain))
        .estimate("gain", "gain_", |&row| Some(lines[row].gain?.plain))
        .column("forfeits", |&row| Some(lines[row].measurement?.forfeits.own))
        .column("opponent_forfeits", |&row| Some(lines[row].measurement?.forfeits.other))
        .estimate("adjusted_mean", "adjusted_", |&row| lines[row].measurement?.mean.adjusted)
        .column("equivalent_games", |&row| lines[row].equivalent_games())
        .estimate("adjusted_gain", "adjusted_gain_", |&row| lines[row].gain?.adjusted)
        .build()
}
