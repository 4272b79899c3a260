//! A defence's layouts, for a loop of the user's own.

use super::Options;
use crate::agent::{Agent, Fault};
use crate::bot::Roles;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::game::{Berth, Layout, Mode, Rules};
use crate::random::{Purpose, Seed};

/// Gives the layouts that a defence places in solo games, to start a [`Game`](crate::Game) with.
///
/// ```
/// use seatrial::{Catalogue, Dealer, Experiment, Game};
///
/// let experiment = Experiment::compare(&["random"], &Catalogue::default())?.defence("edges")?;
/// let mut dealer = Dealer::new(&experiment)?;
/// let rules = dealer.rules().clone();
/// let game = Game::new(&rules, dealer.layout(7, 0)?)?;
/// # Ok::<(), seatrial::Error>(())
/// ```
pub struct Dealer {
    rules: Rules,
    defence: Box<dyn Agent>,
    salt: u64,
    layout: Layout,
}

impl Dealer {
    /// Takes the defence and the rules of `experiment`.
    ///
    /// # Errors
    /// Unless it is one row of solo games that can be played.
    pub fn new(experiment: &Experiment) -> Result<Self> {
        if experiment.mode == Mode::Match || experiment.count_rows()? > 1 {
            return Err(Error::input("layouts come from one defence under one set of rules").help("sweep nothing"));
        }
        let row = experiment.plan()?.rows.remove(0);
        let runtime = Options::default().runtime(&experiment.bots)?;
        let defence = row.player.defence.start(&row.rules, Roles::Defence, &runtime);
        Ok(Self { rules: row.rules, defence, salt: row.player.defence.salt, layout: Layout::default() })
    }

    /// The rules that its layouts follow.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The layout of the game with this `number`, from 0, in a run with this `seed`.
    ///
    /// # Errors
    /// If a defence of your own fails, or breaks the rules.
    pub fn layout(&mut self, seed: u64, number: u64) -> Result<&[Berth]> {
        let mut random = Seed(seed).streams(Purpose::Placing, 1, self.salt).game(0, number);
        let placed = self.defence.max_slots().and_then(|_| {
            self.defence.begin_match(0);
            self.defence.begin_game(0, number, &random);
            self.defence.expect_to_place(0);
            self.defence.place(0, &mut random, &mut self.layout)
        });
        placed.map_err(|fault| match fault {
            Fault::Forfeit(forfeit) => Error::failure(forfeit.detail).about("the defence forfeits"),
            Fault::CannotStart(failure) => Error::from(*failure),
            Fault::Fatal(error) => error,
        })?;
        self.defence.end_solo_game(0);
        Ok(&self.layout.berths)
    }
}
