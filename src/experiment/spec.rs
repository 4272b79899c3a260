//! A strategy as the user specified it, which may stand for many variants.

use std::collections::BTreeMap;
use std::fmt;

use super::file::keys::TOP_LEVEL_KEYS;
use super::sweep::{SearchRange, Sweep};
use super::{Variant, typography};
use crate::error::{Error, Location, Result};
use crate::game::{Mode, Role};
use crate::strategy::{Catalogue, Parameter, StrategyEntry};

/// A strategy with a value, a sweep or a search range for some of its parameters.
#[derive(Clone)]
pub(crate) struct Spec {
    pub entry: StrategyEntry,
    pub location: Location,
    /// The key and the values of each parameter that the user set, in the order written. The first changes slowest.
    assignments: Vec<(String, Sweep)>,
}

#[derive(Debug, Clone)]
pub(crate) struct PlayerSpec {
    pub attack: Spec,
    pub defence: Spec,
    /// Whether a bot has both roles, so that each variant of its attack is its defence too.
    pub is_one_bot: bool,
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<&str> = self.assignments.iter().map(|(key, _)| key.as_str()).collect();
        f.debug_tuple(&self.entry.name).field(&keys).finish()
    }
}

impl PlayerSpec {
    /// The player that `attack` is in a match when no defence is named. A bot places its own ships if it can.
    pub(super) fn at_home(attack: Spec, catalogue: &Catalogue) -> Result<Self> {
        let can_place = || catalogue.find(Role::Defence, &attack.entry.name).is_ok_and(|entry| entry.is_embedded);
        let is_one_bot = attack.entry.is_bot || (attack.entry.is_embedded && can_place());
        let name = if is_one_bot { &attack.entry.name } else { attack.entry.home_defence };
        let defence = Spec::named(catalogue, Role::Defence, name, &attack.location)?;
        Ok(Self { attack, defence, is_one_bot })
    }

    pub(super) fn specs(&self) -> [&Spec; 2] {
        [&self.attack, &self.defence]
    }

    /// The number of players that it stands for.
    pub(super) fn count(&self) -> u128 {
        self.attack.count().saturating_mul(self.defence.count())
    }
}

impl Spec {
    /// The strategy called `name`, with no parameter set.
    pub(super) fn named(catalogue: &Catalogue, role: Role, name: &str, location: &Location) -> Result<Self> {
        let entry = catalogue.find(role, name).map_err(|error| error.at(location))?;
        Ok(Self { entry: entry.clone(), location: location.clone(), assignments: Vec::new() })
    }

    pub(super) fn set(&mut self, parameter: &Parameter, sweep: Sweep, location: &Location) -> Result<()> {
        let key = parameter.name.clone();
        if self.assignments.iter().any(|(earlier, _)| *earlier == key) {
            return Err(Error::input(format!("`{key}` is set twice"))
                .help("set it once; a list sweeps it")
                .at(location));
        }
        self.assignments.push((key, sweep));
        Ok(())
    }

    /// The number of variants that it stands for.
    pub fn count(&self) -> u128 {
        self.assignments.iter().map(|(_, sweep)| sweep.count()).fold(1, u128::saturating_mul)
    }

    pub fn swept_keys(&self) -> impl Iterator<Item = &str> {
        self.assignments.iter().filter(|(_, sweep)| sweep.is_swept()).map(|(key, _)| key.as_str())
    }

    /// The ranges that `tune` is to search.
    pub fn search_ranges(&self) -> impl Iterator<Item = &SearchRange> {
        self.assignments.iter().filter_map(|(_, sweep)| match sweep {
            Sweep::Search(range) => Some(range),
            _ => None,
        })
    }

    /// Every variant, with the parameters to search left unset. Check [`Self::count`] first.
    pub fn variants(&self) -> impl Iterator<Item = Variant> {
        (0..self.count() as usize).map(|index| self.variant(index))
    }

    /// Reads `index` as a mixed-radix number, with one digit for each assignment.
    fn variant(&self, mut index: usize) -> Variant {
        let mut set = BTreeMap::new();
        for (key, sweep) in self.assignments.iter().rev() {
            let count = sweep.count() as usize;
            if let Some(value) = sweep.value(index % count) {
                set.insert(key.clone(), value);
            }
            index /= count;
        }
        Variant::new(&self.entry, set)
    }

    /// Warns of whatever in `variant` will probably not do what the user expects, unless `warnings` says so already.
    pub fn add_warnings(&self, variant: &Variant, mode: Mode, warnings: &mut Vec<String>) {
        let name = &self.entry.name;
        let settings = self.entry.settings(&variant.set);
        let mut warn = |warning: String| {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        };

        for parameter in &self.entry.parameters {
            if variant.set.contains_key(&parameter.name)
                && let Some(requirement) = parameter.unmet_requirement(&settings, mode)
            {
                warn(format!("{name}: `{}` has no effect here; it needs {requirement}", parameter.name));
            }
        }

        if !variant.outside {
            return;
        }
        // An outside bot accepts any key and any value, so mistakes that would be errors elsewhere get a warning.
        for (key, value) in &variant.set {
            if TOP_LEVEL_KEYS.contains(&key.as_str()) {
                warn(format!(
                    "{name}: `{key}` goes to the bot as a parameter; \
                     the experiment's own `{key}` belongs at the top of the file"
                ));
            }
            if let Some(character) = typography::find(value) {
                warn(format!("{name}: the value of `{key}` contains {character}, which is passed on as is"));
            }
        }
    }
}
