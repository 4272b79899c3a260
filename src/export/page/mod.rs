//! index.html: the whole report in one file.

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::Overview;
use super::draw::Chart;
use crate::error::{Error, Result};
use crate::store::Folder;

pub(crate) struct Page<'a> {
    pub title: &'a str,
    pub partial: Option<String>,
    /// The first is the headline.
    pub sentences: Vec<String>,
    pub warnings: Vec<String>,
    pub overview: Overview,
    pub facts: Vec<(&'static str, String)>,
    pub command: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Html<'a> {
    page: &'a Page<'a>,
    /// Each chart's title, and its PNG in base 64.
    pictures: Vec<(&'a str, String)>,
}

impl<'a> Page<'a> {
    /// Writes each chart as a file of its own, and the page with all of them in it.
    pub fn write(&self, charts: &[Chart], folder: &Folder, go_on: &(impl Fn() -> Result<()> + Sync)) -> Result<()> {
        let pictures = charts.par_iter().map(|chart| {
            let png = go_on().and_then(|()| chart.png())?;
            folder.write_quickly(&chart.file_name, &png)?;
            Ok((chart.title.as_str(), STANDARD.encode(png)))
        });
        let html = Html { page: self, pictures: pictures.collect::<Result<_>>()? }.render();
        folder.write_quickly(
            "index.html",
            html.map_err(|cause| Error::failure(format!("cannot write the page: {cause}")))?.as_bytes(),
        )
    }
}
