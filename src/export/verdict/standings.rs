//! The verdict on a tournament.

use super::{listed, to_halve};
use crate::export::Analysis;
use crate::export::league::League;
use crate::export::numbers::{percent, plus_minus};

pub(super) fn sentences(analysis: &Analysis, league: &League) -> Vec<String> {
    let name = |place: usize| analysis.design.player_label(league.standings[place].player);
    let share = |place, other| league.share(&analysis.estimates, place, other);
    let (players, leader) = (league.standings.len(), &league.standings[0]);
    let unbeaten: Vec<usize> = (1..players).filter(|&other| !league.beats(0, other)).collect();
    let closest =
        (1..players).filter_map(|other| Some((other, share(0, other)?))).min_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let hardest = closest.map_or(String::new(), |(other, share)| {
        format!(" Against {} it wins {} of the games.", name(other), percent(share))
    });
    let (rules, rating) = (analysis.with_rules(league.rules), plus_minus(leader.rating));
    let mut sentences = vec![if unbeaten.is_empty() {
        format!(
            "{} wins the tournament{rules}: it beats all {} other players, and is rated {rating} Elo.{hardest}",
            name(0),
            players - 1
        )
    } else {
        let advice = match leader.rating.interval {
            None => " One match gets no interval: a side learns, so its games are not independent.".into(),
            Some(_) if unbeaten.iter().all(|&other| league.beats(other, 0)) => String::new(),
            Some(_) => format!(" {}", to_halve(analysis, leader.row)),
        };
        let others = listed(unbeaten.iter().map(|&other| name(other)));
        format!(
            "{} has the highest rating of {players}{rules}, {rating} Elo, but is not known to beat {others}.{hardest}{advice}",
            name(0)
        )
    }];
    sentences.extend(match (league.circle(), league.upset()) {
        (Some(circle), _) => {
            let [a, b, c] = circle.map(name);
            Some(format!("Results go in a circle: {a} beats {b}, which beats {c}, which beats the first. One rating misleads here; read the win rates."))
        }
        (None, Some((winner, loser))) => {
            Some(format!("{} beats the higher-rated {}, so one rating misleads here; read the win rates.", name(winner), name(loser)))
        }
        (None, None) => None,
    });
    sentences
}
