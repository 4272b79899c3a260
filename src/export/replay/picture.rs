//! A game as a picture.

use std::fs;
use std::path::Path;

use super::Replay;
use crate::error::{Error, Result};
use crate::export::Picture;
use crate::export::board::{TitledBoard, picture_boards};
use crate::export::draw::{Chart, Svg, Width};

impl Replay {
    /// Writes the picture to `png_path`, and as an SVG file beside it. The user did not name that second file, so
    /// anything else of its name is left alone, and `tell` is told.
    pub(crate) fn write_pictures(&self, png_path: &Path, tell: impl FnOnce(&str)) -> Result<()> {
        let write = |path: &Path, bytes: &[u8]| fs::write(path, bytes).map_err(|cause| Error::io("write", path, cause));
        let svg = self.picture().chart.to_svg(Width::Full)?;
        write(png_path, &svg.to_png()?)?;

        let svg_path = png_path.with_extension("svg");
        let is_earlier_chart = svg_path.is_file() && fs::read(&svg_path).is_ok_and(|bytes| Svg::is_chart_file(&bytes));
        if svg_path.exists() && !is_earlier_chart {
            tell(&format!("no SVG was written, because {} exists and is not a seatrial SVG", svg_path.display()));
            return Ok(());
        }
        write(&svg_path, svg.to_file().as_bytes())
    }

    /// The boards, with the number of each shot.
    pub fn picture(&self) -> Picture {
        let boards: Vec<TitledBoard> = self.games.iter().flat_map(|game| game.boards.clone()).collect();
        let chart = Chart {
            title: self.heading(),
            notes: vec![format!("{} Numbers give the order of the shots.", self.outcome())],
            footer: self.settings(),
            body: picture_boards(self.games[0].rules.board, &boards),
        };
        Picture { name: "replay".into(), chart }
    }
}
