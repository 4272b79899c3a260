//! The comparisons that a verdict makes, and their order: first the answer, and then each case.

use std::cmp::Reverse;

use super::group::GroupVerdict;
use super::paragraph::first_few;
use super::{edges, row};
use crate::experiment::{Varies, group_by};
use crate::results::{Group, Measure, RunAnalysis, Table};
use crate::words::{listed, with_commas};

/// The most leaders that the sentence on many groups names.
const MAX_LEADERS: usize = 2;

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
            _ if !is_main_question && deciding.iter().all(|group| run.known_best(group).is_none()) => continue,
            _ => paragraphs.push(about_leaders(run, deciding)),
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

/// Such as `Taking the 4 sets of rules one by one, the best attack is A in 3 and B against spread with sunk=flag`.
fn about_leaders(run: &RunAnalysis, groups: &[&Group]) -> String {
    let leaders = groups.iter().map(|&group| (GroupVerdict::new(run, group).leader(), group));
    let mut leads = group_by(leaders, |(name, _)| name.clone());
    leads.sort_by_key(|leads| Reverse(leads.len()));

    let how_often = |count: usize| match count {
        0 => "in none".into(),
        _ if count == groups.len() => "in each".into(),
        _ => format!("in {}", with_commas(count)),
    };
    let mut parts = Vec::new();
    for leads in leads.iter().take(MAX_LEADERS) {
        parts.push(match &leads[..] {
            [(name, group)] => format!("{name} {}", run.context(group)),
            _ => format!("{} {}", leads[0].0, how_often(leads.len())),
        });
    }
    let unnamed: usize = leads.iter().skip(MAX_LEADERS).map(Vec::len).sum();
    parts.extend((unnamed > 0).then(|| format!("another {}", how_often(unnamed))));

    let (cases, best) = match groups[0].varies {
        Varies::Rules => ("pairings", "easiest set of rules".into()),
        varies if groups.len() <= run.design().rules.len() => ("sets of rules", format!("best {}", varies.name())),
        varies => ("cases", format!("best {}", varies.name())),
    };
    let opening = format!("Taking the {} {cases} one by one, the {best}", with_commas(groups.len()));
    match groups.iter().filter_map(|group| run.known_best(group)).count() {
        known if known == groups.len() => format!("{opening} is {}.", listed(parts)),
        known => format!("{opening} seems to be {}, but the lead is clear {}.", listed(parts), how_often(known)),
    }
}
