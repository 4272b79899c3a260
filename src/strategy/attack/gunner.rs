//! The shot loop that joins a hunt to a sinker.

use std::sync::Arc;

use super::{Hunt, Recipe};
use crate::error::{Error, Result};
use crate::game::{Bits, Cell, Knowledge, Log, Referee, Rules, Spot};
use crate::kernel::{Engine, EngineTask};
use crate::random::Random;
use crate::strategy::sinker::{Choice, Sinker, SinkerTask};
use crate::strategy::{Maker, Preparation, Settings};

/// A built-in attack. It is called once a game, so that nothing is dispatched shot by shot.
pub(crate) trait Gunner {
    fn forget(&mut self);
    /// Fires until the fleet is sunk or `log` has `limit` shots.
    fn play(&mut self, referee: &mut Referee, log: &mut Log, random: Random, limit: usize);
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

    fn with<S: Sinker<E> + 'static>(self, sinker: S) -> Box<dyn Gunner> {
        let (blueprint, engine) = self;
        let knowledge = Knowledge::new(&blueprint.rules, blueprint.recipe.heeds_water());
        let hunt = blueprint.recipe.build(engine, &knowledge.geometry);
        let habits = Habits {
            opening: blueprint.opening.clone(),
            opened: 0,
            expects_gaps: blueprint.expect_gaps,
            gaps_hold: true,
        };
        Box::new(Crew { engine, knowledge, hunt, sinker, habits })
    }
}

/// The opening and the expectation of gaps, which any hunt may have.
struct Habits {
    opening: Vec<Spot>,
    opened: usize,
    expects_gaps: bool,
    gaps_hold: bool,
}

impl Habits {
    /// The cells that the hunt may fire at, and the opening's next one if there is any.
    #[inline(never)]
    fn field<B: Bits>(&mut self, knowledge: &Knowledge<B>) -> (B, Option<Spot>) {
        let mut field = knowledge.free;
        if self.expects_gaps && self.gaps_hold {
            let apart = field & !knowledge.geometry.sides(knowledge.wrecks());
            self.gaps_hold = knowledge.geometry.reach(apart | knowledge.open, knowledge.afloat.longest()).meets(apart);
            field = if self.gaps_hold { apart } else { field };
        }
        self.opened += self.opening[self.opened..].iter().take_while(|&&spot| !field.has(spot)).count();
        (field, self.opening.get(self.opened).copied())
    }
}

struct Crew<E: Engine, H, S> {
    engine: E,
    knowledge: Knowledge<E::Bits>,
    hunt: H,
    sinker: S,
    habits: Habits,
}

impl<E: Engine, H: Hunt<E>, S: Sinker<E>> Crew<E, H, S> {
    #[inline(always)]
    fn hunt(&mut self, has_habits: bool, random: &mut Random) -> Option<Spot> {
        let mut field = self.knowledge.free;
        if has_habits {
            let opening;
            (field, opening) = self.habits.field(&self.knowledge);
            if opening.is_some() {
                return opening;
            }
        }
        let best = self.hunt.aim(self.engine, &self.knowledge, field, random);
        self.engine.pick(best.or_else(field), random)
    }

    #[inline(always)]
    fn fire_at_will(&mut self, referee: &mut Referee, log: &mut Log, mut random: Random, limit: usize) {
        self.knowledge.reset();
        self.hunt.begin(&mut random);
        self.sinker.begin();
        (self.habits.opened, self.habits.gaps_hold) = (0, true);
        let has_habits = self.habits.expects_gaps || !self.habits.opening.is_empty();
        while !referee.fleet_is_sunk(log) && log.len() < limit {
            let spot = match self.sinker.aim(self.engine, &self.knowledge, &mut random) {
                Some(spot) => spot,
                None => match self.hunt(has_habits, &mut random) {
                    Some(spot) => spot,
                    None => return,
                },
            };
            let outcome = referee.fire(spot, log);
            self.knowledge.record(spot, outcome);
            self.hunt.observe(&self.knowledge, spot, outcome);
            self.sinker.observe(&self.knowledge, spot, outcome, &mut random);
        }
    }
}

impl<E: Engine, H: Hunt<E>, S: Sinker<E>> Gunner for Crew<E, H, S> {
    fn forget(&mut self) {
        self.hunt.forget();
        self.sinker.forget();
    }

    fn play(&mut self, referee: &mut Referee, log: &mut Log, random: Random, limit: usize) {
        self.engine.enter(
            #[inline(always)]
            || self.fire_at_will(referee, log, random, limit),
        );
    }

    fn learn(&mut self, referee: &Referee, log: &Log) {
        recall(&mut self.knowledge, referee, log);
        self.hunt.learn(&self.knowledge, log.shots());
        self.sinker.learn(&self.knowledge);
    }
}

/// Takes `knowledge` back to what the shots in `log` revealed.
fn recall<B: Bits>(knowledge: &mut Knowledge<B>, referee: &Referee, log: &Log) {
    if log.len() == 0 || (knowledge.geometry.all & !knowledge.unshot).count() != log.len() {
        knowledge.reset();
        referee.outcomes(log).for_each(|(spot, outcome)| knowledge.record(spot, outcome));
    }
}
