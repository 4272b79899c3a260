//! The parameters whose best value is the lowest or the highest that was tried.

use itertools::Itertools;

use super::{Group, League, RunAnalysis, Winner};
use crate::experiment::{Design, Lineup, Variant};
use crate::game::Role;
use crate::input::as_number;

/// A leader's value of a parameter, with no other tried beyond it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    /// `key=value`.
    pub setting: String,
    pub is_highest: bool,
    /// Whether the strategy allows no value beyond it.
    pub is_limit: bool,
}

struct Rival {
    lineup: Lineup,
    /// Whether it is known to be behind the leader.
    is_beaten: bool,
}

impl RunAnalysis {
    pub fn edges_of_group(&self, group: &Group) -> Vec<Edge> {
        let player = |row: usize| self.design().rows[row].player;
        let rival = |&row: &usize| Rival { lineup: player(row), is_beaten: self.is_beaten(group, row) };
        edges(self.design(), player(group.best()), &group.rows[1..].iter().map(rival).collect_vec())
    }

    pub fn edges_of_league(&self, league: &League) -> Vec<Edge> {
        let player = |place: usize| league.standings[place].player;
        let rival = |place| Rival { lineup: player(place), is_beaten: league.winner(0, place) == Winner::First };
        edges(self.design(), player(0), &(1..league.standings.len()).map(rival).collect_vec())
    }
}

fn edges(design: &Design, leader: Lineup, rivals: &[Rival]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for role in Role::BOTH {
        let keys = design.variant(leader, role).set.keys();
        edges.extend(keys.filter_map(|key| edge(design, leader, rivals, role, key)));
    }
    edges
}

/// None unless the parameter is known to matter: the leader beats a rival that has only another number for it.
fn edge(design: &Design, leader: Lineup, rivals: &[Rival], role: Role, key: &str) -> Option<Edge> {
    let own = design.variant(leader, role);
    let number = |lineup| {
        let variant = design.variant(lineup, role);
        as_number(variant.effective_value(key).filter(|_| variant.strategy == own.strategy)?)
    };
    let best = number(leader)?;

    let differs_in_key_alone = |lineup| {
        let is_alike = |role| are_alike_without(key, design.variant(leader, role), design.variant(lineup, role));
        number(lineup).is_some_and(|other| other != best) && Role::BOTH.into_iter().all(is_alike)
    };
    rivals.iter().find(|rival| rival.is_beaten && differs_in_key_alone(rival.lineup))?;

    let others = || rivals.iter().filter_map(|rival| number(rival.lineup));
    let is_highest = others().all(|other| other <= best);
    let is_lowest = others().all(|other| other >= best);
    (is_highest || is_lowest).then(|| Edge { setting: own.setting(key), is_highest, is_limit: own.is_at_limit(key) })
}

fn are_alike_without(skipped: &str, a: &Variant, b: &Variant) -> bool {
    let mut keys = a.set.keys().chain(b.set.keys()).filter(|&key| key != skipped);
    a.strategy == b.strategy && keys.all(|key| a.effective_value(key) == b.effective_value(key))
}
