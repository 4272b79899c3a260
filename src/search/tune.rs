//! Searching numeric parameters for the best variant.
//!
//! An evolution strategy explores the ranges, its best candidates race, and the winner is measured
//! beside the starting point on fresh games. The candidates of an attack share the weights of their luck.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::choose_budget;
use super::evaluator::Evaluator;
use super::evolution::Evolution;
use super::findings::{Findings, PendingReport};
use super::problem::{self, Problem};
use super::space::{Coordinates, SideVariants, Space};
use crate::error::{ErrorKind, Result};
use crate::experiment::{Experiment, PlayerVariants, RowBuilder, Variant, side_label};
use crate::game::Rules;
use crate::luck::{Pilot, pilot_sizes};
use crate::results::SearchHistory;
use crate::run::Options;
use crate::schedule::{Candidate, Objective};

/// The shares of the budget for the evolution and for the race. The rest confirms the winner.
const EVOLUTION_PERCENT: u64 = 55;
const RACE_PERCENT: u64 = 25;
/// The most that each of the two pilots takes from the confirmation.
const MAX_PILOT_PERCENT: u64 = 5;
/// With no budget given, each search gets this many times the games that `run` gives a row.
const DEFAULT_BUDGET_FACTOR: u64 = 10;

const MIN_GENERATIONS: u64 = 3;
const MAX_GENERATIONS: u64 = 14;
/// The fewest games in each row by which a candidate is judged.
const MIN_GAMES: u64 = 20;
/// This many of the last generation go on to the race, and one of each earlier generation.
const FINALISTS_OF_LAST_GENERATION: usize = 4;
const MAX_FINALISTS: usize = 16;
/// A position that is further than this from the middle of its axis counts as being at an end.
const NEAR_AN_END: f64 = 0.42;

/// Searches the parameters that `experiment` gives as ranges with no step, within `budget` games, or a default.
///
/// The aim follows from where the ranges are: the fewest shots for an attack, the longest survival
/// for a defence, or the most wins in a match experiment. Each strategy or swept value on that
/// side gets a search of its own, and an equal part of the budget. A halt ends it early with the
/// best so far; see [`Findings::is_interrupted`]. [`Findings`] has an example.
///
/// # Errors
/// If there is nothing to tune, both sides of a solo game have ranges, the budget is too small, a
/// bot keeps failing, or the folder cannot be written.
pub fn tune(experiment: &Experiment, budget: impl Into<Option<u64>>, options: &Options) -> Result<Findings> {
    let experiment = &experiment.with_drawn_seed()?;
    let objective = problem::objective(experiment)?;
    let default_players = experiment.with_default_defences()?;
    // This refuses a sweep that is too large to expand.
    experiment.count_rows()?;
    let problem = Problem::new(experiment, objective, &default_players)?;

    let mut candidates = CandidateBuilder::new(experiment, &problem)?;
    for space in &problem.spaces {
        // A strategy that cannot be prepared should fail before the first game.
        candidates.build(&space.centre())?;
    }
    let mut warnings = problem.warnings(experiment);
    warnings.append(&mut candidates.rows.preparation.warnings);

    let games_per_unit = candidates.games_per_unit() * problem.spaces.len() as u64;
    let default_size = Experiment { games: None, matches: None, ..experiment.without_stopping() }.size()?;
    let default_budget = DEFAULT_BUDGET_FACTOR * default_size.units() * games_per_unit;
    let budget = choose_budget(budget.into(), default_budget, min_units(&problem, &candidates) * games_per_unit)?;

    let mut evaluator = Evaluator::new(objective, experiment, budget, options)?;
    let mut report = PendingReport::begin(experiment, warnings, options)?;
    evaluator.watch(&experiment.bots, &candidates.build(&problem.spaces[0].start())?.rows)?;
    let mut histories = Vec::new();
    for space in &problem.spaces {
        let mut search = ParameterSearch {
            space,
            units: budget / games_per_unit,
            candidates: &mut candidates,
            spent_before: evaluator.spent,
            evaluator: &mut evaluator,
            history: SearchHistory::new(side_label(&space.start())),
        };
        let outcome = search.run();
        histories.push(search.history);
        match outcome {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted => break,
            Err(error) => return Err(error),
        }
    }

    for warning in candidates.rows.preparation.warnings {
        report.warn(warning);
    }
    report.finish(&evaluator, histories, None)
}

