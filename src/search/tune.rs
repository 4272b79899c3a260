//! Searching numeric parameters for the best variant.

use super::arena::{Aim, Arena, Contender};
use super::check_budget;
use super::evolution::Evolution;
use super::findings::{Findings, Search};
use super::space::{Candidate, Space, label};
use crate::error::{Error, ErrorKind, Result};
use crate::experiment::{Experiment, PlayerSpec, PlayerVariants, RowBuilder, Spec, Variant};
use crate::game::Rules;
use crate::run::{Event, Options};

/// The percentages of the budget that go to evolving and to the race. The rest confirms the winner.
const EVOLVING: u64 = 55;
const RACING: u64 = 25;
const GENERATIONS: std::ops::RangeInclusive<u64> = 3..=14;
const MAX_FINALISTS: usize = 16;

/// What every candidate is measured against.
struct Setting {
    builder: RowBuilder,
    games_per_unit: u64,
    /// For each row: its rules, and the attack and the defence of the other side.
    rows: Vec<(Rules, Candidate)>,
}

/// Searches the parameters that `experiment` gives as ranges with no step, within `budget` games.
///
/// The aim follows from where the ranges are: the fewest shots for an attack, the longest survival
/// for a defence, or the most wins in a match experiment. Each strategy or swept value on that
/// side gets a search of its own, and an equal part of the budget. A halt ends it early with the
/// best so far; see [`Findings::is_interrupted`].
///
/// # Errors
/// If there is nothing to tune, both sides of a solo game have ranges, the budget is too small, a
/// bot keeps failing, or the folder cannot be written.
pub fn tune(experiment: &Experiment, budget: u64, options: &Options) -> Result<Findings> {
    tune_within(experiment, Some(budget), options)
}

fn has_ranges(spec: &Spec) -> bool {
    spec.searches().next().is_some()
}

fn aim(experiment: &Experiment) -> Result<Aim> {
    let refuse = |spec: &Spec, why: &str, help: &str| {
        Err(Error::input(why).help(help).at(spec.searches().next().map_or(&spec.place, |range| range.2)))
    };
    match [&experiment.attacks, &experiment.defences].map(|specs| specs.iter().find(|spec| has_ranges(spec))) {
        [None, None] => Err(Error::input("there is nothing to tune")
            .help("give a parameter a range with no step, such as hit_gain = { from = 0, to = 10 }")),
        [Some(spec), _] | [_, Some(spec)]
            if experiment.is_match && (experiment.opponents.is_empty() || !experiment.players.is_empty()) =>
        {
            refuse(
                spec,
                "a player is tuned against `opponents`",
                "list them at the top of the file, and leave out `players`",
            )
        }
        _ if experiment.is_match => Ok(Aim::MostWins),
        [Some(_), Some(defence)] => refuse(
            defence,
            "both sides of a solo game have ranges, and their aims are opposed",
            "tune the attack or the defence, one at a time",
        ),
        [Some(_), None] => Ok(Aim::FewestShots),
        [None, Some(_)] => Ok(Aim::LongestSurvival),
    }
}

fn variants<'a>(specs: impl IntoIterator<Item = &'a Spec>) -> Vec<Option<(&'a Spec, Variant)>> {
    specs.into_iter().flat_map(|spec| spec.variants().map(move |variant| Some((spec, variant)))).collect()
}

fn cross<'a>(attacks: &[Option<(&'a Spec, Variant)>], defences: &[Option<(&'a Spec, Variant)>]) -> Vec<Space<'a>> {
    attacks
        .iter()
        .flat_map(|attack| defences.iter().map(move |defence| Space { bases: [attack.clone(), defence.clone()] }))
        .collect()
}

/// The spaces to search, and the other sides, which have no ranges.
fn sides<'a>(experiment: &'a Experiment, at_home: &'a [PlayerSpec], aim: Aim) -> [Vec<Space<'a>>; 2] {
    let players = |players: &'a [PlayerSpec]| {
        players.iter().flat_map(|player| cross(&variants([&player.attack]), &variants([&player.defence]))).collect()
    };
    let (attacks, given) = (variants(&experiment.attacks), variants(&experiment.defences));
    let defences = if given.is_empty() { variants([&at_home[0].defence]) } else { given };
    match aim {
        Aim::FewestShots => [cross(&attacks, &[None]), cross(&[None], &defences)],
        Aim::LongestSurvival => [cross(&[None], &defences), cross(&attacks, &[None])],
        Aim::MostWins if experiment.defences.is_empty() => [players(at_home), players(&experiment.opponents)],
        Aim::MostWins => [cross(&attacks, &defences), players(&experiment.opponents)],
    }
}

impl Setting {
    fn contender(&mut self, candidate: &Candidate) -> Result<Contender> {
        let mut rows = Vec::new();
        for (rules, other) in &self.rows {
            rows.push(match (candidate, other) {
                ([Some(attack), Some(defence)], [Some(their_attack), Some(their_defence)]) => {
                    let opponent = PlayerVariants { attack: their_attack, defence: their_defence };
                    self.builder.match_row(rules, PlayerVariants { attack, defence }, opponent, self.games_per_unit)?
                }
                ([Some(attack), _], [_, Some(defence)]) | ([_, Some(defence)], [Some(attack), _]) => {
                    self.builder.solo_row(rules, PlayerVariants { attack, defence })?
                }
                _ => continue,
            });
        }
        Ok(rows)
    }

    fn contenders(&mut self, candidates: &[Candidate]) -> Result<Vec<Contender>> {
        candidates.iter().map(|candidate| self.contender(candidate)).collect()
    }

