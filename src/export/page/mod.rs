//! index.html: the whole report in one file.

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::TextTable;
use super::charts::Figure;
use super::draw::{FONT_FACES, FontFace};
use crate::error::{Error, Result};
use crate::store::Folder;

pub(super) struct Page<'a> {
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
    figures: &'a [Figure],
    /// The charts were laid out for this font, which the reader's machine may lack.
    font_faces: [FontFace; 2],
}

impl Page<'_> {
    pub fn write(&self, figures: &[Figure], folder: &Folder) -> Result<()> {
        let template = PageTemplate { page: self, figures, font_faces: FONT_FACES };
        let html = template.render().map_err(|cause| Error::failure(format!("cannot write the page: {cause}")))?;
        folder.write("index.html", html.as_bytes())
    }
}

impl PageTemplate<'_> {
    fn base64(bytes: &[u8]) -> String {
        STANDARD.encode(bytes)
    }
}
