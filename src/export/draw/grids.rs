//! Grids of coloured tiles: matrices, heat maps and boards.

use plotters::prelude::{Color, PathElement, RGBColor, Rectangle};
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, LABEL_DISTANCE, Margins, Plot, X_LABELS_HEIGHT, draw_x_labels};
use super::canvas::{Canvas, PanelLayout};
use super::colours::{ColourScale, text_colour_on};
use super::legend::{LegendEntry, Symbol, draw_colour_bar, draw_legend};
use super::style::{Area, DrawResult, LIGHT_GREY, NEAR_BLACK, PX, Width};
use super::text::{Font, WrappedText};
use crate::export::numbers::fixed;
use crate::game::{Berth, Board};
use crate::stats::Estimate;

const MIN_RIGHT_MARGIN: i32 = 20 * PX;
const MAX_PLOT_HEIGHT: i32 = 1050 * PX;
const MAX_SQUARE_SIDE: i32 = 64 * PX;
const MAX_TILE_WIDTH: i32 = 160 * PX;
const MAX_TILE_HEIGHT: i32 = 48 * PX;
/// Smaller tiles have no gap between them.
const MIN_SEPARATED_TILE: i32 = 9 * PX;
/// The tiles of a panel use the first of these font sizes at which all of their text fits.
const TILE_FONT_SIZES: [i32; 3] = [16 * PX, 14 * PX, 12 * PX];
/// With more rows than this, a row's label has one line and not two.
const MAX_TALL_ROWS: usize = 20;
/// With more columns than this, at most two panels go side by side.
const MAX_NARROW_COLUMNS: usize = 12;
/// With a longer label for a row than this, no panels go side by side.
const MAX_SHORT_LABEL: i32 = 120 * PX;

/// Panels with the same rows and columns.
pub(crate) struct Grids {
    pub panels: Vec<GridPanel>,
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    pub x_title: String,
    pub y_title: String,
    pub tile_shape: TileShape,
    pub key: ColourKey,
}

pub(crate) enum TileShape {
    Square,
    Wide,
}

pub(crate) struct GridPanel {
    /// The panel's title, which may be empty.
    pub title: String,
    /// The tiles, in reading order.
    pub tiles: Vec<Tile>,
    /// Ships to outline.
    pub ships: Vec<Berth>,
}

#[derive(Clone)]
pub(crate) struct Tile {
    pub colour: RGBColor,
    /// Written on the tile if there is room.
    pub text: String,
}

/// What the colours of the tiles mean.
pub(crate) enum ColourKey {
    ColourBar { title: String, scale: ColourScale },
    Legend(Vec<LegendEntry>),
}

impl Tile {
    /// A tile with no value.
    pub const EMPTY: Self = Self { colour: LIGHT_GREY, text: String::new() };

    /// A tile that shows the value of `estimate` by its colour, and in digits to this many decimal `places`.
    pub fn of(estimate: Option<Estimate>, scale: &ColourScale, places: usize) -> Self {
        let Some(Estimate { value, .. }) = estimate else { return Self::EMPTY };
        Self { colour: scale.colour(value), text: fixed(value, places) }
    }
}

/// The axis, labels and sizes that all panels of one chart share.
struct GridLayout {
    x_axis: Axis,
    y_labels: Vec<WrappedText>,
    margins: Margins,
    tile_width: i32,
    tile_height: i32,
}

