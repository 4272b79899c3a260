//! The schedule that races the finalists of a search within a budget.

use super::interims::Interims;
use super::race::{Prospect, Race};
use super::{Candidate, Objective, Round, RowProgress, Schedule, Score};
use crate::error::Result;
use crate::simulate::BATCHES;

/// The first interim analysis takes at most this share of the budget, so that there are games left for the close calls.
const FIRST_INTERIM_SHARE: u64 = 4;

/// Its rows are those of each candidate in turn. It has no margin, so all that are left have the same games.
pub(crate) struct Finalists<'a> {
    objective: Objective,
    candidates: &'a [Candidate],
    race: Race,
    /// In solo games or matches for each row of a candidate, summed over the candidates.
    budget: u64,
    /// Each candidate's solo games or matches.
    units: Vec<u64>,
    /// The candidates that are left, the best first.
    ranking: Vec<usize>,
}

impl<'a> Finalists<'a> {
    /// There must be at least one of `candidates`, and no more than the `budget` gives a game or a match.
    pub fn new(objective: Objective, candidates: &'a [Candidate], winners: usize, budget: u64) -> Self {
        let games_per_unit = candidates[0].rows[0].games_per_unit;
        let affordable = budget / FIRST_INTERIM_SHARE / candidates.len() as u64;
        let first_interim = (BATCHES as u64).div_ceil(games_per_unit).min(affordable).max(1);

        let interims = Interims::doubling(first_interim, budget);
        let race = Race::new(candidates.len(), interims, first_interim, objective.sign(), 0.0).keeping(winners);
        Self { objective, candidates, ranking: race.survivors(), race, budget, units: vec![0; candidates.len()] }
    }

    /// The indices of the candidates that are left, the best first.
    pub fn into_ranking(self) -> Vec<usize> {
        self.ranking
    }

    pub fn games_scheduled(&self) -> u64 {
        self.candidates.iter().zip(&self.units).map(|(candidate, units)| units * candidate.games_per_unit()).sum()
    }

    /// Drops the candidates that have failed or fallen behind, and ranks the others.
    fn judge(&mut self, rows: &[&RowProgress]) -> Result<()> {
        let scores = Score::of_each(self.objective, self.candidates, rows);
        let survivors = self.race.survivors();
        let survivors_scores: Vec<Score> = survivors.iter().map(|&index| scores[index].clone()).collect();
        self.ranking = self.objective.ranking(&survivors_scores)?.into_iter().map(|place| survivors[place]).collect();
        self.ranking.retain(|&index| scores[index].mean().is_some());

        for (entrant, score) in self.race.entrants.iter_mut().zip(&scores) {
            if score.mean().is_none() {
                entrant.prospect = Prospect::Behind;
            }
        }
        self.race.advance(|index, interim| scores[index].samples().filter(|_| self.units[index] == interim));
        Ok(())
    }
}

impl Schedule for Finalists<'_> {
    fn next_round(&mut self, rows: &[&RowProgress]) -> Result<Option<Round>> {
        let spent: u64 = self.units.iter().sum();
        if spent > 0 {
            self.judge(rows)?;
        }

        // The last round may fall short of its interim analysis.
        let survivors = self.race.survivors();
        let affordable = self.units[survivors[0]] + (self.budget - spent) / survivors.len() as u64;
        let units_each = self.race.entrants[survivors[0]].interim.min(affordable);
        if self.race.has_winners() || units_each <= self.units[survivors[0]] {
            return Ok(None);
        }
        for index in survivors {
            self.units[index] = units_each;
        }

        let each_row = self.candidates.iter().zip(&self.units);
        let units = each_row.flat_map(|(candidate, &units)| vec![0..units; candidate.rows.len()]);
        Ok(Some(Round::of(units.collect())))
    }
}
