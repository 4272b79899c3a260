//! Who beats whom.

use std::collections::HashMap;

use super::{ChartContext, only_the_best, widest_interval};
use crate::experiment::Lineup;
use crate::export::draw::{Body, Chart, Grid, Grids, Key, Palette, Tile};
use crate::results::Varies;
use crate::results::labels::player_names;
use crate::stats::Estimate;

const MAX_SIDES: usize = 14;

struct Matrix {
    title: String,
    rows: Vec<String>,
    /// None where they are the rows again.
    columns: Option<Vec<String>>,
    /// In reading order.
    shares: Vec<Option<Estimate>>,
    remark: String,
}

fn table(rows: usize, columns: usize, share: impl Fn(usize, usize) -> Option<Estimate>) -> Vec<Option<Estimate>> {
    (0..rows * columns).map(|tile| share(tile / columns, tile % columns)).collect()
}

impl ChartContext<'_> {
    pub(super) fn matrix(&self) -> Option<Chart> {
        let Matrix { title, rows, columns, shares, remark } = match self.is_match() {
            true => self.league_matrix().or_else(|| self.opponents_matrix())?,
            false => self.solo_matrix()?,
        };
        let shares: Vec<Option<Estimate>> = shares.into_iter().map(|share| Some(share?.scaled(100.0))).collect();
        let note = format!("{}{remark}", widest_interval(shares.iter().flatten().copied(), "percentage points"));
        let letter = |index: usize| char::from(b'A' + index as u8);
        let tiles = shares
            .iter()
            .map(|share| share.map(|share| Tile { value: share.value, text: format!("{:.1}", share.value) }))
            .collect();
        let grids = Grids {
            panels: vec![Grid { title: String::new(), tiles, ships: Vec::new() }],
            columns: (0..columns.as_ref().unwrap_or(&rows).len()).map(|index| letter(index).into()).collect(),
            rows: rows
                .iter()
                .enumerate()
                .map(
                    |(index, name)| {
                        if columns.is_none() { format!("{name}  ({})", letter(index)) } else { name.clone() }
                    },
                )
                .collect(),
            x_axis: "opponent".into(),
            y_axis: "player".into(),
            is_square: false,
            key: Key::Bar(Palette::Around(50.0), "games that the player wins (%)".into()),
        };
        let mut chart = self.chart("win_rates", title, note, Body::Grids(grids));
        chart
            .notes
            .extend(columns.iter().flatten().enumerate().map(|(index, name)| format!("{}: {name}", letter(index))));
        Some(chart)
    }

    fn solo_matrix(&self) -> Option<Matrix> {
        let group = self.analysis.groups.first().filter(|group| group.varies != Varies::Rules)?;
        let rows = &group.rows[..group.rows.len().min(MAX_SIDES)];
        let share = |own: usize, other: usize| {
            self.analysis.head_to_head(group, rows[own], rows[other]).filter(|_| own != other)
        };
        let cut = only_the_best(rows.len(), group.rows.len(), "rows");
        Some(Matrix {
            title: format!("Head to head: how often one {} beats another", group.varies.name()),
            rows: self.names(rows),
            columns: None,
            shares: table(rows.len(), rows.len(), share),
            remark: format!(
                " Worked out from the game lengths {}, with the first move alternating.{cut}",
                self.analysis.context(group)
            ),
        })
    }

    fn league_matrix(&self) -> Option<Matrix> {
        let league = self.analysis.leagues().first()?;
        let players: Vec<Lineup> = league.standings.iter().take(MAX_SIDES).map(|standing| standing.player).collect();
        Some(Matrix {
            title: format!("Win rates, all against all{}", self.analysis.with_rules(league.rules)),
            rows: player_names(self.analysis.design(), &players),
            columns: None,
            shares: table(players.len(), players.len(), |own, other| league.win_rate(own, other)),
            remark: only_the_best(players.len(), league.standings.len(), "players"),
        })
    }

    /// Under the rules of the best row.
    fn opponents_matrix(&self) -> Option<Matrix> {
        let design = self.analysis.design();
        let rules = design.rows[self.ranking[0]].rules;
        let (mut met, mut sides) = (HashMap::new(), [Vec::new(), Vec::new()]);
        for &row in self.ranking.iter().filter(|&&row| design.rows[row].rules == rules) {
            let pair = [design.rows[row].player, design.rows[row].opponent?];
            met.insert(pair, row);
            for (side, lineup) in
                sides.iter_mut().zip(pair).filter(|(side, lineup)| side.len() < MAX_SIDES && !side.contains(lineup))
            {
                side.push(lineup);
            }
        }
        let [players, opponents] = sides;
        let shares = table(players.len(), opponents.len(), |own, other| {
            self.analysis.try_estimate(*met.get(&[players[own], opponents[other]])?)
        });
        Some(Matrix {
            title: format!("Win rates against each opponent{}", self.analysis.with_rules(rules)),
            rows: player_names(design, &players),
            columns: Some(opponents.iter().map(|&opponent| design.player_label(opponent)).collect()),
            remark: only_the_best(shares.iter().flatten().count(), met.len(), "rows"),
            shares,
        })
    }
}
