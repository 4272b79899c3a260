//! The values that an experiment gives to each rule, and the sets of rules that they make.

use itertools::Itertools;

use super::typography;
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

impl RuleSweep {
    /// Checks each of `values`, which comes with the place where the user wrote it. `location` covers them all.
    pub(super) fn new(rule: Rule, values: Vec<(String, Location)>, is_swept: bool, location: Location) -> Result<Self> {
        for (text, location) in &values {
            Rules::default().set(rule, text).map_err(|error| error.at(location))?;
        }
        Ok(Self { rule, values: values.into_iter().map(|(text, _)| text).collect(), is_swept, location })
    }

    /// Parses the value of a flag such as `--sunk cells/length`.
    pub(super) fn from_argument(rule: Rule, text: &str) -> Result<Self> {
        let source = Source::new(format!("--{}", rule.name()), text);
        let values = source.text.split('/').map(|part| (part.into(), source.location_of(part))).collect();
        Self::new(rule, values, text.contains('/'), source.location_of(&source.text)).map_err(typography::explain)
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

    /// Every combination of the values. The rule that was set first changes slowest.
    pub(super) fn combinations(&self) -> Result<Vec<Rules>> {
        let mut sets = vec![Rules::default()];
        for sweep in &self.0 {
            for rules in std::mem::take(&mut sets) {
                for value in &sweep.values {
                    sets.push_mut(rules.clone()).set(sweep.rule, value)?;
                }
            }
        }
        Ok(sets)
    }

    /// Points `error` at the first of `rules` that the user gave.
    pub(super) fn at_first_of(&self, rules: &[Rule], error: Error) -> Error {
        match rules.iter().find_map(|&rule| self.0.iter().find(|sweep| sweep.rule == rule)) {
            Some(sweep) => error.at(&sweep.location),
            None => error,
        }
    }

    /// The rules that get a column: those that this block sweeps, or that it sets and that differ between `sets`.
    pub(super) fn swept_rules(&self, sets: &[Rules]) -> impl Iterator<Item = Rule> {
        let differs = |rule| !sets.iter().map(|rules| rules.value(rule)).all_equal();
        self.0.iter().filter(move |sweep| sweep.is_swept || differs(sweep.rule)).map(|sweep| sweep.rule)
    }
}
