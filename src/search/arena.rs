//! Measuring contenders against each other on shared games, which are fresh in every round.

use std::sync::Mutex;

use rayon::ThreadPool;

use crate::error::{Error, Result};
use crate::experiment::{PreparedRow, Side};
use crate::random::{Purpose, Random, Seed};
use crate::run::{Event, Options, Workload, locked};
use crate::simulate::{Batches, ForfeitedGame};
use crate::stats::{Alpha, Estimate, Sample};
use crate::store::{Journal, RowState};
use crate::strategy::{Forfeit, RuntimeOptions};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    FewestShots,
    LongestSurvival,
    MostWins,
}

/// The rows over which one candidate is averaged.
pub(super) type Contender = Vec<PreparedRow>;

/// How a contender did. Games that the other side forfeited are left out, so that it cannot gain by them.
#[derive(Clone)]
pub(super) struct Score {
    batches: Batches,
    /// Its own, and the other side's.
    pub forfeits: [u64; 2],
    pub first_forfeit: Option<Forfeit>,
    /// A side forfeited game after game, so its other figures mean nothing.
    pub has_failed: bool,
}

pub(super) struct Arena<'a> {
    pub aim: Aim,
    options: &'a Options,
    pub pool: ThreadPool,
    conditions: RuntimeOptions,
    seed: Seed,
    rounds: u64,
    pub spent: u64,
    budget: u64,
}

impl Aim {
    fn own_side(self) -> Side {
        if self == Self::LongestSurvival { Side::Opponent } else { Side::Player }
    }

    /// What turns a mean into a figure of which more is better.
    fn sign(self) -> f64 {
        if self == Self::FewestShots { -1.0 } else { 1.0 }
    }

    /// What turns a mean into the figure that is shown.
    pub fn scale(self) -> f64 {
        if self == Self::MostWins { 100.0 } else { 1.0 }
    }
}

impl Score {
    pub fn mean(&self) -> Option<f64> {
        self.batches.mean().filter(|_| !self.has_failed)
    }

    pub fn games(&self) -> u64 {
        self.batches.count()
    }

    fn sample(&self, span: f64) -> Option<Sample> {
        Sample::new(&self.batches, 0, [0.0, span]).filter(|_| !self.has_failed)
    }
}

/// Two contenders, measured on games that the search never saw.
pub(super) struct Confirmation {
    pub scores: Vec<Score>,
    /// The means of the first and the second.
    pub means: [Estimate; 2],
    /// By how much the second is better.
    pub gain: Estimate,
}

impl<'a> Arena<'a> {
    pub fn new(aim: Aim, seed: Seed, budget: u64, options: &'a Options) -> Result<Self> {
        Ok(Self {
            aim,
            options,
            pool: options.pool()?,
            conditions: options.conditions()?,
            seed,
            rounds: 0,
            spent: 0,
            budget,
        })
    }

    pub fn conditions(&self) -> &RuntimeOptions {
        &self.conditions
    }

    /// Random numbers for the search's own choices.
    pub fn random(&self) -> Random {
        self.seed.streams(Purpose::Searching, 1, self.rounds).game(0, 0)
    }

