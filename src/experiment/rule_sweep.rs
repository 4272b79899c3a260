//! The values that an experiment gives to each rule, and the sets of rules that they make.

use std::collections::HashSet;

use super::{Experiment, RowBuilder, typography};
use crate::error::{Error, Location, Result, Source};
use crate::game::{Rule, Rules};

/// The values that one rule takes. Each is known to be valid.
#[derive(Debug, Clone)]
pub(crate) struct RuleSweep {
    rule: Rule,
    values: Vec<String>,
    /// Whether the rule gets a column in the tables. A list in a file does, even with one value.
    is_swept: bool,
    location: Location,
}

/// One table of rules. It stands for every combination of their values.
#[derive(Debug, Clone, Default)]
pub(crate) struct RuleBlock(Vec<RuleSweep>);

/// One value of a rule, as the user wrote it.
pub(super) struct RuleValue {
    pub text: String,
    pub location: Location,
}

impl RuleSweep {
    /// One value, which is not a sweep.
    pub(super) fn single(rule: Rule, value: RuleValue) -> Result<Self> {
        let location = value.location.clone();
        Ok(Self { is_swept: false, ..Self::list(rule, vec![value], location)? })
    }

    pub(super) fn list(rule: Rule, values: Vec<RuleValue>, location: Location) -> Result<Self> {
        for value in &values {
            Rules::default().set(rule, &value.text).map_err(|error| error.at(&value.location))?;
        }
        let values = values.into_iter().map(|value| value.text).collect();
        Ok(Self { rule, values, is_swept: true, location })
    }

    /// Parses the value of a flag such as `--sunk cells/length`.
    pub(super) fn from_argument(rule: Rule, text: &str) -> Result<Self> {
        let source = Source::new(format!("--{}", rule.name()), text);
        let value = |part: &str| RuleValue { text: part.into(), location: source.location_of(part) };

        let sweep = if text.contains('/') {
            Self::list(rule, source.text.split('/').map(value).collect(), source.location_of(&source.text))
        } else {
            Self::single(rule, value(&source.text))
        };
        sweep.map_err(typography::explain)
    }

    /// Each of `sets` with each value of this rule.
    fn apply(&self, sets: &[Rules]) -> Result<Vec<Rules>> {
        let mut combined = Vec::new();
        for rules in sets {
            for value in &self.values {
                let mut rules = rules.clone();
                rules.set(self.rule, value)?;
                combined.push(rules);
            }
        }
        Ok(combined)
    }
}

impl RuleBlock {
    /// Replaces any earlier values of the same rule.
    pub(super) fn set(&mut self, sweep: RuleSweep) {
        self.0.retain(|earlier| earlier.rule != sweep.rule);
        self.0.push(sweep);
    }

    pub(super) fn sets(&self, rule: Rule) -> bool {
        self.0.iter().any(|sweep| sweep.rule == rule)
    }

    /// The number of combinations.
    pub(super) fn count(&self) -> u128 {
        self.0.iter().map(|sweep| sweep.values.len() as u128).fold(1, u128::saturating_mul)
    }

    fn combinations(&self) -> Result<Vec<Rules>> {
        self.0.iter().try_fold(vec![Rules::default()], |sets, sweep| sweep.apply(&sets))
    }

    /// Points `error` at the fleet if the user gave one, or else at the board.
    fn at_fleet_or_board(&self, error: Error) -> Error {
        let find = |rule| self.0.iter().find(|sweep| sweep.rule == rule);
        match find(Rule::Fleet).or_else(|| find(Rule::Board)) {
            Some(sweep) => error.at(&sweep.location),
            None => error,
        }
    }
}

impl Experiment {
    /// Every distinct set of rules. It is an error if a fleet does not fit its board.
    pub(crate) fn rule_sets(&self, builder: &mut RowBuilder) -> Result<Vec<Rules>> {
        let mut sets = Vec::new();
        let mut seen = HashSet::new();
        for block in &self.rule_blocks {
            for rules in block.combinations()?.into_iter().filter(|rules| seen.insert(rules.clone())) {
                builder.check_fleet_fits(&rules).map_err(|error| block.at_fleet_or_board(error))?;
                sets.push(rules);
            }
        }
        Ok(sets)
    }

    /// The rules that get a column: those that are swept, or that differ between `sets`. One may come twice.
    pub(super) fn swept_rules(&self, sets: &[Rules]) -> impl Iterator<Item = Rule> {
        let differs = |rule| sets.iter().any(|rules| rules.value(rule) != sets[0].value(rule));
        let sweeps = self.rule_blocks.iter().flat_map(|block| &block.0);
        sweeps.filter(move |sweep| sweep.is_swept || differs(sweep.rule)).map(|sweep| sweep.rule)
    }
}
