//! The verdict on a swept parameter that is not a number: which of its values is better, and where.

use std::collections::HashMap;

use super::group::GroupVerdict;
use super::sample_size::SampleSize;
use crate::experiment::Factor;
use crate::results::Winner;
use crate::results::labels::differences;
use crate::words::{listed, with_commas};

/// A row of the group that sets the parameter.
struct Setting<'a> {
    row: usize,
    value: &'a str,
    /// Everything else about the row. Only rows that agree on it are compared.
    context: Vec<String>,
}

/// Two rows that differ in the parameter alone.
#[derive(Clone, Copy)]
struct RowPair {
    /// The row with the value of the best row.
    leading: usize,
    /// The row with the second-best value, going by the rows that are otherwise like the best row.
    second: usize,
}

impl GroupVerdict<'_> {
    /// Compares the two best values of `factor` wherever both were tried with all else alike.
    ///
    /// None if the values are numbers, or if they met only once, so that the overall verdict says it all.
    pub(super) fn about_parameter(&self, factor: &Factor) -> Option<String> {
        let settings = self.settings(factor);
        if settings.iter().any(|setting| setting.value.parse::<f64>().is_ok()) {
            return None;
        }
        let (leading, others) = settings.split_first()?;
        let second = others.iter().find(|other| other.context == leading.context)?;

        let cases = cases(&settings, leading.value, second.value);
        let is_too_small =
            |case: &RowPair| SampleSize::of_comparison(self.run, case.leading, case.second).is_too_small();
        if cases.len() < 2 || cases.iter().any(is_too_small) {
            return None;
        }
        Some(self.compare_values(factor, leading.value, second.value, &cases))
    }

    /// The rows in which the player sets `factor`, the best first.
    fn settings(&self, factor: &Factor) -> Vec<Setting<'_>> {
        if factor.belongs_to_opponent() || self.group.is_over_all_opponents() {
            return Vec::new();
        }
        let design = self.run.design();
        let setting = |&row: &usize| {
            let value = design.variant_of(row, factor)?.set.get(factor.key())?;
            Some(Setting { row, value, context: design.settings_without(row, factor) })
        };
        self.group.rows.iter().filter_map(setting).collect()
    }

    fn compare_values(&self, factor: &Factor, leading: &str, second: &str, cases: &[RowPair]) -> String {
        let key = factor.key();
        let gap = |case: &RowPair| self.gap(case.leading, case.second);
        let won_by = |winner: Winner| -> Vec<RowPair> {
            cases
                .iter()
                .copied()
                .filter(|case| self.run.winner(self.group, case.leading, case.second) == winner)
                .collect()
        };
        let (wins, reversals) = (won_by(Winner::First), won_by(Winner::Second));

        let all = with_commas(cases.len());
        let mut sentence = match wins.len() {
            0 if self.are_identical(cases) => format!("{key}={leading} and {second} are identical in all {all}"),
            0 => format!("{key}={leading} is not known to be better than {second} in any of the {all}"),
            count if count == cases.len() => format!("{key}={leading} is better than {second} in all {all}"),
            count => format!("{key}={leading} is better than {second} in {} of the {all}", with_commas(count)),
        };
        sentence += " cases where all else is alike";

        if let Some(largest) =
            reversals.iter().map(|case| gap(case).scaled(-1.0)).max_by(|a, b| a.value.total_cmp(&b.value))
        {
            let by = if reversals.len() == 1 { "by" } else { "by up to" };
            let names = self.names_of_cases(factor, cases, &reversals);
            sentence += &format!(", but {second} is better with {names}, {by} {}", self.with_unit(largest));
        } else if (1..cases.len()).contains(&wins.len()) {
            sentence += ", and is not known to be worse in any";
        }
        sentence + "."
    }

    fn are_identical(&self, cases: &[RowPair]) -> bool {
        cases.iter().all(|case| self.run.counters(case.leading) == self.run.counters(case.second))
    }

    /// What tells the `chosen` ones from the other `cases`, such as `primary_bias=0.5`.
    fn names_of_cases(&self, factor: &Factor, cases: &[RowPair], chosen: &[RowPair]) -> String {
        let rows: Vec<usize> = cases.iter().map(|case| case.leading).collect();
        let names: HashMap<usize, String> =
            rows.iter().copied().zip(differences(self.run.design(), &rows, &[factor])).collect();
        listed(chosen.iter().map(|case| names[&case.leading].replace(", ", ",")))
    }
}

/// A case for each context that has both values.
fn cases(settings: &[Setting], leading: &str, second: &str) -> Vec<RowPair> {
    let with_value = |value| settings.iter().filter(move |setting| setting.value == value);
    let second_rows: HashMap<&Vec<String>, usize> =
        with_value(second).map(|setting| (&setting.context, setting.row)).collect();
    let case = |setting: &Setting| Some(RowPair { leading: setting.row, second: *second_rows.get(&setting.context)? });
    with_value(leading).filter_map(case).collect()
}
