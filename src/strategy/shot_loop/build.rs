//! Building the shot loop of an attack.

use std::sync::Arc;

use super::hunt_options::HuntOptions;
use super::single::ShotLoop;
use super::{AttackBuilder, SingleAttack};
use crate::error::Result;
use crate::game::{Knowledge, Rules, SunkReport};
use crate::kernel::lanes::{LaneAttack, Plan};
use crate::kernel::{Backend, Engine, EngineTask};
use crate::strategy::hunt::HuntConfig;
use crate::strategy::sinker::{Sinker, SinkerConfig};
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
    Ok(StrategyFactory::BuiltinAttack(Arc::new(config)))
}

struct AttackConfig<H> {
    hunt: H,
    hunt_options: HuntOptions,
    sinker: SinkerConfig,
    rules: Rules,
}

impl<H: HuntConfig> AttackBuilder for AttackConfig<H> {
    fn single(&self, backend: Backend) -> Box<dyn SingleAttack> {
        backend.run(self.rules.board, self)
    }

    fn in_lanes(&self, backend: Backend) -> Option<Box<dyn LaneAttack>> {
        if self.hunt_options.any_set() {
            return None;
        }
        let plan = Plan {
            sinker: self.sinker.in_lanes()?,
            hunt: self.hunt.in_lanes(self.rules.board)?,
            deduces_water: self.hunt.deduces_water(),
            learns_orientation: self.sinker.learns_orientation() && self.rules.sunk != SunkReport::None,
        };
        backend.lanes(&self.rules, &plan)
    }
}

impl<H: HuntConfig> EngineTask for &AttackConfig<H> {
    type Output = Box<dyn SingleAttack>;

    fn with<E: Engine>(self, engine: E) -> Box<dyn SingleAttack> {
        let knowledge = Knowledge::new(&self.rules, self.hunt.deduces_water());
        let hunt = self.hunt.build(engine, &knowledge.geometry);
        let sinker = Sinker::new(self.sinker, &self.rules);
        Box::new(ShotLoop { engine, knowledge, hunt, hunt_options: self.hunt_options.clone(), sinker })
    }
}
