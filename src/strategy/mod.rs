//! Attacks and defences, their parameters, and the catalogue that names them.

mod attack;
mod batch;
pub(crate) mod catalogue;
pub(crate) mod custom;
mod decay;
mod defence;
mod embedded;
mod exponential;
mod hunt;
mod instances;
pub(crate) mod parameter;
mod per_slot;
mod preparation;
mod runtime;
mod shot_loop;
mod sinker;

pub(crate) use attack::{Accuracy, ChanceCounter, Chances, Effort};
pub use batch::BatchAttack;
pub use catalogue::Catalogue;
pub(crate) use catalogue::StrategyEntry;
pub use custom::{Attack, Defence};
pub(crate) use defence::{BuiltinDefence, is_tight};
pub use embedded::EmbeddedBot;
pub(crate) use embedded::{Embedded, Interpreter};
pub(crate) use parameter::ParameterKind;
pub use parameter::{Parameter, Settings};
pub(crate) use preparation::{Preparation, PreparedStrategy, StrategyFactory};
pub(crate) use runtime::RuntimeOptions;
