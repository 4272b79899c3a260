//! A matrix of how often each player beats each opponent.

use std::collections::HashMap;

use itertools::Itertools;

use super::common::{EVEN_PERCENT, Note, at_most, row_labels, run_chart};
use crate::experiment::{Lineup, Varies};
use crate::export::draw::{Body, Chart, ColourKey, ColourScale, GridPanel, Grids, Tile, TileShape};
use crate::game::Side;
use crate::results::labels::player_names;
use crate::results::{League, RunAnalysis};
use crate::stats::Estimate;

/// The matrix shows at most this many players, and as many opponents.
const MAX_PLAYERS: usize = 14;

type WinRates = Vec<Option<Estimate>>;

pub(super) fn win_rates(run: &RunAnalysis) -> Option<Chart> {
    match run.leagues.first() {
        Some(league) => Some(of_league(run, league)),
        None if run.design().is_match() => Some(of_opponents(run)),
        None => of_solo_games(run),
    }
}

/// `win_rate` of each player against each opponent, in percent and in the reading order of the matrix.
fn tabulate(players: usize, opponents: usize, win_rate: impl Fn(usize, usize) -> Option<Estimate>) -> WinRates {
    let pairs = (0..players).cartesian_product(0..opponents);
    pairs.map(|(player, opponent)| Some(win_rate(player, opponent)?.scaled(100.0))).collect()
}

fn interval_note(win_rates: &[Option<Estimate>]) -> Note {
    Note::widest_interval(win_rates.iter().flatten().copied(), "percentage points")
}

/// The attacks or the defences of the first group.
fn of_solo_games(run: &RunAnalysis) -> Option<Chart> {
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
    let title = format!("How often one {} would beat another", group.varies.name());
    Some(run_chart(run, &title, note, square_matrix(row_labels(run, rows), &win_rates)))
}

fn of_league(run: &RunAnalysis, league: &League) -> Chart {
    let players: Vec<Lineup> = league.standings.iter().take(MAX_PLAYERS).map(|standing| standing.player).collect();
    let win_rates = tabulate(players.len(), players.len(), |own, other| league.win_rate(own, other));

    let mut note = interval_note(&win_rates);
    note.add("The intervals allow for the number of pairs.");
    note.add_omission(players.len(), league.standings.len(), "players");
    let title = format!("Win rates, all against all{}", run.with_rules(league.rules));
    run_chart(run, &title, note, square_matrix(player_names(run.design(), &players), &win_rates))
}

/// The matches that were played under the rules of the best row.
fn of_opponents(run: &RunAnalysis) -> Chart {
    let design = run.design();
    let rules = design.rows[run.ranking[0]].rules;

    let rows = run.ranking.iter().copied().filter(|&row| design.rows[row].rules == rules);
    let pair_in = |row: usize| Side::BOTH.map(|side| design.rows[row].lineup_with(side));
    let rows_by_pair: HashMap<[Lineup; 2], usize> = rows.clone().map(|row| (pair_in(row), row)).collect();
    let best_on = |side: Side| rows.clone().map(|row| pair_in(row)[side as usize]).unique().take(MAX_PLAYERS).collect();
    let [players, opponents]: [Vec<Lineup>; 2] = Side::BOTH.map(best_on);

    let win_rates = tabulate(players.len(), opponents.len(), |own, other| {
        let &row = rows_by_pair.get(&[players[own], opponents[other]])?;
        run.try_estimate(row)
    });

    let mut note = interval_note(&win_rates);
    note.add_omission(win_rates.iter().flatten().count(), rows_by_pair.len(), "rows");
    let title = format!("Win rates against each opponent{}", run.with_rules(rules));
    let mut chart = run_chart(run, &title, note, matrix(player_names(design, &players), opponents.len(), &win_rates));
    for (letter, opponent) in ('A'..).zip(opponents) {
        chart.notes.push(format!("{letter}: {}", design.player_name(opponent)));
    }
    chart
}

/// A matrix in which the opponents are the `players` themselves. Each one's name ends with the letter of its column.
fn square_matrix(mut players: Vec<String>, win_rates: &[Option<Estimate>]) -> Body {
    for (letter, name) in ('A'..).zip(&mut players) {
        *name += &format!(" ({letter})");
    }
    let opponents = players.len();
    matrix(players, opponents, win_rates)
}

/// A column has no room for an opponent's name, so it is headed by a letter.
fn matrix(players: Vec<String>, opponents: usize, win_rates: &[Option<Estimate>]) -> Body {
    let scale = ColourScale::diverging(EVEN_PERCENT, win_rates.iter().flatten().map(|rate| rate.value));
    let tiles = win_rates.iter().map(|&win_rate| Tile::of(win_rate, &scale, 1)).collect();
    Body::Grids(Grids {
        panels: vec![GridPanel { title: String::new(), tiles, ships: Vec::new() }],
        columns: ('A'..).take(opponents).map(String::from).collect(),
        rows: players,
        x_title: "opponent".into(),
        y_title: "player".into(),
        tile_shape: TileShape::Wide,
        key: ColourKey::ColourBar { title: "games that the player wins (%)".into(), scale },
    })
}
