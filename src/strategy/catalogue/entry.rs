//! One strategy of the catalogue: its name, its parameters, and how to prepare it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{ABOUT_ADDED, check_name, is_valid_name};
use crate::bot::Program;
use crate::error::{Error, Result};
use crate::game::{Role, Rules};
use crate::input::{normalise, unknown};
use crate::strategy::{
    Attack, Defence, Embedded, Parameter, Preparation, PreparedStrategy, Settings, StrategyFactory, custom,
};

type Prepare = dyn Fn(&Settings, &mut Preparation) -> Result<PreparedStrategy> + Send + Sync;

/// One strategy of the catalogue.
#[derive(Clone)]
pub(crate) struct StrategyEntry {
    pub role: Role,
    pub name: String,
    /// A number that is raised whenever a seed would give this strategy other games than before, so that new games
    /// are not mixed with stored ones.
    pub revision: u32,
    /// The line that `list` shows.
    pub about: String,
    /// Whose published strategy this is.
    pub credit: Option<&'static str>,
    /// The defence that an attack plays with when it is named alone in a match.
    pub home_defence: &'static str,
    pub parameters: Vec<Parameter>,
    /// Whether it is an outside bot, which accepts any parameter.
    pub is_bot: bool,
    /// Whether it is an [`EmbeddedBot`](crate::EmbeddedBot).
    pub is_embedded: bool,
    /// Whether it only works by learning from earlier games, so that solo games say nothing about it.
    pub needs_match: bool,
    prepare: Arc<Prepare>,
}

impl StrategyEntry {
    /// The entry of a strategy that has no memory, unless [`Self::remembers`] says otherwise.
    pub fn new(
        role: Role,
        name: &str,
        about: &str,
        parameters: Vec<Parameter>,
        make: impl Fn(&Settings, &mut Preparation) -> Result<StrategyFactory> + Send + Sync + 'static,
    ) -> Self {
        Self::with_prepare(role, name, about, parameters, move |settings, preparation| {
            Ok(prepared(make(settings, preparation)?, settings))
        })
    }

