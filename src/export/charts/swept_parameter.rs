//! The values that a swept parameter takes in some rows, as the axis of a chart needs them.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexSet;

use crate::experiment::{Design, Factor};
use crate::input::as_number;
use crate::results::RunAnalysis;

/// Rows sorted into categories by a name.
pub(super) struct Categories {
    /// The distinct names, in the order of their first appearance.
    pub names: Vec<String>,
    /// For each row, the index of its name.
    indices: HashMap<usize, usize>,
}

impl Categories {
    /// Takes each row with its name.
    pub fn new(named_rows: impl IntoIterator<Item = (usize, String)>) -> Self {
        let mut names = IndexSet::new();
        let indices = named_rows.into_iter().map(|(row, name)| (row, names.insert_full(name).0)).collect();
        Self { names: names.into_iter().collect(), indices }
    }

    pub fn contains(&self, row: usize) -> bool {
        self.indices.contains_key(&row)
    }

    pub fn index_of(&self, row: usize) -> usize {
        self.indices[&row]
    }

    /// `indices` of categories, put in the order that the experiment gives them.
    pub fn in_row_order(&self, mut indices: Vec<usize>) -> Vec<usize> {
        let first_row = |index: usize| self.indices.iter().filter(|&(_, &own)| own == index).map(|(&row, _)| row).min();
        indices.sort_by_cached_key(|&index| first_row(index));
        indices
    }
}

pub(super) struct SweptParameter<'a> {
    pub factor: &'a Factor,
    /// Numbers are in ascending order, and words follow them in the experiment's order.
    pub values: Categories,
    /// Those of `values` that are numbers, which come first in it.
    pub numbers: Vec<f64>,
}

impl<'a> SweptParameter<'a> {
    /// The swept parameters that vary within `rows`, those that suit an axis best first.
    ///
    /// The first is a number, if there is one. Of two, the one with more values is first. Of more, a chart has
    /// room for only two, so they go by their effects.
    pub fn all(run: &'a RunAnalysis, rows: &[usize]) -> Vec<Self> {
        let design = run.design();
        let mut parameters: Vec<Self> =
            design.swept.iter().filter_map(|factor| Self::new(design, factor, rows)).collect();

        parameters.sort_by_key(|parameter| Reverse(parameter.values.names.len()));
        if parameters.len() > 2
            && let Some(sweep) = run.sweeps.iter().find(|sweep| sweep.rows.contains(&rows[0]))
        {
            let share = |parameter: &Self| sweep.main_effect(parameter.factor).map_or(0.0, |effect| effect.share);
            parameters.sort_by(|a, b| share(b).total_cmp(&share(a)));
        }

        if let Some(x) = parameters.iter().position(Self::is_numeric) {
            parameters[..=x].rotate_right(1);
        }
        parameters
    }

    /// None unless `factor` takes several values in those of `rows` that set it.
    fn new(design: &Design, factor: &'a Factor, rows: &[usize]) -> Option<Self> {
        let mut values = Vec::new();
        for &row in rows {
            match design.variant_of(row, factor) {
                Some(variant) if !variant.set.contains_key(factor.key()) => {}
                Some(variant) if variant.is_switched_off(factor.key()) => values.push((row, "(off)".into())),
                _ => values.extend(design.value(row, factor).map(|value| (row, value))),
            }
        }

        let position = |value: &str| as_number(value).unwrap_or(f64::INFINITY);
        values.sort_by_key(|&(row, _)| row);
        values.sort_by(|(_, a), (_, b)| position(a).total_cmp(&position(b)));

        let values = Categories::new(values);
        let numbers = values.names.iter().map_while(|value| as_number(value)).collect();
        (values.names.len() > 1).then_some(Self { factor, values, numbers })
    }

    /// Whether it has the numbers for a line. It may have words too.
    pub fn is_numeric(&self) -> bool {
        self.numbers.len() > 1
    }
}
