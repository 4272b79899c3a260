//! Which of a strategy's parameters matter: its rows arranged for an analysis of variance.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexSet;
use itertools::Itertools;

use super::row::RowResult;
use super::stopping::Stops;
use crate::experiment::{Design, Factor, Lineup, Variant, Varies, group_by};
use crate::game::{Role, Side};
use crate::input::as_number;
use crate::stats::{self, Alpha, Combination, Estimate, Levels, Term};

/// The effects within the variants of one swept strategy. If a run has one attack and one defence and sweeps both,
/// they count as one.
///
/// A variant's figure is its average over all else: the other strategies, the opponents and the rules.
pub(crate) struct SweptStrategy {
    pub strategy: String,
    pub rows: Vec<usize>,
    /// The parameters in which the variants differ, and then each pair of them.
    pub effects: Vec<Effect>,
}

pub(crate) struct Effect {
    /// One parameter, or the two that interact.
    pub factors: Vec<Factor>,
    /// How much of the differences between the variants it explains. [`Term`] describes these three.
    pub share: f64,
    pub max_share: f64,
    pub uncertainty: f64,
    /// The values that were tried. Numbers ascend, and words follow them in the experiment's order.
    pub levels: Vec<LevelEffect>,
    /// 1 if a higher result is better for the strategy of the first factor, and -1 if a lower one is.
    sign: f64,
}

pub(crate) struct LevelEffect {
    /// The value of each factor, joined as [`Effect::term`] joins their names.
    pub name: String,
    /// How far its mean is from that of all levels.
    pub effect: Estimate,
}

impl Effect {
    /// Such as `attack.reach`, or `attack.reach x attack.start`.
    pub fn term(&self) -> String {
        self.factors.iter().join(" x ")
    }

    pub fn is_main(&self) -> bool {
        self.factors.len() == 1
    }

    /// The distance between the best level and the worst.
    pub fn spread(&self) -> Option<f64> {
        let values = self.levels.iter().map(|level| level.effect.value);
        Some(values.clone().reduce(f64::max)? - values.reduce(f64::min)?)
    }

    /// The level that does best. None if the effect may be noise.
    pub fn best(&self) -> Option<&LevelEffect> {
        let cost = |level: &LevelEffect| -self.sign * level.effect.value;
        self.levels.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).filter(|_| self.share > 0.0)
    }
}

/// A side of a row whose parameters are judged.
#[derive(Clone, Copy)]
struct Entry {
    row: usize,
    side: Side,
    lineup: Lineup,
}

impl SweptStrategy {
    pub(super) fn all(design: &Design, results: &[RowResult], stops: &Stops) -> Vec<Self> {
        let mut entries = entries(design);
        entries.retain(|entry| !stops.is_disqualified(entry.row) && !results[entry.row].is_suspect());
        if entries.is_empty() {
            return Vec::new();
        }
        let strategy = |entry: &Entry, role: Role| design.variant(entry.lineup, role).strategy.as_str();
        let [attacks, defences] = Role::BOTH.map(|role| swept_strategies(design, role));

        let [attack, defence] = Role::BOTH.map(|role| strategy(&entries[0], role));
        let is_one_pair = entries.iter().all(|entry| Role::BOTH.map(|role| strategy(entry, role)) == [attack, defence]);
        if is_one_pair && !attacks.is_empty() && !defences.is_empty() {
            let name = [attack, defence].join(if design.is_match() { "@" } else { " vs " });
            return Vec::from_iter(Self::new(design, results, stops.alpha, name, &Role::BOTH, entries));
        }

        let mut sweeps = Vec::new();
        for (role, swept) in Role::BOTH.into_iter().zip([attacks, defences]) {
            let entries = entries.iter().copied().filter(|entry| swept.contains(strategy(entry, role)));
            for entries in group_by(entries, |entry| strategy(entry, role)) {
                let name = strategy(&entries[0], role).into();
                sweeps.extend(Self::new(design, results, stops.alpha, name, &[role], entries));
            }
        }
        sweeps
    }

    /// None unless the variants in these `roles` differ, and all have played with and against the same strategies.
    fn new(
        design: &Design,
        results: &[RowResult],
        alpha: Alpha,
        strategy: String,
        roles: &[Role],
        entries: Vec<Entry>,
    ) -> Option<Self> {
        let rows = entries.iter().map(|entry| entry.row).collect();
        let indices = |entry: &Entry, is_swept: bool| -> Vec<usize> {
            let roles = Role::BOTH.into_iter().filter(|role| roles.contains(role) == is_swept);
            // A bot that has both roles has no partner.
            let is_alone = !is_swept && design.is_match() && design.is_one_bot(entry.lineup);
            roles.filter(|_| !is_alone).map(|role| entry.lineup.index(role)).collect()
        };
        let variants = group_by(entries, |entry| indices(entry, true));
        let partners = |entries: &[Entry]| -> BTreeSet<_> {
            entries.iter().map(|entry| (design.rows[entry.row].rules, indices(entry, false))).collect()
        };
        if variants.len() < 2 || variants.iter().any(|entries| partners(entries) != partners(&variants[0])) {
            return None;
        }

        let lineups: Vec<Lineup> = variants.iter().map(|entries| entries[0].lineup).collect();
        let parameters: Vec<VariedParameter> =
            roles.iter().flat_map(|&role| VariedParameter::all(design, role, &lineups)).collect();
        let cells: Vec<Combination> = variants.iter().map(|entries| cell(results, entries)).collect::<Option<_>>()?;
        let terms = stats::effects(&cells, &parameters.iter().map(VariedParameter::levels).collect::<Vec<_>>(), alpha)?;

        let effects = terms.into_iter().map(|term| effect(design, &parameters, term)).collect();
        Some(Self { strategy, rows, effects })
    }

