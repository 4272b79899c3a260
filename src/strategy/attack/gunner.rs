//! Building an attack for the engine that plays it.

use std::sync::Arc;

use super::Recipe;
use super::crew::{Crew, Habits, Twins};
use crate::error::{Error, Result};
use crate::game::{Cell, Knowledge, Log, Referee, Rules, Spot};
use crate::kernel::{Engine, EngineTask};
use crate::random::Random;
use crate::strategy::sinker::{Choice, Sinker, SinkerTask};
use crate::strategy::{Maker, Preparation, Settings};

/// One side's part in one game.
pub(crate) struct Turn<'a> {
    pub referee: &'a mut Referee,
    pub log: &'a mut Log,
    pub random: Random,
}

/// A built-in attack. It is called once a game, so that nothing is dispatched shot by shot.
pub(crate) trait Gunner {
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
    fn learn(&mut self, referee: &Referee, log: &Log);
}

struct Blueprint<R> {
    recipe: R,
    rules: Rules,
    sinker: Choice,
    opening: Vec<Spot>,
    expect_gaps: bool,
}

/// The attack that hunts by `recipe`, with the parameters that every attack has.
pub(super) fn maker(recipe: impl Recipe, settings: &Settings, preparation: &Preparation) -> Result<Maker> {
    let rules = preparation.rules.clone();
    let on_board = |word: &str| match word.parse::<Cell>()? {
        cell if rules.board.contains(cell) => Ok(rules.board.spot(cell)),
        cell => Err(Error::input(format!("the opening's {cell} is off the {} board", rules.board))),
    };
    let opening =
        settings.word("opening").split(' ').filter(|&word| word != "none").map(on_board).collect::<Result<_>>()?;
    let blueprint =
        Blueprint { recipe, rules, sinker: Choice::new(settings), opening, expect_gaps: settings.flag("expect_gaps") };
    Ok(Maker::Gunner(Arc::new(move |path| path.run(blueprint.rules.board, &blueprint))))
}

impl<R: Recipe> EngineTask for &Blueprint<R> {
    type Output = Box<dyn Gunner>;

    fn with<E: Engine>(self, engine: E) -> Box<dyn Gunner> {
        self.sinker.run(&self.rules, (self, engine))
    }
}

impl<R: Recipe, E: Engine> SinkerTask<E> for (&Blueprint<R>, E) {
    type Output = Box<dyn Gunner>;

    fn with<S: Sinker<E> + 'static>(self, sinker: impl Fn() -> S) -> Box<dyn Gunner> {
        let (blueprint, engine) = self;
        let crew = || {
            let knowledge = Knowledge::new(&blueprint.rules, blueprint.recipe.heeds_water());
            let hunt = blueprint.recipe.build(engine, &knowledge.geometry);
            Crew {
                engine,
                knowledge,
                hunt,
                sinker: sinker(),
                habits: Habits::new(&blueprint.opening, blueprint.expect_gaps),
            }
        };
        if const { R::AIMS_SLOWLY && E::IS_FAST } { Box::new(Twins([crew(), crew()])) } else { Box::new(crew()) }
    }
}
