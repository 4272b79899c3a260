//! The traits for strategies written in Rust outside this crate.

use std::sync::Arc;

use super::{StrategyFactory, View};
use crate::game::{Berth, Cell, Rules};
use crate::random::Random;

/// A way to shoot. Add one with [`Catalogue::add_attack`](crate::Catalogue::add_attack).
///
/// Its fields last for one solo game or one match, so they are its memory.
pub trait Attack {
    /// The next shot. A cell that is off the board or already shot forfeits the game.
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell;

    /// Called after each game of a match, with the board as it was left.
    fn game_over(&mut self, view: &View, won: bool) {
        let _ = (view, won);
    }
}

/// A way to place ships. Add one with [`Catalogue::add_defence`](crate::Catalogue::add_defence).
///
/// Its fields last for one solo game or one match, so they are its memory.
pub trait Defence {
    /// Pushes a berth for every ship on `layout`, which is empty. An illegal layout forfeits the game.
    fn place(&mut self, rules: &Rules, random: &mut Random, layout: &mut Vec<Berth>);

    /// Called after each game of a match, with the opponent's shots in order.
    fn game_over(&mut self, incoming: &[Cell], won: bool) {
        let _ = (incoming, won);
    }
}

/// A strategy that can go back to how it was made.
pub(crate) trait Renewable<T: ?Sized> {
    fn renew(&mut self);
    fn get(&mut self) -> &mut T;
}

struct Cloned<T> {
    original: T,
    playing: T,
}

impl<T: Clone> Cloned<T> {
    fn of(original: &T) -> Box<Self> {
        Box::new(Self { original: original.clone(), playing: original.clone() })
    }
}

impl<A: Attack + Clone + 'static> Renewable<dyn Attack> for Cloned<A> {
    fn renew(&mut self) {
        self.playing.clone_from(&self.original);
    }

    fn get(&mut self) -> &mut (dyn Attack + 'static) {
        &mut self.playing
    }
}

impl<D: Defence + Clone + 'static> Renewable<dyn Defence> for Cloned<D> {
    fn renew(&mut self) {
        self.playing.clone_from(&self.original);
    }

    fn get(&mut self) -> &mut (dyn Defence + 'static) {
        &mut self.playing
    }
}

pub(super) fn attack<A: Attack + Clone + Send + Sync + 'static>(original: A) -> StrategyFactory {
    StrategyFactory::CustomAttack(Arc::new(move || Cloned::of(&original)))
}

pub(super) fn defence<D: Defence + Clone + Send + Sync + 'static>(original: D) -> StrategyFactory {
    StrategyFactory::CustomDefence(Arc::new(move || Cloned::of(&original)))
}
