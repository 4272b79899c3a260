//! Building an attack for the engine that plays it.

mod play;

use std::sync::Arc;

use super::hunt::HuntConfig;
use crate::error::{Error, Result};
use crate::game::{Cell, CellIndex, Knowledge, Referee, Rules, ShotLog};
use crate::kernel::{Engine, EngineTask};
use crate::random::Random;
use crate::strategy::sinker::{Choice, Sinker, SinkerTask};
use crate::strategy::{Preparation, Settings, StrategyFactory};
use play::{Habits, InterleavedPair, ShotLoop};

/// One side's part in one game.
pub(crate) struct Turn<'a> {
    pub referee: &'a mut Referee,
    pub log: &'a mut ShotLog,
    pub random: Random,
}

/// A built-in attack. It is called once a game, so that nothing is dispatched shot by shot.
pub(crate) trait BuiltinAttack {
    fn forget(&mut self);
    /// Fires until the fleet is sunk or the log has `limit` shots.
    fn play(&mut self, turn: Turn, limit: usize);

    /// Whether [`Self::play_pair`] is quicker than one game after the other.
    fn plays_pairs(&self) -> bool {
        false
    }

    /// Plays two solo games.
    fn play_pair(&mut self, turns: [Turn; 2]) {
        turns.into_iter().for_each(|turn| self.play(turn, usize::MAX));
    }

    /// Learns from the last game, of which only the shots in `log` counted.
    fn learn(&mut self, referee: &Referee, log: &ShotLog);
}

struct AttackConfig<R> {
    recipe: R,
    rules: Rules,
    sinker: Choice,
    opening: Vec<CellIndex>,
    expect_gaps: bool,
}

/// The attack that hunts by `recipe`, with the parameters that every attack has.
pub(super) fn factory(
    recipe: impl HuntConfig,
    settings: &Settings,
    preparation: &Preparation,
) -> Result<StrategyFactory> {
    let rules = preparation.rules.clone();
    let on_board = |word: &str| match word.parse::<Cell>()? {
        cell if rules.board.contains(cell) => Ok(rules.board.index_of(cell)),
        cell => Err(Error::input(format!("the opening's {cell} is off the {} board", rules.board))),
    };
    let opening =
        settings.word("opening").split(' ').filter(|&word| word != "none").map(on_board).collect::<Result<_>>()?;
    let blueprint = AttackConfig {
        recipe,
        rules,
        sinker: Choice::new(settings),
        opening,
        expect_gaps: settings.flag("expect_gaps"),
    };
    Ok(StrategyFactory::BuiltinAttack(Arc::new(move |path| path.run(blueprint.rules.board, &blueprint))))
}

impl<R: HuntConfig> EngineTask for &AttackConfig<R> {
    type Output = Box<dyn BuiltinAttack>;

    fn with<E: Engine>(self, engine: E) -> Box<dyn BuiltinAttack> {
        self.sinker.run(&self.rules, (self, engine))
    }
}

impl<R: HuntConfig, E: Engine> SinkerTask<E> for (&AttackConfig<R>, E) {
    type Output = Box<dyn BuiltinAttack>;

    fn with<S: Sinker<E> + 'static>(self, sinker: impl Fn() -> S) -> Box<dyn BuiltinAttack> {
        let (blueprint, engine) = self;
        let crew = || {
            let knowledge = Knowledge::new(&blueprint.rules, blueprint.recipe.deduces_water());
            let hunt = blueprint.recipe.build(engine, &knowledge.geometry);
            ShotLoop {
                engine,
                knowledge,
                hunt,
                sinker: sinker(),
                habits: Habits::new(&blueprint.opening, blueprint.expect_gaps),
            }
        };
        if const { R::INTERLEAVES_GAMES && E::IS_FAST } {
            Box::new(InterleavedPair([crew(), crew()]))
        } else {
            Box::new(crew())
        }
    }
}