    /// The fewest solo games or matches by which a candidate is judged.
    fn fewest_units(&self) -> u64 {
        20u64.div_ceil(self.games_per_unit)
    }

    /// Spends `units` a row on `space`, and keeps `search` up to date, in case it is stopped.
    fn search(&mut self, space: &Space, units: u64, arena: &mut Arena, search: &mut Search) -> Result<()> {
        let (population, evolving) = (population(space), units * EVOLVING / 100);
        let generations =
            (evolving / population as u64 / (2 * self.fewest_units())).clamp(*GENERATIONS.start(), *GENERATIONS.end());
        let (mut evolution, mut random, start) = (Evolution::new(space.floors()), arena.random(), space.start());
        let (mut leaders, limit) = (Vec::new(), arena.spent + units * self.games_per_unit * self.rows.len() as u64);
        for generation in 0..generations {
            let mut points = evolution.draw(population - usize::from(generation == 0), &mut random);
            let mut candidates: Vec<Candidate> = points.iter().map(|point| space.at(point)).collect();
            if generation == 0 {
                points.push(space.locate(&start));
                candidates.push(start.clone());
            }
            let scores = arena.measure(&self.contenders(&candidates)?, evolving / generations / population as u64)?;
            let ranking = arena.ranking(&scores);
            evolution.learn(&ranking[..population / 3].iter().map(|&index| &points[index]).collect::<Vec<_>>());
            let kept = if generation + 1 == generations { 4 } else { 1 };
            leaders.extend(ranking[..kept].iter().rev().map(|&index| candidates[index].clone()));
            search.note_round(arena, &scores, label(&candidates[ranking[0]]));
        }
        // The best value is often at an end of its range, which an average never reaches.
        let at_the_ends: Vec<f64> = evolution
            .mean
            .iter()
            .map(|&share| if (share - 0.5).abs() > 0.42 { share.round() } else { share })
            .collect();
        let mut finalists: Vec<Candidate> = Vec::new();
        for candidate in [start.clone(), space.at(&at_the_ends), space.at(&evolution.mean)]
            .into_iter()
            .chain(leaders.into_iter().rev())
        {
            finalists.extend((finalists.len() < MAX_FINALISTS && !finalists.contains(&candidate)).then_some(candidate));
        }
        let winner = &finalists[arena.race(&self.contenders(&finalists)?, 1, units * RACING / 100)?[0]];
        search.winner = label(winner);
        let left = (limit - arena.spent) / self.games_per_unit / self.rows.len() as u64;
        search.confirmation = Some(arena.confirm([self.contender(&start)?, self.contender(winner)?], left / 2)?);
        Ok(())
    }
}

fn population(space: &Space) -> usize {
    8 + 4 * space.floors().len()
}

/// With no `budget`, each search gets ten times the games that `run` gives a row.
pub(crate) fn tune_within(experiment: &Experiment, budget: Option<u64>, options: &Options) -> Result<Findings> {
    let (aim, size, at_home) = (aim(experiment)?, experiment.size()?, experiment.at_home()?);
    experiment.count_rows()?;
    let [spaces, others] = sides(experiment, &at_home, aim);
    let mut setting =
        Setting { builder: experiment.row_builder(), games_per_unit: size.games_per_unit(), rows: Vec::new() };
    for rules in experiment.rule_sets(&mut setting.builder)? {
        for other in &others {
            let other = other.start();
            setting.rows.push((rules.clone(), other));
        }
    }
    let mut warnings = Vec::new();
    for (index, space) in spaces.iter().chain(&others).enumerate() {
        let middle = space.at(&vec![0.5; space.floors().len()]);
        warnings.extend(
            space
                .bases
                .iter()
                .flatten()
                .zip(middle.iter().flatten())
                .flat_map(|((spec, _), variant)| spec.warnings(variant, !experiment.is_match)),
        );
        match space.bases.iter().flatten().next() {
            Some((spec, _)) if index < spaces.len() && space.floors().is_empty() => {
                return Err(Error::input(format!("`{}` has nothing to tune", label(&middle)))
                    .help("give it a range with no step, or leave it out")
                    .at(&spec.place));
            }
            _ if index < spaces.len() => drop(setting.contender(&middle)?),
            _ => {}
        }
    }
    if (experiment.games.is_some() && !experiment.is_match)
        || experiment.record.is_some()
        || experiment.until_sure.is_some()
    {
        warnings.push(
            "a search has no use for `record` or for the `games` of a solo experiment; --budget sets its size".into(),
        );
    }
    warnings.append(&mut setting.builder.preparation.warnings);
    warnings.dedup();
    let games_per_unit = size.games_per_unit() * (setting.rows.len() * spaces.len()) as u64;
    let fewest = spaces.iter().map(population).max().unwrap_or(0) as u64 * GENERATIONS.start() * setting.fewest_units();
    let usual = Experiment { games: None, matches: None, ..experiment.clone() }.size()?.units() * 10;
    let budget = check_budget(budget, usual * games_per_unit, (fewest * 100).div_ceil(EVOLVING) * games_per_unit)?;
    let mut arena = Arena::new(aim, experiment.seed, budget, options)?;
    warnings.iter().for_each(|warning| options.tell(Event::Warning(warning)));
    let (mut findings, folder) = Findings::begin(experiment, aim, budget, options)?;
    for space in &spaces {
        let mut search = Search::new(label(&space.start()), arena.spent);
        let outcome = setting.search(space, budget / games_per_unit, &mut arena, &mut search);
        findings.searches.push(search);
        match outcome {
            Err(error) if error.kind() == ErrorKind::Interrupted => break,
            outcome => outcome?,
        }
    }
    findings.finish(folder.as_ref(), &arena)
}
