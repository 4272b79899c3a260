//! Coloured tiles: matrices, heat maps and boards.

use plotters::style::RGBColor;

use super::canvas::{Area, Canvas};
use super::colours::{FAINT, INK, Palette, readable_on};
use super::scale::Scale;
use super::{INNER_WIDTH, Plot, Style};
use crate::game::{Berth, Board};

const KEY_HEIGHT: i32 = 84;

/// Panels with the same rows and columns.
pub(crate) struct Grids {
    pub panels: Vec<Grid>,
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    pub x_axis: String,
    pub y_axis: String,
    pub is_square: bool,
    pub key: Key,
}

pub(crate) struct Grid {
    pub title: String,
    /// In reading order.
    pub tiles: Vec<Option<Tile>>,
    /// Ships to outline.
    pub ships: Vec<Berth>,
}

pub(crate) struct Tile {
    /// What the key turns into a colour.
    pub value: f64,
    /// Written on the tile where there is room.
    pub text: String,
}

pub(crate) enum Key {
    /// A scale of colours, and what it measures.
    Bar(Palette, String),
    /// The colour and the meaning of the values 0, 1, 2 and so on.
    Swatches(Vec<(RGBColor, &'static str)>),
}

pub(super) struct LaidOut<'a> {
    grids: &'a Grids,
    per_line: i32,
    titles: Vec<Vec<String>>,
    row_labels: Vec<Vec<String>>,
    /// The room left of the tiles and above them.
    indent: (i32, i32),
    tile: (i32, i32),
    scale: Scale,
}

impl Grids {
    pub fn of_boards(board: Board, panels: Vec<Grid>, key: Key) -> Self {
        Self {
            panels,
            columns: board.cells().take(board.columns.into()).map(|cell| cell.column_letter().into()).collect(),
            rows: (1..=board.rows).map(|row| row.to_string()).collect(),
            x_axis: "column".into(),
            y_axis: "row".into(),
            is_square: true,
            key,
        }
    }

    pub(super) fn lay_out(&self) -> LaidOut<'_> {
        let (columns, rows) = (self.columns.len().max(1) as i32, self.rows.len().max(1) as i32);
        let per_line = match self.panels.len() {
            0 | 1 => 1,
            2 | 4 => 2,
            _ => 2 + i32::from(columns <= 12),
        };
        let width = INNER_WIDTH / per_line;
        let row_labels: Vec<_> = self
            .rows
            .iter()
            .map(|label| Style::TICK.wrap(label, width * 2 / 5, if rows > 20 { 1 } else { 2 }))
            .collect();
        let left = Style::TICK.widest(row_labels.iter().flatten()) + 10;
        let across = ((width - left - 20) / columns).clamp(1, if self.is_square { 64 } else { 160 });
        let down = if self.is_square { across.min(1100 / rows) } else { (1000 / rows).clamp(1, 48) };
        let titles: Vec<_> =
            self.panels.iter().map(|panel| Style::HEADING.wrap(&panel.title, width - left - 20, 3)).collect();
        let title_lines = titles.iter().filter(|lines| !lines[0].is_empty()).map(Vec::len).max().unwrap_or(0) as i32;
        let values = self.panels.iter().flat_map(|panel| &panel.tiles).flatten().map(|tile| tile.value);
        let scale = match self.key {
            Key::Bar(Palette::Around(middle), _) => {
                Scale::covering(values.flat_map(|value| [value, 2.0 * middle - value]), 0.0)
            }
            _ => Scale::covering(values, 0.0),
        };
        let (indent, tile) =
            ((left, title_lines * Style::HEADING.size + 8), (if self.is_square { down } else { across }, down));
        LaidOut { grids: self, per_line, titles, row_labels, indent, tile, scale }
    }
}

