//! All against all under one set of rules: ratings, and who is known to beat whom.

use std::collections::{BTreeMap, HashMap};

use super::Winner;
use crate::experiment::{Lineup, Seating};
use crate::stats::{self, Alpha, Estimate, PairResult, PairStreams, Rating};
use crate::store::RunData;

/// Ratings that agree to this many Elo points are a tie. Equal results leave only rounding errors between them.
const TIE: f64 = 1e-6;

/// A tournament under one set of rules. Its methods name a player by its place, which is its index in the standings.
pub(crate) struct League {
    /// The index of its set of rules.
    pub rules: usize,
    /// The highest rated first.
    pub standings: Vec<Standing>,
    /// For two different places, how the first did against the second.
    records: HashMap<(usize, usize), HeadToHead>,
}

pub(crate) struct Standing {
    pub player: Lineup,
    pub rating: Rating,
    /// The first row in which it plays.
    pub row: usize,
    /// Ranks count from 1, and players with the same rating share one.
    pub rank: usize,
}

struct HeadToHead {
    row: usize,
    /// Its interval allows for the number of pairs. Every claim about who beats whom in the league rests on it.
    win_rate: Estimate,
}

impl League {
    /// A league for each set of rules under which every pair has played. Disqualified players are left out.
    pub(super) fn all(data: &RunData, alpha: Alpha) -> Vec<Self> {
        let design = data.design();
        if !design.is_tournament {
            return Vec::new();
        }
        let disqualified = data.manifest.disqualified_rows();
        let rows: Vec<usize> = (0..design.rows.len()).filter(|&row| !disqualified[row]).collect();
        let rule_sets = rows.chunk_by(|&a, &b| design.rows[a].rules == design.rows[b].rules);
        rule_sets.filter_map(|rows| Self::new(data, rows, alpha)).collect()
    }

    fn new(data: &RunData, rows: &[usize], alpha: Alpha) -> Option<Self> {
        let design = data.design();
        let standings = standings(data, rows, alpha)?;
        let places: HashMap<Lineup, usize> =
            standings.iter().enumerate().map(|(place, standing)| (standing.player, place)).collect();

        let mut records = HashMap::new();
        for &row in rows {
            let player = places[&design.rows[row].player];
            let opponent = places[&design.rows[row].opponent?];
            let win_rate =
                stats::match_win_rate(data.tally(row), design.rows[row].remembers, alpha.shared_by(rows.len()))?;
            records.insert((player, opponent), HeadToHead { row, win_rate });
            records.insert((opponent, player), HeadToHead { row, win_rate: win_rate.complement() });
        }
        Some(Self { rules: design.rows[rows[0]].rules, standings, records })
    }

    pub fn place_of(&self, player: Lineup) -> Option<usize> {
        self.standings.iter().position(|standing| standing.player == player)
    }

    /// The places of the players whose ratings are rough.
    pub fn roughly_rated(&self) -> Vec<usize> {
        (0..self.standings.len()).filter(|&place| self.standings[place].rating.is_rough).collect()
    }

    /// The row in which the players in `place` and in `other` meet.
    pub fn row_of(&self, place: usize, other: usize) -> Option<usize> {
        self.records.get(&(place, other)).map(|record| record.row)
    }

    /// The share of games that the player in `place` wins against the one in `other`.
    pub fn win_rate(&self, place: usize, other: usize) -> Option<Estimate> {
        self.records.get(&(place, other)).map(|record| record.win_rate)
    }

    /// Whether every pair has an interval. One match with a player that remembers gives none.
    pub fn has_intervals(&self) -> bool {
        self.records.values().all(|record| record.win_rate.interval.is_some())
    }

    /// Which of the players in `place` and in `other` wins their matches.
    pub fn winner(&self, place: usize, other: usize) -> Winner {
        self.records.get(&(place, other)).map_or(Winner::NotKnown, |record| Winner::by_win_rate(record.win_rate))
    }

    /// The places of the opponents against which [`Self::winner`] gives this `winner`, with `place` as the first.
    pub fn opponents_by_winner(&self, place: usize, winner: Winner) -> Vec<usize> {
        (0..self.standings.len()).filter(|&other| other != place && self.winner(place, other) == winner).collect()
    }

    /// Three players of whom each is known to beat the next, and the last the first.
    pub fn cycle(&self) -> Option<[usize; 3]> {
        // The search takes cubic time, so the wins are looked up once, before it.
        let beaten: Vec<Vec<usize>> =
            (0..self.standings.len()).map(|place| self.opponents_by_winner(place, Winner::First)).collect();
        for (first, seconds) in beaten.iter().enumerate() {
            for &second in seconds {
                let closes_cycle = |&&third: &&usize| beaten[third].binary_search(&first).is_ok();
                if let Some(&third) = beaten[second].iter().find(closes_cycle) {
                    return Some([first, second, third]);
                }
            }
        }
        None
    }

    /// A player, and a higher-rated one that it is known to beat.
    pub fn upset(&self) -> Option<[usize; 2]> {
        (0..self.standings.len()).find_map(|winner| {
            let loser = self.opponents_by_winner(winner, Winner::First).into_iter().find(|&loser| loser < winner)?;
            Some([winner, loser])
        })
    }
}

/// The players of `rows`, the highest rated first. None unless every row has games.
fn standings(data: &RunData, rows: &[usize], alpha: Alpha) -> Option<Vec<Standing>> {
    let design = data.design();
    let mut first_rows: BTreeMap<Lineup, usize> = BTreeMap::new();
    for &row in rows {
        first_rows.entry(design.rows[row].player).or_insert(row);
        first_rows.entry(design.rows[row].opponent?).or_insert(row);
    }
    if first_rows.len() < 2 || rows.iter().any(|&row| data.tally(row).games() == 0) {
        return None;
    }

    let indices: HashMap<Lineup, usize> = first_rows.keys().copied().zip(0..).collect();
    let mut pairings = Vec::new();
    for &row in rows {
        pairings.push(PairResult {
            player: indices[&design.rows[row].player],
            opponent: indices[&design.rows[row].opponent?],
            wins: &data.tally(row).batches,
        });
    }

    let random_numbers = if design.seating == Seating::ByLabel { PairStreams::Own } else { PairStreams::Shared };
    let ratings = stats::ratings(indices.len(), &pairings, random_numbers, alpha)?;
    let values: Vec<f64> = ratings.iter().map(|rating| rating.elo.value).collect();
    let mut standings = Vec::new();
    for ((player, row), rating) in first_rows.into_iter().zip(ratings) {
        let rank = 1 + values.iter().filter(|&&value| value > rating.elo.value + TIE).count();
        standings.push(Standing { player, rating, row, rank });
    }
    standings.sort_by_cached_key(|standing| (standing.rank, design.player_label(standing.player)));
    Some(standings)
}
