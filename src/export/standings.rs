//! The standings and the cross table of a tournament as people read them, in the terminal and on the page.

use itertools::Itertools;

use super::numbers::{chance, fixed, percent, places};
use super::text_table::Length;
use super::verdict::sample_size::SampleSize;
use super::{PlayerPages, TextTable};
use crate::results::{Analysis, League, RunAnalysis, Standings, StandingsLine, Status, Totals, Winner};
use crate::stats::{Estimate, Interval};
use crate::words::{count_of, with_commas};

/// Two players make one row, which says more than their standings do.
const MIN_PLAYERS: usize = 3;
/// With more sets of rules than this, the table of rows is shorter.
const MAX_RULE_SETS: usize = 8;
const MAX_CROSS_TABLE_PLAYERS: usize = 40;
/// A larger cross table has whole percentages, to stay narrow.
const MAX_PLAYERS_WITH_DECIMALS: usize = 14;

/// The standings and the cross table under one set of rules.
pub(crate) struct Contest {
    /// Such as ` with sunk=flag`. It is empty unless the rules vary.
    pub with_rules: String,
    pub standings: TextTable,
    /// None if fewer than two players are left.
    pub cross_table: Option<CrossTable>,
}

/// How often each player beat each other one. The columns are in the order of the lines.
pub(crate) struct CrossTable {
    pub(super) lines: Vec<CrossLine>,
    pub(super) note: String,
}

pub(super) struct CrossLine {
    pub rank: usize,
    pub player: String,
    pub link: String,
    /// None where it would meet itself.
    pub cells: Vec<Option<CrossCell>>,
}

pub(super) struct CrossCell {
    pub text: String,
    /// The opponent and the interval, for a tooltip.
    pub description: String,
    /// Who is known to win, with the player of this line as the first.
    pub winner: Winner,
}

impl Contest {
    /// A contest for each set of rules. Empty unless [`Self::is_shown`].
    pub fn all(analysis: Analysis, length: Length) -> Vec<Self> {
        let Analysis::Run(run) = analysis else { return Vec::new() };
        let all = run.standings();
        if !Self::is_shown(&all, run) {
            return Vec::new();
        }

        let pages = PlayerPages::of(run, &all);
        let contest = |standings: &Standings| Self {
            with_rules: run.with_rules(standings.rules),
            standings: standings_table(run, standings, length, &pages),
            cross_table: standings.league.map(|league| CrossTable::of(run, league, length, &pages)),
        };
        all.iter().map(contest).collect()
    }

    /// Whether `run`, which has `all` these standings, is better shown by them than by its rows.
    pub(super) fn is_shown(all: &[Standings], run: &RunAnalysis) -> bool {
        all.len() == run.design().rules.len() && all.len() <= MAX_RULE_SETS && all[0].lines.len() >= MIN_PLAYERS
    }
}

fn standings_table(run: &RunAnalysis, standings: &Standings, length: Length, pages: &PlayerPages) -> TextTable {
    let lines = &standings.lines[..length.of(standings.lines.len())];
    let rivals = standings.league.map_or(0, |league| league.standings.len() - 1);
    let intervals = || lines.iter().filter_map(StandingsLine::elo).filter(|elo| elo.interval.is_some());
    let places = intervals().map(places).min().unwrap_or(0);

    // A few matches leave most pairs open, however lopsided they were, and that does not make them level.
    let rows = run.played().filter(|&row| run.design().rows[row].rules == standings.rules);
    let too_few = SampleSize::too_small_in(run, rows);

    let mut table = TextTable::of(lines)
        .number("rank", |line| Some(line.rank()?.to_string()))
        .text("player", |line| run.design().player_name(line.player))
        .linked(|line| pages.path(line.player))
        .number("rating", |line| match line.status {
            Status::Ranked { .. } => Some(fixed(line.elo()?.value, places)),
            Status::Disqualified(_) => Some("disqualified".into()),
        })
        .number("95% interval", |line| match line.status {
            Status::Ranked { rating: Some(rating), .. } if rating.is_rough => Some("rough".into()),
            _ => line
                .elo()?
                .interval
                .map(|Interval { low, high }| format!("{} to {}", fixed(low, places), fixed(high, places))),
        })
        .text(if too_few.is_some() { "undecided against" } else { "level with" }, |line| match &line.status {
            Status::Ranked { level_with, .. } if rivals > 1 && level_with.len() == rivals => "all".into(),
            _ => line.level_with(),
        })
        .number("games won", |line| line.totals.win_rate().map(chance))
        .number("games", |line| line.rank().map(|_| with_commas(line.totals.games)))
        .number("matches won", |line| line.rank().map(|_| matches_won(&line.totals)));
    if lines.iter().any(|line| line.totals.forfeit_count() > 0) {
        table = table.text("forfeits", |line| forfeits_by_reason(&line.totals));
    }
    if lines.iter().any(|line| line.totals.illegal_answers() > Some(0)) {
        table = table.number("illegal", |line| line.totals.illegal_answers().map(with_commas));
    }
    if lines.iter().any(|line| line.same_as.is_some()) {
        table = table.text("same files as", |line| line.same_as.unwrap_or_default().into());
    }

    let mut notes = Vec::new();
    if lines.len() < standings.lines.len() {
        let players = format!("the first {} of {} players", lines.len(), standings.lines.len());
        notes.push(format!(
            "These are {players}. --format markdown prints them all, and a report has them in standings.csv."
        ));
    }
    if standings.league.is_some() {
        notes.push("Ratings are in Elo points, and every opponent counts alike in them and in the games won.".into());
        notes.push(match too_few {
            Some(size) => format!("{} to tell who is level.", size.too_few()),
            None => "A player is level with the ranks that it is not known to beat or to lose to.".into(),
        });
    }
    notes.extend(standings.first_mover.map(about_first_mover));
    table.build().with_notes(&notes)
}

