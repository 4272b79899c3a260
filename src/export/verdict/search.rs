//! The verdict on a search.

use std::collections::BTreeSet;

use super::luck::SUSPICION;
use crate::export::layouts::FORFEITS_FILE;
use crate::export::numbers::plus_minus;
use crate::results::{SearchAnalysis, SearchHistory, summary_lines};
use crate::schedule::Objective;
use crate::words::{count_of, listed, roughly};

pub(super) fn sentences(analysis: &SearchAnalysis) -> Vec<String> {
    let mut sentences: Vec<String> = analysis.searches.iter().map(|search| outcome(analysis, search)).collect();
    sentences.extend(analysis.unmeasured_luck().map(about_unmeasured_luck));
    sentences.extend(about_forfeits(analysis));
    sentences
}

fn about_unmeasured_luck(defences: &BTreeSet<String>) -> String {
    format!("The luck is left in against {}, whose exact odds are not known.", listed(defences.iter().cloned()))
}

fn outcome(analysis: &SearchAnalysis, search: &SearchHistory) -> String {
    let SearchHistory { start, winner, .. } = search;
    let Some(confirmation) = &search.confirmation else {
        return format!("Stopped early. The best so far, not measured on fresh games, is {winner}");
    };

    if confirmation.is_suspect {
        return format!("The search's winner, {winner}, is not compared with {start}: on the fresh games {SUSPICION}.");
    }

    let shown = |estimate| plus_minus(analysis.measure.shown(estimate));
    let before = shown(confirmation.start.mean.preferred());
    let after = shown(confirmation.winner.mean.preferred());
    let gain = shown(confirmation.gain.preferred());
    let mut games = count_of(confirmation.winner.games, "fresh game");
    if let Some(equivalent) = confirmation.winner.equivalent_games {
        games += &format!(" (with the luck taken out, as good as {})", roughly(equivalent));
    }
    let has_gain = confirmation.has_gain();

    if let Some(layouts) = &analysis.layouts {
        let attack = &layouts.attack;
        return if has_gain {
            format!(
                "The layouts found last {gain} shots longer against {attack} than {start} ones: \
                 {after} against {before}, on {games}."
            )
        } else {
            format!(
                "No layouts are known to last longer against {attack} than {start} ones: \
                 those found differ by {gain} shots, on {games}."
            )
        };
    }

    if start == winner {
        return format!("No gain was found: nothing beat {start} in the search. On {games} it has {after}.");
    }
    if !has_gain {
        return format!("No gain is shown over {start}: on {games} the search's winner, {winner}, gains {gain}.");
    }
    match analysis.objective {
        Objective::FewestShots => {
            format!("{winner} needs {gain} fewer shots than {start}: {after} against {before}, on {games}.")
        }
        Objective::LongestSurvival => {
            format!("{winner} lasts {gain} shots longer than {start}: {after} against {before}, on {games}.")
        }
        Objective::MostWins => format!(
            "{winner} wins {gain} percentage points more than {start}: {after} against {before} percent, on {games}."
        ),
    }
}

fn about_forfeits(analysis: &SearchAnalysis) -> Vec<String> {
    let mut own = 0;
    let mut other = 0;
    for measurement in summary_lines(&analysis.searches).iter().filter_map(|line| line.measurement) {
        own += measurement.forfeits.own;
        other += measurement.forfeits.other;
    }
    let dropped: u64 = analysis.searches.iter().map(|search| search.dropped_candidates).sum();

    let mut sentences = Vec::new();
    if own > 0 {
        let forfeits = count_of(own, "forfeit");
        sentences.push(match analysis.layouts {
            Some(_) => format!("The figures leave out {forfeits} of the defence {}.", analysis.searches[0].start),
            None => format!("The figures include {forfeits} of the side that was tuned."),
        });
    }
    if other > 0 {
        sentences.push(format!("The figures leave out {} of the other side.", count_of(other, "forfeit")));
    }
    if dropped > 0 {
        let candidates = count_of(dropped, "candidate");
        sentences.push(format!("The search dropped {candidates} with which a side forfeited game after game."));
    }
    if let Some(worst) = analysis.layouts.as_ref().and_then(|layouts| layouts.forfeiting.first()) {
        sentences.push(format!(
            "The attack forfeits against some layouts, such as {} ({}); {FORFEITS_FILE} lists them.",
            worst.layout,
            worst.first.reason.name()
        ));
    }
    sentences
}
