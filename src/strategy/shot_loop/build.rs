//! Building the shot loop of an attack.

use std::sync::Arc;

use super::hunt_options::HuntOptions;
use super::play::ShotLoop;
use crate::agent::Agent;
use crate::error::Result;
use crate::game::{Knowledge, Rules};
use crate::kernel::{Backend, Engine, EngineTask};
use crate::strategy::hunt::HuntConfig;
use crate::strategy::sinker::{self, Sinker};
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
        settings: settings.clone(),
        rules: preparation.rules.clone(),
    };
    Ok(StrategyFactory::Builtin(Arc::new(move |backend: Backend| backend.run(board, &config))))
}

struct AttackConfig<H> {
    hunt: H,
    hunt_options: HuntOptions,
    settings: Settings,
    rules: Rules,
}

impl<H: HuntConfig> EngineTask for &AttackConfig<H> {
    type Output = Box<dyn Agent>;

    fn with<E: Engine>(self, engine: E) -> Box<dyn Agent> {
        let mut knowledge = Knowledge::new(&self.rules, self.hunt.deduces_water());
        if !H::READS_SINKINGS && !sinker::reads_sinkings(&self.settings) && !self.settings.flag("expect_gaps") {
            knowledge.skip_guesses();
        }
        let hunt = self.hunt.build(engine, &knowledge.geometry);
        let sinker = Sinker::new(&self.settings, &self.rules);
        Box::new(ShotLoop {
            engine,
            knowledge,
            hunt,
            hunt_options: self.hunt_options.clone(),
            sinker,
            volley: Vec::new(),
        })
    }
}
