//! The `list` command, which shows the strategies and their parameters.

use polars::frame::DataFrame;

use super::terminal::{self, Format};
use crate::error::Result;
use crate::export::{TextStyle, TextTable};
use crate::game::Role;
use crate::input::{normalise, unknown};
use crate::results::FrameBuilder;
use crate::strategy::{Catalogue, Parameter, StrategyEntry};
use crate::words::capitalised;

/// Defines the terms that the strategies' descriptions use.
pub(super) const GLOSSARY: &str = "\
A berth is one possible position of one ship. It is live while the shots so far do not rule it out.
An attack's hunt searches for ships. Its sinker finishes a ship after a hit; the `sink` parameter chooses it.
An attack's home defence is the one that it uses in a match unless you name another.
";

const MORE_HELP: &str = "`seatrial list NAME` shows one strategy's parameters and their ranges, and `seatrial list all` every strategy's.\n";

/// Marks a value that the strategy's published description does not give.
const FOOTNOTE_MARK: char = '†';
const FOOTNOTE: &str = "our reconstruction: the author's picture of it is lost";

/// The parameters that every attack has. They are listed once, not under each attack.
const COMMON_ATTACK_PARAMETERS: [&str; 7] =
    ["sink", "probe", "learn_orientation", "hit_weight", "opening", "expect_gaps", "salt"];

const DEFAULTS_PER_LINE: usize = 4;

/// Shows every strategy in brief, or in full if `name` is `all`. Any other `name` shows its strategies in full: an
/// attack and a defence may share a name.
pub(super) fn list(name: Option<&str>, format: Format, catalogue: &Catalogue) -> Result<()> {
    let wants_all = name.is_some_and(|name| normalise(name) == "all");
    let mut entries: Vec<_> = catalogue.entries(Role::Attack).chain(catalogue.entries(Role::Defence)).collect();
    if let Some(name) = name
        && !wants_all
    {
        let known: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        entries.retain(|entry| normalise(&entry.name) == normalise(name));
        if entries.is_empty() {
            return Err(unknown("strategy", name, &known));
        }
    }

    let Some(style) = format.text_style() else {
        return terminal::print_frame(&parameter_frame(&entries)?, format);
    };
    let mut sections = vec![GLOSSARY.to_owned()];
    match name {
        None => {
            sections.push(overview_table(catalogue, Role::Attack, style));
            sections.push(overview_table(catalogue, Role::Defence, style));
            sections.push(common_parameters_section(catalogue, style));
            sections.push(MORE_HELP.to_owned());
        }
        Some(_) if wants_all => {
            sections.push(common_parameters_section(catalogue, style));
            for entry in entries {
                sections.push(description(entry, style) + &parameter_table(own_parameters(entry), style));
            }
        }
        Some(_) => {
            for entry in entries {
                sections.push(description(entry, style) + &parameter_table(&entry.parameters, style));
            }
        }
    }

    if sections.iter().any(|section| section.contains(FOOTNOTE_MARK)) {
        sections.push(format!("{FOOTNOTE_MARK} {FOOTNOTE}\n"));
    }
    terminal::print(sections.join("\n"))
}

/// Whether every strategy of this role has the parameter.
fn is_common(role: Role, parameter: &Parameter) -> bool {
    let name = parameter.name.as_str();
    match role {
        Role::Attack => COMMON_ATTACK_PARAMETERS.contains(&name),
        Role::Defence => name == "salt",
    }
}

fn own_parameters(entry: &StrategyEntry) -> impl Iterator<Item = &Parameter> {
    entry.parameters.iter().filter(|parameter| !is_common(entry.role, parameter))
}

fn default_text(parameter: &Parameter) -> String {
    let mut text = parameter.default.clone().unwrap_or_else(|| "unset".into());
    if parameter.reconstructed {
        text.push(FOOTNOTE_MARK);
    }
    text
}

