//! Every strategy that an experiment can name.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::bot::Program;
use super::{
    Attack, Defence, Kind, Parameter, Preparation, PreparedStrategy, Settings, StrategyFactory, attack, custom, defence,
};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::input::{normalise, unknown};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Attack,
    Defence,
}

impl Role {
    pub fn name(self) -> &'static str {
        if self == Self::Attack { "attack" } else { "defence" }
    }
}

type Prepare = dyn Fn(&Settings, &mut Preparation) -> Result<StrategyFactory> + Send + Sync;

/// One strategy of the catalogue.
#[derive(Clone)]
pub(crate) struct StrategyEntry {
    pub role: Role,
    pub name: String,
    pub about: String,
    pub credit: Option<&'static str>,
    /// The defence of an attack that is named alone in a match.
    pub home: &'static str,
    pub parameters: Vec<Parameter>,
    /// Whether it is an outside program, which takes any parameters.
    pub outside: bool,
    /// Whether learning is its whole point, so that a solo game does not show it.
    pub needs_match: bool,
    remembers: fn(&Settings) -> bool,
    prepare: Arc<Prepare>,
}

impl StrategyEntry {
    pub fn new(
        role: Role,
        name: &str,
        about: &str,
        mut parameters: Vec<Parameter>,
        prepare: impl Fn(&Settings, &mut Preparation) -> Result<StrategyFactory> + Send + Sync + 'static,
    ) -> Self {
        parameters.push(Parameter::salt());
        Self {
            role,
            name: name.into(),
            about: about.into(),
            credit: None,
            home: "uniform",
            parameters,
            outside: false,
            needs_match: false,
            remembers: |_| false,
            prepare: Arc::new(prepare),
        }
    }

    pub fn credit(self, credit: &'static str) -> Self {
        Self { credit: Some(credit), ..self }
    }

    pub fn home(self, home: &'static str) -> Self {
        Self { home, ..self }
    }

    /// Says under which settings one game of a match depends on the earlier ones.
    pub fn remembers(self, remembers: fn(&Settings) -> bool) -> Self {
        Self { remembers, ..self }
    }

    pub fn needs_match(self) -> Self {
        Self { needs_match: true, ..self.remembers(|_| true) }
    }

    pub fn parameter(&self, typed: &str) -> Result<Parameter> {
        let (name, wanted) = (typed.trim(), normalise(typed).replace(['-', ' '], "_"));
        match self.parameters.iter().find(|parameter| normalise(&parameter.name) == wanted) {
            Some(parameter) => Ok(parameter.clone()),
            None if self.outside && is_name(name) => Ok(Parameter::new(name, Kind::Text, None)),
            None if self.outside => Err(not_a_name("parameter", name)),
            None => {
                let known: Vec<&str> = self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
                Err(unknown("parameter", typed, &known).about(&self.name))
            }
        }
    }

    /// The defaults, overlaid with what the user set.
    pub fn settings(&self, set: &BTreeMap<String, String>) -> Settings {
        let defaults =
            self.parameters.iter().filter_map(|parameter| Some((parameter.name.clone(), parameter.default.clone()?)));
        Settings(defaults.chain(set.clone()).collect())
    }

    pub fn prepare(&self, settings: &Settings, preparation: &mut Preparation) -> Result<PreparedStrategy> {
        let maker = (self.prepare)(settings, preparation)?;
        Ok(PreparedStrategy { maker, salt: settings.number("salt") as u64, remembers: (self.remembers)(settings) })
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c))
}

fn not_a_name(what: &str, name: &str) -> Error {
    Error::input(format!("`{name}` cannot be the name of a {what}"))
        .help("start with a letter or a digit, and go on with those, `-`, `_`, `.` or `+`")
}

/// The strategies that experiments can name: the built-in ones, and any that you add.
#[derive(Clone)]
pub struct Catalogue {
    entries: Vec<StrategyEntry>,
}