    /// The entry of an attack that implements the public [`Attack`] trait. A built-in attack may use this too.
    pub fn from_attack<A: Attack + Clone + Send + Sync + 'static>(
        name: &str,
        about: &str,
        parameters: Vec<Parameter>,
        make: impl Fn(&Settings, &Rules) -> Result<A> + Send + Sync + 'static,
    ) -> Self {
        Self::with_prepare(Role::Attack, name, about, parameters, move |settings, preparation| {
            let attack = make(settings, &preparation.rules)?;
            let remembers = attack.has_memory();
            Ok(PreparedStrategy { remembers, ..prepared(custom::attack_factory(attack), settings) })
        })
    }

    /// The entry of a defence that implements the public [`Defence`] trait.
    pub fn from_defence<D: Defence + Clone + Send + Sync + 'static>(
        name: &str,
        about: &str,
        parameters: Vec<Parameter>,
        make: impl Fn(&Settings, &Rules) -> Result<D> + Send + Sync + 'static,
    ) -> Self {
        Self::with_prepare(Role::Defence, name, about, parameters, move |settings, preparation| {
            let defence = make(settings, &preparation.rules)?;
            let remembers = defence.has_memory();
            let factory = custom::defence_factory(defence, preparation.rules.clone());
            Ok(PreparedStrategy { remembers, ..prepared(factory, settings) })
        })
    }

    /// The entry of an outside bot. A bot cannot say whether it has a memory, so it is assumed to.
    pub(super) fn from_bot(role: Role, program: &Program) -> Self {
        let shared = program.clone();
        let entry = Self::new(role, &program.name, "an outside bot", Vec::new(), move |settings, preparation| {
            Ok(StrategyFactory::Outside(shared.with(&settings.0, preparation.retries)))
        });
        Self { is_bot: true, ..entry.remembers(|_| true) }
    }

    pub(super) fn from_embedded(
        role: Role,
        name: &str,
        parameters: Vec<Parameter>,
        make: impl Fn(&Settings, &Rules) -> Result<Arc<Embedded>> + Send + Sync + 'static,
    ) -> Self {
        let entry = Self::with_prepare(role, name, ABOUT_ADDED, parameters, move |settings, preparation| {
            let bot = make(settings, &preparation.rules)?;
            let remembers = bot.original.has_memory();
            Ok(PreparedStrategy { remembers, ..prepared(StrategyFactory::Embedded(bot), settings) })
        });
        Self { is_embedded: true, ..entry }
    }

    fn with_prepare(
        role: Role,
        name: &str,
        about: &str,
        mut parameters: Vec<Parameter>,
        prepare: impl Fn(&Settings, &mut Preparation) -> Result<PreparedStrategy> + Send + Sync + 'static,
    ) -> Self {
        parameters.push(Parameter::salt());
        Self {
            role,
            name: name.into(),
            revision: 1,
            about: about.into(),
            credit: None,
            home_defence: "uniform",
            parameters,
            is_bot: false,
            is_embedded: false,
            needs_match: false,
            prepare: Arc::new(prepare),
        }
    }

    pub fn revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    pub fn credit(self, credit: &'static str) -> Self {
        Self { credit: Some(credit), ..self }
    }

    pub fn home_defence(self, home_defence: &'static str) -> Self {
        Self { home_defence, ..self }
    }

    /// Declares the settings under which a game of a match depends on the earlier games.
    pub fn remembers(self, has_memory: fn(&Settings) -> bool) -> Self {
        let prepare = self.prepare;
        let prepare = move |settings: &Settings, preparation: &mut Preparation| {
            Ok(PreparedStrategy { remembers: has_memory(settings), ..prepare(settings, preparation)? })
        };
        Self { prepare: Arc::new(prepare), ..self }
    }

    pub fn needs_match(self) -> Self {
        Self { needs_match: true, ..self.remembers(|_| true) }
    }

    /// The parameter that `typed` names.
    pub fn parameter(&self, typed: &str) -> Result<Parameter> {
        let wanted = normalise(typed).replace(['-', ' '], "_");
        if let Some(parameter) = self.parameters.iter().find(|parameter| normalise(&parameter.name) == wanted) {
            return Ok(parameter.clone());
        }

        if self.is_bot {
            check_name("parameter", typed.trim())?;
            return Ok(Parameter::text(typed.trim(), None));
        }

        let known: Vec<&str> = self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        Err(unknown("parameter", typed, &known).about(&self.name))
    }

    /// The values that the user `set`, and the defaults of the other parameters.
    pub fn settings(&self, set: &BTreeMap<String, String>) -> Settings {
        let mut values = set.clone();
        for parameter in &self.parameters {
            if let Some(default) = &parameter.default {
                values.entry(parameter.name.clone()).or_insert_with(|| default.clone());
            }
        }
        Settings(values)
    }

    /// Checks `settings` against the rules, and does the work that all games share.
    pub fn prepare(&self, settings: &Settings, preparation: &mut Preparation) -> Result<PreparedStrategy> {
        (self.prepare)(settings, preparation)
    }

    /// Checks the names that a library user chose, and puts the defaults in their canonical form.
    pub(super) fn validated(mut self) -> Result<Self> {
        // A bot may be named after its file, with spaces and brackets.
        if !self.is_bot {
            check_name("strategy", &self.name)?;
        }

        // In an experiment file, `strategy` is a key beside the parameters.
        let mut taken = vec!["strategy".to_owned()];
        for parameter in &mut self.parameters {
            let name = normalise(&parameter.name);
            if !is_valid_name(&parameter.name) || name.contains('-') || taken.contains(&name) {
                let message = format!("{}: `{}` cannot be the name of a parameter", self.name, parameter.name);
                return Err(Error::input(message)
                    .help("use letters, digits and `_`, and each name once; `salt` and `strategy` are taken"));
            }
            taken.push(name);

            if let Some(default) = &parameter.default {
                parameter.default = Some(parameter.canonical(default)?);
            }
        }
        Ok(self)
    }
}

/// A prepared strategy with no memory.
fn prepared(factory: StrategyFactory, settings: &Settings) -> PreparedStrategy {
    PreparedStrategy { factory, salt: settings.whole("salt") as u64, remembers: false }
}
