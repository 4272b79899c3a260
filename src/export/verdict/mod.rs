//! What the results say, in plain sentences. The first is the headline.

mod groups;
mod standings;

use std::collections::BTreeMap;

use super::Analysis;
use super::analysis::Varies;
use super::numbers::{count_of, percent, plus_minus};
use crate::experiment::Side;
use crate::input::with_commas;
use crate::stats::Decision;
use crate::store::RunData;

/// The most rows, groups or leagues of one kind that get a sentence.
const MAX_SENTENCES: usize = 6;

pub(crate) fn verdict(analysis: &Analysis) -> Vec<String> {
    let mut sentences: Vec<String> = partial(analysis).into_iter().collect();
    let leagues: Vec<_> = analysis.leagues.iter().filter(|league| league.standings.len() > 2).collect();
    let groups_of = |varies| analysis.groups.iter().filter(|group| group.varies == varies).collect::<Vec<_>>();
    if !leagues.is_empty() {
        sentences.extend(first_few(&leagues, "set", "ratings.csv", |league| standings::sentences(analysis, league)));
    } else if analysis.groups.iter().all(|group| group.varies == Varies::Rules && analysis.design.is_match()) {
        let rows: Vec<usize> = analysis.played().collect();
        sentences.extend(first_few(&rows, "row", "summary.csv", |&row| vec![one_row(analysis, row)]));
    }
    for varies in [Varies::Attack, Varies::Player, Varies::Defence, Varies::Rules] {
        let groups = if leagues.is_empty() { groups_of(varies) } else { Vec::new() };
        sentences.extend(first_few(&groups, "group", "comparisons.csv", |group| {
            groups::sentences(analysis, group, groups.len() == 1)
        }));
    }
    sentences.extend(stopping(analysis));
    sentences.extend(forfeits(analysis));
    sentences
}

fn first_few<T>(items: &[T], noun: &str, table: &str, say: impl Fn(&T) -> Vec<String>) -> Vec<String> {
    let left_out = items.len().saturating_sub(MAX_SENTENCES) as u64;
    let more = (left_out > 0)
        .then(|| format!("For {} of this kind, see {table}.", count_of(left_out, &format!("more {noun}"))));
    items.iter().take(MAX_SENTENCES).flat_map(say).chain(more).collect()
}

pub(crate) fn capitalised(text: &str) -> String {
    text.split_at_checked(1).map_or(text.into(), |(first, rest)| first.to_uppercase() + rest)
}

/// The first few of `names`, and how many more there are.
fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let (count, shown): (usize, Vec<String>) = (names.len(), names.take(4).collect());
    match &shown[..] {
        _ if count > shown.len() => format!("{} and {} more", shown.join(", "), with_commas(count - shown.len())),
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

fn partial(analysis: &Analysis) -> Option<String> {
    let (design, shard) = (analysis.design, analysis.stored.manifest.shard);
    let total = design.size.games_per_row().saturating_mul(design.rows.len() as u64);
    let why = shard.map_or("the run is unfinished".into(), |shard| format!("this is only shard {shard}"));
    analysis.is_partial.then(|| {
        format!("PARTIAL RESULTS: {why}, with {} of {}.", with_commas(analysis.stored.games()), count_of(total, "game"))
    })
}

fn one_row(analysis: &Analysis, row: usize) -> String {
    let ([own, other], estimate) = (analysis.design.labels(row), analysis.estimate(row));
    let rules = analysis.with_rules(analysis.design.rows[row].rules);
    if !analysis.design.is_match() {
        let caveat = if estimate.interval.is_none() { "; one game gives no interval" } else { "" };
        return format!("{own} needs {} shots against {other}{rules}{caveat}.", plus_minus(estimate));
    }
    match estimate.half_width() {
        None => format!(
            "{own} won {} of the games against {other}{rules}. One match gets no interval: a side learns, so its games are not independent.",
            percent(estimate)
        ),
        Some(_) if estimate.excludes(0.5) && estimate.value > 0.5 => {
            format!("{own} beats {other}{rules}: it wins {} of the games.", percent(estimate))
        }
        Some(_) if estimate.excludes(0.5) => {
            format!("{other} beats {own}{rules}: it wins {} of the games.", percent(estimate.mapped(1.0, -1.0)))
        }
        Some(_) => format!(
            "{own} and {other} cannot be told apart{rules}: the first wins {} of the games. {}",
            percent(estimate),
            to_halve(analysis, row)
        ),
    }
}

fn to_halve(analysis: &Analysis, row: usize) -> String {
    let unit = if analysis.design.is_match() { "match" } else { "game" };
    format!("{} a row would halve that uncertainty.", count_of(4 * analysis.stored.tally(row).done.count(), unit))
}

fn stopping(analysis: &Analysis) -> Option<String> {
    let (decision, margin) = (analysis.decision?, analysis.design.until_sure?);
    let why = match decision {
        Decision::BetterKnown => "the better one is known".into(),
        Decision::WithinMargin => format!("the two are known to be within the margin of {margin} shots"),
        Decision::OutOfGames => format!(
            "the limit of --games is reached, with no winner known and the two not known to be within {margin} shots"
        ),
    };
    Some(format!("Stopped after {} each: {why}.", count_of(analysis.stored.tally(0).games(), "game")))
}

fn forfeits(analysis: &Analysis) -> Vec<String> {
    let has_forfeits = |&(row, side): &(usize, Side)| analysis.stored.tally(row).forfeits_by(side).next().is_some();
    let culprits: Vec<(usize, Side)> =
        analysis.played().flat_map(|row| Side::BOTH.map(|side| (row, side))).filter(has_forfeits).collect();
    first_few(&culprits, "row", "forfeits.csv", |&(row, side)| {
        let (tally, labels) = (analysis.stored.tally(row), analysis.design.labels(row));
        let mut reasons = BTreeMap::new();
        tally.forfeits_by(side).for_each(|game| *reasons.entry(game.forfeit.reason).or_insert(0) += 1);
        let counts: Vec<String> =
            reasons.iter().map(|(reason, &count)| format!("{} {}", with_commas(count), reason.name())).collect();
        let effect = match (analysis.design.is_match(), side) {
            (true, _) => format!("which flatters {}", labels[side.other() as usize]),
            (false, Side::Player) => "each charged every cell of the board; `mean_completed` leaves them out".into(),
            (false, Side::Opponent) => "each counted as sunk without a miss; `mean_completed` leaves them out".into(),
        };
        let (culprit, forfeited) = (&labels[side as usize], with_commas(reasons.values().sum::<u64>()));
        vec![format!(
            "Row {}: {culprit} forfeited {forfeited} of {} ({}), {effect}.",
            row + 1,
            count_of(tally.games(), "game"),
            counts.join(", ")
        )]
    })
}

/// A warning for defences that had to give up their preferences.
pub(crate) fn concessions(stored: &RunData) -> Option<String> {
    let rows: Vec<usize> = (0..stored.rows.len()).filter(|&row| stored.tally(row).fallback_layouts > 0).collect();
    let said = |&row: &usize| format!("{} in row {}", count_of(stored.tally(row).fallback_layouts, "time"), row + 1);
    (!rows.is_empty()).then(|| {
        format!(
            "the board was too tight for a defence, which gave up its preferences {}",
            listed(rows.iter().map(said))
        )
    })
}
