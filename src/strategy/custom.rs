//! The public traits for strategies written in Rust, and the wrapper through which they are played.

use std::sync::Arc;

use super::{StrategyFactory, View};
use crate::game::{Berth, Cell, Rules};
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

/// An attack that can return to the state in which it was constructed.
pub(crate) trait ResettableAttack: Attack {
    fn reset(&mut self);
}

/// A defence that can return to the state in which it was constructed.
pub(crate) trait ResettableDefence: Defence {
    fn reset(&mut self);
}

/// A strategy in play, and the original from which it is reset.
///
/// One that claims to have no memory is reset after every game, so a wrong claim cannot make an interval too narrow.
struct Resettable<T> {
    original: T,
    current: T,
    has_memory: bool,
}

impl<T: Clone> Resettable<T> {
    fn new(original: &T, has_memory: bool) -> Self {
        Self { original: original.clone(), current: original.clone(), has_memory }
    }

    fn restore_original(&mut self) {
        self.current.clone_from(&self.original);
    }
}

impl<A: Attack + Clone> Attack for Resettable<A> {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        self.current.shoot(view, random)
    }

    fn game_over(&mut self, view: &View, won: bool) {
        self.current.game_over(view, won);
        if !self.has_memory {
            self.restore_original();
        }
    }
}

impl<D: Defence + Clone> Defence for Resettable<D> {
    fn place(&mut self, rules: &Rules, random: &mut Random, layout: &mut Vec<Berth>) {
        self.current.place(rules, random, layout);
    }

    fn game_over(&mut self, incoming: &[Cell], won: bool) {
        self.current.game_over(incoming, won);
        if !self.has_memory {
            self.restore_original();
        }
    }
}

impl<A: Attack + Clone> ResettableAttack for Resettable<A> {
    fn reset(&mut self) {
        self.restore_original();
    }
}

impl<D: Defence + Clone> ResettableDefence for Resettable<D> {
    fn reset(&mut self) {
        self.restore_original();
    }
}

pub(super) fn attack_factory<A: Attack + Clone + Send + Sync + 'static>(
    attack: A,
    has_memory: bool,
) -> StrategyFactory {
    StrategyFactory::CustomAttack(Arc::new(move || Box::new(Resettable::new(&attack, has_memory))))
}

pub(super) fn defence_factory<D: Defence + Clone + Send + Sync + 'static>(
    defence: D,
    has_memory: bool,
) -> StrategyFactory {
    StrategyFactory::CustomDefence(Arc::new(move || Box::new(Resettable::new(&defence, has_memory))))
}
