//! Working out who plays whom, so that variants that play identically are played only once.

use std::collections::HashMap;
use std::path::PathBuf;
use std::slice;

use itertools::Itertools;

use super::{Experiment, Lineup, PlayerSpec, Spec, Variant};
use crate::error::{Error, Location, Result};
use crate::game::{Mode, Role};
use crate::strategy::Settings;

/// The pairings of an experiment, with the variants that their lineups refer to.
#[derive(Default)]
pub(super) struct Pairings {
    /// The player and the opponent of each row under one set of rules. A solo row has no opponent.
    pub list: Vec<(Lineup, Option<Lineup>)>,
    pub attacks: VariantList,
    pub defences: VariantList,
    /// Warnings about the variants, each once.
    pub warnings: Vec<String>,
    /// Where the user wrote each variant, by its role and its label.
    pub locations: HashMap<(Role, String), Location>,
    /// The end of the warning about rows that are left out. It names the first variant that plays like an earlier one.
    pub first_duplicate: Option<String>,
    /// In a contest, the folder that paths in labels start from. Its pages show the labels, and no absolute path.
    base_of_paths: Option<PathBuf>,
}

/// The variants of one role, in order of first appearance.
#[derive(Default)]
pub(super) struct VariantList {
    pub variants: Vec<Variant>,
    /// For each variant, the index of the first one that plays identically, which may be its own.
    first_equivalents: Vec<usize>,
    /// The index of the first variant with each strategy name and effective settings.
    first_by_behaviour: HashMap<(String, Settings), usize>,
}

impl Pairings {
    pub fn of(experiment: &Experiment) -> Result<Self> {
        let base_of_paths = experiment.is_contest().then(|| experiment.folder.join(".").canonicalize().ok()).flatten();
        let mut pairings = Self { base_of_paths, ..Self::default() };
        let mode = experiment.mode;

        let mut requested = if experiment.defences.is_empty() {
            pairings.add_players(&experiment.with_default_defences()?, mode)
        } else {
            pairings.add_combinations(&experiment.attacks, &experiment.defences, mode)
        };
        requested.extend(pairings.add_players(&experiment.players, mode));
        let requested_opponents = pairings.add_players(&experiment.opponents, mode);

        let players = pairings.distinct(&requested);
        let opponents = pairings.distinct(&requested_opponents);

        if experiment.is_tournament() && requested.len() == 1 {
            return Err(Error::input("a match needs two players, and there is only one")
                .help("name another player, or give `opponents` in the file"));
        }
        for (index, &player) in players.iter().enumerate() {
            if mode == Mode::Solo {
                pairings.list.push((player, None));
                continue;
            }
            let met = match players.len() {
                _ if !opponents.is_empty() => &opponents,
                // A player that is named twice meets itself.
                1 => &players,
                _ => &players[index + 1..],
            };
            pairings.list.extend(met.iter().map(|&opponent| (player, Some(opponent))));
        }
        Ok(pairings)
    }

    /// Lists the variants of `players`, and returns their lineups.
    fn add_players(&mut self, players: &[PlayerSpec], mode: Mode) -> Vec<Lineup> {
        let mut lineups = Vec::new();
        for PlayerSpec { attack, defence, is_one_bot } in players {
            if !is_one_bot {
                lineups.extend(self.add_combinations(slice::from_ref(attack), slice::from_ref(defence), mode));
                continue;
            }
            for index in self.add_specs(slice::from_ref(attack), mode) {
                let variant = self.attacks.variants[index].clone();
                lineups.push(Lineup { attack: index, defence: self.add_variant(defence, variant, mode) });
            }
        }
        lineups
    }

    /// Lists the variants of `attacks` and `defences`, and returns every combination of the two.
    fn add_combinations(&mut self, attacks: &[Spec], defences: &[Spec], mode: Mode) -> Vec<Lineup> {
        let attacks = self.add_specs(attacks, mode);
        let defences = self.add_specs(defences, mode);

        attacks.into_iter().cartesian_product(defences).map(|(attack, defence)| Lineup { attack, defence }).collect()
    }

    /// Lists the variants of `specs`, and returns their indices.
    fn add_specs(&mut self, specs: &[Spec], mode: Mode) -> Vec<usize> {
        let mut indices = Vec::new();
        for spec in specs {
            for mut variant in spec.variants() {
                if let Some(folder) = &self.base_of_paths {
                    variant.make_paths_relative(folder);
                }
                spec.add_warnings(&variant, mode, &mut self.warnings);
                indices.push(self.add_variant(spec, variant, mode));
            }
        }
        indices
    }

    /// Returns the index of `variant`, or of an earlier one that can stand for it.
    fn add_variant(&mut self, spec: &Spec, variant: Variant, mode: Mode) -> usize {
        let list = match spec.entry.role {
            Role::Attack => &mut self.attacks,
            Role::Defence => &mut self.defences,
        };
        let new_index = list.variants.len();
        let behaviour = (variant.strategy.clone(), variant.effective_settings(&spec.entry, mode));
        let first_equivalent = *list.first_by_behaviour.entry(behaviour).or_insert(new_index);

        if let Some(earlier) = list.variants.get(first_equivalent) {
            if *earlier == variant {
                return first_equivalent;
            }
            self.first_duplicate.get_or_insert_with(|| format!(": `{variant}` is played as `{earlier}`"));
            // In a match the variant may be part of a different player, whose label must stay as written.
            if mode == Mode::Solo {
                return first_equivalent;
            }
        }

        self.locations.insert((spec.entry.role, variant.to_string()), spec.location.clone());
        list.variants.push(variant);
        list.first_equivalents.push(first_equivalent);
        new_index
    }

    /// `lineups` without those that play identically to an earlier one.
    fn distinct(&self, lineups: &[Lineup]) -> Vec<Lineup> {
        let first_equivalent = |lineup: &Lineup| Lineup {
            attack: self.attacks.first_equivalents[lineup.attack],
            defence: self.defences.first_equivalents[lineup.defence],
        };
        lineups.iter().copied().unique_by(first_equivalent).collect()
    }
}

impl Experiment {
    /// Each attack with its default defence: its home defence in a match, and `uniform` in solo games.
    pub(crate) fn with_default_defences(&self) -> Result<Vec<PlayerSpec>> {
        let mut players = Vec::new();
        for attack in &self.attacks {
            players.push(if self.mode == Mode::Match {
                PlayerSpec::at_home(attack.clone(), &self.catalogue)?
            } else {
                let defence = Spec::named(&self.catalogue, Role::Defence, "uniform", &attack.location)?;
                PlayerSpec { attack: attack.clone(), defence, is_one_bot: false }
            });
        }
        Ok(players)
    }
}
