//! What the page says.

use super::page::Disqualified;
use super::{Contest, Page, Verdict, summary_table};
use crate::game::Rule;
use crate::results::{Analysis, RunAnalysis};
use crate::store::Disqualification;
use crate::words::count_of;

/// The page's table shows the best of more rows than this.
const MAX_ROWS: usize = 2_000;

impl<'a> Page<'a> {
    pub(super) fn of(analysis: Analysis<'a>) -> Self {
        let header = analysis.header();
        let Verdict { partial, sentences, disqualified } = Verdict::of(analysis);
        let entries = match analysis {
            Analysis::Run(run) => run.manifest().disqualified.as_slice(),
            Analysis::Search(_) => &[],
        };
        let with_evidence =
            |(sentence, entry): (String, &'a Disqualification)| Disqualified { sentence, evidence: &entry.evidence };

        Self {
            title: &header.title,
            partial,
            sentences,
            contests: Contest::all(analysis, MAX_ROWS),
            disqualified: disqualified.into_iter().zip(entries).map(with_evidence).collect(),
            warnings: header.warnings.all().cloned().collect(),
            overview: summary_table(analysis, MAX_ROWS),
            facts: facts(analysis),
            command: header.command.as_deref(),
        }
    }
}

/// The names and values that the page lists at its end.
fn facts(analysis: Analysis) -> Vec<(&'static str, String)> {
    let seed = ("seed", analysis.header().seed.0.to_string());
    match analysis {
        Analysis::Run(run) => {
            let applies = |&rule: &Rule| rule != Rule::Turns || run.design().is_match();
            let rules = Rule::ALL.into_iter().filter(applies);
            let mut facts: Vec<_> = rules.map(|rule| (rule.name(), values_of(run, rule))).collect();
            facts.extend([("size", run.size()), seed, ("seatrial", run.manifest().program_version.clone())]);
            facts
        }
        Analysis::Search(search) => vec![("budget", count_of(search.budget, "game")), seed],
    }
}

/// The different values that `rule` takes in `run`.
fn values_of(run: &RunAnalysis, rule: Rule) -> String {
    let mut values = Vec::new();
    for rules in &run.design().rules {
        let value = rules.value(rule);
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values.join(" / ")
}
