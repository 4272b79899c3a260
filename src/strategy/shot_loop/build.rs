//! Building the shot loop of an attack.
//!
//! The engine and the sinker are chosen at run time but are type parameters of the loop. So the work
//! passes through an [`EngineTask`] and then a [`SinkerTask`], each of which fixes one type.

use std::sync::Arc;

use super::BuiltinAttack;
use super::hunt_options::HuntOptions;
use super::interleaved::InterleavedPair;
use super::single::ShotLoop;
use crate::error::Result;
use crate::game::{Knowledge, Rules};
use crate::kernel::{Engine, EngineTask};
use crate::strategy::hunt::HuntConfig;
use crate::strategy::sinker::{Sinker, SinkerConfig, SinkerTask};
use crate::strategy::{Preparation, Settings, StrategyFactory};

/// The factory of the attack that uses `hunt`. It reads the parameters that every attack has from `settings`.
pub(in crate::strategy) fn factory(
    hunt: impl HuntConfig,
    settings: &Settings,
    preparation: &Preparation,
) -> Result<StrategyFactory> {
    let board = preparation.rules.board;
    let config = AttackConfig {
        hunt,
        hunt_options: HuntOptions::new(settings, board)?,
        sinker: SinkerConfig::new(settings),
        rules: preparation.rules.clone(),
    };
    Ok(StrategyFactory::BuiltinAttack(Arc::new(move |backend| backend.run(board, &config))))
}

struct AttackConfig<H> {
    hunt: H,
    hunt_options: HuntOptions,
    sinker: SinkerConfig,
    rules: Rules,
}

impl<H: HuntConfig> EngineTask for &AttackConfig<H> {
    type Output = Box<dyn BuiltinAttack>;

    fn with<E: Engine>(self, engine: E) -> Box<dyn BuiltinAttack> {
        self.sinker.run(&self.rules, ConfigWithEngine { config: self, engine })
    }
}

struct ConfigWithEngine<'a, H, E> {
    config: &'a AttackConfig<H>,
    engine: E,
}

impl<H: HuntConfig, E: Engine> SinkerTask<E> for ConfigWithEngine<'_, H, E> {
    type Output = Box<dyn BuiltinAttack>;

    fn with<S: Sinker<E> + 'static>(self, new_sinker: impl Fn() -> S) -> Box<dyn BuiltinAttack> {
        let Self { config, engine } = self;
        let new_loop = || {
            let knowledge = Knowledge::new(&config.rules, config.hunt.deduces_water());
            let hunt = config.hunt.build(engine, &knowledge.geometry);
            ShotLoop { engine, knowledge, hunt, hunt_options: config.hunt_options.clone(), sinker: new_sinker() }
        };

        // `const` keeps the unused branch from being compiled.
        if const { H::INTERLEAVES_GAMES && E::IS_SIMD } {
            Box::new(InterleavedPair { first: new_loop(), second: new_loop() })
        } else {
            Box::new(new_loop())
        }
    }
}
