//! A strategy with every parameter fixed, and its label.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::sweep::parses_as_itself;
use crate::game::{Mode, Role};
use crate::strategy::{Catalogue, Parameter, Settings, StrategyEntry};

/// An attack or a defence with every parameter fixed. It displays as its label.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Variant {
    pub strategy: String,
    /// The parameters that the user set, each value in its canonical spelling.
    pub set: BTreeMap<String, String>,
    /// The values of the other parameters.
    pub defaults: BTreeMap<String, String>,
    /// Whether the strategy is an outside bot.
    pub outside: bool,
    /// Whether it is an [`EmbeddedBot`](crate::EmbeddedBot).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub embedded: bool,
    /// The keys of `set` that its label leaves out: those of an embedded bot that a sweep sets to their defaults.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unlabelled: Vec<String>,
    /// See [`StrategyEntry::revision`].
    #[serde(default)]
    pub revision: u32,
}

/// The label of a side: `attack@defence`, or that of its one strategy.
pub(crate) fn side_label<'a>(side: impl IntoIterator<Item = &'a Variant>) -> String {
    side.into_iter().join("@")
}

impl Variant {
    pub fn new(entry: &StrategyEntry, set: BTreeMap<String, String>) -> Self {
        let Settings(mut defaults) = entry.settings(&BTreeMap::new());
        let is_default = |key: &&String| entry.is_embedded && set.get(*key) == defaults.get(*key);
        let unlabelled = set.keys().filter(is_default).cloned().collect();
        defaults.retain(|key, _| !set.contains_key(key));
        let (outside, embedded) = (entry.is_bot, entry.is_embedded);
        Self { strategy: entry.name.clone(), set, defaults, outside, embedded, unlabelled, revision: entry.revision }
    }

    /// Whether it is an outside or an embedded bot.
    pub fn is_bot(&self) -> bool {
        self.outside || self.embedded
    }

    /// Writes each value that is the absolute path of a file as the path from `folder`.
    pub(super) fn make_paths_relative(&mut self, folder: &Path) {
        for value in self.set.values_mut().filter(|value| value.starts_with('/') && Path::new(value).is_file()) {
            if let Some(relative) = pathdiff::diff_paths(&value, folder) {
                *value = relative.to_string_lossy().into();
            }
        }
    }

    /// Whether it is the defence that makes all legal layouts equally likely.
    pub fn is_uniform(&self) -> bool {
        self.strategy == "uniform"
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.set.get(key).or(self.defaults.get(key)).map(String::as_str)
    }

    /// Whether both are one strategy, and agree on every parameter that either sets.
    pub fn has_settings_of(&self, other: &Self) -> bool {
        let mut keys = self.set.keys().chain(other.set.keys());
        self.strategy == other.strategy && keys.all(|key| self.value(key) == other.value(key))
    }

    /// Its parameter `key`, with its strategy. None unless that is built in.
    fn built_in(&self, key: &str) -> Option<(&'static StrategyEntry, &'static Parameter)> {
        static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(Catalogue::default);

        let entries = BUILT_IN.entries(Role::Attack).chain(BUILT_IN.entries(Role::Defence));
        let mut entries = entries.filter(|entry| !self.outside && entry.name == self.strategy);
        entries.find_map(|entry| Some((entry, entry.parameters.iter().find(|parameter| parameter.name == key)?)))
    }

    /// Whether its other settings leave the parameter `key` without effect. Only built-in strategies do that.
    pub fn is_switched_off(&self, key: &str) -> bool {
        self.built_in(key).is_some_and(|(entry, parameter)| {
            parameter.has_requirements()
                && parameter.unmet_requirement(&entry.settings(&self.set), Mode::Match).is_some()
        })
    }

    /// Whether its value of `key` is the least or the most that a built-in strategy allows.
    pub fn is_at_limit(&self, key: &str) -> bool {
        self.built_in(key).zip(self.value(key)).is_some_and(|((_, parameter), value)| parameter.is_limit(value))
    }

    /// [`Self::value`], but None if the parameter is switched off. An outside bot's own default is `default`.
    pub fn effective_value(&self, key: &str) -> Option<&str> {
        (!self.is_switched_off(key)).then(|| self.value(key).unwrap_or("default"))
    }

    /// The settings that have an effect. Two variants of a strategy that agree on them play identically.
    pub(super) fn effective_settings(&self, entry: &StrategyEntry, mode: Mode) -> Settings {
        let settings = entry.settings(&self.set);
        let mut effective = settings.clone();
        for parameter in &entry.parameters {
            if parameter.unmet_requirement(&settings, mode).is_some() {
                effective.0.remove(&parameter.name);
            }
        }
        effective
    }

    /// `key=value`, as in a label. The value is quoted if it would otherwise be parsed as something else.
    pub fn setting(&self, key: &str) -> String {
        let value = self.value(key).unwrap_or_default();
        let needs_quotes = value.contains([',', '@', '"', '\'']) || (self.is_bot() && !parses_as_itself(value));
        if needs_quotes { format!("{key}=\"{}\"", value.replace('"', "\"\"")) } else { format!("{key}={value}") }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.strategy)?;
        for (index, key) in self.set.keys().filter(|key| !self.unlabelled.contains(key)).enumerate() {
            let separator = if index == 0 { ':' } else { ',' };
            write!(f, "{separator}{}", self.setting(key))?;
        }
        Ok(())
    }
}
