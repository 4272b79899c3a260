//! A strategy with every parameter fixed, and its label.

use std::collections::BTreeMap;
use std::fmt;

use super::sweep::reads_as_itself;
use crate::strategy::{Settings, StrategyEntry};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Variant {
    pub strategy: String,
    /// What the user set, each value in its one spelling.
    pub set: BTreeMap<String, String>,
    /// The values of the other parameters.
    pub defaults: BTreeMap<String, String>,
    pub outside: bool,
}

impl Variant {
    pub fn new(entry: &StrategyEntry, set: BTreeMap<String, String>) -> Self {
        let defaults = entry.settings(&set).0.into_iter().filter(|(key, _)| !set.contains_key(key)).collect();
        Self { strategy: entry.name.clone(), set, defaults, outside: entry.outside }
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.set.get(key).or(self.defaults.get(key)).map(String::as_str)
    }

    /// The settings that have an effect. Two variants of a strategy that agree on them play alike.
    pub fn effective(&self, entry: &StrategyEntry, solo: bool) -> Settings {
        let settings = entry.settings(&self.set);
        let mut effective = settings.clone();
        for parameter in entry.parameters.iter().filter(|parameter| parameter.lacks(&settings, solo).is_some()) {
            effective.0.remove(&parameter.name);
        }
        effective
    }

    /// `key=value`, as a label has it.
    pub fn setting(&self, key: &str) -> String {
        let value = self.value(key).unwrap_or_default();
        if value.contains([',', '@', '"', '\'']) || (self.outside && !reads_as_itself(value)) {
            format!("{key}=\"{}\"", value.replace('"', "\"\""))
        } else {
            format!("{key}={value}")
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.strategy)?;
        for (index, key) in self.set.keys().enumerate() {
            write!(f, "{}{}", if index == 0 { ':' } else { ',' }, self.setting(key))?;
        }
        Ok(())
    }
}
