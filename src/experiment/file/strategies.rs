//! Reading the attacks, defences and players of an experiment file, with their parameters.

use super::keys::explain_misplaced;
use super::node::{Node, TableEntry};
use crate::error::{Error, Result};
use crate::experiment::sweep::{SearchRange, Sweep};
use crate::experiment::{Experiment, PlayerSpec, Spec};
use crate::game::Role;
use crate::input::{Decimal, normalise};
use crate::strategy::{Parameter, ParameterKind};

const STRATEGY_KEY: &str = "strategy";
/// A key whose Jaro-Winkler similarity to `strategy` is above this is taken for a misspelling of it.
const MISSPELLING_SIMILARITY: f64 = 0.8;

/// Reads `players` or `opponents`, which are labels.
pub(super) fn read_players(experiment: &Experiment, node: &Node) -> Result<Vec<PlayerSpec>> {
    node.items()?
        .iter()
        .map(|item| experiment.label(&item.text()?, Some(item.location.clone())).parse_player())
        .collect()
}

/// Reads `attack` or `defence`. Each item is a label or a table.
pub(super) fn read_specs(experiment: &Experiment, role: Role, node: &Node) -> Result<Vec<Spec>> {
    let mut specs = Vec::new();
    for item in node.items()? {
        if item.toml.is_table() {
            specs.extend(read_table(experiment, role, &item)?);
        } else {
            specs.push(read_label(experiment, role, &item)?);
        }
    }
    Ok(specs)
}

/// Reads the label of one attack or one defence.
fn read_label(experiment: &Experiment, role: Role, node: &Node) -> Result<Spec> {
    experiment.label(&node.text()?, Some(node.location.clone())).parse_strategy(role)
}

/// Reads one `[[attack]]` or `[[defence]]` table. Its parameters apply to every strategy that it names.
fn read_table(experiment: &Experiment, role: Role, table: &Node) -> Result<Vec<Spec>> {
    let (strategy_entries, parameter_entries): (Vec<_>, Vec<_>) =
        table.entries()?.into_iter().partition(|entry| normalise(entry.key) == STRATEGY_KEY);
    let [strategies] = &strategy_entries[..] else {
        return Err(missing_strategy(role, table, &parameter_entries));
    };

    let mut specs = Vec::new();
    for strategy in strategies.value.items()? {
        let mut spec = read_label(experiment, role, &strategy)?;
        for TableEntry { key, key_location, value } in &parameter_entries {
            let parameter =
                spec.entry.parameter(key).map_err(|error| explain_misplaced(error, key).at(key_location))?;
            let sweep = read_sweep(&parameter, value).map_err(|error| error.at(&value.location))?;
            spec.set(&parameter, sweep, &value.location)?;
        }
        specs.push(spec);
    }
    Ok(specs)
}

fn missing_strategy(role: Role, table: &Node, other_entries: &[TableEntry]) -> Error {
    let error = Error::input(format!("every [[{}]] needs one `strategy`", role.name()));
    let similarity = |entry: &TableEntry| strsim::jaro_winkler(&normalise(entry.key), STRATEGY_KEY);

    match other_entries.iter().find(|entry| similarity(entry) > MISSPELLING_SIMILARITY) {
        Some(entry) => error.help(format!("`{}`: did you mean `strategy`?", entry.key)).at(&entry.key_location),
        None => error.help("add strategy = \"NAME\"; `seatrial list` shows the names").at(&table.location),
    }
}

fn read_sweep(parameter: &Parameter, node: &Node) -> Result<Sweep> {
    if node.toml.is_table() {
        read_range(parameter, node)
    } else if node.toml.is_array() {
        let values = node.items()?.iter().map(|item| read_value(parameter, item)).collect::<Result<_>>()?;
        Ok(Sweep::List(values))
    } else {
        read_value(parameter, node).map(Sweep::Single)
    }
}

fn read_value(parameter: &Parameter, node: &Node) -> Result<String> {
    let text = match parameter.kind {
        // One value of these kinds is a sequence, which may be written as an inner list.
        ParameterKind::Cells | ParameterKind::Distance => node.item_texts()?.join(" "),
        ParameterKind::Text => node.text_as_typed()?,
        _ => node.text()?,
    };
    parameter.canonical(&text).map_err(|error| error.at(&node.location))
}

/// Reads a table such as `{ from = 0, to = 1, step = 0.1 }`. Without a step, it is a range to search.
fn read_range(parameter: &Parameter, node: &Node) -> Result<Sweep> {
    let fields = node.fields("range key", &["from", "to", "step", "log", "start"])?;
    let get = |wanted| fields.iter().find(|&&(key, _)| key == wanted).map(|(_, value)| value);
    let number = |key| get(key).map(Node::decimal).transpose();

    let (Some(from), Some(to)) = (number("from")?, number("to")?) else {
        return Err(Error::input("a range needs `from` and `to`").help("write { from = 0.5, to = 1, step = 0.1 }"));
    };

    if let Some(step) = number("step")? {
        if let Some(search_field) = get("log").or(get("start")) {
            return Err(Error::input("`log` and `start` are for `tune`, whose ranges have no step")
                .help("leave out the step to search the range, or list the values to sweep")
                .at(&search_field.location));
        }
        return Sweep::range(parameter, from, to, step);
    }

    let log = get("log").map_or(Ok(false), Node::flag)?;

    // A bot declares no types, so its parameter is an integer if its range and any default are written in integers.
    let is_in_integers = fields.iter().all(|(key, value)| *key == "log" || value.toml.is_integer())
        && parameter.default.as_ref().is_none_or(|default| default.parse::<i64>().is_ok());
    let places = if parameter.kind == ParameterKind::Text && is_in_integers { 0 } else { Decimal::PLACES };
    let (key, location) = (parameter.name.clone(), node.location.clone());
    Sweep::search(parameter, SearchRange { key, location, from, to, log, start: number("start")?, places })
}