/// The number of candidates in a generation.
fn population(space: &Space) -> usize {
    8 + 4 * space.dimensions()
}

/// The fewest solo games or matches in each row with which every search can have its first generations.
fn min_units(problem: &Problem, candidates: &CandidateBuilder) -> u64 {
    let largest_population = problem.spaces.iter().map(population).max().unwrap_or(0) as u64;
    let for_evolution = largest_population * MIN_GENERATIONS * candidates.min_units();
    (for_evolution * 100).div_ceil(EVOLUTION_PERCENT)
}

/// Gives a side its rows: one for each set of rules and each other side.
struct CandidateBuilder {
    rows: RowBuilder,
    rule_sets: Vec<Rules>,
    other_sides: Vec<SideVariants>,
    objective: Objective,
    /// The games of one match, or 1 for solo games.
    games_per_match: u64,
    /// Whether the luck is to be taken out. No defence with parameters to tune has exact odds.
    adjust: bool,
    /// For each row of a candidate, what measures its luck. It is empty while none is measured.
    pilots: Vec<Option<Arc<Pilot>>>,
}

impl CandidateBuilder {
    fn new(experiment: &Experiment, problem: &Problem) -> Result<Self> {
        let games_per_match = experiment.size()?.games_per_unit();
        let mut rows = experiment.row_builder()?;
        let rule_sets = experiment.rule_sets(&mut rows)?;
        let other_sides = problem.others.iter().map(Space::start).collect();
        let objective = problem.objective;
        let adjust = experiment.adjust && objective == Objective::FewestShots;
        Ok(Self { rows, rule_sets, other_sides, objective, games_per_match, adjust, pilots: Vec::new() })
    }

    /// The games that it takes to give each row of one candidate a solo game or a match.
    fn games_per_unit(&self) -> u64 {
        self.games_per_match * (self.rule_sets.len() * self.other_sides.len()) as u64
    }

    /// [`MIN_GAMES`] in solo games or matches.
    fn min_units(&self) -> u64 {
        MIN_GAMES.div_ceil(self.games_per_match)
    }

    fn build(&mut self, side: &[Variant]) -> Result<Candidate> {
        let mut rows = Vec::new();
        for rules in &self.rule_sets {
            for other in &self.other_sides {
                let player = |attack, defence| PlayerVariants { attack, defence };
                rows.push(match self.objective {
                    Objective::FewestShots => self.rows.solo_row(rules, player(&side[0], &other[0]))?,
                    Objective::LongestSurvival => self.rows.solo_row(rules, player(&other[0], &side[0]))?,
                    Objective::MostWins => {
                        let [own, opponent] = [side, other].map(|side| player(&side[0], &side[side.len() - 1]));
                        self.rows.match_row(rules, own, opponent, self.games_per_match)?
                    }
                });
            }
        }
        for (row, pilot) in rows.iter_mut().zip(&self.pilots) {
            row.pilot.clone_from(pilot);
        }
        Ok(Candidate::new(rows))
    }

    fn build_all(&mut self, sides: &[SideVariants]) -> Result<Vec<Candidate>> {
        sides.iter().map(|side| self.build(side)).collect()
    }
}

/// The search of one space.
struct ParameterSearch<'a, 'options> {
    space: &'a Space<'a>,
    /// Its budget, in solo games or matches for each row of a candidate.
    units: u64,
    candidates: &'a mut CandidateBuilder,
    evaluator: &'a mut Evaluator<'options>,
    spent_before: u64,
    /// What it has found so far. This is kept up to date, in case the search is stopped.
    history: SearchHistory,
}

impl ParameterSearch<'_, '_> {
    fn games_spent(&self) -> u64 {
        self.evaluator.spent - self.spent_before
    }

