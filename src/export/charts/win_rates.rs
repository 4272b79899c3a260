//! A matrix of how often each player beats each opponent.

use std::collections::HashMap;

use itertools::Itertools;

use super::common::{EVEN_PERCENT, MAX_CASES, Note, at_most, row_labels, run_chart};
use crate::experiment::{Lineup, Varies};
use crate::export::draw::{Body, Chart, ColourKey, ColourScale, GridPanel, Grids, Tile, TileShape};
use crate::game::Side;
use crate::results::labels::player_names;
use crate::results::{League, RunAnalysis};
use crate::stats::Estimate;
use crate::words::capitalised;

/// The matrix shows at most this many players, and as many opponents.
const MAX_PLAYERS: usize = 14;

type WinRates = Vec<Option<Estimate>>;
/// A matrix with its title.
type Panel = (String, WinRates);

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

fn estimates(panels: &[Panel]) -> impl Iterator<Item = Estimate> {
    panels.iter().flat_map(|(_, win_rates)| win_rates).flatten().copied()
}

fn interval_note(panels: &[Panel]) -> Note {
    Note::widest_interval(estimates(panels), "percentage points")
}

/// The attacks or the defences of the first group, with a panel for each group that has the same ones.
fn of_solo_games(run: &RunAnalysis) -> Option<Chart> {
    let design = run.design();
    let first = run.groups.first().filter(|group| group.varies != Varies::Rules)?;
    let rows = at_most(MAX_PLAYERS, &first.rows);
    let side = if first.varies == Varies::Attack { Side::Player } else { Side::Opponent };
    let strategy = |row: usize| design.variants_on(row, side).next();

    let groups = run.groups.iter().filter(|group| group.varies == first.varies).collect_vec();
    let mut panels = Vec::new();
    for group in at_most(MAX_CASES, &groups) {
        let own_rows =
            rows.iter().map(|&row| group.rows.iter().find(|&&own| strategy(own) == strategy(row))).collect_vec();
        let win_rates = tabulate(rows.len(), rows.len(), |own, other| {
            if own == other { None } else { run.head_to_head(group, *own_rows[own]?, *own_rows[other]?) }
        });
        panels.push((capitalised(&run.context(group)), win_rates));
    }

    let mut note = interval_note(&panels);
    note.add("These duels were not played, but computed from the solo games.");
    note.add(
        "They assume that both sides are otherwise alike, that neither learns, and that the first move alternates.",
    );
    if run.played().any(|row| run.is_adjusted(row)) {
        note.add("The luck is left in.");
    }
    note.add_omission(panels.len() * rows.len(), groups.iter().map(|group| group.rows.len()).sum(), "rows");
    let title = format!("How often one {} would beat another", first.varies.name());
    Some(run_chart(run, &title, note, square_matrix(row_labels(run, rows, &first.rows), &panels)))
}

fn of_league(run: &RunAnalysis, league: &League) -> Chart {
    let players: Vec<Lineup> = league.standings.iter().map(|standing| standing.player).collect();
    let players = at_most(MAX_PLAYERS, &player_names(run.design(), &players)).to_vec();
    let win_rates = tabulate(players.len(), players.len(), |own, other| league.win_rate(own, other));

    let panels = [(String::new(), win_rates)];
    let mut note = interval_note(&panels);
    note.add("The intervals allow for the number of pairs.");
    note.add_omission(players.len(), league.standings.len(), "players");
    let title = format!("Win rates, all against all{}", run.with_rules(league.rules));
    run_chart(run, &title, note, square_matrix(players, &panels))
}

/// The matches that were played under the rules of the best row.
fn of_opponents(run: &RunAnalysis) -> Chart {
    let design = run.design();
    let rules = design.rows[run.ranking[0]].rules;

    let rows = run.leaders_first().into_iter().filter(|&row| design.rows[row].rules == rules).collect_vec();
    let pair_in = |row: usize| Side::BOTH.map(|side| design.rows[row].lineup_with(side));
    let rows_by_pair: HashMap<[Lineup; 2], usize> = rows.iter().map(|&row| (pair_in(row), row)).collect();
    let best_on = |side: Side| rows.iter().map(|&row| pair_in(row)[side as usize]).unique().collect();
    let [all_players, all_opponents]: [Vec<Lineup>; 2] = Side::BOTH.map(best_on);
    let [players, opponents] = [&all_players, &all_opponents].map(|all| at_most(MAX_PLAYERS, all));
    let names = at_most(MAX_PLAYERS, &player_names(design, &all_players)).to_vec();

    let win_rates = tabulate(players.len(), opponents.len(), |own, other| {
        let &row = rows_by_pair.get(&[players[own], opponents[other]])?;
        run.try_estimate(row)
    });

    let panels = [(String::new(), win_rates)];
    let mut note = interval_note(&panels);
    note.add_omission(estimates(&panels).count(), rows_by_pair.len(), "rows");
    let title = format!("Win rates against each opponent{}", run.with_rules(rules));
    let mut chart = run_chart(run, &title, note, matrix(names, opponents.len(), &panels));
    for (letter, &opponent) in ('A'..).zip(opponents) {
        chart.notes.push(format!("{letter}: {}", design.player_name(opponent)));
    }
    chart
}

/// A matrix in which the opponents are the `players` themselves. Each one's name ends with the letter of its column.
fn square_matrix(mut players: Vec<String>, panels: &[Panel]) -> Body {
    for (letter, name) in ('A'..).zip(&mut players) {
        *name += &format!(" ({letter})");
    }
    let opponents = players.len();
    matrix(players, opponents, panels)
}

/// A column has no room for an opponent's name, so it is headed by a letter.
fn matrix(players: Vec<String>, opponents: usize, panels: &[Panel]) -> Body {
    let scale = ColourScale::diverging(EVEN_PERCENT, estimates(panels).map(|rate| rate.value));
    let panel = |(title, win_rates): &Panel| {
        let tiles = win_rates.iter().map(|&win_rate| Tile::of(win_rate, &scale, 1)).collect();
        GridPanel { title: title.clone(), tiles, ships: Vec::new() }
    };
    Body::Grids(Grids {
        panels: panels.iter().map(panel).collect(),
        columns: ('A'..).take(opponents).map(String::from).collect(),
        rows: players,
        x_title: "opponent".into(),
        y_title: "player".into(),
        tile_shape: TileShape::Wide,
        key: ColourKey::ColourBar { title: "games that the player wins (%)".into(), scale },
    })
}
