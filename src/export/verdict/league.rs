//! The verdict on a league of three or more players.

use super::sample_size::{SampleSize, to_halve};
use crate::export::numbers::{percent, plus_minus};
use crate::results::{League, RunAnalysis, Standing, Winner};
use crate::words::listed;

/// The place of the player with the highest rating.
const LEADER: usize = 0;

pub(super) fn paragraph(run: &RunAnalysis, league: &League) -> String {
    let verdict = LeagueVerdict { run, league };
    let [victors, undecided] =
        [Winner::Second, Winner::NotKnown].map(|winner| league.opponents_by_winner(LEADER, winner));

    let mut sentences = vec![verdict.headline(&victors, &undecided)];
    sentences.extend(verdict.hardest_opponent());
    sentences.extend(verdict.caveat_on_ratings());
    sentences.extend(verdict.advice(&undecided));
    sentences.extend(verdict.about_rough_ratings());
    sentences.join(" ")
}

struct LeagueVerdict<'a> {
    run: &'a RunAnalysis,
    league: &'a League,
}

impl LeagueVerdict<'_> {
    fn name(&self, place: usize) -> String {
        self.run.design().player_name(self.league.standings[place].player)
    }

    fn names(&self, places: &[usize]) -> String {
        listed(places.iter().map(|&place| self.name(place)))
    }

    /// Says who leads. The leader loses to the `victors`, and is not known to beat the `undecided`.
    fn headline(&self, victors: &[usize], undecided: &[usize]) -> String {
        let players = self.league.standings.len();
        let leader = self.name(LEADER);
        let rules = self.run.with_rules(self.league.rules);
        let rating = self.leaders_rating().unwrap_or_default();

        let mut reservations = Vec::new();
        if !victors.is_empty() {
            reservations.push(format!("loses to {}", self.names(victors)));
        }
        if !undecided.is_empty() {
            reservations.push(format!("is not known to beat {}", self.names(undecided)));
        }

        let leaders: Vec<usize> = (0..players).filter(|&place| self.league.standings[place].rank == 1).collect();
        if leaders.len() > 1 && !reservations.is_empty() {
            format!("{} share the lead of the {players} players{rules}{rating}.", self.names(&leaders))
        } else if reservations.is_empty() {
            format!("{leader} wins the tournament{rules}{rating}: it beats each of the {} other players.", players - 1)
        } else {
            format!("{leader} leads the {players} players{rules}{rating}, but {}.", reservations.join(", and "))
        }
    }

    /// Such as `, with 146 ± 35 Elo to the next player's 80 ± 30`. None if it rests on too little to be worth saying.
    fn leaders_rating(&self) -> Option<String> {
        let Standing { ref rating, row, .. } = self.league.standings[LEADER];
        let is_telling = rating.elo.interval.is_some() && !SampleSize::of_comparison(self.run, row, row).is_too_small();
        let next = self.league.standings.iter().find(|standing| standing.rank > 1).filter(|next| !next.rating.is_rough);
        let next = next.map_or(String::new(), |next| format!(" to the next player's {}", plus_minus(next.rating.elo)));
        is_telling.then(|| format!(", with {} Elo{next}", plus_minus(rating.elo)))
    }

    fn hardest_opponent(&self) -> Option<String> {
        let others = 1..self.league.standings.len();
        let win_rates = others.filter_map(|other| Some((other, self.league.win_rate(LEADER, other)?)));
        let (hardest, win_rate) = win_rates.min_by(|(_, a), (_, b)| a.value.total_cmp(&b.value))?;
        let [leader, hardest] = [LEADER, hardest].map(|place| self.name(place));
        Some(format!("{leader} wins {} of the games against its hardest rival, {hardest}.", percent(win_rate)))
    }

    /// What would settle the leader's results against the `undecided` players.
    fn advice(&self, undecided: &[usize]) -> Option<String> {
        let rows: Vec<usize> = undecided.iter().filter_map(|&other| self.league.row_of(LEADER, other)).collect();
        match SampleSize::too_small_in(self.run, rows.iter().copied()) {
            Some(size) => Some(format!("{} to tell; play more.", size.too_few())),
            None => to_halve(self.run, *rows.first()?, None),
        }
    }

    fn about_rough_ratings(&self) -> Option<String> {
        let rough = self.league.roughly_rated();
        match rough.len() {
            0 => None,
            count if count == self.league.standings.len() => {
                Some("The results are too one-sided to measure ratings, so those in the tables are rough.".into())
            }
            _ => Some(format!(
                "The results of {} are too one-sided for more than a rough rating. The other ratings have a mean of 0, \
                 and rest on the games between those players.",
                self.names(&rough)
            )),
        }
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
        let [winner, loser] = self.league.upset()?.map(|place| self.name(place));
        Some(format!("{winner} beats the higher-rated {loser}, so one rating misleads here; read the win rates."))
    }
}