/// Such as `7 of 10`.
pub(super) fn matches_won(totals: &Totals) -> String {
    format!("{} of {}", with_commas(totals.matches_won), with_commas(totals.matches))
}

/// Such as `12 crash, 3 timeout`.
pub(super) fn forfeits_by_reason(totals: &Totals) -> String {
    let mut counts = totals.forfeits.iter().map(|(reason, &count)| format!("{} {}", with_commas(count), reason.name()));
    counts.join(", ")
}

pub(super) fn about_first_mover(share: Estimate) -> String {
    format!("The first move alternates, and whoever has it wins {} of the games.", percent(share))
}

impl CrossTable {
    fn of(run: &RunAnalysis, league: &League, length: Length, pages: &PlayerPages) -> Self {
        let shown = &league.standings[..length.of(league.standings.len()).min(MAX_CROSS_TABLE_PLAYERS)];
        let names: Vec<String> = shown.iter().map(|standing| run.design().player_name(standing.player)).collect();
        let places = usize::from(shown.len() <= MAX_PLAYERS_WITH_DECIMALS);

        let cell = |place: usize, other: usize| {
            let win_rate = league.win_rate(place, other)?;
            let description = format!("{} against {}: {}", names[place], names[other], percent(win_rate));
            Some(CrossCell {
                text: percentage(win_rate.value, places),
                description,
                winner: league.winner(place, other),
            })
        };
        let line = |place: usize| CrossLine {
            rank: shown[place].rank,
            player: names[place].clone(),
            link: pages.path(shown[place].player).unwrap_or_default(),
            cells: (0..shown.len()).map(|other| cell(place, other)).collect(),
        };

        let mut note =
            "The percentage of games that each player won against the one whose rank is at the top.".to_owned();
        if shown.len() < league.standings.len() {
            let all = count_of(league.standings.len() as u64, "player");
            note += &format!(" These are the first {} of {all}; summary.csv has every pair.", shown.len());
        }
        Self { lines: (0..shown.len()).map(line).collect(), note }
    }

    pub fn text_table(&self) -> TextTable {
        let mut table = TextTable::of(&self.lines)
            .number("rank", |line| Some(line.rank.to_string()))
            .text("player", |line| line.player.clone());
        for (column, opponent) in self.lines.iter().enumerate() {
            let text = |line: &&CrossLine| line.cells[column].as_ref().map_or("-", |cell| &cell.text).to_owned();
            table = table.number(&opponent.rank.to_string(), |line| Some(text(line)));
        }
        table.build().with_notes(std::slice::from_ref(&self.note))
    }
}

/// A share as a percentage without its sign. Only a clean sweep is shown as 0 or 100.
fn percentage(share: f64, places: usize) -> String {
    let step = 0.1f64.powi(places as i32);
    let is_sweep = share == 0.0 || share == 1.0;
    fixed(if is_sweep { 100.0 * share } else { (100.0 * share).clamp(step, 100.0 - step) }, places)
}
