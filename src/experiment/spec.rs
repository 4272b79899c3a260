//! A strategy as the user asked for it, sweeps and all.

use std::collections::BTreeMap;
use std::fmt;

use super::sweep::{SearchRange, Sweep};
use super::{Experiment, Variant};
use crate::error::{Error, Location, Result};
use crate::strategy::{Parameter, Role, StrategyEntry};

#[derive(Clone)]
pub(crate) struct Spec {
    pub entry: StrategyEntry,
    pub place: Location,
    /// In the order written. The first varies slowest.
    pub(super) sweeps: Vec<(String, Sweep, Location)>,
}

#[derive(Debug, Clone)]
pub(crate) struct PlayerSpec {
    pub attack: Spec,
    pub defence: Spec,
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(&self.entry.name).field(&self.sweeps.iter().map(|sweep| &sweep.0).collect::<Vec<_>>()).finish()
    }
}

impl Spec {
    pub fn named(experiment: &Experiment, role: Role, name: &str, place: &Location) -> Result<Self> {
        let entry = experiment.catalogue.find(role, name).map_err(|error| error.at(place))?;
        Ok(Self { entry: entry.clone(), place: place.clone(), sweeps: Vec::new() })
    }

    /// The defence that this attack takes when it is named alone.
    pub fn home(&self, experiment: &Experiment) -> Result<Self> {
        Self::named(experiment, Role::Defence, self.entry.home, &self.place)
    }

    pub(super) fn set(&mut self, parameter: &Parameter, sweep: Sweep, place: &Location) -> Result<()> {
        if self.sweeps.iter().any(|(key, ..)| *key == parameter.name) {
            let message = format!("`{}` is set twice", parameter.name);
            return Err(Error::input(message).help("set it once; a list sweeps it").at(place));
        }
        self.sweeps.push((parameter.name.clone(), sweep, place.clone()));
        Ok(())
    }

    pub fn count(&self) -> u128 {
        self.sweeps.iter().fold(1, |count, (_, sweep, _)| count.saturating_mul(sweep.count()))
    }

    pub fn swept_keys(&self) -> impl Iterator<Item = &str> {
        self.sweeps.iter().filter(|(_, sweep, _)| sweep.is_swept()).map(|(key, ..)| key.as_str())
    }

    pub fn searches(&self) -> impl Iterator<Item = (&str, &SearchRange, &Location)> {
        self.sweeps.iter().filter_map(|(key, sweep, place)| match sweep {
            Sweep::Search(range) => Some((key.as_str(), range, place)),
            _ => None,
        })
    }

    /// Every variant, without the parameters that are to be searched. Check [`Self::count`] first.
    pub fn variants(&self) -> impl Iterator<Item = Variant> {
        (0..self.count() as usize).map(|mut number| {
            let mut set = BTreeMap::new();
            for (key, sweep, _) in self.sweeps.iter().rev() {
                let count = sweep.count() as usize;
                set.extend(sweep.value(number % count).map(|value| (key.clone(), value)));
                number /= count;
            }
            Variant::new(&self.entry, set)
        })
    }

    /// What is set in `variant` to no effect, or cannot show its worth.
    pub fn warnings(&self, variant: &Variant, solo: bool) -> Vec<String> {
        let (name, settings) = (&self.entry.name, self.entry.settings(&variant.set));
        let is_set = |parameter: &&Parameter| variant.set.contains_key(&parameter.name);
        let inert = self.entry.parameters.iter().filter(is_set).filter_map(|parameter| {
            let lacking = parameter.lacks(&settings, solo)?;
            Some(format!("{name}: `{}` has no effect here; it needs {lacking}", parameter.name))
        });
        let needs_match = (solo && self.entry.needs_match).then(|| {
            format!(
                "{name} depends on earlier games, and a solo game has none; use `match`, or put `matches` in the file"
            )
        });
        let stray = variant.set.keys().filter(|key| variant.outside && super::file::KEYS.contains(&key.as_str())).map(|key| {
            format!("{name}: `{key}` goes to the bot as a parameter; the experiment's own `{key}` belongs at the top of the file")
        });
        inert.chain(needs_match).chain(stray).collect()
    }
}
