//! The strength of each attack against the time that it takes.

use super::common::{BARS, Note, result_of, run_chart};
use super::row_curves::RowCurves;
use crate::export::draw::{Body, Chart, CurvePoint, Curves, XScale};
use crate::results::RunAnalysis;

/// The labels of a logarithmic axis, which starts at [`SHORTEST_SECONDS`].
const DECADES: [&str; 10] = ["0.1 µs", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s", "100 s"];
const SHORTEST_SECONDS: f64 = 1e-7;

pub(super) fn cost(run: &RunAnalysis) -> Option<Chart> {
    let attacks = &run.design().attacks;
    if run.design().is_match() || attacks.iter().all(|attack| attack.strategy == attacks[0].strategy) {
        return None;
    }

    let mut note = Note::about_intervals(BARS);
    let chosen = RowCurves::new(run, &mut note);
    note.add_adjustment(run, &chosen.rows());
    note.add("The times are those of play in this run, on its machine.");
    let x_title = "time for one game on one thread (log scale)";
    let curves = chosen.plot(x_title, run.measure().axis_label(), |row| {
        let seconds = run.time(row).as_secs_f64() / run.tally(row).games() as f64;
        let decades = (seconds / SHORTEST_SECONDS).log10().max(0.0);
        vec![CurvePoint { x: decades, y: result_of(run, row) }]
    });
    let curves = Curves { x_scale: XScale::Labelled(DECADES.map(String::from).into()), reference: None, ..curves };
    Some(run_chart(run, "Strength against cost", note, Body::Curves(curves)))
}
