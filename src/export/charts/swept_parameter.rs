//! The values that a swept parameter takes in some rows, as the axis of a chart needs them.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::experiment::{Design, Factor};

/// Up to this many numbers can be spaced evenly, with a label each.
const MAX_EVENLY_SPACED: usize = 16;
/// Numbers that are closer than this share of their range would run together on a linear axis.
const MIN_GAP_SHARE: f64 = 0.03;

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
        let mut names = Vec::new();
        let mut indices = HashMap::new();
        let mut indices_by_name = HashMap::new();
        for (row, name) in named_rows {
            let index = *indices_by_name.entry(name.clone()).or_insert(names.len());
            if index == names.len() {
                names.push(name);
            }
            indices.insert(row, index);
        }
        Self { names, indices }
    }

    pub fn contains(&self, row: usize) -> bool {
        self.indices.contains_key(&row)
    }

    pub fn index_of(&self, row: usize) -> usize {
        self.indices[&row]
    }

    /// The indices of the first `count` categories, put in the order that the experiment gives them.
    pub fn first_in_row_order(&self, count: usize) -> Vec<usize> {
        let first_row = |index: usize| self.indices.iter().filter(|&(_, &own)| own == index).map(|(&row, _)| row).min();
        let mut indices: Vec<usize> = (0..count.min(self.names.len())).collect();
        indices.sort_by_cached_key(|&index| first_row(index));
        indices
    }
}

pub(super) struct SweptParameter<'a> {
    pub factor: &'a Factor,
    /// Numbers are in ascending order, and words in the experiment's order.
    pub values: Categories,
    /// The same values as numbers, if they all are numbers.
    numbers: Option<Vec<f64>>,
}

impl<'a> SweptParameter<'a> {
    /// The swept parameters that vary within `rows`: numbers before words, and then those with the most values.
    pub fn all(design: &'a Design, rows: &[usize]) -> Vec<Self> {
        let mut parameters: Vec<Self> =
            design.swept.iter().filter_map(|factor| Self::new(design, factor, rows)).collect();
        parameters.sort_by_key(|parameter| (!parameter.is_numeric(), Reverse(parameter.values.names.len())));
        parameters
    }

    /// None unless `factor` takes several values in those of `rows` that set it.
    fn new(design: &Design, factor: &'a Factor, rows: &[usize]) -> Option<Self> {
        let mut values = Vec::new();
        for &row in rows {
            let is_set = design.variant_of(row, factor).is_none_or(|variant| variant.set.contains_key(factor.key()));
            if is_set && let Some(value) = design.value(row, factor) {
                values.push((row, value));
            }
        }

        values.sort_by_key(|&(row, _)| row);
        if values.iter().all(|(_, value)| number(value).is_some()) {
            let size = |value: &str| number(value).unwrap_or_default();
            values.sort_by(|(_, a), (_, b)| size(a).total_cmp(&size(b)));
        }

        let values = Categories::new(values);
        let numbers = values.names.iter().map(|value| number(value)).collect();
        (values.names.len() > 1).then_some(Self { factor, values, numbers })
    }

    pub fn is_numeric(&self) -> bool {
        self.numbers.is_some()
    }

    /// The values as numbers, if a linear axis suits them. It does not suit 0.5, 0.9, 0.99 and 1, for example.
    pub fn linear_positions(&self) -> Option<&[f64]> {
        let numbers = self.numbers.as_deref()?;
        let min_gap = MIN_GAP_SHARE * (numbers.last()? - numbers.first()?);
        let is_crowded = numbers.windows(2).any(|pair| pair[1] - pair[0] < min_gap);
        if is_crowded && numbers.len() <= MAX_EVENLY_SPACED { None } else { Some(numbers) }
    }
}

fn number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite())
}