impl Grids {
    pub fn of_boards(board: Board, panels: Vec<GridPanel>, key: ColourKey) -> Self {
        Self {
            panels,
            columns: board.column_letters().map(String::from).collect(),
            rows: (1..=board.rows).map(|row| row.to_string()).collect(),
            x_title: "column".into(),
            y_title: "row".into(),
            tile_shape: TileShape::Square,
            key,
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) -> DrawResult {
        let per_row = match self.panels.len() {
            _ if canvas.width == Width::Narrow || Font::TICK.max_width(&self.rows) > MAX_SHORT_LABEL => 1,
            0 | 1 => 1,
            2 | 4 => 2,
            _ if self.columns.len() > MAX_NARROW_COLUMNS => 2,
            _ => 3,
        };
        let content_width = canvas.width.content();
        let panel_width = content_width / per_row as i32;
        let grid = self.layout(panel_width);
        let layout = PanelLayout {
            per_row,
            plot_height: grid.tile_height * self.rows.len().max(1) as i32,
            title_width: panel_width - grid.margins.left - MIN_RIGHT_MARGIN,
            title_x: grid.margins.left,
            title_anchor: HPos::Left,
        };

        canvas.paragraph(&self.y_title, Font::LABEL, 1)?;
        let titles = self.panels.iter().map(|panel| &panel.title);
        canvas.panels(titles, layout, |index, area| self.draw_panel(area, &grid, &self.panels[index]))?;
        canvas.x_axis_title(&self.x_title, grid.margins.left + grid.margins.inner_width(content_width) / 2)?;

        match &self.key {
            ColourKey::ColourBar { title, scale } => draw_colour_bar(canvas, title, scale),
            ColourKey::Legend(entries) => draw_legend(canvas, Symbol::Square, entries),
        }
    }

    fn layout(&self, panel_width: i32) -> GridLayout {
        let max_lines = if self.rows.len() > MAX_TALL_ROWS { 1 } else { 2 };
        let y_labels: Vec<WrappedText> =
            self.rows.iter().map(|label| Font::TICK.wrap(label, panel_width * 2 / 5, max_lines)).collect();
        let x_axis = Axis::labelled(-0.5..self.columns.len() as f64 - 0.5, &self.columns);
        let margins = x_axis.margins(WrappedText::max_width(&y_labels) + LABEL_DISTANCE, MIN_RIGHT_MARGIN);

        let columns = self.columns.len().max(1) as i32;
        let rows = self.rows.len().max(1) as i32;
        let mut tile_width = (margins.inner_width(panel_width) / columns).clamp(1, MAX_TILE_WIDTH);
        let mut tile_height = (MAX_PLOT_HEIGHT / rows).max(1);
        match self.tile_shape {
            TileShape::Square => {
                tile_width = tile_width.min(tile_height).min(MAX_SQUARE_SIDE);
                tile_height = tile_width;
            }
            TileShape::Wide => tile_height = tile_height.min(MAX_TILE_HEIGHT),
        }

        // What the tiles leave over goes to the right margin.
        let plot_width = tile_width * columns;
        let margins = Margins { right: panel_width - margins.left - plot_width, ..margins };
        GridLayout { x_axis: x_axis.thinned(plot_width), y_labels, margins, tile_width, tile_height }
    }

    /// In the plot's coordinates a tile is a unit square, centred on its column and row.
    fn draw_panel(&self, area: &Area, grid: &GridLayout, panel: &GridPanel) -> DrawResult {
        let mut plot = grid.margins.plot(area, grid.x_axis.clone(), Axis::lines(self.rows.len()), X_LABELS_HEIGHT)?;
        draw_x_labels(&mut plot)?;
        grid.draw_y_labels(area)?;

        let font = grid.tile_font(panel);
        for (index, tile) in panel.tiles.iter().enumerate() {
            let column = index % self.columns.len();
            let line = index / self.columns.len();
            plot.draw_series([grid.rectangle(column as f64, line as f64, tile.colour)])?;

            if let Some(font) = font {
                let text = Font { colour: text_colour_on(tile.colour), ..font }.wrap(&tile.text, grid.tile_width, 1);
                text.draw(area, grid.tile_centre(column, line), HPos::Center)?;
            }
        }

        for ship in &panel.ships {
            grid.draw_outline(&mut plot, ship)?;
        }
        Ok(())
    }
}

impl GridLayout {
    /// The middle of a tile, measured from the top left of the area under the panel's title.
    fn tile_centre(&self, column: usize, line: usize) -> (i32, i32) {
        let x = self.margins.left + self.tile_width * column as i32 + self.tile_width / 2;
        let y = self.tile_height * line as i32 + self.tile_height / 2;
        (x, y)
    }

    fn rectangle(&self, x: f64, y: f64, colour: RGBColor) -> Rectangle<(f64, f64)> {
        let mut rectangle = Rectangle::new([(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)], colour.filled());
        if self.tile_width.min(self.tile_height) >= MIN_SEPARATED_TILE {
            let margin = PX as u32 / 2;
            rectangle.set_margin(margin, margin, margin, margin);
        }
        rectangle
    }

    fn tile_font(&self, panel: &GridPanel) -> Option<Font> {
        let texts = || panel.tiles.iter().map(|tile| &tile.text);
        let fits =
            |font: &Font| font.line_height() <= self.tile_height && font.max_width(texts()) + 3 * PX <= self.tile_width;
        TILE_FONT_SIZES.into_iter().map(|size| Font { size, ..Font::LABEL }).find(fits)
    }

    /// Labels every row of tiles, or every nth if the tiles are too low. These are not tick labels of plotters, since
    /// those cannot wrap.
    fn draw_y_labels(&self, area: &Area) -> DrawResult {
        // Lines have some space built in, which neighbouring labels can share.
        let label_height = (WrappedText::max_height(&self.y_labels) - 3 * PX).max(1);
        let step = (label_height as usize).div_ceil(self.tile_height as usize);
        for (line, label) in self.y_labels.iter().enumerate().step_by(step) {
            let (_, y) = self.tile_centre(0, line);
            label.draw(area, (self.margins.left - LABEL_DISTANCE, y), HPos::Right)?;
        }
        Ok(())
    }

    fn draw_outline(&self, plot: &mut Plot, ship: &Berth) -> DrawResult {
        // The line stays inside the ship's tiles, so that ships that touch have a line each.
        let reach = 0.5 - f64::from(2 * PX) / f64::from(self.tile_width);
        let left = f64::from(ship.start().column()) - reach;
        let right = f64::from(ship.end().column()) + reach;
        let top = f64::from(ship.start().row()) - reach;
        let bottom = f64::from(ship.end().row()) + reach;

        let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        plot.draw_series([PathElement::new(corners, NEAR_BLACK.stroke_width(3 * PX as u32))])?;
        Ok(())
    }
}
