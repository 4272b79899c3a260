//! Expanding an experiment's sweeps into rows.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Design, Experiment, Factor, Lineup, Plan, PlayerSpec, Record, Row, RowBuilder, Side, Spec, Variant};
use crate::error::{Error, Location, Result};
use crate::game::{Rule, Rules};
use crate::input::{Inputs, with_commas};
use crate::strategy::{Role, Settings};

const MAX_ROWS: u128 = 100_000;
/// Bounds the learning curves, which have a counter for each row and game of a match.
const MAX_CURVE_POINTS: u64 = 100_000_000;

/// The different variants of one role, in the order that they first appear.
#[derive(Default)]
struct Roster {
    variants: Vec<Variant>,
    places: Vec<Location>,
    /// For each variant, the position of the first that plays like it.
    firsts: Vec<usize>,
    by_effect: HashMap<(String, Settings), usize>,
}

struct Expansion<'a> {
    experiment: &'a Experiment,
    rosters: [Roster; 2],
    warnings: Vec<String>,
    /// Rows or variants that were asked for again, and what stands for them.
    repeats: Vec<(String, String)>,
}

impl Expansion<'_> {
    fn enrol(&mut self, specs: &[Spec]) -> Vec<usize> {
        let (solo, mut positions) = (!self.experiment.is_match, Vec::new());
        for spec in specs {
            let roster = &mut self.rosters[spec.entry.role as usize];
            for variant in spec.variants() {
                let warnings = spec.warnings(&variant, solo);
                self.warnings
                    .extend(warnings.into_iter().filter(|new| !self.warnings.contains(new)).collect::<Vec<_>>());
                let key = (variant.strategy.clone(), variant.effective(&spec.entry, solo));
                let first = *roster.by_effect.entry(key).or_insert(roster.variants.len());
                let namesake = roster.variants.get(first);
                let is_respelled = namesake.is_some_and(|namesake| *namesake != variant);
                self.repeats.extend(
                    namesake.filter(|_| is_respelled).map(|namesake| (variant.to_string(), namesake.to_string())),
                );
                // In a match it may belong to another player, whose label must stay as it was written.
                if namesake.is_some() && (solo || !is_respelled) {
                    positions.push(first);
                    continue;
                }
                positions.push(roster.variants.len());
                roster.variants.push(variant);
                roster.places.push(spec.place.clone());
                roster.firsts.push(first);
            }
        }
        positions
    }

    fn cross(&mut self, attacks: &[Spec], defences: &[Spec]) -> Vec<Lineup> {
        let (attacks, defences) = (self.enrol(attacks), self.enrol(defences));
        attacks.iter().flat_map(|&attack| defences.iter().map(move |&defence| Lineup { attack, defence })).collect()
    }

    /// The different lineups of `crossed` and `players`, and how many were asked for.
    fn lineups(&mut self, mut crossed: Vec<Lineup>, players: &[PlayerSpec]) -> (Vec<Lineup>, usize) {
        for player in players {
            crossed.extend(self.cross(std::slice::from_ref(&player.attack), std::slice::from_ref(&player.defence)));
        }
        let (asked, mut seen) = (crossed.len(), HashSet::new());
        let [attacks, defences] = &self.rosters;
        crossed.retain(|lineup| seen.insert((attacks.firsts[lineup.attack], defences.firsts[lineup.defence])));
        (crossed, asked)
    }

    /// Who meets whom under each set of rules.
    fn meetings(&mut self) -> Result<Vec<(Lineup, Option<Lineup>)>> {
        let experiment = self.experiment;
        let (crossed, players) = match &experiment.defences[..] {
            [] => (Vec::new(), [experiment.at_home()?, experiment.players.clone()].concat()),
            defences => (self.cross(&experiment.attacks, defences), experiment.players.clone()),
        };
        let (players, asked) = self.lineups(crossed, &players);
        let (opponents, _) = self.lineups(Vec::new(), &experiment.opponents);
        Ok(match (&players[..], &opponents[..]) {
            _ if !experiment.is_match => players.iter().map(|&player| (player, None)).collect(),
            ([_], []) if asked == 1 => {
                return Err(Error::input("a match needs two players, and there is only one")
                    .help("name another player, or give `opponents` in the file"));
            }
            (&[only], []) => vec![(only, Some(only))],
            (_, []) => (0..players.len())
                .flat_map(|first| players[first + 1..].iter().map(move |&other| (first, other)))
                .map(|(first, other)| (players[first], Some(other)))
                .collect(),
            _ => players.iter().flat_map(|&player| opponents.iter().map(move |&other| (player, Some(other)))).collect(),
        })
    }
}

