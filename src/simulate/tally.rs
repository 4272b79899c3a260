//! All that is kept of a row's games: whole numbers, so that merging is exact in any order.
//!
//! Checkpoints hold these types field by field. Changing one needs a new format version.

use serde::{Deserialize, Serialize};

use super::ranges::Ranges;
use super::record::charge;
use crate::experiment::{PreparedRow, Side};
use crate::game::Rules;
use crate::strategy::Forfeit;

pub(crate) const BATCHES: usize = 256;
/// This many forfeits in a row end a run.
pub(crate) const MAX_FORFEIT_STREAK: usize = 10;

/// The default is the tally of no games, and takes no room.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// The solo games or the matches that are counted here.
    pub done: Ranges,
    /// Solo games, by the shots that they count as.
    pub game_lengths: Vec<u64>,
    /// Of the shots of solo games, or of the player's wins.
    pub batches: Batches,
    pub matches: MatchCounts,
    /// By [`Side`]. A solo game has only the first.
    pub sides: Vec<ShotTally>,
    pub extremes: Option<Extremes>,
    /// In the order of their games.
    pub forfeits: Vec<ForfeitedGame>,
    /// Layouts for which a defence gave up its preferences.
    pub fallback_layouts: u64,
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
    /// By shot number, from the first.
    pub by_shot: Vec<ShotCounts>,
    /// By cell, in reading order.
    pub by_cell: Vec<CellCounts>,
}

/// The counters of one shot number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ShotCounts {
    /// The games that lasted long enough to fire it. The other counters are over those games.
    pub games: u64,
    pub hits: u64,
    /// The games in which no ship was both hit and afloat before it.
    pub hunting: u64,
    /// The ships sunk by it and by earlier shots.
    pub ships_sunk: u64,
}

/// The counters of one cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CellCounts {
    /// The games in which it was shot.
    pub shots: u64,
    /// The sum of the numbers of those shots, counted from 1.
    pub shot_number_sum: u64,
    /// The layouts with a ship on it.
    pub occupied: u64,
}

/// The counters of whole matches, from the player's side. A solo row leaves them empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MatchCounts {
    /// The player's wins, by the game's position in its match.
    pub wins_by_game: Vec<u64>,
    /// The sum over matches of the square of the player's wins.
    pub squared_wins: u64,
    pub won: u64,
    pub lost: u64,
}

/// The earliest of the player's best games, and of its worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extremes {
    pub best: Extreme,
    pub worst: Extreme,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extreme {
    /// More is better for the player: minus the shots of a solo game, or the lead in hits.
    pub merit: i32,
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
        self.by_cell.iter().map(|counts| counts.occupied).sum::<u64>() / rules.ship_cells() as u64
    }
}

impl Tally {
    pub(super) fn new(fixture: &PreparedRow) -> Self {
        let (cells, is_match) = (fixture.rules.board.size(), fixture.opponent().is_some());
        let side =
            ShotTally { by_shot: vec![ShotCounts::default(); cells], by_cell: vec![CellCounts::default(); cells] };
        Self {
            game_lengths: vec![0; if is_match { 0 } else { cells + 1 }],
            batches: Batches::new(),
            matches: MatchCounts {
                wins_by_game: vec![0; if is_match { fixture.games_per_unit() as usize } else { 0 }],
                ..MatchCounts::default()
            },
            sides: vec![side; 1 + usize::from(is_match)],
            ..Self::default()
        }
    }

    pub fn games(&self) -> u64 {
        self.batches.count()
    }

    pub(super) fn add_match(&mut self, wins: u64, games: u64) {
        self.matches.squared_wins += wins * wins;
        self.matches.won += u64::from(2 * wins > games);
        self.matches.lost += u64::from(2 * wins < games);
    }

    #[inline(always)]
    pub(super) fn add_merit(&mut self, number: u64, merit: i32) {
        let game = Extreme { merit, number };
        let Extremes { best, worst } = self.extremes.get_or_insert(Extremes { best: game, worst: game });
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
        let near =
            &self.forfeits[at.saturating_sub(MAX_FORFEIT_STREAK - 1)..self.forfeits.len().min(at + MAX_FORFEIT_STREAK)];
        let follows = |a: &ForfeitedGame, b: &ForfeitedGame| a.side == b.side && a.number + 1 == b.number;
        near.chunk_by(follows).find_map(|run| run.get(MAX_FORFEIT_STREAK - 1)).cloned()
    }

    /// Adds the tally of other games of the same row. Returns the end of a streak that this completes.
    pub fn merge(&mut self, other: Self) -> Option<ForfeitedGame> {
        if self.sides.is_empty() {
            *self = other;
            return None;
        }
        self.done.extend(&other.done);
        add_all(&mut self.game_lengths, &other.game_lengths);
        self.batches.merge(&other.batches);
        add_all(&mut self.matches.wins_by_game, &other.matches.wins_by_game);
        self.matches.squared_wins += other.matches.squared_wins;
        self.matches.won += other.matches.won;
        self.matches.lost += other.matches.lost;
        self.fallback_layouts += other.fallback_layouts;
        for (side, more) in self.sides.iter_mut().zip(&other.sides) {
            for (counts, more) in side.by_shot.iter_mut().zip(&more.by_shot) {
                counts.games += more.games;
                counts.hits += more.hits;
                counts.hunting += more.hunting;
                counts.ships_sunk += more.ships_sunk;
            }
            for (counts, more) in side.by_cell.iter_mut().zip(&more.by_cell) {
                counts.shots += more.shots;
                counts.shot_number_sum += more.shot_number_sum;
                counts.occupied += more.occupied;
            }
        }
        other
            .extremes
            .into_iter()
            .flat_map(|extremes| [extremes.best, extremes.worst])
            .for_each(|game| self.add_merit(game.number, game.merit));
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