/// One line per strategy of `role`: its name, what it does, and its own parameters' defaults.
fn overview_table(catalogue: &Catalogue, role: Role, style: TextStyle) -> String {
    // A Markdown cell cannot hold a line break.
    let separator = if style == TextStyle::Markdown { ";" } else { "\n" };

    let about = |entry: &&StrategyEntry| {
        let defaults: Vec<String> =
            own_parameters(entry).map(|parameter| format!("{}={}", parameter.name, default_text(parameter))).collect();

        let mut about = entry.about.clone();
        for chunk in defaults.chunks(DEFAULTS_PER_LINE) {
            about += &format!("{separator}  {}", chunk.join(" "));
        }
        about
    };

    let table = TextTable::of(catalogue.entries(role)).text(role.name(), |entry| entry.name.clone()).text("", about);
    table.build().render(style)
}

/// The parameters that all attacks share, with the first attack's defaults.
fn common_parameters_section(catalogue: &Catalogue, style: TextStyle) -> String {
    let parameters = catalogue.entries(Role::Attack).take(1).flat_map(|attack| &attack.parameters);
    let table = parameter_table(parameters.filter(|parameter| is_common(Role::Attack, parameter)), style);

    format!(
        "Every attack takes these parameters, and every defence takes `salt`.\n\
         The defaults of `sink` and `probe` depend on the attack.\n{table}"
    )
}

/// A heading and a paragraph about one strategy.
fn description(entry: &StrategyEntry, style: TextStyle) -> String {
    let heading_mark = if style == TextStyle::Markdown { "### " } else { "" };
    let heading = format!("{heading_mark}{} ({})", entry.name, entry.role.name());

    let mut sentences = vec![capitalised(&entry.about)];
    if let Some(sink) = entry.parameters.iter().find(|parameter| parameter.name == "sink") {
        sentences.push(format!("Its sinker is {}", default_text(sink)));
    }
    if entry.role == Role::Attack {
        sentences.push(format!("Its home defence is {}", entry.home_defence));
    }
    if let Some(credit) = entry.credit {
        sentences.push(format!("Based on {credit}"));
    }

    format!("{heading}\n\n{}.\n", sentences.join(". "))
}

/// A blank line and a table of `parameters`, or nothing if there are none.
fn parameter_table<'a>(parameters: impl IntoIterator<Item = &'a Parameter>, style: TextStyle) -> String {
    let table = TextTable::of(parameters)
        .text("parameter", |parameter| parameter.name.clone())
        .text("default", |parameter| default_text(parameter))
        .text("values", |parameter| parameter.values())
        .text("meaning", |parameter| parameter.about.clone())
        .build();
    if table.lines().is_empty() { String::new() } else { format!("\n{}", table.render(style)) }
}

impl Catalogue {
    /// A line for each parameter of each strategy, as `list all --format csv` prints.
    ///
    /// # Errors
    /// Only if polars cannot build the frame.
    pub fn table(&self) -> Result<DataFrame> {
        parameter_frame(&Vec::from_iter(Role::BOTH.into_iter().flat_map(|role| self.entries(role))))
    }
}

/// The table for CSV and JSON, with one line per parameter of each strategy.
fn parameter_frame(entries: &[&StrategyEntry]) -> Result<DataFrame> {
    let lines = entries.iter().flat_map(|&entry| entry.parameters.iter().map(move |parameter| (entry, parameter)));

    FrameBuilder::new(lines)
        .text("role", |(entry, _)| entry.role.name())
        .text("strategy", |&(entry, _)| &entry.name)
        .text("parameter", |&(_, parameter)| &parameter.name)
        .column("default", |(_, parameter)| parameter.default.clone())
        .text("values", |(_, parameter)| parameter.values())
        .text("meaning", |&(_, parameter)| &parameter.about)
        .column("reconstructed", |(_, parameter)| parameter.reconstructed)
        .build()
}
