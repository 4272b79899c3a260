//! index.html: the whole report in one file.

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::TextTable;
use super::draw::{Chart, FONT_FACES, FontFace};
use crate::error::{Error, Result};
use crate::store::Folder;

pub(crate) struct Page<'a> {
    pub title: &'a str,
    /// The notice that the run is unfinished.
    pub partial: Option<String>,
    /// The verdict. Its first sentence is highlighted.
    pub sentences: Vec<String>,
    pub warnings: Vec<String>,
    pub overview: TextTable,
    /// The name and value of each rule and setting.
    pub facts: Vec<(&'static str, String)>,
    /// The command line that reproduces the results.
    pub command: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct PageTemplate<'a> {
    page: &'a Page<'a>,
    figures: Vec<Figure<'a>>,
    /// The charts were laid out for this font, which the reader's machine may lack.
    font_faces: [FontFace; 2],
}

struct Figure<'a> {
    title: &'a str,
    svg: String,
}

impl Page<'_> {
    /// Writes each chart as an SVG and a PNG file, and then the page, which embeds the SVGs.
    /// `check_halt` is called before each chart, and its error stops the writing.
    pub fn write(
        &self,
        charts: &[Chart],
        folder: &Folder,
        check_halt: &(impl Fn() -> Result<()> + Sync),
    ) -> Result<()> {
        let figures = charts.par_iter().map(|chart| {
            check_halt()?;
            write_chart(chart, folder)
        });
        let template = PageTemplate { page: self, figures: figures.collect::<Result<_>>()?, font_faces: FONT_FACES };

        let html = template.render().map_err(|cause| Error::failure(format!("cannot write the page: {cause}")))?;
        folder.write_quickly("index.html", html.as_bytes())
    }
}

impl PageTemplate<'_> {
    fn base64(bytes: &[u8]) -> String {
        STANDARD.encode(bytes)
    }
}

fn write_chart<'a>(chart: &'a Chart, folder: &Folder) -> Result<Figure<'a>> {
    let svg = chart.svg()?;
    folder.write_quickly(&chart.file_name.replace(".png", ".svg"), svg.to_file().as_bytes())?;
    folder.write_quickly(&chart.file_name, &svg.to_png()?)?;
    Ok(Figure { title: &chart.title, svg: svg.to_html() })
}