impl Experiment {
    /// Each attack with the defence that it has where none is given.
    pub(crate) fn at_home(&self) -> Result<Vec<PlayerSpec>> {
        let defence = |attack: &Spec| {
            if self.is_match { attack.home(self) } else { Spec::named(self, Role::Defence, "uniform", &attack.place) }
        };
        self.attacks.iter().map(|attack| Ok(PlayerSpec { attack: attack.clone(), defence: defence(attack)? })).collect()
    }

    /// The rows asked for, counted without building them.
    pub(crate) fn count_rows(&self) -> Result<u128> {
        let variants = |specs: &[Spec]| specs.iter().map(Spec::count).fold(0, u128::saturating_add);
        let lineups = |players: &[PlayerSpec]| {
            players
                .iter()
                .map(|player| player.attack.count().saturating_mul(player.defence.count()))
                .fold(0, u128::saturating_add)
        };
        let players = variants(&self.attacks)
            .saturating_mul(variants(&self.defences).max(1))
            .saturating_add(lineups(&self.players));
        let meetings = match lineups(&self.opponents) {
            0 if self.is_match => (players.saturating_mul(players.saturating_sub(1)) / 2).max(1),
            opponents => players.saturating_mul(opponents.max(1)),
        };
        let rows = self.rules.iter().fold(meetings, |rows, rule| rows.saturating_mul(rule.values.len() as u128));
        match self.specs().max_by_key(|spec| spec.count()) {
            Some(largest) if rows > MAX_ROWS => {
                let count = if rows > 1 << 100 { "countless".into() } else { with_commas(rows) };
                Err(Error::input(format!("the sweep has {count} rows, and the most is {}", with_commas(MAX_ROWS)))
                    .help("take larger steps, or let `seatrial tune` search the ranges")
                    .at(&largest.place))
            }
            _ if players == 0 => Err(Error::input("there is nothing to play").help("name an attack")),
            _ if self.attacks.is_empty() && !self.defences.is_empty() => {
                Err(Error::input("this defence has no attack to go with")
                    .help("write the player as attack@defence")
                    .at(&self.defences[0].place))
            }
            _ => Ok(rows),
        }
    }

    pub(crate) fn row_builder(&self) -> RowBuilder {
        RowBuilder::new(&self.catalogue, self.seed, Inputs::new(&self.folder))
    }

    /// The different sets of rules, each checked to have room for its fleet.
    pub(crate) fn rule_sets(&self, builder: &mut RowBuilder) -> Result<Vec<Rules>> {
        let preparation = &mut builder.preparation;
        let mut sets = vec![Rules::default()];
        for rule in &self.rules {
            let with = |rules: &Rules, value: &str| {
                let mut rules = rules.clone();
                rules.set(rule.rule, value).map(|()| rules)
            };
            sets = sets
                .iter()
                .flat_map(|rules| rule.values.iter().map(|value| with(rules, value)))
                .collect::<Result<_>>()?;
        }
        let mut seen = HashSet::new();
        sets.retain(|rules| seen.insert(rules.clone()));
        let culprit =
            [Rule::Fleet, Rule::Board].iter().find_map(|key| self.rules.iter().find(|rule| rule.rule == *key));
        for rules in &sets {
            preparation.rules = rules.clone();
            preparation
                .some_layout()
                .map_err(|error| culprit.iter().fold(error, |error, rule| error.at(&rule.place)))?;
        }
        Ok(sets)
    }

