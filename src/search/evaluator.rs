//! Playing the candidates of a search, within its budget.

use std::sync::Arc;

use itertools::Itertools;

use crate::bot::{Program, read_files};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, PreparedRow};
use crate::game::Side;
use crate::luck::Pilot;
use crate::random::{Purpose, Random, Seed};
use crate::results::Confirmation;
use crate::run::bot_watch::{self, Habit, Watched};
use crate::run::{Event, Options};
use crate::schedule::{
    Candidate, Finalists, FixedSize, Objective, OnFailure, RowProgress, Schedule, Score, Workers, Workload,
};
use crate::stats::Samples;
use crate::store::{Journal, RowState};

/// Plays candidates in rounds. The candidates of one round play the same games, and every round has new ones.
pub(super) struct Evaluator<'a> {
    pub objective: Objective,
    pub options: &'a Options,
    pub workers: Workers,
    seed: Seed,
    rounds: u64,
    /// The games that the search may play, of which it has played `spent`.
    pub budget: u64,
    pub spent: u64,
    /// The layouts for which a defence gave up its preferences.
    pub fallback_layouts: u64,
    /// The outside bots as they played at the start.
    watched: Vec<Watched>,
}

impl<'a> Evaluator<'a> {
    pub fn new(objective: Objective, experiment: &Experiment, budget: u64, options: &'a Options) -> Result<Self> {
        let workers = options.workers(&experiment.bots)?;
        options.announce_bot_folders(experiment);
        options.announce_seed(experiment, experiment.seed);
        Ok(Self {
            objective,
            options,
            workers,
            seed: experiment.seed,
            rounds: 0,
            budget,
            spent: 0,
            fallback_layouts: 0,
            watched: Vec::new(),
        })
    }

    /// Checks the outside `bots` in `rows`, so that [`Self::confirm`] can tell whether they have changed.
    pub fn watch(&mut self, bots: &[Program], rows: &[PreparedRow]) -> Result<()> {
        let sides = (0..rows.len()).cartesian_product(Side::BOTH);
        let competitors =
            sides.filter(|&(row, side)| rows[row].side_has_bot(side)).map(|(row, side)| (row, side, None));
        self.watched = bot_watch::begin(read_files(bots), rows, competitors, &mut self.workers, self.options)?;
        Ok(())
    }

    /// Random numbers for the search's own choices.
    pub fn random(&self) -> Random {
        self.seed.streams(Purpose::Searching, 1, self.rounds).game(0, 0)
    }

    /// Gives every row of every candidate `units` solo games or matches.
    ///
    /// Returns the score of each candidate, and their indices with the best first. The best has a mean.
    pub fn evaluate(&mut self, candidates: &[Candidate], units: u64) -> Result<(Vec<Score>, Vec<usize>)> {
        let scores = self.score(candidates, units, Purpose::Searching)?;
        let ranking = self.objective.ranking(&scores)?;
        Ok((scores, ranking))
    }

    /// Races `candidates` on `units` solo games or matches in all, for each row of a candidate.
    ///
    /// Returns the indices of the best, in order: at least one, and at most `winners`.
    /// Where that is too few for all of them, only the first take part.
    pub fn race(&mut self, candidates: &[Candidate], winners: usize, units: u64) -> Result<Vec<usize>> {
        let entrants = &candidates[..candidates.len().min(units as usize / 2).max(1)];
        let mut race = Finalists::new(self.objective, entrants, winners, units);
        self.play(Candidate::rows_of(entrants), Purpose::Searching, &mut race)?;

        self.spent += race.games_scheduled();
        Ok(race.into_ranking().into_iter().take(winners).collect())
    }

    /// Fits the weights of the luck to `games` games of each row of `candidate`, for other candidates to share.
    ///
    /// Returns a pilot for each row, or None where the luck cannot be measured or is not worth measuring.
    pub fn fit_luck(&mut self, candidate: &Candidate, games: u64) -> Result<Vec<Option<Arc<Pilot>>>> {
        let mut pilots = Vec::new();
        for row in &candidate.rows {
            let Some(odds) = row.odds() else {
                pilots.push(None);
                continue;
            };

            let pilot = Some(Arc::new(Pilot::new(odds.clone(), games, Vec::new())));
            let rows = vec![PreparedRow { pilot, ..row.clone() }];
            let progress = self.play(rows, Purpose::Searching, &mut FixedSize::each(1, games))?;
            self.spent += games;

            // Which games a row has played when a streak of forfeits ends it depends on the threads.
            let tally = Some(&progress[0].state.tally).filter(|_| progress[0].streak.is_none());
            let samples = tally.and_then(|tally| Samples::of_solo_games(tally, &row.rules));
            let has_gained = samples.is_some_and(|samples| samples.why_unadjusted().is_none());
            let fit = tally.and_then(|tally| tally.adjusted.as_ref()?.fits.last());
            let fit = fit.filter(|fit| fit.measures_luck() && has_gained);
            pilots.push(fit.map(|fit| Arc::new(Pilot::with_fixed_fit(odds, fit))));
        }
        Ok(pilots)
    }

    /// Measures the `start` and the `winner` of a search on games that no round has had.
    pub fn confirm(&mut self, start: Candidate, winner: Candidate, units: u64) -> Result<Confirmation> {
        let scores = self.score(&[start, winner], units, Purpose::Confirming)?;
        let unrepeated = bot_watch::end(&Vec::from_iter(&self.watched), &self.workers)?;
        if unrepeated.iter().any(|(_, habit)| matches!(habit, Habit::Repeats(_))) {
            return Err(Error::failure(format!("a bot {}", bot_watch::CHANGED)).help("start the search again"));
        }
        Confirmation::new(self.objective, &scores[0], &scores[1])
    }

    fn score(&mut self, candidates: &[Candidate], units: u64, purpose: Purpose) -> Result<Vec<Score>> {
        let rows = Candidate::rows_of(candidates);
        let mut schedule = FixedSize::each(rows.len(), units);
        let progress = self.play(rows, purpose, &mut schedule)?;

        self.spent += units * candidates.iter().map(Candidate::games_per_unit).sum::<u64>();
        Ok(Score::of_each(self.objective, candidates, &Vec::from_iter(&progress)))
    }

    /// Plays a round, in which all `rows` have the same new random numbers.
    fn play(
        &mut self,
        mut rows: Vec<PreparedRow>,
        purpose: Purpose,
        schedule: &mut dyn Schedule,
    ) -> Result<Vec<RowProgress>> {
        self.rounds += 1;
        for row in &mut rows {
            row.seed = self.seed.derive(purpose, self.rounds);
        }

        // The figures that are reported come from new processes, in case an earlier value has left a trace in a bot.
        let idle = &mut self.workers.runtime.bots.idle;
        *idle = matches!(purpose, Purpose::Searching).then_some(idle.take().unwrap_or_default());

        let journal = Journal::disabled();
        let workload = Workload::new(&rows, vec![RowState::default(); rows.len()], &journal, OnFailure::EndRow);
        workload.play(schedule, &self.workers, |games| {
            let played = self.spent + games.played;
            self.options.emit(Event::Progress { played, total: self.budget, expected: self.budget });
            Ok(())
        })?;

        let progress = workload.into_progress();
        self.fallback_layouts += progress.iter().map(|row| row.state.tally.fallback_layouts).sum::<u64>();
        Ok(progress)
    }
}
