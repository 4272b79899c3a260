//! What the page says.

use super::{Analysis, Overview, Page, concessions, verdict};
use crate::game::RULE_KEYS;

const MAX_ROWS: usize = 2_000;

impl<'a> Page<'a> {
    pub(super) fn of_run(analysis: &Analysis<'a>) -> Self {
        let (design, manifest) = (analysis.design, &analysis.stored.manifest);
        let mut sentences = verdict(analysis).into_iter();
        let rule = |(index, key): (usize, &'static str)| {
            let mut values: Vec<String> = Vec::new();
            for value in design.rules.iter().map(|rules| rules.values()[index].clone()) {
                values.extend((!values.contains(&value)).then_some(value));
            }
            (key, values.join(" / "))
        };
        let run = [
            ("size", analysis.size()),
            ("seed", design.seed.0.to_string()),
            ("seatrial", manifest.program_version.clone()),
        ];
        Self {
            title: &design.title,
            partial: analysis.is_partial.then(|| sentences.next()).flatten(),
            sentences: sentences.collect(),
            warnings: manifest.warnings.iter().cloned().chain(concessions(analysis.stored)).collect(),
            overview: Overview::new(analysis, MAX_ROWS),
            facts: RULE_KEYS.into_iter().enumerate().map(rule).chain(run).collect(),
            command: manifest.command.as_deref(),
        }
    }
}
