//! A finished chart: as an SVG file, as an element of a page, and as a PNG.

use std::fmt::Display;
use std::sync::LazyLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

use super::style::{PX, Width};
use super::text::FONT_FACES;
use crate::error::{Error, Result};

/// Only the embedded font is loaded, so a PNG does not depend on the fonts of the machine.
static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = Database::new();
        for (_, bytes) in FONT_FACES {
            fonts.load_font_data(bytes.to_vec());
        }
        fonts
    })
});

/// How every chart starts, which tells it from other SVG files.
const ROOT_START: &str = r#"<svg class="seatrial-chart""#;

/// What plotters has no setting for. Without `geometricPrecision`, a browser rounds the widths of scaled glyphs.
const ROOT_STYLE: &str = r#"stroke-linecap="round" stroke-linejoin="round" text-rendering="geometricPrecision""#;

pub(crate) struct Svg {
    /// The content of the root element.
    elements: String,
    width: i32,
    height_in_pixels: i32,
}

pub(super) fn drawing_failed(cause: impl Display) -> Error {
    Error::failure(format!("cannot draw a chart: {cause}"))
}

impl Svg {
    /// Keeps the elements of plotters' `document`, but not its root, which has a provisional size.
    pub(super) fn from_plotters(document: &str, width: Width, height: i32) -> Result<Self> {
        let elements = document
            .split_once('>')
            .and_then(|(_root, rest)| rest.trim().strip_suffix("</svg>"))
            .ok_or_else(|| drawing_failed("the SVG has no root element"))?;
        // A shape with an opacity of its own would be drawn on a separate layer, which is slow.
        let elements = elements.replace("<polygon opacity=", "<polygon fill-opacity=");
        Ok(Self { elements, width: width.whole(), height_in_pixels: height / PX })
    }

    /// Whether a file with this content was made by [`Self::to_file`].
    pub fn is_chart_file(content: &[u8]) -> bool {
        content.starts_with(ROOT_START.as_bytes())
    }

    /// The text of an SVG file.
    pub fn to_file(&self) -> String {
        self.with_root(r#" xmlns="http://www.w3.org/2000/svg""#)
    }

    /// An `<svg>` element for an HTML page. All of its text is escaped.
    pub fn to_html(&self) -> String {
        self.with_root("")
    }

    fn with_root(&self, namespace: &str) -> String {
        let Self { elements, width, height_in_pixels } = self;
        let width_in_pixels = width / PX;
        let height = height_in_pixels * PX;
        format!(
            r#"{ROOT_START}{namespace} width="{width_in_pixels}" height="{height_in_pixels}" viewBox="0 0 {width} {height}" {ROOT_STYLE}>
<rect width="{width}" height="{height}" fill="white"/>
{elements}</svg>
"#
        )
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        // Rectangles and one-pixel lines would be blurred where they fall between two pixels.
        let crisp_edges = format!(r#"rect, [stroke-width="{PX}"] {{ shape-rendering: crispEdges }}"#);
        let options = Options { style_sheet: Some(crisp_edges), ..Options::default() };
        let resolvers = Resolvers { font: &*FONTS, ..Resolvers::default() };
        let tree = Tree::from_str(&self.to_file(), &options, &resolvers).map_err(drawing_failed)?;

        let size = tree.size().to_int_size();
        let mut pixmap = Pixmap::new(size.width(), size.height()).ok_or_else(|| drawing_failed("it is too large"))?;
        resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());

        // A chart is opaque, so its premultiplied pixels need no conversion. The default compression would take longer
        // than the drawing.
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, size.width(), size.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header().map_err(drawing_failed)?;
        writer.write_image_data(pixmap.data()).and_then(|()| writer.finish()).map_err(drawing_failed)?;
        Ok(file)
    }
}
