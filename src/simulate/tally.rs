//! The counters of a row's games. They are all integers, so merging is exact in any order.

use serde::{Deserialize, Serialize};

use super::adjusted_tally::AdjustedTally;
use super::batches::{Batches, add_elementwise, batch_of};
use super::columns::{self, Counters};
use super::phases::PhaseTally;
use super::ranges::Ranges;
use super::record::{ForfeitedGame, forfeit_score};
use super::stop::{MAX_FORFEIT_STREAK, end_of_streak};
use crate::experiment::PreparedRow;
use crate::game::{Rules, Side};
use crate::luck::Luck;

/// The names of the fields are stored in checkpoints, so they must stay. A new counter is a new `Option`.
///
/// The default has no games and allocates nothing, since a run may have very many rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tally {
    /// The solo games or the matches that are counted here.
    pub done: Ranges,
    /// A histogram of the solo games, by the shots that they count as. A match row leaves it empty.
    pub game_lengths: Vec<u64>,
    /// The games, summed by batch. Their values are the shots of a solo game, or 1 for a duel that the player won.
    pub batches: Batches,
    pub matches: MatchCounts,
    /// Indexed by [`Side`]. A solo row has only the player's.
    pub sides: Vec<ShotTally>,
    /// One for each of `sides`. It is empty if some games were stored in a format that has none.
    pub phases: Vec<PhaseTally>,
    /// None until a game is counted.
    pub extremes: Option<Extremes>,
    /// The forfeited games, in order.
    pub forfeits: Vec<ForfeitedGame>,
    /// The layouts for which the board was too tight for a defence's preferences.
    pub fallback_layouts: u64,
    /// By [`Side`], the answers that were asked for again. None if some games were stored in a format that lacks this.
    pub illegal: Option<[u64; 2]>,
    /// None if the row's luck is not measured.
    pub adjusted: Option<AdjustedTally>,
    /// By [`Side`], whether a user wrote it. It may then have rare games that are far worse than all the others.
    pub may_blunder: [bool; 2],
}

/// What one side's shots did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ShotTally {
    /// By shot number, from the first.
    #[serde(with = "columns")]
    pub by_shot: Vec<ShotCounts>,
    /// By cell, in reading order.
    #[serde(with = "columns")]
    pub by_cell: Vec<CellCounts>,
}

/// The counters of one shot number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShotCounts {
    /// The games that lasted long enough to fire it. The other counters are over those games.
    pub games: u64,
    pub hits: u64,
    /// The games in which no ship was both hit and afloat before it.
    pub hunting: u64,
    /// The ships sunk by it and by earlier shots.
    pub ships_sunk: u64,
}

impl Counters<4> for ShotCounts {
    fn named(&mut self) -> [(&'static str, &mut u64); 4] {
        let Self { games, hits, hunting, ships_sunk } = self;
        [("games", games), ("hits", hits), ("hunting", hunting), ("ships_sunk", ships_sunk)]
    }
}

/// The counters of one cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellCounts {
    /// The games in which it was shot.
    pub shots: u64,
    /// The sum of the numbers of those shots, counted from 1.
    pub shot_number_sum: u64,
    /// The layouts with a ship on it.
    pub occupied: u64,
}

impl Counters<3> for CellCounts {
    fn named(&mut self) -> [(&'static str, &mut u64); 3] {
        let Self { shots, shot_number_sum, occupied } = self;
        [("shots", shots), ("shot_number_sum", shot_number_sum), ("occupied", occupied)]
    }
}

/// The counters of whole matches, from the player's side. A solo row leaves them empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MatchCounts {
    /// The player's wins, by the game's position in its match.
    pub wins_by_game: Vec<u64>,
    /// The sum over matches of the square of the player's wins.
    pub squared_wins: u64,
    /// The matches in which the player won more than half the games.
    pub won: u64,
    /// The matches in which it won fewer than half.
    pub lost: u64,
    /// The games in which the player moved first. None if some games were stored in a format that lacks this.
    pub moving_first: Option<Wins>,
}

/// Some games, and how many of them were won.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Wins {
    pub games: u64,
    pub wins: u64,
}

impl Wins {
    pub fn plus(self, other: Self) -> Self {
        Self { games: self.games + other.games, wins: self.wins + other.wins }
    }
}

