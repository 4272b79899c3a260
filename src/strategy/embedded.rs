//! The public trait for a bot in another language that runs inside this process, and the agent that plays it.

use std::error::Error as StdError;
use std::sync::Arc;

use super::Settings;
use crate::agent::{Agent, Costs, DuelResult, Fault, Placement, ShotRequest, Stopwatch};
use crate::bot::{Roles, game_seed};
use crate::error::Error;
use crate::game::{Berth, Cell, Layout, Rules, View};
use crate::halt::Halt;
use crate::random::Random;

/// A bot that an interpreter runs inside this process, as the Python package does. Add one with
/// [`Catalogue::try_add_embedded`](crate::Catalogue::try_add_embedded). For Rust, [`Attack`](crate::Attack) is simpler.
///
/// It is treated as an outside bot is. It gets the same seeds, default sizes and check, and may have both roles. Each thread
/// has a clone, which holds a solo game or a match in each of its *slots*. An error stops the run.
pub trait EmbeddedBot: Send + Sync {
    /// Forgets the earlier games of `slot`.
    fn begin_match(&mut self, slot: usize);

    /// Starts a game in `slot`, whose random numbers must follow from `seed`.
    fn begin_game(&mut self, slot: usize, seed: u32);

    /// A berth for every ship.
    fn place(&mut self, slot: usize) -> Result<Vec<Berth>, Box<dyn StdError>>;

    /// The next shot in each of `slots`, which have these `views`.
    fn shoot(&mut self, slots: &[usize], views: &[&View]) -> Result<Vec<Cell>, Box<dyn StdError>>;

    /// Ends a game of a match. There is no `view` if it only placed the ships.
    fn game_over(&mut self, slot: usize, view: Option<&View>, incoming: &[Cell], won: bool);

    /// See [`Attack::has_memory`](crate::Attack::has_memory).
    fn has_memory(&self) -> bool;

    /// The most games that it shoots in at once. Which games come together follows from their numbers alone, so they may
    /// share their random numbers.
    fn max_games(&self) -> usize;

    /// Calls `play` once, which plays many games, so that the interpreter's lock need not be taken for each shot. If a
    /// row has several embedded bots, only one is asked.
    fn enter(&self, play: &mut dyn FnMut());
}

/// An embedded bot with every parameter fixed.
pub(crate) struct Embedded {
    pub name: String,
    pub settings: Settings,
    pub original: Box<dyn EmbeddedBot>,
    copy: Box<dyn Fn() -> Box<dyn EmbeddedBot> + Send + Sync>,
}

impl Embedded {
    pub fn new<B: EmbeddedBot + Clone + 'static>(name: &str, settings: &Settings, bot: B) -> Arc<Self> {
        let (original, copy) = (Box::new(bot.clone()), Box::new(move || Box::new(bot.clone()) as _));
        Arc::new(Self { name: name.into(), settings: settings.clone(), original, copy })
    }

    pub fn start(&self, rules: &Rules, roles: Roles, halt: &Halt) -> Box<dyn Agent> {
        Box::new(EmbeddedAgent {
            name: self.name.clone(),
            bot: (self.copy)(),
            rules: rules.clone(),
            shoots: roles != Roles::Defence,
            halt: halt.clone(),
            stopwatch: Stopwatch::default(),
        })
    }
}

/// What runs the embedded bots of a row, if it has any.
#[derive(Clone)]
pub(crate) struct Interpreter(pub Option<Arc<Embedded>>);

impl Interpreter {
    /// See [`EmbeddedBot::enter`].
    pub fn enter<T>(&self, mut play: impl FnMut() -> T) -> T {
        let Some(bot) = &self.0 else { return play() };
        let mut outcome = None;
        bot.original.enter(&mut || outcome = Some(play()));
        outcome.expect("an embedded bot's `enter` must call `play`")
    }
}

struct EmbeddedAgent {
    name: String,
    bot: Box<dyn EmbeddedBot>,
    rules: Rules,
    shoots: bool,
    halt: Halt,
    stopwatch: Stopwatch,
}

impl EmbeddedAgent {
    /// A bot may give up its answer because of a halt, and has not failed then.
    fn fault(&self, cause: &dyn StdError) -> Fault {
        self.halt.check().err().unwrap_or_else(|| Error::failure(cause.to_string()).about(&self.name)).into()
    }
}

impl Agent for EmbeddedAgent {
    fn max_slots(&mut self) -> Result<Option<usize>, Fault> {
        Ok(self.shoots.then(|| self.bot.max_games().max(1)))
    }

    fn take_costs(&mut self) -> Costs {
        self.stopwatch.take_costs()
    }

    fn takes_turns(&self) -> bool {
        self.shoots
    }

    fn begin_match(&mut self, slot: usize) {
        self.bot.begin_match(slot);
    }

    fn begin_game(&mut self, slot: usize, _: u64, random: &Random) {
        self.bot.begin_game(slot, game_seed(random));
    }

    fn place(&mut self, slot: usize, _: &mut Random, layout: &mut Layout) -> Result<Placement, Fault> {
        let berths = self.stopwatch.time(|| self.bot.place(slot)).map_err(|cause| self.fault(&*cause))?;
        *layout = Layout::checked(berths, &self.rules).map_err(Fault::illegal_layout)?;
        Ok(Placement::Preferred)
    }

    fn shoot(&mut self, request: ShotRequest) {
        let views = request.views();
        match self.stopwatch.time(|| self.bot.shoot(request.slots, &views)) {
            Ok(cells) => request.fire(&self.name, cells),
            Err(cause) => request.faults.push((request.slots[0], self.fault(&*cause))),
        }
    }

    fn end_duel(&mut self, slot: usize, result: &DuelResult) {
        self.bot.game_over(slot, self.shoots.then(|| result.game.view()), &result.incoming_cells(), result.won);
        if !result.may_learn {
            self.bot.begin_match(slot);
        }
    }
}
