//! The verdict on a league of three or more players.

use super::{ONE_MATCH_CAVEAT, to_halve};
use crate::export::numbers::{percent, plus_minus};
use crate::results::{League, RunAnalysis};
use crate::words::listed;

/// The place of the player with the highest rating.
const LEADER: usize = 0;

pub(super) fn sentences(run: &RunAnalysis, league: &League) -> Vec<String> {
    let verdict = LeagueVerdict { run, league };
    let mut sentences = vec![verdict.headline()];
    sentences.extend(verdict.caveat_on_ratings());
    sentences
}

struct LeagueVerdict<'a> {
    run: &'a RunAnalysis,
    league: &'a League,
}

impl LeagueVerdict<'_> {
    fn name(&self, place: usize) -> String {
        self.run.design().player_label(self.league.standings[place].player)
    }

    fn headline(&self) -> String {
        let players = self.league.standings.len();
        let leader = self.name(LEADER);
        let rules = self.run.with_rules(self.league.rules);
        let rating = plus_minus(self.league.standings[LEADER].rating);
        let unbeaten: Vec<usize> = (1..players).filter(|&other| !self.league.beats(LEADER, other)).collect();

        let mut parts = vec![if unbeaten.is_empty() {
            let others = players - 1;
            format!(
                "{leader} wins the tournament{rules}: it beats all {others} other players, and is rated {rating} Elo."
            )
        } else {
            let others = listed(unbeaten.iter().map(|&other| self.name(other)));
            format!(
                "{leader} leads the {players} players{rules}, with {rating} Elo, but is not known to beat {others}."
            )
        }];
        parts.extend(self.hardest_opponent());
        parts.extend(self.advice(&unbeaten));
        parts.join(" ")
    }

    fn hardest_opponent(&self) -> Option<String> {
        let others = 1..self.league.standings.len();
        let win_rates = others.filter_map(|other| Some((other, self.league.win_rate(LEADER, other)?)));
        let (hardest, win_rate) = win_rates.min_by(|(_, a), (_, b)| a.value.total_cmp(&b.value))?;
        Some(format!("Against {} it wins {} of the games.", self.name(hardest), percent(win_rate)))
    }

    /// What would settle the leader's results against the players that it is not known to beat.
    fn advice(&self, unbeaten: &[usize]) -> Option<String> {
        let leader = &self.league.standings[LEADER];
        if !unbeaten.is_empty() && leader.rating.interval.is_none() {
            return Some(ONE_MATCH_CAVEAT.into());
        }
        let is_settled = unbeaten.iter().all(|&other| self.league.beats(other, LEADER));
        (!is_settled).then(|| to_halve(self.run, leader.row))
    }

    /// Says so where the order of the ratings contradicts known results.
    fn caveat_on_ratings(&self) -> Option<String> {
        if let Some(cycle) = self.league.cycle() {
            let [a, b, c] = cycle.map(|place| self.name(place));
            return Some(format!(
                "Results go in a circle: {a} beats {b}, which beats {c}, which beats the first. \
                 One rating misleads here; read the win rates."
            ));
        }
        let upset = self.league.upset()?;
        Some(format!(
            "{} beats the higher-rated {}, so one rating misleads here; read the win rates.",
            self.name(upset.winner),
            self.name(upset.loser)
        ))
    }
}
