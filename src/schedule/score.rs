//! What a search looks for, and how its candidates are scored.

use super::RowProgress;
use crate::agent::Forfeit;
use crate::error::{Error, Result};
use crate::experiment::PreparedRow;
use crate::game::Side;
use crate::simulate::{AdjustedTally, Batches};
use crate::stats::{Adjustable, Alpha, Interval, Sample, Samples};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Objective {
    /// For an attack in solo games.
    FewestShots,
    /// For a defence in solo games.
    LongestSurvival,
    /// For a player in matches.
    MostWins,
}

impl Objective {
    /// The side that the candidates play.
    fn own_side(self) -> Side {
        match self {
            Self::FewestShots | Self::MostWins => Side::Player,
            Self::LongestSurvival => Side::Opponent,
        }
    }

    /// 1 if a higher mean is better, and -1 if a lower one is.
    pub fn sign(self) -> f64 {
        match self {
            Self::FewestShots => -1.0,
            Self::LongestSurvival | Self::MostWins => 1.0,
        }
    }

    /// The indices of `scores`, best first. Ties keep their order, and scores with no mean come last.
    ///
    /// It is an error if no score has a mean.
    pub fn ranking(self, scores: &[Score]) -> Result<Vec<usize>> {
        if scores.iter().all(|score| score.mean().is_none()) {
            return Err(Score::forfeits_error("every candidate", scores));
        }

        let merit =
            |index: usize| scores[index].mean().map_or(f64::NEG_INFINITY, |mean| mean.preferred() * self.sign());
        let mut ranking: Vec<usize> = (0..scores.len()).collect();
        ranking.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        Ok(ranking)
    }
}

/// One thing that a search tries: the rows over which its score is averaged.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub rows: Vec<PreparedRow>,
    /// Whether the games that it forfeits count against it. If not, they are left out.
    pub pays_for_forfeits: bool,
}

impl Candidate {
    pub fn new(rows: Vec<PreparedRow>) -> Self {
        Self { rows, pays_for_forfeits: true }
    }

    /// The games that it takes to give each of its rows one solo game or match.
    pub fn games_per_unit(&self) -> u64 {
        self.rows.iter().map(|row| row.games_per_unit).sum()
    }

    /// The rows of all `candidates`, in order.
    pub fn rows_of(candidates: &[Self]) -> Vec<PreparedRow> {
        candidates.iter().flat_map(|candidate| candidate.rows.clone()).collect()
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ForfeitCounts {
    /// Games forfeited by the candidate.
    pub own: u64,
    /// Games forfeited by the other side.
    pub other: u64,
}

/// How a candidate did. Games that the other side forfeited are left out, so that it cannot gain by them.
#[derive(Clone)]
pub(crate) struct Score {
    batches: Batches,
    /// The same games with the luck taken out of those rows that measure it. None if no row does.
    adjusted: Option<AdjustedTally>,
    /// The most shots that a solo game can take. None in matches.
    max_shots: Option<usize>,
    games_per_batch_unit: u64,
    /// See [`Tally::may_blunder`](crate::simulate::Tally::may_blunder).
    may_blunder: [bool; 2],
    pub forfeits: ForfeitCounts,
    pub first_forfeit: Option<Forfeit>,
    /// Whether a side forfeited game after game, so that the other figures mean nothing.
    pub has_failed: bool,
}

impl Score {
    /// Scores `candidate` by the `progress` of each of its rows.
    pub fn new(objective: Objective, candidate: &Candidate, progress: &[&RowProgress]) -> Self {
        let own = objective.own_side();
        let mut score = Self {
            batches: Batches::new(),
            adjusted: None,
            max_shots: candidate
                .rows
                .iter()
                .filter(|row| row.opponent.is_none())
                .map(|row| row.rules.board.size())
                .max(),
            games_per_batch_unit: candidate.rows[0].games_per_batch_unit(),
            may_blunder: Side::BOTH.map(|side| candidate.rows.iter().any(|row| !row.is_built_in(side))),
            forfeits: ForfeitCounts::default(),
            first_forfeit: None,
            has_failed: false,
        };

        let left_out: &[Side] = if candidate.pays_for_forfeits { &[own.other()] } else { &Side::BOTH };
        let is_adjusted = candidate.rows.iter().any(|row| row.pilot.is_some());
        for (row, progress) in candidate.rows.iter().zip(progress) {
            let tally = &progress.state.tally;
            let batches = tally.batches_without(left_out, &row.rules, row.games_per_batch_unit());
            score.batches.merge(&batches);
            if is_adjusted {
                // A defence whose odds are known never forfeits, so its row has no games to leave out.
                let games = tally.adjusted.clone().unwrap_or_else(|| AdjustedTally::without_luck(&batches));
                score.adjusted = score.adjusted.take().into_iter().chain([games]).reduce(AdjustedTally::merged_with);
            }

            score.forfeits.own += tally.forfeits_by(own).count() as u64;
            score.forfeits.other += tally.forfeits_by(own.other()).count() as u64;
            score.has_failed |= progress.streak.is_some();
            if score.first_forfeit.is_none() {
                // A streak that ends a match is not in the tally, which holds only whole matches.
                let first = tally.forfeits.first().or(progress.streak.as_ref());
                score.first_forfeit = first.map(|game| game.forfeit.clone());
            }
        }
        score
    }

    /// Scores each of `candidates`, whose rows follow each other in `progress`.
    pub fn of_each(objective: Objective, candidates: &[Candidate], mut progress: &[&RowProgress]) -> Vec<Self> {
        let mut scores = Vec::new();
        for candidate in candidates {
            let (own_rows, others) = progress.split_at(candidate.rows.len());
            scores.push(Self::new(objective, candidate, own_rows));
            progress = others;
        }
        scores
    }

    /// The mean shots or the win rate. None if the candidate failed or has no games.
    ///
    /// A generation has too few games to tell whether taking out the luck helps, so its pilot has decided that.
    pub fn mean(&self) -> Option<Adjustable<f64>> {
        let plain = self.batches.mean().filter(|_| !self.has_failed)?;
        Some(Adjustable { plain, adjusted: self.adjusted.as_ref().and_then(AdjustedTally::mean) })
    }

    pub fn games(&self) -> u64 {
        self.batches.count()
    }

    /// None where there is no mean.
    pub fn samples(&self) -> Option<Samples> {
        if self.has_failed {
            return None;
        }
        let plain = match self.max_shots {
            Some(shots) => {
                Sample::new(&self.batches, Interval { low: 0.0, high: shots as f64 })?.with_blunders(self.may_blunder)
            }
            None => Sample::of_wins(&self.batches, self.games_per_batch_unit)?,
        };
        let plain_mean = plain.estimate(Alpha::DEFAULT);
        Some(Samples::new(plain, plain_mean, self.adjusted.as_ref()))
    }

    /// The error of a search that cannot go on because `what` has no mean.
    pub fn forfeits_error(what: &str, scores: &[Self]) -> Error {
        let error = Error::failure(format!("{what} ended in one forfeit after another, so the search stops"));
        match scores.iter().find_map(|score| score.first_forfeit.as_ref()) {
            Some(forfeit) => error.help(format!("the first ({}): {}", forfeit.reason.name(), forfeit.detail)),
            None => error,
        }
    }
}
