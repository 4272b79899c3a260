//! Named estimates, one under the other, each a dot with its interval.

use super::canvas::{Area, Canvas};
use super::colours::{FAINT, GREY, PAPER, SERIES};
use super::scale::Scale;
use super::{Plot, Style};
use crate::export::numbers::plus_minus;
use crate::stats::Estimate;

const WIDEST_LABEL: i32 = 480;
const HEADING_HEIGHT: i32 = 38;

pub(crate) struct Dots {
    pub items: Vec<(String, Estimate)>,
    /// Each with the item that it stands above.
    pub headings: Vec<(usize, String)>,
    pub axis: String,
    /// A value to mark with a line.
    pub reference: Option<f64>,
}

pub(super) struct LaidOut<'a> {
    dots: &'a Dots,
    labels: Vec<Vec<String>>,
    pitch: i32,
}

impl Dots {
    pub(super) fn lay_out(&self) -> LaidOut<'_> {
        let labels: Vec<_> = self.items.iter().map(|(label, _)| Style::LABEL.wrap(label, WIDEST_LABEL, 3)).collect();
        let lines = labels.iter().map(Vec::len).max().unwrap_or(1) as i32;
        LaidOut { dots: self, pitch: lines * Style::LABEL.size + if labels.len() > 16 { 6 } else { 16 }, labels }
    }
}

impl Plot for LaidOut<'_> {
    fn height(&self) -> i32 {
        self.pitch * self.labels.len() as i32 + HEADING_HEIGHT * self.dots.headings.len() as i32 + 66
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        let Dots { items, headings, axis, reference } = self.dots;
        let figures: Vec<String> = items.iter().map(|(_, estimate)| plus_minus(*estimate)).collect();
        let left = area.left + Style::LABEL.widest(self.labels.iter().flatten()) + 20;
        let plot =
            Area { left, right: area.right - Style::TICK.widest(&figures) - 24, bottom: area.bottom - 66, ..area };
        let scale = Scale::covering(items.iter().flat_map(|(_, estimate)| estimate.ends()).chain(*reference), 0.05);
        let x = |value| scale.pixel(value, plot.left, plot.right);
        for (value, label) in scale.ticks(plot.width() / 80, false) {
            canvas.upright(x(value), plot, FAINT);
            canvas.text(&label, Style::TICK, (x(value) as i32, plot.bottom + 16), 0.5);
        }
        canvas.level(plot.bottom.into(), plot, GREY);
        reference.iter().for_each(|&value| canvas.upright(x(value), plot, GREY));
        canvas.text(
            &Style::LABEL.fit(axis, plot.width() + 200),
            Style::LABEL,
            (plot.centre().0, plot.bottom + 48),
            0.5,
        );
        let mut top = plot.top;
        for (index, (_, estimate)) in items.iter().enumerate() {
            if let Some((_, heading)) = headings.iter().find(|heading| heading.0 == index) {
                canvas.fill(Area { top, bottom: top + HEADING_HEIGHT, ..area }, PAPER, 1.0);
                canvas.text(
                    &Style::HEADING.fit(heading, area.width()),
                    Style::HEADING,
                    (area.left, top + HEADING_HEIGHT / 2),
                    0.0,
                );
                top += HEADING_HEIGHT;
            }
            let middle = top + self.pitch / 2;
            top += self.pitch;
            let (y, [low, high]) = (f64::from(middle), estimate.ends());
            canvas.level(y, plot, FAINT);
            canvas.lines(&self.labels[index], Style::LABEL, (plot.left - 20, middle), 1.0);
            canvas.stroke((x(low), y), (x(high), y), 3.0, SERIES[0]);
            canvas.dot((x(estimate.value), y), SERIES[0]);
            canvas.text(&figures[index], Style::TICK, (area.right, middle), 1.0);
        }
    }
}
