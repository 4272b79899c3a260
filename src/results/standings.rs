//! The standings of a tournament: each player's rank and totals, and the players that are disqualified.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{League, RunAnalysis, Winner};
use crate::agent::ForfeitReason;
use crate::experiment::{Lineup, Seating};
use crate::game::Side;
use crate::simulate::Wins;
use crate::stats::{self, ByFirstMove, Estimate, Rating};
use crate::store::Disqualification;

/// The standings under one set of rules.
pub(crate) struct Standings<'a> {
    /// The index of its set of rules.
    pub rules: usize,
    /// None if fewer than two players are left.
    pub league: Option<&'a League>,
    /// The ranked players from the first, and then the disqualified ones.
    pub lines: Vec<StandingsLine<'a>>,
    /// The share of games that the first mover wins. None if that is not known.
    pub first_mover: Option<Estimate>,
}

pub(crate) struct StandingsLine<'a> {
    pub player: Lineup,
    pub status: Status<'a>,
    pub totals: Totals,
    /// Another entry that has the same files, if there is one.
    pub same_as: Option<&'a str>,
}

pub(crate) enum Status<'a> {
    Ranked {
        rank: usize,
        /// None if all its opponents are disqualified.
        rating: Option<&'a Rating>,
        /// The ranks of the players that it is not known to beat or to lose to, in order.
        level_with: Vec<usize>,
    },
    Disqualified(&'a Disqualification),
}

/// The sums over some rows, from one side of each.
#[derive(Default)]
pub(crate) struct Totals {
    pub games: u64,
    pub wins: u64,
    pub matches: u64,
    pub matches_won: u64,
    pub forfeits: BTreeMap<ForfeitReason, u64>,
    /// The answers that were asked for again, in the rows that have counted them.
    illegal: u64,
    lacks_illegal: bool,
    /// Its share of the games of each row that has any.
    win_rates: Vec<f64>,
}

impl Totals {
    pub fn of(run: &RunAnalysis, sides: impl IntoIterator<Item = (usize, Side)>) -> Self {
        let mut totals = Self::default();
        for (row, side) in sides {
            totals.add(run, row, side);
        }
        totals
    }

    /// Adds one `side` of a row. For a solo row the wins and the matches mean nothing.
    fn add(&mut self, run: &RunAnalysis, row: usize, side: Side) {
        let tally = run.tally(row);
        match run.illegal_answers(row) {
            Some(answers) => self.illegal += answers[side as usize],
            None => self.lacks_illegal = true,
        }
        let (wins, matches_won) = match side {
            Side::Player => (tally.batches.total(), tally.matches.won),
            Side::Opponent => (tally.games().saturating_sub(tally.batches.total()), tally.matches.lost),
        };
        self.games += tally.games();
        self.wins += wins;
        self.win_rates.extend((tally.games() > 0).then(|| wins as f64 / tally.games() as f64));
        self.matches += tally.done.count();
        self.matches_won += matches_won;
        for game in tally.forfeits_by(side) {
            *self.forfeits.entry(game.forfeit.reason).or_insert(0) += 1;
        }
    }

    /// Every row counts alike, however many games it has.
    pub fn win_rate(&self) -> Option<f64> {
        (self.games > 0).then(|| self.win_rates.iter().sum::<f64>() / self.win_rates.len() as f64)
    }

    /// None if an earlier release did not count them.
    pub fn illegal_answers(&self) -> Option<u64> {
        (!self.lacks_illegal).then_some(self.illegal)
    }

    pub fn forfeit_count(&self) -> u64 {
        self.forfeits.values().sum()
    }
}

impl StandingsLine<'_> {
    pub fn rank(&self) -> Option<usize> {
        match self.status {
            Status::Ranked { rank, .. } => Some(rank),
            Status::Disqualified(_) => None,
        }
    }

    pub fn elo(&self) -> Option<Estimate> {
        match self.status {
            Status::Ranked { rating, .. } => Some(rating?.elo),
            Status::Disqualified(_) => None,
        }
    }

    /// The ranks that it is level with, such as `1–3, 5`. A spreadsheet would take a hyphen for a date.
    pub fn level_with(&self) -> String {
        let Status::Ranked { level_with, .. } = &self.status else { return String::new() };
        let mut ranges = level_with.chunk_by(|rank, next| next - rank <= 1).map(|ranks| match *ranks {
            [first, .., last] if first < last => format!("{first}–{last}"),
            _ => ranks[0].to_string(),
        });
        ranges.join(", ")
    }
}