    pub fn main_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(|effect| effect.is_main())
    }

    /// The effect of `factor` by itself. None if the variants do not differ in it.
    pub fn main_effect(&self, factor: &Factor) -> Option<&Effect> {
        self.main_effects().find(|effect| effect.factors[0] == *factor)
    }

    /// The name of one of its factors: the key alone, unless two have the same.
    pub fn name(&self, factor: &Factor) -> String {
        let namesakes = self.main_effects().filter(|effect| effect.factors[0].key() == factor.key());
        if namesakes.count() > 1 { factor.to_string() } else { factor.key().into() }
    }
}

/// The player of each row. In a tournament the opponent is one of the players too.
fn entries(design: &Design) -> Vec<Entry> {
    let sides: &[Side] = if design.is_tournament { &Side::BOTH } else { &[Side::Player] };
    let entry = |row: usize, side| Some(Entry { row, side, lineup: design.rows[row].lineup(side)? });
    (0..design.rows.len()).flat_map(|row| sides.iter().filter_map(move |&side| entry(row, side))).collect()
}

/// The strategies in this `role` that set a swept parameter to more than one value.
fn swept_strategies(design: &Design, role: Role) -> BTreeSet<&str> {
    let keys: Vec<&str> =
        design.swept.iter().filter(|factor| factor.is_of(Side::Player, role)).map(Factor::key).collect();
    let mut first_values = HashMap::new();
    let mut strategies = BTreeSet::new();
    for entry in entries(design) {
        let variant = design.variant(entry.lineup, role);
        for (key, value) in keys.iter().filter_map(|&key| variant.set.get_key_value(key)) {
            if *first_values.entry((&variant.strategy, key)).or_insert(value) != value {
                strategies.insert(variant.strategy.as_str());
            }
        }
    }
    strategies
}

/// The average of one variant over its `entries`. None if one of their rows has no games.
fn cell(results: &[RowResult], entries: &[Entry]) -> Option<Combination> {
    let mut cell = Combination::new();
    for entry in entries {
        let samples = results[entry.row].samples.as_ref()?;
        match entry.side {
            Side::Player => cell.add(samples),
            Side::Opponent => cell.add(&samples.complement()),
        }
    }
    Some(cell)
}

struct VariedParameter<'a> {
    role: Role,
    key: &'a str,
    /// Its value in each variant. None where the parameter is switched off.
    values: Vec<Option<&'a str>>,
}

impl<'a> VariedParameter<'a> {
    /// The parameters in which the strategies that `lineups` have in this `role` differ.
    fn all(design: &'a Design, role: Role, lineups: &[Lineup]) -> Vec<Self> {
        let variants: Vec<&Variant> = lineups.iter().map(|&lineup| design.variant(lineup, role)).collect();
        let keys: BTreeSet<&String> = variants.iter().flat_map(|variant| variant.set.keys()).collect();

        let mut parameters = Vec::new();
        for key in keys {
            let values = variants.iter().map(|variant| variant.effective_value(key)).collect();
            let parameter = Self { role, key, values };
            if parameter.levels().contains(&Some(1)) {
                parameters.push(parameter);
            }
        }
        parameters
    }

    fn levels(&self) -> Levels {
        let mut distinct = IndexSet::new();
        self.values.iter().map(|&value| Some(distinct.insert_full(value?).0)).collect()
    }
}

fn effect(design: &Design, parameters: &[VariedParameter], term: Term) -> Effect {
    let parameters: Vec<&VariedParameter> = term.parameters.iter().map(|&index| &parameters[index]).collect();
    let name = |cell: usize| parameters.iter().filter_map(|parameter| parameter.values[cell]).join(" x ");
    let mut levels: Vec<LevelEffect> =
        term.levels.iter().map(|level| LevelEffect { name: name(level.cell), effect: level.effect }).collect();
    let position = |level: &LevelEffect| as_number(&level.name).unwrap_or(f64::INFINITY);
    levels.sort_by(|a, b| position(a).total_cmp(&position(b)));

    let varies = if parameters[0].role == Role::Attack { Varies::Attack } else { Varies::Defence };
    Effect {
        factors: parameters
            .iter()
            .map(|parameter| Factor::parameter(Side::Player, parameter.role, parameter.key))
            .collect(),
        share: term.share,
        max_share: term.max_share,
        uncertainty: term.uncertainty,
        levels,
        sign: varies.sign(design.mode()),
    }
}
