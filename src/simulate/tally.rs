//! All that is kept of a row's games: whole numbers, so that merging is exact in any order.
//!
//! Checkpoints hold these types field by field. Changing one needs a new format version.

use serde::{Deserialize, Serialize};

use super::ranges::Ranges;
use super::record::charge;
use crate::experiment::{Fixture, Side};
use crate::game::Rules;
use crate::strategy::Forfeit;

pub(crate) const BATCHES: usize = 256;
/// This many forfeits in a row end a run.
pub(crate) const STREAK: usize = 10;

/// The default is the tally of no games, and takes no room.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// The solo games or the matches that are counted here.
    pub done: Ranges,
    /// Solo games, by the shots that they count as.
    pub scores: Vec<u64>,
    /// Of the shots of solo games, or of the player's wins.
    pub batches: Batches,
    pub wins_by_game: Vec<u64>,
    /// The sum over matches of the square of the player's wins.
    pub squared_wins: u64,
    pub matches_won: u64,
    pub matches_lost: u64,
    /// By [`Side`]. A solo game has only the first.
    pub sides: Vec<ShotTally>,
    /// The earliest of the player's best games, and of its worst.
    pub extremes: Option<[Extreme; 2]>,
    /// In the order of their games.
    pub forfeits: Vec<ForfeitedGame>,
    /// Layouts for which a defence gave up its preferences.
    pub concessions: u64,
}

/// Sums over fixed classes of games. Two rows' batches hold the same games, which pairs them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Batches {
    pub sums: Vec<u64>,
    pub games: Vec<u64>,
}

/// What one side's shots did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ShotTally {
    /// By shot: the games that fired it, and among those the hits, the hunting shots and the ships sunk so far.
    pub by_shot: Vec<[u64; 4]>,
    /// By cell: the games that shot it, the sum of those shots' numbers, and the layouts with a ship on it.
    pub by_cell: Vec<[u64; 3]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extreme {
    merit: i32,
    pub number: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ForfeitedGame {
    /// The game's position in its row, from 0, counted on through the matches.
    pub number: u64,
    pub side: Side,
    pub forfeit: Forfeit,
}

fn add_all(sums: &mut [u64], more: &[u64]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

impl Batches {
    pub fn new() -> Self {
        Self { sums: vec![0; BATCHES], games: vec![0; BATCHES] }
    }

    /// Each round of 256 starts one batch on, so that no batch always has the first move.
    #[inline(always)]
    fn of(number: u64) -> usize {
        ((number + number / BATCHES as u64) % BATCHES as u64) as usize
    }

    #[inline(always)]
    pub fn add(&mut self, number: u64, value: u64) {
        self.sums[Self::of(number)] += value;
        self.games[Self::of(number)] += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        add_all(&mut self.sums, &other.sums);
        add_all(&mut self.games, &other.games);
    }

    pub fn total(&self) -> u64 {
        self.sums.iter().sum()
    }

    pub fn count(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count() > 0).then(|| self.total() as f64 / self.count() as f64)
    }
}

impl ShotTally {
    /// The layouts that it shot at. A game that was forfeited before the first shot has none.
    pub fn layouts(&self, rules: &Rules) -> u64 {
        self.by_cell.iter().map(|counts| counts[2]).sum::<u64>() / rules.ship_cells() as u64
    }
}

impl Tally {
    pub(super) fn new(fixture: &Fixture) -> Self {
        let (cells, is_match) = (fixture.rules.board.size(), fixture.opponent.is_some());
        let side = ShotTally { by_shot: vec![[0; 4]; cells], by_cell: vec![[0; 3]; cells] };
        Self {
            scores: vec![0; if is_match { 0 } else { cells + 1 }],
            batches: Batches::new(),
            wins_by_game: vec![0; if is_match { fixture.games_per_unit as usize } else { 0 }],
            sides: vec![side; 1 + usize::from(is_match)],
            ..Self::default()
        }
    }

    pub fn games(&self) -> u64 {
        self.batches.count()
    }

    pub(super) fn add_match(&mut self, wins: u64, games: u64) {
        self.squared_wins += wins * wins;
        self.matches_won += u64::from(2 * wins > games);
        self.matches_lost += u64::from(2 * wins < games);
    }

    #[inline(always)]
    pub(super) fn add_merit(&mut self, number: u64, merit: i32) {
        let game = Extreme { merit, number };
        let [best, worst] = self.extremes.get_or_insert([game; 2]);
        if merit > best.merit || (merit == best.merit && number < best.number) {
            *best = game;
        }
        if merit < worst.merit || (merit == worst.merit && number < worst.number) {
            *worst = game;
        }
    }

    /// Returns the last game of a streak that this one completes.
    pub(super) fn add_forfeit(&mut self, game: ForfeitedGame) -> Option<ForfeitedGame> {
        let at = self.forfeits.partition_point(|earlier| earlier.number < game.number);
        self.forfeits.insert(at, game);
        let near = &self.forfeits[at.saturating_sub(STREAK - 1)..self.forfeits.len().min(at + STREAK)];
        let follows = |a: &ForfeitedGame, b: &ForfeitedGame| a.side == b.side && a.number + 1 == b.number;
        near.chunk_by(follows).find_map(|run| run.get(STREAK - 1)).cloned()
    }

    /// Adds the tally of other games of the same row. Returns the end of a streak that this completes.
    pub fn merge(&mut self, other: Self) -> Option<ForfeitedGame> {
        if self.sides.is_empty() {
            *self = other;
            return None;
        }
        self.done.extend(&other.done);
        add_all(&mut self.scores, &other.scores);
        self.batches.merge(&other.batches);
        add_all(&mut self.wins_by_game, &other.wins_by_game);
        self.squared_wins += other.squared_wins;
        self.matches_won += other.matches_won;
        self.matches_lost += other.matches_lost;
        self.concessions += other.concessions;
        for (side, more) in self.sides.iter_mut().zip(&other.sides) {
            add_all(side.by_shot.as_flattened_mut(), more.by_shot.as_flattened());
            add_all(side.by_cell.as_flattened_mut(), more.by_cell.as_flattened());
        }
        other.extremes.into_iter().flatten().for_each(|game| self.add_merit(game.number, game.merit));
        other.forfeits.into_iter().filter_map(|game| self.add_forfeit(game)).reduce(|first, _| first)
    }

    pub fn forfeits_by(&self, side: Side) -> impl Iterator<Item = &ForfeitedGame> {
        self.forfeits.iter().filter(move |game| game.side == side)
    }

    /// The batches without the games that one of `sides` forfeited. A batch is made of runs of
    /// `games_per_step` games: 1, or those of a match.
    pub fn batches_without(&self, sides: &[Side], rules: &Rules, games_per_step: u64) -> Batches {
        let mut batches = self.batches.clone();
        for game in self.forfeits.iter().filter(|game| sides.contains(&game.side)) {
            let batch = Batches::of(game.number / games_per_step);
            let is_match = self.sides.len() > 1;
            batches.sums[batch] -=
                if is_match { u64::from(game.side == Side::Opponent) } else { charge(game.side, rules) as u64 };
            batches.games[batch] -= 1;
        }
        batches
    }
}