    fn play(&mut self, contenders: &[Contender], units: u64, purpose: Purpose) -> Result<Vec<Score>> {
        self.rounds += 1;
        let seed = self.seed.derive(purpose, self.rounds);
        let rows: Vec<PreparedRow> =
            contenders.iter().flatten().map(|fixture| PreparedRow { seed, ..fixture.clone() }).collect();
        let states: Vec<Mutex<RowState>> = rows.iter().map(|_| Mutex::default()).collect();
        let streaks: Mutex<Vec<(usize, Forfeit)>> = Mutex::default();
        let on_streak = |row, last: &ForfeitedGame| {
            locked(&streaks).push((row, last.forfeit.clone()));
            Ok(())
        };
        let campaign =
            Workload { rows: &rows, states: &states, journal: &Journal::temporary(false)?, on_streak: &on_streak };
        campaign.play(
            &self.pool,
            &self.conditions,
            |_| 0..units,
            |played| {
                self.options.tell(Event::Progress { played: self.spent + played, total: self.budget });
                Ok(())
            },
        )?;
        self.spent += rows.iter().map(|fixture| units * fixture.games_per_unit()).sum::<u64>();
        let empty = Score { batches: Batches::new(), forfeits: [0, 0], first_forfeit: None, has_failed: false };
        let (mut scores, own) = (vec![empty; contenders.len()], self.aim.own_side());
        let owners = contenders.iter().enumerate().flat_map(|(owner, rows)| rows.iter().map(move |_| owner));
        for (row, owner) in owners.enumerate() {
            let (score, fixture, ledger) = (&mut scores[owner], &rows[row], locked(&states[row]));
            let step = fixture.games_per_batch_unit();
            score.batches.merge(&ledger.tally.batches_without(&[own.other()], &fixture.rules, step));
            for (count, side) in score.forfeits.iter_mut().zip([own, own.other()]) {
                *count += ledger.tally.forfeits_by(side).count() as u64;
            }
            let streak = locked(&streaks).iter().find(|streak| streak.0 == row).map(|streak| streak.1.clone());
            score.has_failed |= streak.is_some();
            score.first_forfeit = score
                .first_forfeit
                .take()
                .or(ledger.tally.forfeits.first().map(|game| game.forfeit.clone()))
                .or(streak);
        }
        Ok(scores)
    }

    /// Gives each contender `units` solo games or matches a row.
    pub fn measure(&mut self, contenders: &[Contender], units: u64) -> Result<Vec<Score>> {
        let scores = self.play(contenders, units, Purpose::Searching)?;
        if scores.iter().all(|score| score.mean().is_none()) {
            Err(failure("every candidate", &scores))
        } else {
            Ok(scores)
        }
    }

    /// The positions of `scores`, the best first. Of equals, the earlier goes first.
    pub fn ranking(&self, scores: &[Score]) -> Vec<usize> {
        let merit = |index: usize| scores[index].mean().map_or(f64::NEG_INFINITY, |mean| mean * self.aim.sign());
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        order
    }

    /// Successive halving (Karnin, Koren and Somekh, 2013): spends about `units` a row in all to
    /// find the best `wanted` of `contenders`. Returns their positions, the best first.
    pub fn race(&mut self, contenders: &[Contender], wanted: usize, units: u64) -> Result<Vec<usize>> {
        let mut field: Vec<usize> = (0..contenders.len().min(units as usize / 2).max(1)).collect();
        let stages = u64::from(field.len().div_ceil(wanted).next_power_of_two().ilog2());
        let mut totals: Vec<Score> = Vec::new();
        while field.len() > wanted {
            let runners: Vec<Contender> = field.iter().map(|&index| contenders[index].clone()).collect();
            let mut scores = self.measure(&runners, (units / stages / field.len() as u64).max(1))?;
            for (score, earlier) in scores.iter_mut().zip(&totals) {
                score.batches.merge(&earlier.batches);
            }
            let kept = self
                .ranking(&scores)
                .into_iter()
                .take(field.len().div_ceil(2).max(wanted))
                .filter(|&index| scores[index].mean().is_some());
            (field, totals) = kept.map(|index| (field[index], scores[index].clone())).unzip();
        }
        Ok(field)
    }

    pub fn confirm(&mut self, contenders: [Contender; 2], units: u64) -> Result<Confirmation> {
        let span = if self.aim == Aim::MostWins {
            1
        } else {
            contenders[0].iter().map(|fixture| fixture.rules.board.size()).max().unwrap_or(1)
        };
        let scores = self.play(&contenders, units, Purpose::Confirming)?;
        let (Some(first), Some(second)) = (scores[0].sample(span as f64), scores[1].sample(span as f64)) else {
            return Err(failure("the final measurement", &scores));
        };
        let gain = second.minus(&first, Alpha::DEFAULT).estimate.mapped(0.0, self.aim.sign());
        Ok(Confirmation { means: [first.estimate(Alpha::DEFAULT), second.estimate(Alpha::DEFAULT)], gain, scores })
    }
}

fn failure(what: &str, scores: &[Score]) -> Error {
    let forfeit = scores.iter().find_map(|score| score.first_forfeit.as_ref());
    Error::failure(format!("{what} ended in one forfeit after another, so the search stops")).help(
        forfeit.map_or(String::new(), |forfeit| format!("the first ({}): {}", forfeit.reason.name(), forfeit.detail)),
    )
}
