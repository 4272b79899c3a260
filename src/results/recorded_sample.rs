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

pub(super) struct RecordedSample {
    /// Games that were played to their end, evenly spread over the rows and through each.
    pub games: Vec<(GameOf, GameRecord)>,
    /// The last recorded win in each row, in the order of the rows. Those by a forfeit follow all the others.
    pub wins: Vec<GameOf>,
    /// Like `wins`, but in the opposite order of the rows.
    pub losses: Vec<GameOf>,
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
        // For wins and for losses, each with whether it is a forfeit.
        let mut lasts: [Vec<(bool, GameOf)>; 2] = Default::default();

        for &shooter in shooters {
            let recorded = run.design().record.games().min(MAX_READ_GAMES);
            let available = recorded.min(run.tally(shooter.row).games());
            let mut taken = 0;
            let mut own_lasts = [[None; 2]; 2];
            run.data.visit_recorded(shooter.row, 0..recorded, |number, record| {
                let game = GameOf { shooter, number };
                let is_forfeit = record.forfeited.is_some();
                if !is_forfeit && taken < quota && taken * available <= number * quota {
                    games.push((game, record.clone()));
                    taken += 1;
                }
                let Some(winner) = record.winner else { return };
                own_lasts[usize::from(winner != shooter.side)][usize::from(is_forfeit)] = Some((is_forfeit, game));
                if !is_forfeit {
                    layouts.insert((number, record.attempt(shooter.side.other()).target.clone()));
                }
            })?;
            for (all, own) in lasts.iter_mut().zip(own_lasts) {
                all.extend(own.into_iter().flatten());
            }
        }

        lasts[1].reverse();
        let [wins, losses] = lasts.map(|all| all.into_iter().sorted_by_key(|game| game.0).map(|game| game.1).collect());
        Ok(Self { games, wins, losses, layouts })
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