    fn run(&mut self) -> Result<()> {
        let mut evolution = Evolution::new(self.space.min_deviations());
        self.fit_luck(&self.space.centre())?;
        let leaders = self.evolve(&mut evolution)?;

        // The evolution may have ended far from the centre, where other weights do better.
        self.fit_luck(&self.space.at(evolution.mean()))?;
        let finalists = self.finalists(evolution.mean(), leaders);
        let racers = self.candidates.build_all(&finalists)?;
        let winner = self.evaluator.race(&racers, 1, self.units * RACE_PERCENT / 100)?[0];
        self.history.winner = side_label(&finalists[winner]);

        let units_left = self.units - self.games_spent().div_ceil(self.candidates.games_per_unit());
        let start = self.candidates.build(&self.space.start())?;
        self.history.confirmation = Some(self.evaluator.confirm(start, racers[winner].clone(), units_left / 2)?);
        Ok(())
    }

    /// Has the candidates from now on measure their luck with weights that suit `side`, if those gain anything.
    fn fit_luck(&mut self, side: &[Variant]) -> Result<()> {
        if !self.candidates.adjust {
            return Ok(());
        }
        // A fit is made only for a game that follows it. With too few games for one, the reference fit is tried.
        let affordable = self.units * MAX_PILOT_PERCENT / 100;
        let games = pilot_sizes(affordable).last().map_or(affordable, |mark| mark + 1);

        let candidate = self.candidates.build(side)?;
        let defences = candidate.rows.iter().zip(self.candidates.other_sides.iter().cycle());
        let without_odds: BTreeSet<String> =
            defences.filter(|(row, _)| row.odds().is_none()).map(|(_, defence)| side_label(defence)).collect();
        self.history.unmeasured_luck = (!without_odds.is_empty()).then_some(without_odds);

        self.candidates.pilots = self.evaluator.fit_luck(&candidate, games)?;
        Ok(())
    }

    /// Plays the generations. Returns their best candidates, the latest first.
    fn evolve(&mut self, evolution: &mut Evolution) -> Result<Vec<SideVariants>> {
        let population = population(self.space);
        let units = self.units * EVOLUTION_PERCENT / 100;
        let affordable = units / population as u64 / (2 * self.candidates.min_units());
        let generations = affordable.clamp(MIN_GENERATIONS, MAX_GENERATIONS);
        let units_each = units / generations / population as u64;

        let mut random = self.evaluator.random();
        let mut leaders = Vec::new();
        for generation in 1..=generations {
            // The starting point takes the last place in the first generation.
            let start = (generation == 1).then(|| self.space.start());
            let mut points = evolution.draw(population - start.iter().len(), &mut random);
            let mut sides: Vec<SideVariants> = points.iter().map(|point| self.space.at(point)).collect();
            if let Some(start) = start {
                points.push(self.space.locate(&start));
                sides.push(start);
            }

            let (scores, ranking) = self.evaluator.evaluate(&self.candidates.build_all(&sides)?, units_each)?;
            let best_third: Vec<&Coordinates> = ranking[..population / 3].iter().map(|&index| &points[index]).collect();
            evolution.update(&best_third);

            let kept = if generation == generations { FINALISTS_OF_LAST_GENERATION } else { 1 };
            leaders.splice(0..0, ranking[..kept].iter().map(|&index| sides[index].clone()));
            self.history.add_generation(self.games_spent(), side_label(&leaders[0]), &scores, &ranking);
        }
        Ok(leaders)
    }

    /// The start, the `mean` at which the evolution ended, and its `leaders`, each once.
    fn finalists(&self, mean: &[f64], leaders: Vec<SideVariants>) -> Vec<SideVariants> {
        // The best value is often at an end of its range, which a mean never reaches.
        let snap = |&position: &f64| if (position - 0.5).abs() > NEAR_AN_END { position.round() } else { position };
        let snapped: Coordinates = mean.iter().map(snap).collect();

        let guesses = [self.space.start(), self.space.at(&snapped), self.space.at(mean)];
        guesses.into_iter().chain(leaders).unique().take(MAX_FINALISTS).collect()
    }
}
