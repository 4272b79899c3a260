//! One pass over the recorded games of a player: an even sample of them, and what takes all of them to find.

use std::cmp::Reverse;

use indexmap::IndexSet;
use itertools::Itertools;

use super::{RunAnalysis, Shooter};
use crate::error::Result;
use crate::game::{Attempt, Layout};
use crate::simulate::GameRecord;

/// No more of a row's recorded games than this are read.
const MAX_READ_GAMES: u64 = 1_000;

/// One game, from one of its sides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GameOf {
    pub shooter: Shooter,
    /// The game's number in its row, from 0.
    pub number: u64,
}

/// How a game of a match ended for one side.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Win,
    WinByForfeit,
    Loss,
    Forfeit,
}

pub(super) struct RecordedSample {
    /// Games that were played to their end, evenly spread over the rows and through each.
    pub games: Vec<(GameOf, GameRecord)>,
    /// By [`Ending`], the last such game: a win of the first row that has one, and a loss of the last.
    pub endings: [Option<GameOf>; 4],
    /// The player's own layouts in matches, each with its game's number. Rows that share their random numbers repeat
    /// each other's layouts, and those count once.
    layouts: IndexSet<(u64, Layout)>,
}

impl RecordedSample {
    /// Samples about `count` games of the `shooters`.
    pub fn new(run: &RunAnalysis, shooters: &[Shooter], count: u64) -> Result<Self> {
        let quota = count.div_ceil(shooters.len() as u64);
        let mut games = Vec::new();
        let mut layouts = IndexSet::new();
        let mut endings = [None::<GameOf>; 4];

        for &shooter in shooters {
            let recorded = run.design().record.games().min(MAX_READ_GAMES);
            let available = recorded.min(run.tally(shooter.row).games());
            let mut taken = 0;
            run.data.visit_recorded(shooter.row, 0..recorded, |number, record| {
                let game = GameOf { shooter, number };
                let is_forfeit = record.forfeited.is_some();
                if !is_forfeit && taken < quota && taken * available <= number * quota {
                    games.push((game, record.clone()));
                    taken += 1;
                }
                let Some(winner) = record.winner else { return };
                let is_win = winner == shooter.side;
                let ending = match (is_win, is_forfeit) {
                    (true, false) => Ending::Win,
                    (true, true) => Ending::WinByForfeit,
                    (false, false) => Ending::Loss,
                    (false, true) => Ending::Forfeit,
                };
                let kept = &mut endings[ending as usize];
                if !is_win || kept.is_none_or(|kept| kept.shooter == shooter) {
                    *kept = Some(game);
                }
                if !is_forfeit {
                    layouts.insert((number, record.attempt(shooter.side.other()).target.clone()));
                }
            })?;
        }
        Ok(Self { games, endings, layouts })
    }

    /// The shots of each sampled game, by the side that `choose` makes of the player's.
    pub fn attempts(&self, choose: fn(Shooter) -> Shooter) -> impl Iterator<Item = (GameOf, &Attempt)> {
        self.games.iter().map(move |(game, record)| {
            let shooter = choose(game.shooter);
            (GameOf { shooter, ..*game }, record.attempt(shooter.side))
        })
    }

    /// The player's commonest layout, the games that it had, and the games that were counted.
    pub fn commonest_layout(&self) -> Option<(&Layout, u64, u64)> {
        let layouts = || self.layouts.iter().map(|(_, layout)| layout);
        let counts = layouts().counts();
        let commonest = layouts().min_by_key(|layout| Reverse(counts[layout]))?;
        Some((commonest, counts[commonest] as u64, self.layouts.len() as u64))
    }
}
