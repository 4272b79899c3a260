//! The comparisons that a verdict makes, and their order: first the answer, and then each case.

use std::cmp::Reverse;

use super::group::GroupVerdict;
use super::paragraph::first_few;
use super::{edges, row};
use crate::experiment::{Varies, group_by};
use crate::results::{Group, Measure, RunAnalysis, Table};
use crate::words::{listed, with_commas};

/// The most winners that the sentence on many groups names.
const MAX_WINNERS: usize = 2;

pub(super) fn paragraphs(run: &RunAnalysis) -> Vec<String> {
    let mut paragraphs = Vec::new();
    // Comparing the rules of one pairing does not say who wins it.
    if run.groups.iter().all(|group| group.varies == Varies::Rules && run.measure() == Measure::WinRate) {
        paragraphs = row::paragraphs(run);
    }

    for &varies in Varies::all_in(run.design().mode()) {
        let is_of_kind = |group: &&Group| group.varies == varies && group.rows.len() > 1;
        let averages: Vec<&Group> = run.over_all_opponents.iter().filter(is_of_kind).collect();
        let cases: Vec<&Group> = run.groups.iter().filter(is_of_kind).collect();
        let deciding = if averages.is_empty() { &cases } else { &averages };
        let is_main_question = paragraphs.is_empty();

        match deciding[..] {
            [] => continue,
            [group] => paragraphs.push(GroupVerdict::new(run, group).in_full()),
            _ => paragraphs.push(about_winners(run, deciding)),
        }
        paragraphs.extend(edges::paragraph(deciding.iter().flat_map(|group| run.edges_of_group(group))));
        if let [group] = deciding[..] {
            paragraphs.extend(GroupVerdict::new(run, group).about_values());
        }

        if is_main_question {
            for groups in [&averages, &cases].into_iter().filter(|groups| groups.len() > 1) {
                let lines = groups.iter().map(|group| GroupVerdict::new(run, group).in_brief());
                let table = if groups[0].is_over_all_opponents() { Table::Field } else { Table::Comparisons };
                paragraphs.extend(first_few(lines, "case", table));
            }
        }
    }
    paragraphs
}

/// Such as `Of the 5 cases, the best attack is A in 3, B against spread and not known in 1`.
fn about_winners(run: &RunAnalysis, groups: &[&Group]) -> String {
    let winners = groups.iter().filter_map(|&group| Some((GroupVerdict::new(run, group).known_winner()?, group)));
    let mut wins = group_by(winners, |(name, _)| name.clone());
    wins.sort_by_key(|wins| Reverse(wins.len()));

    let how_often =
        |count: usize| if count == groups.len() { "in each".into() } else { format!("in {}", with_commas(count)) };
    let mut parts = Vec::new();
    for wins in wins.iter().take(MAX_WINNERS) {
        parts.push(match &wins[..] {
            [(name, group)] => format!("{name} {}", run.context(group)),
            _ => format!("{} {}", wins[0].0, how_often(wins.len())),
        });
    }

    let unnamed: usize = wins.iter().skip(MAX_WINNERS).map(Vec::len).sum();
    let unknown = groups.len() - wins.iter().map(Vec::len).sum::<usize>();
    parts.extend((unnamed > 0).then(|| format!("another {}", how_often(unnamed))));
    parts.extend((unknown > 0).then(|| format!("not known {}", how_often(unknown))));

    let best = match groups[0].varies {
        Varies::Rules => "easiest set of rules".into(),
        varies => format!("best {}", varies.name()),
    };
    format!("Of the {} cases, the {best} is {}.", with_commas(groups.len()), listed(parts))
}