impl Default for Catalogue {
    fn default() -> Self {
        Self { entries: attack::entries().into_iter().chain(defence::entries()).collect() }
    }
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|entry| &entry.name)).finish()
    }
}

impl Catalogue {
    /// Adds an attack, which hides any other of that name.
    ///
    /// `make` is called once for each variant and set of rules. Every solo game and every match
    /// starts from a clone of what it returns.
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn add_attack<A: Attack + Clone + Send + Sync + 'static>(
        &mut self,
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        make: impl Fn(&Settings, &Rules) -> A + Send + Sync + 'static,
    ) -> Result<()> {
        let prepare = move |settings: &Settings, preparation: &mut Preparation| {
            Ok(custom::attack(make(settings, &preparation.rules)))
        };
        self.add(StrategyEntry::new(
            Role::Attack,
            name,
            "added by this program",
            parameters.into_iter().collect(),
            prepare,
        ))
    }

    /// Adds a defence, as [`Self::add_attack`] adds an attack.
    ///
    /// # Errors
    /// If a name cannot be written in a label, or a default is not among its parameter's values.
    pub fn add_defence<D: Defence + Clone + Send + Sync + 'static>(
        &mut self,
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        make: impl Fn(&Settings, &Rules) -> D + Send + Sync + 'static,
    ) -> Result<()> {
        let prepare = move |settings: &Settings, preparation: &mut Preparation| {
            Ok(custom::defence(make(settings, &preparation.rules)))
        };
        self.add(StrategyEntry::new(
            Role::Defence,
            name,
            "added by this program",
            parameters.into_iter().collect(),
            prepare,
        ))
    }

    pub(crate) fn add_bot(&mut self, program: &Program) -> Result<()> {
        [Role::Attack, Role::Defence].into_iter().try_for_each(|role| {
            let shared = program.clone();
            let prepare =
                move |settings: &Settings, _: &mut Preparation| Ok(StrategyFactory::Outside(shared.with(settings)));
            self.add(StrategyEntry {
                outside: true,
                ..StrategyEntry::new(role, &program.name, "an outside bot", Vec::new(), prepare)
            })
        })
    }

    /// Nothing is known about an added strategy's memory, so it is taken to have one.
    fn add(&mut self, mut entry: StrategyEntry) -> Result<()> {
        if !is_name(&entry.name) {
            return Err(not_a_name("strategy", &entry.name));
        }
        let mut names = vec!["strategy".to_owned()];
        for parameter in &mut entry.parameters {
            let name = normalise(&parameter.name);
            if !is_name(&parameter.name) || name.contains('-') || names.contains(&name) {
                let message = format!("{}: `{}` cannot be the name of a parameter", entry.name, parameter.name);
                return Err(Error::input(message)
                    .help("use letters, digits and `_`, and each name once; `salt` and `strategy` are taken"));
            }
            names.push(name);
            parameter.default = parameter.default.as_deref().map(|default| parameter.canonical(default)).transpose()?;
        }
        self.entries.retain(|old| old.role != entry.role || normalise(&old.name) != normalise(&entry.name));
        self.entries.push(entry.remembers(|_| true));
        Ok(())
    }

    pub(crate) fn entries(&self, role: Role) -> impl Iterator<Item = &StrategyEntry> {
        self.entries.iter().filter(move |entry| entry.role == role)
    }

    pub(crate) fn find(&self, role: Role, typed: &str) -> Result<&StrategyEntry> {
        let wanted = normalise(typed);
        let is_meant = |entry: &&StrategyEntry| entry.name == wanted || normalise(&entry.name) == wanted;
        self.entries(role).find(is_meant).ok_or_else(|| {
            let error =
                unknown(role.name(), typed, &self.entries(role).map(|entry| entry.name.as_str()).collect::<Vec<_>>());
            match self.entries.iter().find(is_meant) {
                Some(other) => error.more_help(&format!("`{}` is among the {}s", other.name, other.role.name())),
                None => error,
            }
        })
    }
}
