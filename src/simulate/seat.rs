//! The agents on one side of a row.

use std::sync::Arc;

use crate::agent::{Agent, Fault};
use crate::bot::Roles;
use crate::experiment::{PreparedPlayer, PreparedRow};
use crate::game::{Role, Side};
use crate::random::{Purpose, Random, Streams};
use crate::strategy::{PreparedStrategy, RuntimeOptions, StrategyFactory};

/// An agent in a row, with its random numbers.
pub(super) struct Seated {
    pub agent: Box<dyn Agent>,
    /// By slot, the random numbers of the current game.
    pub randoms: Vec<Random>,
    streams: Streams,
    /// What the agent was made from.
    pub strategy: Arc<PreparedStrategy>,
    roles: Roles,
}

/// The attack comes first and the defence last. There is only one agent if a bot has both roles, and in solo games.
pub(super) struct Seat(pub Vec<Seated>);

impl Seat {
    /// Takes over the agents of `previous` that have the same strategy and roles, so that their bots keep running.
    pub fn new(row: &PreparedRow, side: Side, options: &RuntimeOptions, previous: Option<Self>) -> Self {
        let mut reusable = previous.map_or(Vec::new(), |seat| seat.0);
        if row.shares_layouts {
            // An entry of a contest could remember a layout from another row.
            reusable
                .retain(|old| !matches!(&old.strategy.factory, StrategyFactory::Outside(bot) if bot.entry.is_some()));
        }
        let mut seat = Vec::new();
        for (strategy, roles) in strategies_of(row, side) {
            let agent = match reusable.iter().position(|old| Arc::ptr_eq(&old.strategy, strategy) && old.roles == roles)
            {
                Some(index) => reusable.remove(index).agent,
                None => strategy.start(&row.rules, roles, options),
            };
            let purpose = if roles == Roles::Defence { Purpose::Placing } else { Purpose::Shooting };
            let streams = row.seed.streams(purpose, usize::from(side != row.first_seat), strategy.salt);
            seat.push(Seated { agent, randoms: Vec::new(), streams, strategy: Arc::clone(strategy), roles });
        }
        Self(seat)
    }

    #[inline(always)]
    pub fn attack(&mut self) -> &mut Seated {
        &mut self.0[0]
    }

    #[inline(always)]
    pub fn defence(&mut self) -> &mut Seated {
        let last = self.0.len() - 1;
        &mut self.0[last]
    }

    #[inline(always)]
    pub fn agents(&mut self) -> impl Iterator<Item = &mut Box<dyn Agent>> {
        self.0.iter_mut().map(|seated| &mut seated.agent)
    }

    pub fn add_slot(&mut self) {
        for seated in &mut self.0 {
            seated.randoms.push(Random::new(0));
        }
    }

    /// The most slots that all its agents can fill. See [`Agent::max_slots`].
    pub fn max_slots(&mut self) -> Result<Option<usize>, Fault> {
        let mut limits = self.agents().filter_map(|agent| agent.max_slots().transpose());
        limits.try_fold(None, |least: Option<usize>, limit| Ok(least.into_iter().chain([limit?]).min()))
    }

    /// Starts the game with this `number` in `slot`. The two indices are the key of its random numbers.
    #[inline(always)]
    pub fn begin_game(&mut self, slot: usize, number: u64, match_index: u64, game_index: u64) {
        for Seated { agent, randoms, streams, .. } in &mut self.0 {
            randoms[slot] = streams.game(match_index, game_index);
            agent.begin_game(slot, number, &randoms[slot]);
        }
    }

    #[inline(always)]
    pub fn begin_match(&mut self, slot: usize) {
        self.agents().for_each(|agent| agent.begin_match(slot));
    }
}

fn strategies_of(row: &PreparedRow, side: Side) -> Vec<(&Arc<PreparedStrategy>, Roles)> {
    let PreparedPlayer { attack, defence } = row.player_with(side);
    match side.roles(row.mode()) {
        [Role::Attack] => vec![(attack, Roles::Attack)],
        [Role::Defence] => vec![(defence, Roles::Defence)],
        _ if attack.factory.is_one_bot_with(&defence.factory) => vec![(attack, Roles::Both)],
        _ => vec![(attack, Roles::Attack), (defence, Roles::Defence)],
    }
}
