//! `list`: the strategies and their parameters.

use super::arguments::Format;
use super::terminal;
use crate::error::Result;
use crate::export::{Lines, Overview, capitalised};
use crate::input::{normalise, unknown};
use crate::strategy::{Catalogue, Parameter, Role, StrategyEntry};

const DAGGER: &str = "† our reconstruction: the author's picture of it is lost";
/// The parameters that every attack has. `list` leaves them out of its overview.
const SHARED: [&str; 7] = ["sink", "probe", "learn_orientation", "hit_weight", "opening", "expect_gaps", "salt"];

fn default(parameter: &Parameter) -> String {
    parameter.default.clone().unwrap_or_else(|| "unset".into()) + if parameter.reconstructed { "†" } else { "" }
}

fn is_own(entry: &StrategyEntry, parameter: &Parameter) -> bool {
    parameter.name != "salt" && !(entry.role == Role::Attack && SHARED.contains(&parameter.name.as_str()))
}

fn parameter_table<'a>(parameters: impl Iterator<Item = &'a Parameter>, format: Format) -> String {
    let line = |parameter: &Parameter| {
        vec![parameter.name.clone(), default(parameter), parameter.values(), parameter.about.clone()]
    };
    let overview = Overview::of_lines(
        &[("parameter", true), ("default", true), ("values", true), ("meaning", true)],
        parameters.map(line),
    );
    if overview.lines().is_empty() { String::new() } else { format!("\n{}", terminal::table(&overview, format)) }
}

fn describe(entry: &StrategyEntry, with_shared: bool, format: Format) -> String {
    let mark = if format == Format::Markdown { "### " } else { "" };
    let sink = entry
        .parameters
        .iter()
        .find(|parameter| parameter.name == "sink")
        .map(|sink| format!(" Its sinker is {}.", default(sink)));
    let home = (entry.role == Role::Attack).then(|| format!(" Its home defence is {}.", entry.home));
    let credit = entry.credit.map(|credit| format!(" After {credit}."));
    let facts: String = [sink, home, credit].into_iter().flatten().collect();
    let parameters =
        parameter_table(entry.parameters.iter().filter(|parameter| with_shared || is_own(entry, parameter)), format);
    format!("{mark}{} ({})\n\n{}.{facts}\n{parameters}", entry.name, entry.role.name(), capitalised(&entry.about))
}

fn overview(entries: &[&StrategyEntry], role: Role, format: Format) -> String {
    let line = |entry: &&StrategyEntry| {
        let own = entry.parameters.iter().filter(|parameter| is_own(entry, parameter));
        let own: Vec<String> = own.map(|parameter| format!("{}={}", parameter.name, default(parameter))).collect();
        let lines = [entry.about.clone()].into_iter().chain(own.chunks(4).map(|some| format!("  {}", some.join(" "))));
        vec![entry.name.clone(), lines.collect::<Vec<_>>().join(if format == Format::Table { "\n" } else { ";" })]
    };
    terminal::table(
        &Overview::of_lines(
            &[(role.name(), true), ("", true)],
            entries.iter().filter(|entry| entry.role == role).map(line),
        ),
        format,
    )
}

pub(super) fn list(name: Option<&str>, format: Format, catalogue: &Catalogue) -> Result<()> {
    let all: Vec<&StrategyEntry> =
        [Role::Attack, Role::Defence].into_iter().flat_map(|role| catalogue.entries(role)).collect();
    let wanted = name.map(normalise).filter(|name| name != "all");
    let entries: Vec<&StrategyEntry> = all
        .iter()
        .copied()
        .filter(|entry| wanted.as_ref().is_none_or(|wanted| normalise(&entry.name) == *wanted))
        .collect();
    if entries.is_empty() {
        return Err(unknown(
            "strategy",
            name.unwrap_or_default(),
            &all.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>(),
        ));
    }
    if matches!(format, Format::Csv | Format::Json) {
        let lines = Lines::new(
            entries.iter().flat_map(|&entry| entry.parameters.iter().map(move |parameter| (entry, parameter))),
        )
        .text("role", |(entry, _)| entry.role.name())
        .text("strategy", |&(entry, _)| &entry.name)
        .text("parameter", |&(_, parameter)| &parameter.name)
        .column("default", |(_, parameter)| parameter.default.clone())
        .text("values", |(_, parameter)| parameter.values())
        .text("meaning", |&(_, parameter)| &parameter.about)
        .column("reconstructed", |(_, parameter)| parameter.reconstructed);
        return terminal::summary(format, || lines.frame(), || Overview::of_lines(&[], []), &[], |_| {});
    }
    let shared = parameter_table(all[0].parameters.iter().filter(|parameter| !is_own(all[0], parameter)), format);
    let shared = format!(
        "Every attack also takes these, and every defence `salt`. The defaults of `sink` and `probe` vary.\n{shared}"
    );
    let sections = match (name, wanted) {
        (None, _) => {
            let more = "`seatrial list NAME` gives one strategy's parameters and their ranges, and `seatrial list all` everyone's.\n".into();
            vec![overview(&entries, Role::Attack, format), overview(&entries, Role::Defence, format), shared, more]
        }
        (_, None) => [shared].into_iter().chain(entries.iter().map(|entry| describe(entry, false, format))).collect(),
        _ => entries.iter().map(|entry| describe(entry, true, format)).collect(),
    };
    let text = sections.join("\n");
    terminal::print(if text.contains('†') { format!("{text}\n{DAGGER}\n") } else { text })
}
