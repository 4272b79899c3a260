//! The pages of a report. index.html has all of it in one file, and links to the players, the games and the tables.

mod filters;
mod games;
mod player_pages;
mod players;
mod tables;

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;

use self::games::GameLink;
pub(crate) use self::player_pages::PlayerPages;
use self::tables::TableLink;
use super::charts::{self, Figure, Section};
use super::draw::FONT_FACES;
use super::{Contest, Length, Reader, TextTable, Verdict, summary_table};
use crate::error::{Error, Result};
use crate::game::Rule;
use crate::halt::Halt;
use crate::results::{Analysis, Header, RunAnalysis, Winner};
use crate::store::Folder;
use crate::words::count_of;

const TABLE_LENGTH: Length = Length { whole: 2_000, best: 2_000 };
/// How base.html starts, which tells a page of ours from a user's file.
const PAGE_START: &str = "<!DOCTYPE html>\n<html lang=\"en\" data-generator=\"seatrial\">";

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: &'a str,
    header: &'a Header,
    verdict: Verdict,
    /// The standings of a tournament, which follow the verdict's first sentence.
    contests: Vec<Contest>,
    chapters: Vec<Chapter<'a>>,
    overview: TextTable,
    /// The name and value of each rule and setting.
    facts: Vec<(&'static str, String)>,
}

/// One heading of the page, and what stands under it.
struct Chapter<'a> {
    /// The fragment that links to it.
    id: &'static str,
    heading: &'static str,
    content: Content<'a>,
}

enum Content<'a> {
    Figures(Vec<&'a Figure>),
    Rows,
    Games(&'a [GameLink]),
    Tables(Vec<TableLink>),
    Facts,
}

/// Writes the charts and all the pages.
pub(super) fn write(analysis: Analysis, folder: &Folder, halt: &Halt) -> Result<()> {
    let write_other_pages = || match analysis {
        Analysis::Run(run) => players::write(run, folder, halt).and_then(|()| games::write_samples(run, folder)),
        Analysis::Search(_) => Ok(Vec::new()),
    };
    let (figures, games) = rayon::join(|| charts::write(analysis, folder, halt), write_other_pages);
    let (figures, games) = (figures?, games?);

    let page = Page {
        title: &analysis.header().title,
        header: analysis.header(),
        verdict: Verdict::of(analysis, Reader::Public),
        contests: Contest::all(analysis, TABLE_LENGTH),
        chapters: chapters(&figures, &games, tables::links(analysis)),
        overview: summary_table(analysis, TABLE_LENGTH),
        facts: facts(analysis),
    };
    folder.write_report_file("index.html", render(&page)?.as_bytes())
}

pub(super) fn render(page: &impl Template) -> Result<String> {
    page.render().map_err(|cause| Error::failure(format!("cannot write a page: {cause}")))
}

fn is_page(content: &[u8]) -> bool {
    content.starts_with(PAGE_START.as_bytes())
}

/// The chapters that have something to show, in order.
fn chapters<'a>(figures: &'a [Figure], games: &'a [GameLink], tables: Vec<TableLink>) -> Vec<Chapter<'a>> {
    let figures_in = |section| Content::Figures(figures.iter().filter(|figure| figure.section == section).collect());
    let mut chapters = vec![
        Chapter { id: "results", heading: "Results", content: figures_in(Section::Results) },
        Chapter { id: "rows", heading: "Rows", content: Content::Rows },
        Chapter { id: "shots", heading: "Where the shots go", content: figures_in(Section::Shots) },
        Chapter { id: "games", heading: "Games to watch", content: Content::Games(games) },
        Chapter { id: "maps", heading: "Maps of the board", content: figures_in(Section::Maps) },
        Chapter { id: "tables", heading: "Tables", content: Content::Tables(tables) },
        Chapter { id: "run", heading: "Rules and run", content: Content::Facts },
    ];
    chapters.retain(|chapter| match &chapter.content {
        Content::Figures(figures) => !figures.is_empty(),
        Content::Games(games) => !games.is_empty(),
        Content::Rows | Content::Tables(_) | Content::Facts => true,
    });
    chapters
}

/// The names and values that the page lists at its end.
fn facts(analysis: Analysis) -> Vec<(&'static str, String)> {
    let seed = analysis.header().public_seed().map(|seed| ("seed", seed.0.to_string()));
    match analysis {
        Analysis::Run(run) => {
            let applies = |&rule: &Rule| rule != Rule::Turns || run.design().is_match();
            let rules = Rule::ALL.into_iter().filter(applies);
            let mut facts: Vec<_> = rules.map(|rule| (rule.name(), values_of(run, rule))).collect();
            facts.push(("played", run.size()));
            facts.extend(seed);
            facts.push(("seatrial", run.manifest().program_version.clone()));
            facts
        }
        Analysis::Search(search) => [("budget", count_of(search.budget, "game"))].into_iter().chain(seed).collect(),
    }
}

/// The different values that `rule` takes in `run`.
fn values_of(run: &RunAnalysis, rule: Rule) -> String {
    run.design().rules.iter().map(|rules| rules.value(rule)).unique().join(" / ")
}

impl Page<'_> {
    /// The weight of each face of the charts' font, and its file in Base64. The reader's machine may lack that font.
    fn fonts() -> [(&'static str, String); 2] {
        FONT_FACES.map(|(weight, bytes)| (weight, STANDARD.encode(bytes)))
    }

    fn class_of(winner: Winner) -> &'static str {
        match winner {
            Winner::First => "win",
            Winner::Second => "loss",
            Winner::NotKnown => "undecided",
        }
    }
}
