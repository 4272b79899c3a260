//! A matrix of how often each player beats each opponent.

use std::collections::HashMap;

use super::common::{EVEN_PERCENT, Note, at_most, row_labels, run_chart};
use crate::experiment::{Lineup, Varies};
use crate::export::draw::{Body, Chart, ColourKey, ColourScale, GridPanel, Grids, Tile, TileShape};
use crate::results::labels::player_names;
use crate::results::{League, RunAnalysis, RunKind};
use crate::stats::Estimate;

/// The most rows, and the most columns.
const MAX_PLAYERS: usize = 14;

struct Matrix {
    title: String,
    note: Note,
    players: Vec<String>,
    opponents: Opponents,
    /// The player's wins in percent, in reading order.
    win_rates: Vec<Option<Estimate>>,
}

enum Opponents {
    SameAsPlayers,
    Others(Vec<String>),
}

pub(super) fn win_rates(run: &RunAnalysis) -> Option<Chart> {
    let matrix = match &run.kind {
        RunKind::Solo { .. } => Matrix::of_solo_games(run)?,
        RunKind::Match { leagues, .. } => match leagues.first() {
            Some(league) => Matrix::of_league(run, league),
            None => Matrix::of_opponents(run)?,
        },
    };
    Some(matrix.chart(run))
}

/// `win_rate` for each row and column, in percent and in reading order.
fn tabulate(rows: usize, columns: usize, win_rate: impl Fn(usize, usize) -> Option<Estimate>) -> Vec<Option<Estimate>> {
    let mut win_rates = Vec::new();
    for row in 0..rows {
        for column in 0..columns {
            win_rates.push(win_rate(row, column).map(|share| share.scaled(100.0)));
        }
    }
    win_rates
}

fn interval_note(win_rates: &[Option<Estimate>]) -> Note {
    Note::widest_interval(win_rates.iter().flatten().copied(), "percentage points")
}

impl Matrix {
    /// The attacks or the defences of the first group.
    fn of_solo_games(run: &RunAnalysis) -> Option<Self> {
        let group = run.groups.first().filter(|group| group.varies != Varies::Rules)?;
        let rows = at_most(MAX_PLAYERS, &group.rows);
        let win_rates = tabulate(rows.len(), rows.len(), |own, other| {
            if own == other { None } else { run.head_to_head(group, rows[own], rows[other]) }
        });

        let mut note = interval_note(&win_rates);
        note.add(&format!("These duels were not played, but computed from the solo games {}.", run.context(group)));
        note.add("They assume that neither side learns, and that the first move alternates.");
        if rows.iter().any(|&row| run.is_adjusted(row)) {
            note.add("The luck is left in.");
        }
        note.add_omission(rows.len(), group.rows.len(), "rows");
        Some(Self {
            title: format!("How often one {} would beat another", group.varies.name()),
            note,
            players: row_labels(run, rows),
            opponents: Opponents::SameAsPlayers,
            win_rates,
        })
    }

    fn of_league(run: &RunAnalysis, league: &League) -> Self {
        let players: Vec<Lineup> = league.standings.iter().take(MAX_PLAYERS).map(|standing| standing.player).collect();
        let win_rates = tabulate(players.len(), players.len(), |own, other| league.win_rate(own, other));

        let mut note = interval_note(&win_rates);
        note.add_omission(players.len(), league.standings.len(), "players");
        Self {
            title: format!("Win rates, all against all{}", run.with_rules(league.rules)),
            note,
            players: player_names(run.design(), &players),
            opponents: Opponents::SameAsPlayers,
            win_rates,
        }
    }

    /// The matches that were played under the rules of the best row.
    fn of_opponents(run: &RunAnalysis) -> Option<Self> {
        let design = run.design();
        let rules = design.rows[run.ranking[0]].rules;

        let mut players = Vec::new();
        let mut opponents = Vec::new();
        let mut rows_by_pair = HashMap::new();
        for &row in run.ranking.iter().filter(|&&row| design.rows[row].rules == rules) {
            let player = design.rows[row].player;
            let opponent = design.rows[row].opponent?;
            rows_by_pair.insert((player, opponent), row);
            add_if_new(&mut players, player);
            add_if_new(&mut opponents, opponent);
        }
        let win_rates = tabulate(players.len(), opponents.len(), |own, other| {
            let &row = rows_by_pair.get(&(players[own], opponents[other]))?;
            run.try_estimate(row)
        });

        let mut note = interval_note(&win_rates);
        note.add_omission(win_rates.iter().flatten().count(), rows_by_pair.len(), "rows");
        Some(Self {
            title: format!("Win rates against each opponent{}", run.with_rules(rules)),
            note,
            players: player_names(design, &players),
            opponents: Opponents::Others(opponents.iter().map(|&opponent| design.player_name(opponent)).collect()),
            win_rates,
        })
    }

    /// A column has no room for a name, so it has a letter, which a row's label or a note explains.
    fn chart(self, run: &RunAnalysis) -> Chart {
        let mut rows = self.players;
        let mut columns = Vec::new();
        let mut column_notes = Vec::new();
        match self.opponents {
            Opponents::SameAsPlayers => {
                for (letter, name) in ('A'..).zip(&mut rows) {
                    columns.push(letter.to_string());
                    *name += &format!(" ({letter})");
                }
            }
            Opponents::Others(names) => {
                for (letter, name) in ('A'..).zip(names) {
                    columns.push(letter.to_string());
                    column_notes.push(format!("{letter}: {name}"));
                }
            }
        }

        let scale = ColourScale::diverging(EVEN_PERCENT, self.win_rates.iter().flatten().map(|rate| rate.value));
        let tile = |win_rate: &Option<Estimate>| match win_rate {
            Some(Estimate { value, .. }) => Tile { colour: scale.colour(*value), text: format!("{value:.1}") },
            None => Tile::EMPTY,
        };
        let tiles = self.win_rates.iter().map(tile).collect();
        let grids = Grids {
            panels: vec![GridPanel { title: String::new(), tiles, ships: Vec::new() }],
            columns,
            rows,
            x_title: "opponent".into(),
            y_title: "player".into(),
            tile_shape: TileShape::Wide,
            key: ColourKey::ColourBar { title: "games that the player wins (%)".into(), scale },
        };

        let mut chart = run_chart(run, &self.title, self.note, Body::Grids(grids));
        chart.notes.extend(column_notes);
        chart
    }
}

/// Adds `lineup` unless the list has it already, or is full.
fn add_if_new(lineups: &mut Vec<Lineup>, lineup: Lineup) {
    if lineups.len() < MAX_PLAYERS && !lineups.contains(&lineup) {
        lineups.push(lineup);
    }
}
