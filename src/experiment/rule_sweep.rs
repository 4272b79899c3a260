//! The values that an experiment gives to each rule, and the sets of rules that they make.

use std::collections::HashSet;

use super::{Experiment, RowBuilder, typography};
use crate::error::{Error, Location, Result, Source};
use crate::game::{Rule, Rules};

/// The values that one rule takes. Each is known to be valid.
#[derive(Debug, Clone)]
pub(crate) struct RuleSweep {
    pub(super) rule: Rule,
    pub(super) values: Vec<String>,
    /// Whether the rule gets a column in the tables. A list in a file does, even with one value.
    pub(super) is_swept: bool,
    location: Location,
}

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

impl Experiment {
    /// Every distinct combination of the rules' values. It is an error if a fleet does not fit its board.
    pub(crate) fn rule_sets(&self, builder: &mut RowBuilder) -> Result<Vec<Rules>> {
        let mut sets = vec![Rules::default()];
        for sweep in &self.rules {
            sets = sweep.apply(&sets)?;
        }

        let mut seen = HashSet::new();
        sets.retain(|rules| seen.insert(rules.clone()));

        for rules in &sets {
            builder.check_fleet_fits(rules).map_err(|error| self.at_fleet_or_board(error))?;
        }
        Ok(sets)
    }

    /// Points `error` at the fleet if the user gave one, or else at the board.
    fn at_fleet_or_board(&self, error: Error) -> Error {
        let find = |rule| self.rules.iter().find(|sweep| sweep.rule == rule);
        match find(Rule::Fleet).or_else(|| find(Rule::Board)) {
            Some(sweep) => error.at(&sweep.location),
            None => error,
        }
    }
}
