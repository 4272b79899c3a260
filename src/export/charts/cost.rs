//! What an attack's strength costs in time.

use super::ChartContext;
use crate::export::draw::{Body, Chart, Curve, Curves, Panel, SERIES};

const DECADES: [&str; 10] = ["0.1 µs", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s", "100 s"];

impl ChartContext<'_> {
    pub(super) fn cost(&self) -> Option<Chart> {
        let attacks = &self.analysis.design().attacks;
        if self.is_match() || attacks.iter().all(|attack| attack.strategy == attacks[0].strategy) {
            return None;
        }
        let (rows, legend, remark) = self.best(SERIES.len());
        let point = |(colour, &row): (usize, &usize)| {
            let decade =
                (1e7 * self.analysis.time(row).as_secs_f64() / self.analysis.tally(row).games() as f64).log10();
            Curve { colour, points: vec![(decade.max(0.0), self.figure(row))] }
        };
        let curves = Curves {
            panels: vec![Panel { title: String::new(), curves: rows.iter().enumerate().map(point).collect() }],
            legend,
            x_axis: "time for one game on one thread (log scale)".into(),
            y_axis: self.measure().into(),
            steps: DECADES.map(String::from).into(),
            reference: None,
        };
        let note = format!("Bars are 95% intervals. The times are those of this run, on its machine.{remark}");
        Some(self.chart("cost", "Strength against cost", note, Body::Curves(curves)))
    }
}
