//! The public traits for strategies written in Rust, and the agents that play them.

use std::sync::Arc;

use super::StrategyFactory;
use super::instances::Instances;
use crate::agent::{Agent, Costs, DuelResult, Fault, Placement, ShotRequest, Stopwatch};
use crate::game::{Berth, Cell, Layout, Rules, View};
use crate::random::Random;

/// A strategy for shooting. Add one with [`Catalogue::add_attack`](crate::Catalogue::add_attack).
///
/// The value lasts for one solo game or one match, so its fields are its memory.
///
/// ```
/// use seatrial::{Attack, Cell, Random, Rules, View};
///
/// #[derive(Clone)]
/// struct HuntAndTarget;
///
/// impl Attack for HuntAndTarget {
///     fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
///         view.beside_hits().next().unwrap_or_else(|| view.random_unknown(random))
///     }
///
///     fn has_memory(&self) -> bool {
///         false
///     }
/// }
///
/// // A unit test: after a hit at A1 and a miss at B1, the attack fires at A2.
/// let rules: Rules = "board=4x4 fleet=3".parse()?;
/// let view = View::after(&rules, &["A1v3".parse()?], &["A1".parse()?, "B1".parse()?])?;
/// assert_eq!(HuntAndTarget.shoot(&view, &mut Random::new(1)), "A2".parse()?);
/// # Ok::<(), seatrial::Error>(())
/// ```
pub trait Attack {
    /// Chooses the next shot. A cell that is off the board or already shot forfeits the game.
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell;

    /// Called after each game of a match, with the board as it was left.
    fn game_over(&mut self, view: &View, won: bool) {
        let _ = (view, won);
    }

    /// Whether a game of a match may depend on the earlier games. It is asked before the first game.
    ///
    /// If not, every game starts from a fresh clone. When no strategy in a match has a memory, its games are
    /// independent, and a win rate gets its interval from the games rather than from the few matches.
    fn has_memory(&self) -> bool {
        true
    }
}

/// A strategy for placing ships. Add one with [`Catalogue::add_defence`](crate::Catalogue::add_defence).
///
/// The value lasts for one solo game or one match, so its fields are its memory.
///
/// ```
/// use seatrial::rand::seq::IteratorRandom;
/// use seatrial::{Berth, Defence, Random, Rules};
///
/// #[derive(Clone)]
/// struct OneByOne;
///
/// impl Defence for OneByOne {
///     fn place(&mut self, rules: &Rules, random: &mut Random, layout: &mut Vec<Berth>) {
///         for &length in rules.fleet() {
///             let fits = |&berth: &Berth| layout.iter().all(|&other| rules.allow_together(berth, other));
///             if let Some(berth) = rules.berths(length).filter(fits).choose(random) {
///                 layout.push(berth);
///             }
///         }
///     }
/// }
///
/// // A unit test: the layout is legal.
/// let rules = Rules::default();
/// let mut layout = Vec::new();
/// OneByOne.place(&rules, &mut Random::new(1), &mut layout);
/// rules.check_layout(&layout)?;
/// # Ok::<(), seatrial::Error>(())
/// ```
pub trait Defence {
    /// Pushes a berth for every ship on `layout`, which is empty. An illegal layout forfeits the game.
    fn place(&mut self, rules: &Rules, random: &mut Random, layout: &mut Vec<Berth>);

    /// Called after each game of a match, with the opponent's shots in order.
    fn game_over(&mut self, incoming: &[Cell], won: bool) {
        let _ = (incoming, won);
    }

    /// Whether a game of a match may depend on the earlier games, as in [`Attack::has_memory`].
    fn has_memory(&self) -> bool {
        true
    }
}

/// Plays a library user's attack.
struct RustAttack<A> {
    instances: Instances<A>,
    stopwatch: Stopwatch,
}

impl<A: Attack + Clone + Send> Agent for RustAttack<A> {
    fn take_costs(&mut self) -> Costs {
        self.stopwatch.take_costs()
    }

    fn takes_turns(&self) -> bool {
        true
    }

    fn begin_match(&mut self, slot: usize) {
        self.instances.reset(slot);
    }

    fn shoot(&mut self, ShotRequest { slots, games, randoms, faults }: ShotRequest) {
        for &slot in slots {
            let (attack, game) = (self.instances.in_slot(slot), &mut games[slot]);
            let cell = self.stopwatch.time(|| attack.shoot(game.view(), &mut randoms[slot]));
            if let Err(error) = game.fire(cell) {
                faults.push((slot, Fault::illegal_shot(error)));
            }
        }
    }

    fn end_duel(&mut self, slot: usize, result: &DuelResult) {
        self.instances.in_slot(slot).game_over(result.game.view(), result.won);
        // A wrong claim to have no memory must not make an interval too narrow.
        if !result.may_learn {
            self.instances.reset(slot);
        }
    }
}

/// Plays a library user's defence, and checks its layouts.
struct RustDefence<D> {
    instances: Instances<D>,
    rules: Rules,
    stopwatch: Stopwatch,
}

impl<D: Defence + Clone + Send> Agent for RustDefence<D> {
    fn take_costs(&mut self) -> Costs {
        self.stopwatch.take_costs()
    }

    fn begin_match(&mut self, slot: usize) {
        self.instances.reset(slot);
    }

    fn place(&mut self, slot: usize, random: &mut Random, layout: &mut Layout) -> Result<Placement, Fault> {
        let mut berths = std::mem::take(&mut layout.berths);
        berths.clear();
        self.stopwatch.time(|| self.instances.in_slot(slot).place(&self.rules, random, &mut berths));

        *layout = Layout::checked(berths, &self.rules).map_err(Fault::illegal_layout)?;
        Ok(Placement::Preferred)
    }

    fn end_duel(&mut self, slot: usize, result: &DuelResult) {
        self.instances.in_slot(slot).game_over(&result.incoming_cells(), result.won);
        if !result.may_learn {
            self.instances.reset(slot);
        }
    }
}

pub(super) fn attack_factory<A: Attack + Clone + Send + Sync + 'static>(attack: A) -> StrategyFactory {
    StrategyFactory::Rust(Arc::new(move || {
        Box::new(RustAttack { instances: Instances::new(attack.clone()), stopwatch: Stopwatch::default() })
    }))
}

pub(super) fn defence_factory<D: Defence + Clone + Send + Sync + 'static>(defence: D, rules: Rules) -> StrategyFactory {
    StrategyFactory::Rust(Arc::new(move || {
        Box::new(RustDefence {
            instances: Instances::new(defence.clone()),
            rules: rules.clone(),
            stopwatch: Stopwatch::default(),
        })
    }))
}
