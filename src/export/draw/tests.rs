//! Charts of every kind, with more extreme data and text than a run is likely to give them.

#[path = "../../../tests/it/reports/text_layout.rs"]
mod text_layout;

use proptest::prelude::{Strategy, prop_assert_eq, prop_oneof, proptest};
use proptest::sample::select;
use text_layout::{Fault, faults, lines};

use super::*;
use crate::stats::Estimate;

/// What to fill a chart with.
#[derive(Debug)]
struct Filling {
    /// Used for every title, name and label.
    text: String,
    rows: usize,
    panels: usize,
    first_value: f64,
    step: f64,
}

impl Filling {
    fn plain(text: &str) -> Self {
        Self { text: text.into(), rows: 8, panels: 1, first_value: 45.0, step: 0.5 }
    }

    fn estimate(&self, index: usize) -> Estimate {
        let value = self.first_value + self.step * index as f64;
        Estimate::around(value, self.step)
    }

    fn labels(&self, count: usize) -> Vec<String> {
        vec![self.text.clone(); count]
    }

    fn chart(&self, body: Body) -> Chart {
        let text = || self.text.clone();
        Chart { title: text(), notes: self.labels(2), footer: text(), body }
    }

    fn dots(&self) -> Body {
        let dot = |&index: &usize| Dot { label: self.text.clone(), estimate: self.estimate(index) };
        let group =
            |rows: &[usize]| DotGroup { heading: Some(self.text.clone()), dots: rows.iter().map(dot).collect() };
        let rows: Vec<usize> = (0..self.rows).collect();
        Body::Dots(Dots { groups: rows.chunks(5).map(group).collect(), axis_title: self.text.clone(), reference: None })
    }

    fn curves(&self, x_scale: XScale) -> Body {
        let point = |index: usize| {
            let y = self.estimate(index);
            match x_scale {
                XScale::Numeric => CurvePoint { x: y.value, y },
                XScale::Labelled(_) | XScale::Ticks(_) => CurvePoint { x: index as f64, y },
            }
        };
        let panel = |_| CurvePanel {
            title: self.text.clone(),
            curves: vec![Curve { colour: SERIES[0], points: (0..self.rows).map(point).collect(), marks: Vec::new() }],
        };
        Body::Curves(Curves {
            panels: (0..self.panels).map(panel).collect(),
            legend: SERIES.map(|colour| LegendEntry { colour, name: self.text.clone() }).into(),
            x_title: self.text.clone(),
            y_title: self.text.clone(),
            x_scale,
            reference: None,
        })
    }

    fn grids(&self, rows: usize, columns: usize) -> Body {
        let values = || (0..rows * columns).map(|index| self.estimate(index).value);
        let scale = ColourScale::sequential(values());
        let tile = |value| Tile { colour: scale.colour(value), text: "45.67".into() };
        let panel = |_| GridPanel { title: self.text.clone(), tiles: values().map(tile).collect(), ships: Vec::new() };
        Body::Grids(Grids {
            panels: (0..self.panels).map(panel).collect(),
            columns: self.labels(columns),
            rows: self.labels(rows),
            x_title: self.text.clone(),
            y_title: self.text.clone(),
            tile_shape: TileShape::Wide,
            key: ColourKey::ColourBar { title: self.text.clone(), scale },
        })
    }

    /// A chart of each kind, in each width.
    fn svgs(&self) -> Vec<Svg> {
        let bodies = [
            self.dots(),
            self.curves(XScale::Numeric),
            self.curves(XScale::Labelled(self.labels(self.rows))),
            self.curves(XScale::Ticks((0..).map(f64::from).zip(self.labels(self.rows)).collect())),
            self.grids(self.rows, 2),
            self.grids(2, self.rows),
        ];
        let charts = bodies.map(|body| self.chart(body));
        charts.iter().flat_map(|chart| [Width::Full, Width::Narrow].map(|width| chart.to_svg(width).unwrap())).collect()
    }
}

fn samples() -> impl Strategy<Value = Filling> {
    let text = prop_oneof!["[a-z0-9]{1,12}", "[a-zA-Z0-9_=,:@ ]{20,300}", "[WM@]{300}", "[Éjg(|海 ]{1,200}"];
    let rows = select(&[1, 2, 8, 20, 40, 200]);
    let first_value = select(&[0.0, -454.0, 45.0, 1e9, -1e19]);
    let step = select(&[0.0, 1e-7, 0.03, 1.0, 2.5e6]);
    (text, rows, 1..=6usize, first_value, step).prop_map(|(text, rows, panels, first_value, step)| Filling {
        text,
        rows,
        panels,
        first_value,
        step,
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn text_is_neither_clipped_nor_overlapping(sample in samples()) {
        for svg in sample.svgs() {
            prop_assert_eq!(faults(&svg.to_file()), []);
        }
    }
}

#[test]
fn a_tall_x_label_stays_below_the_lowest_y_label() {
    // Values this close give a y axis that starts at a tick, whose label has commas below the baseline.
    let sample = Filling { first_value: 1e9, step: 0.03, ..Filling::plain(&"É".repeat(20)) };
    for svg in sample.svgs() {
        assert_eq!(faults(&svg.to_file()), []);
    }
}

#[test]
fn a_wide_tick_label_fits_beside_narrow_row_labels() {
    // A single value gives an axis that starts at a tick.
    let sample = Filling { first_value: -1e19, step: 0.0, ..Filling::plain("i") };
    for svg in sample.svgs() {
        assert_eq!(faults(&svg.to_file()), []);
    }
}

#[test]
fn the_measurement_finds_clipped_and_overlapping_text() {
    let mut chart = Filling::plain("label").chart(Filling::plain("label").dots());
    chart.title = "Title".into();
    let svg = chart.to_svg(Width::Full).unwrap().to_file();
    assert_eq!(faults(&svg), []);

    // The title is the first text.
    let moved = |dx: i32, dy: i32| svg.replacen("<text ", &format!(r#"<text transform="translate({dx} {dy})" "#), 1);
    assert_eq!(faults(&moved(-Width::Full.margin(), 0)), [Fault::Clipped("Title".into())]);
    assert_eq!(faults(&moved(0, 20 * PX)), [Fault::Overlap("Title".into(), "label".into())]);
}

#[test]
fn markup_and_control_characters_stay_text() {
    for svg in Filling::plain("</text><a b='\"'>&lt;\0\u{1b}\n\u{FFFF}]]>").svgs() {
        assert_eq!(lines(&svg.to_file())[0], "</text><a b='\"'>&lt; ]]>");
        assert!(!svg.to_html().contains("<a "));
    }
}

#[test]
fn any_text_and_any_value_can_be_drawn() {
    for text in ["", " ", "שלום abc مرحبا", "\u{202E}abc\u{2029}d\u{200D}", "e\u{301}\u{301}🚢"] {
        let sample = Filling::plain(text);
        sample.chart(sample.dots()).to_svg(Width::Full).unwrap().to_png().unwrap();
    }
    for first_value in [f64::NAN, f64::INFINITY, f64::MIN] {
        for svg in (Filling { first_value, ..Filling::plain("label") }).svgs() {
            assert_eq!(faults(&svg.to_file()), []);
        }
    }
    for svg in (Filling { rows: 0, ..Filling::plain("label") }).svgs() {
        assert_eq!(faults(&svg.to_file()), []);
    }
}
