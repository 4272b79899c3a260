//! standings.csv.

use itertools::Itertools;
use polars::frame::DataFrame;

use crate::error::Result;
use crate::results::{FrameBuilder, League, RunAnalysis, Status};
use crate::store::Disqualification;

pub(super) fn standings(run: &RunAnalysis) -> Result<DataFrame> {
    let mut lines = Vec::new();
    for standings in run.standings() {
        let rules = standings.rules;
        lines.extend(standings.lines.into_iter().map(|line| (rules, line)));
    }

    // A pair with no interval has not been tested, so even 50 games to 0 would count as level.
    let has_intervals = run.leagues.iter().all(League::has_intervals);
    FrameBuilder::new(lines)
        .column("rank", |(_, line)| line.rank().map(|rank| rank as u32))
        .text("player", |(_, line)| run.design().player_name(line.player))
        .text("status", |(_, line)| match line.status {
            Status::Ranked { .. } => "ranked",
            Status::Disqualified(_) => "disqualified",
        })
        .estimate("elo", "", |(_, line)| line.elo())
        .column("level_with", |(_, line)| Some(line.level_with()).filter(|ranks| has_intervals && !ranks.is_empty()))
        .column("games", |(_, line)| line.totals.games)
        .column("games_won", |(_, line)| line.totals.wins)
        .figure("win_rate", |(_, line)| line.totals.win_rate())
        .column("matches", |(_, line)| line.totals.matches)
        .column("matches_won", |(_, line)| line.totals.matches_won)
        .column("forfeits", |(_, line)| line.totals.forfeit_count())
        .column("reason", |(_, line)| match line.status {
            Status::Ranked { .. } => None,
            Status::Disqualified(entry) => Some(on_one_line(entry)),
        })
        .rules(&run.rule_names, |&(rules, _)| rules)
        .column("illegal", |(_, line)| line.totals.illegal_answers())
        .column("same_as", |(_, line)| line.same_as.map(String::from))
        .build()
}

/// The reason and its evidence, with bars for line breaks, so that the file has one line for each player.
fn on_one_line(entry: &Disqualification) -> String {
    let mut lines = entry.reason.lines().chain(entry.evidence.lines()).map(str::trim).filter(|line| !line.is_empty());
    lines.join(" | ")
}
