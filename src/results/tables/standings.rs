//! standings.csv.

use polars::frame::DataFrame;

use crate::error::Result;
use crate::results::{FrameBuilder, RunAnalysis, StandingsLine, Status};
use crate::store::Disqualification;

struct Line<'a> {
    rules: usize,
    standing: StandingsLine<'a>,
}

pub(super) fn standings(run: &RunAnalysis) -> Result<DataFrame> {
    let mut lines = Vec::new();
    for standings in run.standings() {
        let rules = standings.rules;
        lines.extend(standings.lines.into_iter().map(|standing| Line { rules, standing }));
    }

    let mut frame = FrameBuilder::new(lines)
        .column("rank", |line| line.standing.rank().map(|rank| rank as u32))
        .text("player", |line| run.design().player_name(line.standing.player))
        .text("status", |line| match line.standing.status {
            Status::Ranked { .. } => "ranked",
            Status::Disqualified(_) => "disqualified",
        })
        .estimate("elo", "", |line| line.standing.elo())
        .column("level_with", |line| Some(line.standing.level_with()).filter(|ranks| !ranks.is_empty()))
        .column("games", |line| line.standing.totals.games)
        .column("games_won", |line| line.standing.totals.wins)
        .figure("win_rate", |line| line.standing.totals.win_rate())
        .column("matches", |line| line.standing.totals.matches)
        .column("matches_won", |line| line.standing.totals.matches_won)
        .column("forfeits", |line| line.standing.totals.forfeit_count())
        .column("reason", |line| match line.standing.status {
            Status::Ranked { .. } => None,
            Status::Disqualified(entry) => Some(on_one_line(entry)),
        });
    if run.design().rules.len() > 1 {
        frame = frame.text("rules", |line| &run.rule_names[line.rules]);
    }
    frame.build()
}

/// The reason and its evidence, with bars for line breaks, so that the file has one line for each player.
fn on_one_line(entry: &Disqualification) -> String {
    let lines = entry.reason.lines().chain(entry.evidence.lines()).map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" | ")
}