    fn swept(&self) -> Vec<Factor> {
        let specs = |players: &'_ [PlayerSpec]| {
            players.iter().flat_map(|player| [player.attack.clone(), player.defence.clone()]).collect::<Vec<_>>()
        };
        let own = [self.attacks.clone(), self.defences.clone(), specs(&self.players)].concat();
        let theirs = if self.is_match && self.opponents.is_empty() { own.clone() } else { specs(&self.opponents) };
        let mut factors = Vec::new();
        for (side, specs) in [(Side::Player, own), (Side::Opponent, theirs)] {
            factors.extend(
                specs
                    .iter()
                    .flat_map(|spec| spec.swept_keys().map(|key| Factor::parameter(side, spec.entry.role, key))),
            );
        }
        factors.extend(self.rules.iter().filter(|rule| rule.is_swept).map(|rule| Factor::Rule(rule.rule)));
        let mut seen = HashSet::new();
        factors.retain(|factor| seen.insert(factor.clone()));
        factors
    }

    fn check_stopping(&self, design: &Design) -> Result<()> {
        match self.until_sure {
            Some(margin) if !(margin >= 0.0 && margin.is_finite()) => {
                Err(Error::input(format!("the margin is {margin}")).help("give a number of shots, 0 or more"))
            }
            Some(_) if self.is_match || design.rows.len() != 2 || design.attacks.len() != 2 => {
                Err(Error::input(format!(
                    "--until-sure is for exactly two attacks, and this has {} in {} rows",
                    design.attacks.len(),
                    design.rows.len()
                ))
                .help("name two different attacks, with one defence and one set of rules"))
            }
            _ if design.size.games_per_unit() * design.rows.len() as u64 > MAX_CURVE_POINTS => {
                Err(Error::input(format!("rows times games per match is more than {}", with_commas(MAX_CURVE_POINTS)))
                    .help("play more matches of fewer games"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn plan(&self) -> Result<Plan> {
        if let Some((key, _, place)) = self.specs().flat_map(Spec::searches).next() {
            return Err(Error::input(format!("the range of `{key}` has no step"))
                .help("add a step to sweep it, or search it with `seatrial tune FILE`")
                .at(place));
        }
        let (size, asked) = (self.size()?, self.count_rows()?);
        let mut builder = self.row_builder();
        let rules = self.rule_sets(&mut builder)?;
        let mut expansion =
            Expansion { experiment: self, rosters: Default::default(), warnings: Vec::new(), repeats: Vec::new() };
        let meetings = expansion.meetings()?;
        let Expansion { rosters: [attacks, defences], mut warnings, repeats, .. } = expansion;
        let row = |rules, &(player, opponent)| Row { rules, player, opponent, remembers: false };
        let rows: Vec<Row> =
            (0..rules.len()).flat_map(|rules| meetings.iter().map(move |meeting| row(rules, meeting))).collect();
        if asked > rows.len() as u128 {
            let example =
                repeats.first().map_or(String::new(), |(repeat, first)| format!(": `{repeat}` is played as `{first}`"));
            warnings.push(format!(
                "{} of the {asked} rows would play identically to an earlier one, so each is played once{example}",
                asked - rows.len() as u128
            ));
        }
        for (role, roster) in [(Role::Attack, &attacks), (Role::Defence, &defences)] {
            for (variant, location) in roster.variants.iter().zip(&roster.places) {
                builder.set_location(role, variant, location);
            }
        }
        let design = Design {
            title: self.title.clone().unwrap_or_else(|| if self.is_match { "Matches" } else { "Solo games" }.into()),
            seed: self.seed,
            size,
            record: self.record.unwrap_or(Record::First((100_000 / rows.len() as u64).min(1_000))),
            until_sure: self.until_sure,
            all_against_all: self.is_match && self.opponents.is_empty(),
            bots: self.bots.iter().map(|bot| (bot.name.clone(), bot.command.clone())).collect(),
            inputs: BTreeMap::new(),
            swept: self.swept(),
            rules,
            attacks: attacks.variants,
            defences: defences.variants,
            rows,
        };
        self.check_stopping(&design)?;
        let mut plan = Plan::build(design, builder)?;
        let unused =
            self.bots.iter().filter(|bot| !self.specs().any(|spec| spec.entry.outside && spec.entry.name == bot.name));
        warnings.extend(
            unused.map(|bot| format!("the bot `{}` does not play: name it as an attack or a defence", bot.name)),
        );
        if size.matches == Some(1) && plan.design.batches_by_match() {
            warnings.push("one match gets no interval where a side learns, since its games are not independent; play 10 or more with --matches".into());
        }
        plan.warnings.splice(..0, warnings);
        Ok(plan)
    }
}
