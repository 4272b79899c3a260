//! The folder of a search: tables, charts, layouts and the page.

use serde_json::json;

use super::{Findings, Round, Search};
use crate::error::Result;
use crate::export::draw::{Body, Chart, Curve, Curves, Dots, Panel};
use crate::export::{Lines, Page, count_of, csv, json, picture_boards, text_board};
use crate::game::{Layout, Rules, ShotLog};
use crate::search::arena::Aim;
use crate::stats::Estimate;
use crate::store::Folder;

const MAX_CHARTED: usize = 12;

impl Findings {
    fn chart(&self, name: &str, title: &str, note: &str, body: Body) -> Chart {
        let footer =
            format!("{}  ·  a budget of {}  ·  seed {}", self.title, count_of(self.budget, "game"), self.seed.0);
        Chart { file_name: format!("{name}.png"), title: title.into(), notes: vec![note.into()], footer, body }
    }

    fn measure(&self) -> String {
        if self.aim == Aim::MostWins { "games won (%)" } else { "mean shots to sink the fleet" }.into()
    }

    fn course(&self) -> Chart {
        let point = |round: &Round, rank: usize, band: Option<[usize; 2]>| {
            let ends = band.map(|ranks| ranks.map(|rank| round.means[rank])).map(|[a, b]| [a.min(b), a.max(b)]);
            (round.games as f64, Estimate { value: round.means[rank], interval: ends }.mapped(0.0, self.aim.scale()))
        };
        let panel = |search: &Search| {
            let middle = search.rounds.iter().map(|round| {
                point(round, round.means.len() / 2, Some([round.means.len() / 4, round.means.len() * 3 / 4]))
            });
            let best = search.rounds.iter().map(|round| point(round, 0, None));
            let title = self.exploited.as_ref().map_or(&search.start, |(attack, _)| attack).clone();
            Panel {
                title,
                curves: vec![
                    Curve { colour: 0, points: best.collect() },
                    Curve { colour: 1, points: middle.collect() },
                ],
            }
        };
        let curves = Curves {
            panels: self.searches.iter().take(MAX_CHARTED).map(panel).collect(),
            legend: vec!["best of the generation".into(), "median, and the middle half".into()],
            x_axis: "games played".into(),
            y_axis: self.measure(),
            ..Curves::default()
        };
        self.chart(
            "search",
            "The course of the search",
            "The best of a generation is partly lucky, so these figures are not the result.",
            Body::Curves(curves),
        )
    }

    fn result(&self) -> Option<Chart> {
        let confirmed =
            self.searches.iter().take(MAX_CHARTED).filter_map(|search| Some((search, search.confirmation.as_ref()?)));
        let items = confirmed.flat_map(|(search, confirmed)| {
            [search.start.clone(), search.winner.clone()].into_iter().zip(confirmed.means)
        });
        let items: Vec<_> = items.map(|(label, mean)| (label, mean.mapped(0.0, self.aim.scale()))).collect();
        let note = "Each start above its winner, measured on games that the search never saw. Bars are 95% intervals.";
        (!items.is_empty()).then(|| {
            self.chart(
                "means",
                "Before and after the search",
                note,
                Body::Dots(Dots { items, headings: Vec::new(), axis: self.measure(), reference: None }),
            )
        })
    }

    fn gallery(&self, attack: &str, rules: &Rules) -> Chart {
        let boards: Vec<_> =
            self.layouts.iter().map(|layout| (layout.to_string(), layout.clone(), ShotLog::default())).collect();
        self.chart(
            "layouts",
            &format!("Layouts that last long against {attack}"),
            &self.sentences()[0],
            picture_boards(rules.board, &boards),
        )
    }

    /// The layouts that were found, drawn in text.
    pub(crate) fn drawn_layouts(&self) -> String {
        let draw = |layout: &Layout| {
            Some(format!("{layout}\n{}\n", text_board(self.exploited.as_ref()?.1.board, layout, &ShotLog::default())))
        };
        self.layouts.iter().filter_map(draw).collect()
    }

    fn write_layouts(&self, folder: &Folder, attack: &str, rules: &Rules) -> Result<()> {
        let layouts = format!("# Layouts that last long against {attack}, under {rules}\n{}\n", self.best().join("\n"));
        folder.write(Self::LAYOUTS_FILE, layouts.as_bytes())?;
        let troubles = self.troubles.iter().map(|trouble| {
            format!("# {:.0}% of games, {}\n{}\n", 100.0 * trouble.share, trouble.cause(), trouble.layout)
        });
        if self.troubles.is_empty() {
            Ok(())
        } else {
            folder.write("forfeits.txt", troubles.collect::<String>().as_bytes())
        }
    }

    pub(super) fn write(&self, folder: &Folder) -> Result<()> {
        let summary = self.summary()?;
        let about = json!({
            "program": env!("CARGO_PKG_NAME"),
            "program_version": env!("CARGO_PKG_VERSION"),
            "format_version": 1,
            "state": if self.is_interrupted() { "interrupted" } else { "finished" },
            "seed": self.seed,
            "budget": self.budget,
            "command": self.command,
            "best": self.best(),
            "summary": json(&summary),
        });
        folder.write(Folder::SEARCH_FILE, format!("{about:#}\n").as_bytes())?;
        self.exploited.iter().try_for_each(|(attack, rules)| self.write_layouts(folder, attack, rules))?;
        let rounds = self
            .searches
            .iter()
            .enumerate()
            .flat_map(|(index, search)| search.rounds.iter().map(move |round| (index, round)));
        let rounds = Lines::new(rounds)
            .position("search", |line| line.0)
            .column("games", |line| line.1.games)
            .text("leader", |&(_, round)| &round.leader)
            .figure("best", |line| Some(line.1.means[0]))
            .figure("median", |line| Some(line.1.means[line.1.means.len() / 2]));
        folder.write_quickly("search.csv", &csv(&rounds.frame()?)?)?;
        folder.write_quickly("summary.csv", &csv(&summary)?)?;
        let gallery = self.exploited.as_ref().map(|(attack, rules)| self.gallery(attack, rules));
        let charts: Vec<Chart> = [gallery, self.result(), Some(self.course())].into_iter().flatten().collect();
        let facts = vec![("budget", count_of(self.budget, "game")), ("seed", self.seed.0.to_string())];
        let page = Page {
            title: &self.title,
            partial: None,
            sentences: self.sentences(),
            warnings: Vec::new(),
            overview: self.overview(),
            facts,
            command: self.command.as_deref(),
        };
        page.write(&charts, folder, &|| Ok(()))
    }
}