impl LaidOut<'_> {
    fn pitch(&self) -> i32 {
        self.indent.1 + self.tile.1 * self.grids.rows.len() as i32 + 40
    }

    fn colour(&self, value: f64) -> RGBColor {
        match &self.grids.key {
            Key::Bar(palette, _) => palette.at(self.scale.share(value)),
            Key::Swatches(swatches) => swatches[value as usize].0,
        }
    }

    fn draw_panel(&self, canvas: &mut Canvas, panel: &Grid, (left, top): (i32, i32)) {
        let (columns, (width, height)) = (self.grids.columns.len(), self.tile);
        let gap = i32::from(width.min(height) > 8);
        let area_of = |column: usize, row: usize| {
            let (left, top) = (left + column as i32 * width, top + row as i32 * height);
            Area { left, top, right: left + width - gap, bottom: top + height - gap }
        };
        let texts = || panel.tiles.iter().flatten().map(|tile| &tile.text);
        let style = [22, 19, 16]
            .map(|size| Style { size, ..Style::LABEL })
            .into_iter()
            .find(|style| style.size <= height && style.widest(texts()) + 3 <= width);
        for (index, tile) in panel.tiles.iter().enumerate() {
            let (area, colour) = (
                area_of(index % columns, index / columns),
                tile.as_ref().map_or(FAINT, |tile| self.colour(tile.value)),
            );
            canvas.fill(area, colour, 1.0);
            if let Some((tile, style)) = tile.as_ref().zip(style) {
                canvas.text(&tile.text, Style { colour: readable_on(colour), ..style }, area.centre(), 0.5);
            }
        }
        for ship in &panel.ships {
            let [from, to] = [ship.start(), ship.end()].map(|cell| area_of(cell.column().into(), cell.row().into()));
            let [left, top, right, bottom] = [from.left + 1, from.top + 1, to.right - 2, to.bottom - 2].map(f64::from);
            let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
            corners.windows(2).for_each(|side| canvas.stroke(side[0], side[1], 3.0, INK));
        }
        let every = |room: i32, pitch: i32| (room as usize).div_ceil(pitch as usize);
        for (row, label) in self.row_labels.iter().enumerate().step_by(every(18, height)) {
            canvas.lines(label, Style::TICK, (left - 8, area_of(0, row).centre().1), 1.0);
        }
        let labels: Vec<String> =
            self.grids.columns.iter().map(|label| Style::TICK.fit(label, (width - 6).max(70))).collect();
        for (column, label) in labels.iter().enumerate().step_by(every(Style::TICK.widest(&labels) + 5, width)) {
            canvas.text(
                label,
                Style::TICK,
                (area_of(column, 0).centre().0, area_of(0, self.grids.rows.len()).top + 14),
                0.5,
            );
        }
    }

    fn draw_key(&self, canvas: &mut Canvas, area: Area) {
        match &self.grids.key {
            Key::Bar(palette, measure) => {
                let bar =
                    Area { left: area.left + 20, right: area.left + 520, top: area.top + 34, bottom: area.top + 52 };
                canvas.text(
                    &Style::LABEL.fit(measure, area.width() - 20),
                    Style::LABEL,
                    (bar.left, area.top + 16),
                    0.0,
                );
                for x in bar.left..bar.right {
                    canvas.upright(x.into(), bar, palette.at(f64::from(x - bar.left) / f64::from(bar.width())));
                }
                for (value, label) in self.scale.ticks(7, false) {
                    canvas.text(
                        &label,
                        Style::TICK,
                        (self.scale.pixel(value, bar.left, bar.right) as i32, bar.bottom + 16),
                        0.5,
                    );
                }
            }
            Key::Swatches(swatches) => {
                let mut left = area.left;
                for &(colour, meaning) in swatches {
                    canvas.fill(
                        Area { left, right: left + 24, top: area.top + 24, bottom: area.top + 48 },
                        colour,
                        1.0,
                    );
                    canvas.text(meaning, Style::LABEL, (left + 32, area.top + 36), 0.0);
                    left += Style::LABEL.width(meaning) + 64;
                }
            }
        }
    }
}

impl Plot for LaidOut<'_> {
    fn height(&self) -> i32 {
        30 + self.pitch() * (self.titles.len() as u32).div_ceil(self.per_line as u32) as i32 + 18 + KEY_HEIGHT
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        let (width, tiles_width) = (area.width() / self.per_line, self.tile.0 * self.grids.columns.len() as i32);
        canvas.text(&Style::LABEL.fit(&self.grids.y_axis, area.width()), Style::LABEL, (area.left, area.top + 12), 0.0);
        for (index, (panel, title)) in (0..).zip(self.grids.panels.iter().zip(&self.titles)) {
            let corner = (
                area.left + index % self.per_line * width + self.indent.0,
                area.top + 30 + index / self.per_line * self.pitch() + self.indent.1,
            );
            canvas.lines(title, Style::HEADING, (corner.0, corner.1 - self.indent.1 / 2 - 2), 0.0);
            self.draw_panel(canvas, panel, corner);
        }
        let (x_axis, key_top) = (Style::LABEL.fit(&self.grids.x_axis, 600), area.bottom - KEY_HEIGHT);
        let middle = area.left + self.indent.0 + ((self.per_line - 1) * width + tiles_width) / 2;
        canvas.text(
            &x_axis,
            Style::LABEL,
            (middle.max(area.left + Style::LABEL.width(&x_axis) / 2), key_top - 14),
            0.5,
        );
        self.draw_key(canvas, Area { top: key_top, ..area });
    }
}
