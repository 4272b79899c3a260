//! The checks and the slow work that a strategy does once, before the first game.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use super::BuiltinDefence;
use super::bot::Program;
use super::custom::Renewable;
use super::shot_loop::BuiltinAttack;
use super::{Attack, Defence, Settings};
use crate::error::{Error, Result, Source};
use crate::game::{Layout, Rules, packing};
use crate::input::Inputs;
use crate::kernel::Backend;

type Make<T> = Arc<dyn Fn() -> Box<T> + Send + Sync>;

/// Makes a fresh copy of a strategy for a worker.
#[derive(Clone)]
pub(crate) enum StrategyFactory {
    BuiltinAttack(Arc<dyn Fn(Backend) -> Box<dyn BuiltinAttack> + Send + Sync>),
    BuiltinDefence(Make<dyn BuiltinDefence>),
    CustomAttack(Make<dyn Renewable<dyn Attack>>),
    CustomDefence(Make<dyn Renewable<dyn Defence>>),
    Outside(Arc<Program>),
}

impl StrategyFactory {
    pub fn placer<P: BuiltinDefence + Clone + Send + Sync + 'static>(placer: P) -> Self {
        Self::BuiltinDefence(Arc::new(move || Box::new(placer.clone())))
    }
}

/// A variant that is ready to play under one set of rules.
#[derive(Clone)]
pub(crate) struct PreparedStrategy {
    pub maker: StrategyFactory,
    pub salt: u64,
    /// Whether one game of a match may depend on the earlier ones.
    pub remembers: bool,
}

/// What strategies have at hand while they prepare.
pub(crate) struct Preparation {
    pub rules: Rules,
    pub inputs: Inputs,
    pub warnings: Vec<String>,
    shared: HashMap<(TypeId, Rules, String), Box<dyn Any>>,
}

impl Preparation {
    pub fn new(inputs: Inputs) -> Self {
        Self { rules: Rules::default(), inputs, warnings: Vec::new(), shared: HashMap::new() }
    }

    /// Works `make` out once for these rules and `key`, however many variants ask for it.
    pub fn once<T: Clone + 'static>(&mut self, key: &str, make: impl FnOnce(&mut Self) -> T) -> T {
        let key = (TypeId::of::<T>(), self.rules.clone(), key.to_owned());
        if let Some(known) = self.shared.get(&key).and_then(|known| known.downcast_ref::<T>()) {
            return known.clone();
        }
        let made = make(self);
        self.shared.insert(key, Box::new(made.clone()));
        made
    }

    /// A layout that shows that the fleet fits.
    pub fn some_layout(&mut self) -> Result<Layout> {
        self.once("", |preparation| packing::find_layout(&preparation.rules))
    }

    /// The file that the parameter `name` gives.
    pub fn file(&mut self, settings: &Settings, name: &str, limit: u64) -> Result<Arc<Source>> {
        let path = settings
            .get(name)
            .ok_or_else(|| Error::input(format!("`{name}` is not set")).help(format!("add {name}=PATH")))?;
        self.inputs.read(path, limit)
    }
}