/// The earliest of the player's best games, and of its worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extremes {
    pub best: Extreme,
    pub worst: Extreme,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extreme {
    /// Higher is better for the player: minus the shots of a solo game, or the lead in hits at the end of a duel.
    pub merit: i32,
    /// The game's number in its row.
    pub number: u64,
}

impl ShotTally {
    fn new(rules: &Rules) -> Self {
        let cells = rules.board.size();
        Self { by_shot: vec![ShotCounts::default(); cells], by_cell: vec![CellCounts::default(); cells] }
    }

    /// Adds the counters of its cells to `sums`.
    pub fn add_cells_to(&self, sums: &mut [CellCounts]) {
        columns::add(sums, &self.by_cell);
    }

    /// The most shots that the side fired in one game.
    pub fn longest_game(&self) -> usize {
        self.by_shot.partition_point(|counts| counts.games > 0)
    }

    /// The number of layouts that were shot at. A game that was forfeited during placement has none.
    pub fn layouts(&self, rules: &Rules) -> u64 {
        let occupied: u64 = self.by_cell.iter().map(|counts| counts.occupied).sum();
        occupied / rules.ship_cells() as u64
    }
}

impl MatchCounts {
    /// Counts a match of `games` games, of which the player won `wins`.
    pub(super) fn add_match(&mut self, wins: u64, games: u64) {
        self.squared_wins += wins * wins;
        self.won += u64::from(2 * wins > games);
        self.lost += u64::from(2 * wins < games);
    }

    fn merge(&mut self, other: &Self) {
        add_elementwise(&mut self.wins_by_game, &other.wins_by_game);
        self.squared_wins += other.squared_wins;
        self.won += other.won;
        self.lost += other.lost;
        self.moving_first = self.moving_first.zip(other.moving_first).map(|(own, other)| own.plus(other));
    }
}

impl Tally {
    /// A tally of no games, with every counter that `row` needs.
    pub(super) fn new(row: &PreparedRow) -> Self {
        let mut tally = Self { batches: Batches::new(), sides: vec![ShotTally::new(&row.rules)], ..Self::default() };
        if row.opponent.is_some() {
            tally.matches.wins_by_game = vec![0; row.games_per_unit as usize];
            tally.matches.moving_first = Some(Wins::default());
            tally.sides.push(ShotTally::new(&row.rules));
        } else {
            tally.game_lengths = vec![0; row.rules.board.size() + 1];
        }
        tally.phases = vec![PhaseTally::new(&row.rules); tally.sides.len()];
        tally.may_blunder = Side::BOTH.map(|side| !row.is_built_in(side));
        tally
    }

    pub fn games(&self) -> u64 {
        self.batches.count()
    }

    /// Whether some of its games were stored before a counter existed. A resume plays such a row again.
    pub fn lacks_counters(&self) -> bool {
        self.games() > 0 && self.phases.is_empty()
    }

    #[inline(always)]
    pub(super) fn update_extremes(&mut self, number: u64, merit: i32) {
        let game = Extreme { merit, number };
        let Extremes { best, worst } = self.extremes.get_or_insert(Extremes { best: game, worst: game });
        if merit > best.merit || (merit == best.merit && number < best.number) {
            *best = game;
        }
        if merit < worst.merit || (merit == worst.merit && number < worst.number) {
            *worst = game;
        }
    }

    /// Adds a forfeited game. If that completes a streak of forfeits, the streak's last game is returned.
    pub(super) fn add_forfeit(&mut self, game: ForfeitedGame) -> Option<ForfeitedGame> {
        let streak = self.streak_with(std::slice::from_ref(&game));
        self.forfeits.insert(self.forfeits.partition_point(|earlier| earlier.number < game.number), game);
        streak
    }

    /// The last game of a streak of forfeits that the `forfeits` of some other consecutive games would complete.
    pub fn streak_with(&self, forfeits: &[ForfeitedGame]) -> Option<ForfeitedGame> {
        let first = forfeits.first()?.number;
        let (earlier, later) = self.forfeits.split_at(self.forfeits.partition_point(|game| game.number < first));
        let earlier = &earlier[earlier.len().saturating_sub(MAX_FORFEIT_STREAK - 1)..];
        let later = later.iter().take(MAX_FORFEIT_STREAK - 1);
        end_of_streak(earlier.iter().chain(forfeits).chain(later)).cloned()
    }

