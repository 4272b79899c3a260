//! The checks and the slow work that a strategy does once, before the first game.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::instances::Instances;
use super::per_slot::PerSlot;
use super::{BuiltinDefence, Embedded, RuntimeOptions, Settings};
use crate::agent::Agent;
use crate::bot::{Bot, Program, Roles};
use crate::error::{Error, Result, Source};
use crate::game::{Layout, Rules, Salvo, packing};
use crate::input::Inputs;
use crate::kernel::Backend;
use crate::luck::Odds;

/// Makes a new agent for a strategy, since each worker needs its own.
#[derive(Clone)]
pub(crate) enum StrategyFactory {
    Builtin(Arc<dyn Fn(Backend) -> Box<dyn Agent> + Send + Sync>),
    /// A type that implements [`Attack`](super::Attack), [`BatchAttack`](super::BatchAttack) or
    /// [`Defence`](super::Defence).
    Rust(Arc<dyn Fn() -> Box<dyn Agent> + Send + Sync>),
    /// An outside bot, which can take either role.
    Outside(Arc<Program>),
    Embedded(Arc<Embedded>),
}

impl StrategyFactory {
    /// The factory that makes clones of `defence`.
    pub fn from_defence<D: BuiltinDefence + Clone + Send + Sync + 'static>(defence: D) -> Self {
        Self::Builtin(Arc::new(move |backend| {
            let mut defence = defence.clone();
            defence.set_backend(backend);
            Box::new(Instances::new(defence))
        }))
    }

    /// Whether both are the same bot with the same parameters, so that one agent can have both their roles.
    pub fn is_one_bot_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Outside(one), Self::Outside(other)) => one == other,
            (Self::Embedded(one), Self::Embedded(other)) => one.name == other.name && one.settings == other.settings,
            _ => false,
        }
    }

    pub fn embedded(&self) -> Option<&Arc<Embedded>> {
        if let Self::Embedded(bot) = self { Some(bot) } else { None }
    }

    /// The odds of a defence that knows them exactly.
    pub fn odds(&self) -> Option<Odds> {
        match self {
            Self::Builtin(make) => make(Backend::default()).odds(),
            _ => None,
        }
    }
}

/// A variant that is ready to play under one set of rules.
#[derive(Clone)]
pub(crate) struct PreparedStrategy {
    pub factory: StrategyFactory,
    /// Goes into the key of its random streams, so that equal strategies can play different games.
    pub salt: u64,
    /// Whether one game of a match may depend on the earlier ones.
    pub remembers: bool,
}

impl PreparedStrategy {
    /// An agent that plays `roles` under `rules`.
    pub fn start(&self, rules: &Rules, roles: Roles, options: &RuntimeOptions) -> Box<dyn Agent> {
        let backend = options.backend;
        let keeps_state = self.remembers || rules.salvo == Salvo::Ships;
        match self.factory.clone() {
            StrategyFactory::Builtin(make) if keeps_state && roles == Roles::Attack => {
                Box::new(PerSlot::new(move || make(backend)))
            }
            StrategyFactory::Builtin(make) => make(backend),
            StrategyFactory::Rust(make) => make(),
            StrategyFactory::Embedded(bot) => bot.start(rules, roles, &options.halt),
            StrategyFactory::Outside(program) => {
                Box::new(Bot::new(&program, rules, roles, &options.bots, &options.halt))
            }
        }
    }
}

/// What strategies can use while they are prepared.
pub(crate) struct Preparation {
    pub rules: Rules,
    pub inputs: Inputs,
    /// See [`Program::retries`].
    pub retries: u64,
    pub warnings: Vec<String>,
    /// For each file whose layouts are played in turn, how many it has.
    pub listed_layouts: BTreeMap<String, u64>,
    cache: HashMap<CacheKey, Box<dyn Any>>,
}

#[derive(PartialEq, Eq, Hash)]
struct CacheKey {
    value_type: TypeId,
    rules: Rules,
    name: String,
}

impl Preparation {
    pub fn new(inputs: Inputs) -> Self {
        Self {
            rules: Rules::default(),
            inputs,
            retries: 0,
            warnings: Vec::new(),
            listed_layouts: BTreeMap::new(),
            cache: HashMap::new(),
        }
    }

    /// The result of `compute`, which is cached by its type, the current rules and `name`.
    pub fn once<T: Clone + 'static>(&mut self, name: &str, compute: impl FnOnce(&mut Self) -> T) -> T {
        self.once_under(self.rules.clone(), name, compute)
    }

    /// [`Self::once`] for what depends only on the board, the fleet and the touching rule.
    pub fn once_for_placing<T: Clone + 'static>(&mut self, name: &str, compute: impl FnOnce(&mut Self) -> T) -> T {
        let Rules { board, fleet, touching, .. } = self.rules.clone();
        self.once_under(Rules { board, fleet, touching, ..Rules::default() }, name, compute)
    }

    fn once_under<T: Clone + 'static>(&mut self, rules: Rules, name: &str, compute: impl FnOnce(&mut Self) -> T) -> T {
        let key = CacheKey { value_type: TypeId::of::<T>(), rules, name: name.to_owned() };
        if let Some(cached) = self.cache.get(&key).and_then(|cached| cached.downcast_ref::<T>()) {
            return cached.clone();
        }

        let value = compute(self);
        self.cache.insert(key, Box::new(value.clone()));
        value
    }

    /// A legal layout, or an error if the fleet does not fit the board.
    pub fn some_layout(&mut self) -> Result<Layout> {
        self.once_for_placing("", |preparation| packing::find_layout(&preparation.rules))
    }

    /// Reads the file whose path is the value of the parameter `name`.
    pub fn file(&mut self, settings: &Settings, name: &str, max_bytes: u64) -> Result<Arc<Source>> {
        let path = settings
            .get(name)
            .ok_or_else(|| Error::input(format!("`{name}` is not set")).help(format!("add {name}=PATH")))?;
        self.inputs.read(path, max_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rules;

    #[test]
    fn work_for_placing_is_done_again_only_for_another_board_fleet_or_touching_rule() {
        let mut preparation = Preparation::new(Inputs::default());
        let mut first_asked_as = |number: u8, rules| {
            preparation.rules = rules;
            preparation.once_for_placing("", |_| number)
        };
        assert_eq!(first_asked_as(1, rules("5x5", "3,2", "allowed", "cells")), 1);
        assert_eq!(first_asked_as(2, rules("5x5", "3,2", "allowed", "flag")), 1);
        assert_eq!(first_asked_as(3, rules("5x5", "3,2", "never", "flag")), 3);
        assert_eq!(first_asked_as(4, rules("5x5", "3,3", "allowed", "cells")), 4);
        assert_eq!(first_asked_as(5, rules("6x5", "3,2", "allowed", "cells")), 5);
    }
}
