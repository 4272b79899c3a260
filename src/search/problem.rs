//! What an experiment asks `tune` to do: the objective, the spaces to search, and the other side.

use itertools::Itertools;

use super::run_only_warnings;
use super::space::{Base, Space};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, PlayerSpec, Spec, side_label};
use crate::game::Mode;
use crate::schedule::Objective;

pub(super) struct Problem<'a> {
    pub objective: Objective,
    /// Each of these spaces gets a search of its own.
    pub spaces: Vec<Space<'a>>,
    /// What every candidate plays against. They have no ranges.
    pub others: Vec<Space<'a>>,
}

/// What `tune` aims for, which follows from where the ranges are.
pub(super) fn objective(experiment: &Experiment) -> Result<Objective> {
    let attack_range = experiment.attacks.iter().flat_map(Spec::search_ranges).next();
    let defence_range = experiment.defences.iter().flat_map(Spec::search_ranges).next();
    let Some(any_range) = attack_range.or(defence_range) else {
        return Err(Error::input("there is nothing to tune")
            .help("give a parameter a range with no step, such as hit_gain = { from = 0, to = 10 }"));
    };

    if experiment.mode == Mode::Match {
        if experiment.opponents.is_empty() || !experiment.players.is_empty() {
            return Err(Error::input("a player is tuned against `opponents`")
                .help("list them at the top of the file, and leave out `players`")
                .at(&any_range.location));
        }
        return Ok(Objective::MostWins);
    }

    match (attack_range, defence_range) {
        (Some(_), Some(range)) => {
            Err(Error::input("both sides of a solo game have ranges, and their aims are opposed")
                .help("tune the attack or the defence, one at a time")
                .at(&range.location))
        }
        (Some(_), None) => Ok(Objective::FewestShots),
        (None, _) => Ok(Objective::LongestSurvival),
    }
}

/// Every variant of every one of `specs`.
fn bases<'a>(specs: impl IntoIterator<Item = &'a Spec>) -> Vec<Base<'a>> {
    specs.into_iter().flat_map(|spec| spec.variants().map(move |variant| Base { spec, variant })).collect()
}

/// For each of `bases`, one side of a solo game, or a bot that has both roles in a match.
fn lone_sides(bases: Vec<Base>) -> Vec<Space> {
    bases.into_iter().map(|base| Space::new(vec![base])).collect()
}

/// One side of a match for each attack with each defence.
fn match_sides<'a>(attacks: &[Base<'a>], defences: &[Base<'a>]) -> Vec<Space<'a>> {
    let pairs = attacks.iter().cartesian_product(defences);
    pairs.map(|(attack, defence)| Space::new(vec![attack.clone(), defence.clone()])).collect()
}

fn player_sides(players: &[PlayerSpec]) -> Vec<Space<'_>> {
    let mut sides = Vec::new();
    for PlayerSpec { attack, defence, is_one_bot } in players {
        sides.extend(if *is_one_bot {
            lone_sides(bases([attack]))
        } else {
            match_sides(&bases([attack]), &bases([defence]))
        });
    }
    sides
}

impl<'a> Problem<'a> {
    /// `default_players` has each attack of `experiment` with the defence that it gets where none is given.
    pub fn new(experiment: &'a Experiment, objective: Objective, default_players: &'a [PlayerSpec]) -> Result<Self> {
        let has_defences = !experiment.defences.is_empty();
        let attacks = bases(&experiment.attacks);
        let defences = if has_defences { bases(&experiment.defences) } else { bases([&default_players[0].defence]) };

        let (spaces, others) = match objective {
            Objective::FewestShots => (lone_sides(attacks), lone_sides(defences)),
            Objective::LongestSurvival => (lone_sides(defences), lone_sides(attacks)),
            Objective::MostWins if has_defences => {
                (match_sides(&attacks, &defences), player_sides(&experiment.opponents))
            }
            Objective::MostWins => (player_sides(default_players), player_sides(&experiment.opponents)),
        };

        if let Some(space) = spaces.iter().find(|space| space.dimensions() == 0) {
            return Err(Error::input(format!("`{}` has nothing to tune", side_label(&space.centre())))
                .help("give it a range with no step, or leave it out")
                .at(&space.bases[0].spec.location));
        }
        Ok(Self { objective, spaces, others })
    }

    /// A warning for each setting of `experiment` that has no effect.
    pub fn warnings(&self, experiment: &Experiment) -> Vec<String> {
        let mut warnings = Vec::new();
        for space in self.spaces.iter().chain(&self.others) {
            for (base, variant) in space.bases.iter().zip(space.centre()) {
                base.spec.add_warnings(&variant, experiment.mode, &mut warnings);
            }
        }

        let sets_solo_games = experiment.games.is_some() && experiment.mode == Mode::Solo;
        if sets_solo_games || experiment.record.is_some() {
            let warning =
                "a search has no use for `record` or for the `games` of a solo experiment; --budget sets its size";
            warnings.push(warning.into());
        }
        warnings.extend(run_only_warnings(experiment));
        warnings.extend(experiment.house_rule_warnings());
        warnings
    }
}
