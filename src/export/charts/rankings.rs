//! Rows, differences and ratings, from the best down.

use super::{ChartContext, only_the_best};
use crate::export::draw::{Body, Chart, Dots};
use crate::results::labels::player_names;
use crate::stats::Estimate;
use crate::words::capitalised;

const MAX_DOTS: usize = 40;

impl ChartContext<'_> {
    pub(super) fn means(&self) -> Chart {
        let (rows, names, remark) = self.best(MAX_DOTS);
        let items = names.into_iter().zip(rows.iter().map(|&row| self.figure(row))).collect();
        let (title, aim) = match (self.is_match(), self.analysis.more_is_better()) {
            (true, _) => ("Win rates", "for the player"),
            (false, true) => ("How long each defence lasts", "for a defence"),
            (false, false) => ("Mean shots to sink the fleet", "for an attack"),
        };
        let better = if self.analysis.more_is_better() { "Higher" } else { "Lower" };
        let note = format!("Bars are 95% intervals. {better} is better {aim}.{remark}");
        self.chart(
            "means",
            title,
            note,
            Body::Dots(Dots {
                items,
                headings: Vec::new(),
                axis: self.measure().into(),
                reference: self.is_match().then_some(50.0),
            }),
        )
    }

    /// A forest plot of each row against the best of its group.
    pub(super) fn differences(&self) -> Option<Chart> {
        let varies = self.analysis.groups.first().filter(|_| !self.analysis.design().all_against_all)?.varies;
        let groups: Vec<_> = self.analysis.groups.iter().filter(|group| group.varies == varies).collect();
        let per_group = (MAX_DOTS / groups.len()).max(4);
        let (mut items, mut headings) = (Vec::new(), Vec::new());
        for group in groups.iter().take(MAX_DOTS / per_group) {
            let rows = &group.rows[..group.rows.len().min(per_group)];
            headings.push((items.len(), capitalised(&self.analysis.context(group))));
            items.extend(rows.iter().zip(self.names(rows)).map(|(&row, name)| match row == rows[0] {
                true => (format!("{name} (best)"), Estimate { value: 0.0, interval: None }),
                false => (name, self.scaled(self.analysis.difference(group, row, rows[0]).estimate)),
            }));
        }
        let note = format!(
            "Each row less the best that differs only in its {}, on the same games. Bars are 95% intervals, adjusted for all pairs; one that crosses 0 cannot be told from the best.{}",
            varies.name(),
            only_the_best(items.len(), groups.iter().map(|group| group.rows.len()).sum(), "rows")
        );
        let dots = Dots { items, headings, axis: format!("difference ({})", self.unit()), reference: Some(0.0) };
        Some(self.chart("differences", "Paired differences from the best", note, Body::Dots(dots)))
    }

    pub(super) fn ratings(&self) -> Option<Chart> {
        let league = self.analysis.leagues().first()?;
        let standings = &league.standings[..league.standings.len().min(MAX_DOTS)];
        let names =
            player_names(self.analysis.design(), &standings.iter().map(|standing| standing.player).collect::<Vec<_>>());
        let items = names.into_iter().zip(standings.iter().map(|standing| standing.rating)).collect();
        let caveat = if league.upset().is_some() {
            " Some players beat higher-rated ones, so read the win rates too."
        } else {
            ""
        };
        let remark = only_the_best(standings.len(), league.standings.len(), "players");
        let note = format!(
            "Bradley-Terry ratings with a mean of 0; 100 points more win 64% of games. Bars are 95% intervals.{caveat}{remark}"
        );
        let title = format!("Ratings, all against all{}", self.analysis.with_rules(league.rules));
        Some(self.chart(
            "ratings",
            title,
            note,
            Body::Dots(Dots { items, headings: Vec::new(), axis: "rating (Elo points)".into(), reference: Some(0.0) }),
        ))
    }
}