    /// Adds the tally of other games of the same row.
    pub fn merge(&mut self, other: Self) {
        if other.done.count() == 0 {
            return;
        }
        // A default tally has no counters to add to.
        if self.sides.is_empty() {
            *self = other;
            return;
        }

        // Naming every field makes the compiler point here when a counter is added.
        let Self {
            done,
            game_lengths,
            batches,
            matches,
            sides,
            phases,
            extremes,
            forfeits,
            fallback_layouts,
            illegal,
            adjusted,
            may_blunder,
        } = other;
        self.done.extend(done);
        add_elementwise(&mut self.game_lengths, &game_lengths);
        self.batches.merge(&batches);
        self.matches.merge(&matches);
        for (side, other) in self.sides.iter_mut().zip(&sides) {
            columns::add(&mut side.by_shot, &other.by_shot);
            columns::add(&mut side.by_cell, &other.by_cell);
        }
        self.phases.truncate(phases.len());
        for (side, other) in self.phases.iter_mut().zip(&phases) {
            columns::add(&mut side.batches, &other.batches);
            columns::add(&mut side.ships, &other.ships);
        }
        if let Some(Extremes { best, worst }) = extremes {
            self.update_extremes(best.number, best.merit);
            self.update_extremes(worst.number, worst.merit);
        }
        self.fallback_layouts += fallback_layouts;
        self.illegal = self.illegal.zip(illegal).map(|(own, other)| [0, 1].map(|side| own[side] + other[side]));
        self.adjusted = self.adjusted.take().zip(adjusted).map(|(own, other)| own.merged_with(other));
        self.may_blunder = [0, 1].map(|side| self.may_blunder[side] || may_blunder[side]);

        for game in forfeits {
            let position = self.forfeits.partition_point(|earlier| earlier.number < game.number);
            self.forfeits.insert(position, game);
        }
    }

    /// A small copy that gives the same mean or win rate, and the same differences from other rows.
    pub fn subtotal(&self, rules: &Rules) -> Self {
        let adjusted = self.adjusted_with_all_forfeits(rules);
        Self {
            done: self.done.clone(),
            game_lengths: self.game_lengths.clone(),
            batches: self.batches.clone(),
            matches: MatchCounts { squared_wins: self.matches.squared_wins, ..MatchCounts::default() },
            adjusted: adjusted.map(|tally| AdjustedTally { fits: Vec::new(), ..tally }),
            may_blunder: self.may_blunder,
            ..Self::default()
        }
    }

    /// None unless the game with this `number` was forfeited.
    pub fn forfeit_in(&self, number: u64) -> Option<&ForfeitedGame> {
        self.forfeits.iter().find(|game| game.number == number)
    }

    pub fn forfeits_by(&self, side: Side) -> impl Iterator<Item = &ForfeitedGame> {
        self.forfeits.iter().filter(move |game| game.side == side)
    }

    /// The batches without the games that one of `sides` forfeited.
    pub fn batches_without(&self, sides: &[Side], rules: &Rules, games_per_batch_unit: u64) -> Batches {
        let is_match = self.sides.len() > 1;
        let mut batches = self.batches.clone();
        for game in self.forfeits.iter().filter(|game| sides.contains(&game.side)) {
            let player_won = game.side == Side::Opponent;
            let value = if is_match { u64::from(player_won) } else { forfeit_score(game.side, rules) as u64 };
            batches.remove(game.number / games_per_batch_unit, value);
        }
        batches
    }

    /// The adjusted games of a solo row, with each forfeit given its share of all the games, the unmeasured too.
    ///
    /// A bot may forfeit only while it starts up, and leaving out its first games would then hide that.
    pub fn adjusted_with_all_forfeits(&self, rules: &Rules) -> Option<AdjustedTally> {
        let mut adjusted = self.adjusted.clone()?;
        let mean_completed = self.batches_without(&Side::BOTH, rules, 1).mean();
        if let Some(mean_completed) = mean_completed {
            let measured_share = adjusted.batches.count() as f64 / self.games() as f64;
            for game in &self.forfeits {
                let excess = forfeit_score(game.side, rules) as f64 - mean_completed;
                let counted = if adjusted.unmeasured.contains(game.number) { 0.0 } else { excess };
                let correction = (measured_share * excess - counted) * Luck::SCALE as f64;
                adjusted.batches.sums[batch_of(game.number)] += correction.round() as i64;
            }
        }
        Some(adjusted)
    }
}
