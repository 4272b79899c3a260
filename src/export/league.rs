//! All against all under one set of rules: ratings, and who is known to beat whom.

use std::collections::{BTreeSet, HashMap};

use crate::experiment::Lineup;
use crate::stats::{self, Alpha, Estimate, Meeting};
use crate::store::RunData;

pub(super) struct League {
    pub rules: usize,
    /// The highest rated first.
    pub standings: Vec<Standing>,
    /// By places in the standings: the row in which two met, and whether the first was its player.
    meetings: HashMap<(usize, usize), (usize, bool)>,
    /// By places in the standings: whether the first is known to beat the second, all pairs considered.
    beats: Vec<Vec<bool>>,
}

pub(super) struct Standing {
    pub player: Lineup,
    pub rating: Estimate,
    /// The first row in which it plays.
    pub row: usize,
}

impl League {
    /// A league for each set of rules under which every pair has played.
    pub fn all(stored: &RunData, risk: Alpha) -> Vec<Self> {
        let design = stored.design();
        let rows: Vec<usize> = (0..design.rows.len()).filter(|_| design.all_against_all).collect();
        rows.chunk_by(|&a, &b| design.rows[a].rules == design.rows[b].rules)
            .filter_map(|rows| Self::new(stored, rows, risk))
            .collect()
    }

    fn new(stored: &RunData, rows: &[usize], risk: Alpha) -> Option<Self> {
        let design = stored.design();
        let pairs = rows
            .iter()
            .map(|&row| Some([design.rows[row].player, design.rows[row].opponent?]))
            .collect::<Option<Vec<_>>>()?;
        let players: Vec<Lineup> = pairs.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
        if players.len() < 2 || rows.iter().any(|&row| stored.tally(row).games() == 0) {
            return None;
        }
        let meeting = |(pair, &row): (&[Lineup; 2], &usize)| Meeting {
            players: pair.map(|player| players.partition_point(|&earlier| earlier < player)),
            wins: &stored.tally(row).batches,
        };
        let ratings = stats::ratings(players.len(), &pairs.iter().zip(rows).map(meeting).collect::<Vec<_>>(), risk);
        let first_row = |player| rows[pairs.iter().position(|pair| pair.contains(&player)).unwrap_or(0)];
        let mut standings: Vec<Standing> = players
            .into_iter()
            .zip(ratings)
            .map(|(player, rating)| Standing { player, rating, row: first_row(player) })
            .collect();
        standings.sort_by(|a, b| b.rating.value.total_cmp(&a.rating.value));
        let places: HashMap<Lineup, usize> =
            standings.iter().enumerate().map(|(place, standing)| (standing.player, place)).collect();
        let (mut meetings, mut beats) = (HashMap::new(), vec![vec![false; places.len()]; places.len()]);
        for (pair, &row) in pairs.iter().zip(rows) {
            let [own, other] = pair.map(|player| places[&player]);
            meetings.extend([((own, other), (row, true)), ((other, own), (row, false))]);
            let share =
                stats::match_win_rate(stored.tally(row), design.rows[row].remembers, risk.shared_by(rows.len()))?;
            (beats[own][other], beats[other][own]) =
                (share.excludes(0.5) && share.value > 0.5, share.excludes(0.5) && share.value < 0.5);
        }
        Some(Self { rules: design.rows[rows[0]].rules, standings, meetings, beats })
    }

    /// The share of games that the player in `place` wins against the one in `other`.
    pub fn share(&self, estimates: &[Option<Estimate>], place: usize, other: usize) -> Option<Estimate> {
        let &(row, is_player) = self.meetings.get(&(place, other))?;
        estimates[row].map(|share| if is_player { share } else { share.mapped(1.0, -1.0) })
    }

    pub fn beats(&self, place: usize, other: usize) -> bool {
        self.beats[place][other]
    }

    /// Every winner with a player that it is known to beat.
    fn victories(&self) -> impl Iterator<Item = (usize, usize)> {
        let places = 0..self.standings.len();
        places
            .clone()
            .flat_map(move |winner| places.clone().map(move |loser| (winner, loser)))
            .filter(|&(winner, loser)| self.beats(winner, loser))
    }

    /// Three players of whom each is known to beat the next, and the last the first.
    pub fn circle(&self) -> Option<[usize; 3]> {
        self.victories().find_map(|(a, b)| {
            (0..self.standings.len()).find(|&c| self.beats(b, c) && self.beats(c, a)).map(|c| [a, b, c])
        })
    }

    /// A player that is known to beat one with a higher rating.
    pub fn upset(&self) -> Option<(usize, usize)> {
        self.victories().find(|(winner, loser)| winner > loser)
    }
}