impl RunAnalysis {
    /// The standings under each set of rules in which all have played all. Empty unless the run is a tournament.
    pub fn standings(&self) -> Vec<Standings<'_>> {
        let design = self.design();
        if !design.is_tournament {
            return Vec::new();
        }
        let rows: Vec<usize> = (0..design.rows.len()).collect();
        let rule_sets = rows.chunk_by(|&a, &b| design.rows[a].rules == design.rows[b].rules);
        rule_sets.filter_map(|rows| self.standings_of(rows)).collect()
    }

    fn standings_of(&self, rows: &[usize]) -> Option<Standings<'_>> {
        let design = self.design();
        let rules = design.rows[rows[0]].rules;
        let league = self.leagues.iter().find(|league| league.rules == rules);
        if league.is_none() && rows.iter().any(|&row| !self.is_disqualified(row)) {
            return None;
        }

        let mut totals: BTreeMap<Lineup, Totals> = BTreeMap::new();
        for &row in rows {
            for side in Side::BOTH {
                totals.entry(design.rows[row].lineup(side)?).or_default().add(self, row, side);
            }
        }

        let mut disqualified = Vec::new();
        for entry in
            self.manifest().disqualified.as_slice().iter().filter(|entry| design.rows[entry.row].rules == rules)
        {
            disqualified.push((design.rows[entry.row].lineup(entry.side)?, Status::Disqualified(entry)));
        }
        disqualified.sort_by_cached_key(|&(player, _)| design.player_label(player));

        let ranked = match league {
            Some(league) => ranked(league),
            None => {
                let out: BTreeSet<Lineup> = disqualified.iter().map(|&(player, _)| player).collect();
                let unopposed = || Status::Ranked { rank: 1, rating: None, level_with: Vec::new() };
                totals.keys().filter(|player| !out.contains(player)).map(|&player| (player, unopposed())).collect()
            }
        };

        let copies = self.manifest().copies();
        let same_as = |player: Lineup| {
            let name = design.attacks[player.attack].strategy.as_str();
            copies.iter().find(|names| names.contains(&name))?.iter().copied().find(|&other| other != name)
        };
        let line = |(player, status)| {
            let totals = totals.remove(&player).unwrap_or_default();
            StandingsLine { player, status, totals, same_as: same_as(player) }
        };
        let lines = ranked.into_iter().chain(disqualified).map(line).collect();
        Some(Standings { rules, league, lines, first_mover: self.first_mover(rows) })
    }

    /// The share of the games of `rows` that the first mover wins. They must have the same rules.
    pub fn first_mover(&self, rows: &[usize]) -> Option<Estimate> {
        // Rows that share their random numbers are not independent.
        if rows.len() > 1 && self.design().seating != Seating::ByLabel {
            return None;
        }

        let mut pairs = Vec::new();
        for tally in rows.iter().map(|&row| self.tally(row)).filter(|tally| tally.games() > 0) {
            let moving_first = tally.matches.moving_first?;
            let moving_second =
                Wins { games: tally.games() - moving_first.games, wins: tally.batches.total() - moving_first.wins };
            pairs.push(ByFirstMove { moving_first, moving_second });
        }
        stats::first_mover_share(&pairs, self.alpha)
    }
}

fn ranked(league: &League) -> Vec<(Lineup, Status<'_>)> {
    let mut players = Vec::new();
    for (place, standing) in league.standings.iter().enumerate() {
        let undecided = league.opponents_by_winner(place, Winner::NotKnown);
        let level_with = undecided.into_iter().map(|other| league.standings[other].rank).collect();
        players.push((
            standing.player,
            Status::Ranked { rank: standing.rank, rating: Some(&standing.rating), level_with },
        ));
    }
    players
}
