//! Line charts with a curve for each of the best rows.

use std::collections::HashMap;

use itertools::Itertools;

use super::common::{MAX_CASES, Note, at_most, forfeit_mark, row_labels};
use crate::export::draw::{Curve, CurvePanel, CurvePoint, Curves, LegendEntry, SERIES, XScale};
use crate::results::RunAnalysis;
use crate::results::labels::differences;

/// The rows that get a curve.
pub(super) struct RowCurves {
    /// The name of each colour.
    names: Vec<String>,
    panels: Vec<Panel>,
}

struct Panel {
    title: String,
    /// The row of each colour, if it has one here.
    rows: Vec<Option<usize>>,
}

impl RowCurves {
    /// One panel if there is a colour for each row, and otherwise one for each case. If rows are left out, `note` is
    /// made to say so.
    pub fn new(run: &RunAnalysis, note: &mut Note) -> Self {
        let cases = run.cases();
        let chosen = if run.ranking.len() <= SERIES.len() || cases.len() == 1 {
            let rows = at_most(SERIES.len(), &run.ranking);
            let panel = Panel { title: String::new(), rows: rows.iter().copied().map(Some).collect() };
            Self { names: row_labels(run, rows, &run.ranking), panels: vec![panel] }
        } else {
            Self::by_case(run, &cases)
        };
        note.add_best_rows(run, &chosen.rows());
        chosen
    }

    /// A colour stands for the same strategy in every panel.
    fn by_case(run: &RunAnalysis, cases: &[Vec<usize>]) -> Self {
        let shown = at_most(MAX_CASES, cases);
        let names_by_case = shown.iter().map(|rows| differences(run.design(), rows, &[])).collect_vec();
        let name_of: HashMap<_, _> = shown.iter().flatten().zip(names_by_case.iter().flatten()).collect();
        let names = run.leaders_first().into_iter().filter_map(|row| name_of.get(&row).copied());
        let names = names.unique().take(SERIES.len()).cloned().collect_vec();

        let mut panels = Vec::new();
        for (rows, own_names) in shown.iter().zip(names_by_case) {
            let title = run.case_name(rows[0]);
            let row_called = |name: &String| Some(rows[own_names.iter().position(|own| own == name)?]);
            let rows = names.iter().map(row_called).collect_vec();
            let mark = forfeit_mark(run, &rows.iter().flatten().copied().collect_vec());
            panels.push(Panel { title: title + mark, rows });
        }
        Self { names, panels }
    }

    pub fn rows(&self) -> Vec<usize> {
        self.panels.iter().flat_map(|panel| &panel.rows).flatten().copied().collect()
    }

    /// The curves on a numeric x axis, with a line at y = 0.
    pub fn plot(self, x_title: &str, y_title: &str, points_of_row: impl Fn(usize) -> Vec<CurvePoint>) -> Curves {
        let curve =
            |(row, colour): (Option<usize>, _)| Some(Curve { colour, points: points_of_row(row?), marks: Vec::new() });
        let panel = |Panel { title, rows }| CurvePanel {
            title,
            curves: rows.into_iter().zip(SERIES).filter_map(curve).collect(),
        };
        let legend = self.names.into_iter().zip(SERIES).map(|(name, colour)| LegendEntry { colour, name });
        Curves {
            panels: self.panels.into_iter().map(panel).collect(),
            legend: legend.filter(|entry| !entry.name.is_empty()).collect(),
            x_title: x_title.into(),
            y_title: y_title.into(),
            x_scale: XScale::Numeric,
            reference: Some(0.0),
        }
    }
}
