//! Reading an experiment file.

mod node;

use std::sync::Arc;

use node::Node;
use toml::de::{DeTable, DeValue};

use super::label::{self, Text};
use super::sweep::{SearchRange, Sweep};
use super::{Experiment, PlayerSpec, Record, Spec, at_least_one};
use crate::error::{Error, Result, Source};
use crate::game::RULE_KEYS;
use crate::input::{Decimal, normalise};
use crate::random::Seed;
use crate::strategy::bot::Program;
use crate::strategy::{Kind, Parameter, Role};

/// The keys at the top of a file. `bots` is read first, since the others may name them.
pub(super) const KEYS: [&str; 11] =
    ["bots", "title", "games", "matches", "seed", "record", "rules", "attack", "defence", "players", "opponents"];

pub(super) fn read(source: &Arc<Source>, mut experiment: Experiment) -> Result<Experiment> {
    let table = DeTable::parse(&source.text).map_err(|fault| syntax_error(source, &fault))?;
    let top = DeValue::Table(table.into_inner());
    let mut fields = Node::new(source, &top, 0..0).fields("key", &KEYS).map_err(misplaced_rule)?;
    fields.sort_by_key(|(key, _)| *key != "bots");
    experiment.is_match = fields.iter().any(|(key, _)| *key == "matches");
    for (key, node) in fields {
        read_field(&mut experiment, key, &node).map_err(|error| error.at(&node.place))?;
    }
    if experiment.attacks.is_empty() && experiment.players.is_empty() {
        return Err(Error::input(format!("{} has no attack", source.name))
            .help("add one, such as:\n[[attack]]\nstrategy = \"terminator\""));
    }
    Ok(Experiment { text: Some(source.text.clone()), ..experiment })
}

fn syntax_error(source: &Arc<Source>, fault: &toml::de::Error) -> Error {
    let span = fault.span().unwrap_or_default();
    let before = &source.text[..source.text.floor_char_boundary(span.start)];
    let line = source.text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let help = if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes (\"), not curly ones"
    } else if line.contains('\\') {
        "write paths with /, or put them in single quotes"
    } else {
        "this is TOML: `key = value` lines, text in quotes (\"1M\", \"10x10\"), decimals with a point, lists in [ ]"
    };
    Error::input(fault.message()).help(help).at(&source.location(span))
}

fn names(error: &Error, keys: &[&str]) -> bool {
    keys.iter().any(|key| normalise(error.message()).ends_with(&format!("`{key}`")))
}

fn misplaced_rule(error: Error) -> Error {
    if names(&error, &RULE_KEYS) { error.help("it is a rule: put it under [rules]") } else { error }
}

fn misplaced_key(error: Error) -> Error {
    if names(&error, &KEYS) {
        error.help("it belongs at the top of the file, above the first [table]")
    } else {
        misplaced_rule(error)
    }
}

fn read_field(experiment: &mut Experiment, key: &str, node: &Node) -> Result<()> {
    match key {
        "title" => experiment.title = Some(node.text()?).filter(|title| !title.trim().is_empty()),
        "games" => experiment.games = Some(at_least_one(key, node.count()?)?),
        "matches" => experiment.matches = Some(at_least_one(key, node.count()?)?),
        "seed" => experiment.seed = Seed(node.count()?),
        "record" if normalise(&node.text()?) == "all" => experiment.record = Some(Record::All),
        "record" => {
            experiment.record = Some(Record::First(node.count().map_err(|error| error.more_help("or \"all\""))?))
        }
        "bots" => {
            for (name, place, command) in node.entries()? {
                let words = if command.is_list() {
                    command.items()?.iter().map(Node::text).collect()
                } else {
                    Program::words(&command.text()?)
                };
                words.and_then(|words| experiment.add_bot(name, words)).map_err(|error| error.at(&place))?;
            }
        }
        "rules" => {
            for (key, rule) in node.fields("rule", &RULE_KEYS).map_err(misplaced_key)? {
                read_rule(experiment, key, &rule)?;
            }
        }
        "attack" => experiment.attacks = specs(experiment, Role::Attack, node)?,
        "defence" => experiment.defences = specs(experiment, Role::Defence, node)?,
        _ if !experiment.is_match => {
            let help = "add a line such as `matches = 100` at the top of the file";
            return Err(
                Error::input(format!("`{key}` is for match experiments, and this one has no `matches`")).help(help)
            );
        }
        "players" => experiment.players = players(experiment, node)?,
        _ => experiment.opponents = players(experiment, node)?,
    }
    Ok(())
}

fn read_rule(experiment: &mut Experiment, key: &str, node: &Node) -> Result<()> {
    let items = node.items()?;
    let is_one_fleet = key == "fleet" && items.iter().all(Node::is_number);
    let spelled = |node: &Node| {
        let parts = if key == "fleet" {
            node.items()?.iter().map(Node::text).collect::<Result<_>>()?
        } else {
            vec![node.text()?]
        };
        Ok((parts.join(","), node.place.clone()))
    };
    let values = if is_one_fleet { vec![spelled(node)?] } else { items.iter().map(spelled).collect::<Result<_>>()? };
    experiment.sweep_rule(key, &values, node.is_list() && !is_one_fleet, node.place.clone())
}

fn players(experiment: &Experiment, node: &Node) -> Result<Vec<PlayerSpec>> {
    node.items()?.iter().map(|item| label::player(&Text::within(&item.text()?, &item.place), experiment)).collect()
}

fn specs(experiment: &Experiment, role: Role, node: &Node) -> Result<Vec<Spec>> {
    let named = |node: &Node| label::spec(&Text::within(&node.text()?, &node.place), role, experiment);
    let mut specs = Vec::new();
    for block in node.items()? {
        if !block.is_table() {
            specs.push(named(&block)?);
            continue;
        }
        let (strategies, settings): (Vec<_>, Vec<_>) =
            block.entries()?.into_iter().partition(|(key, ..)| normalise(key) == "strategy");
        let [(_, _, strategies)] = &strategies[..] else {
            let misspelt = settings.iter().find(|(key, ..)| strsim::jaro_winkler(&normalise(key), "strategy") > 0.8);
            let error = Error::input(format!("every [[{}]] needs one `strategy`", role.name()));
            return Err(match misspelt {
                Some((key, place, _)) => error.help(format!("`{key}`: did you mean `strategy`?")).at(place),
                None => error.help("add strategy = \"NAME\"; `seatrial list` shows the names").at(&block.place),
            });
        };
        for strategy in strategies.items()? {
            let mut spec = named(&strategy)?;
            for (key, place, value) in &settings {
                let parameter = spec.entry.parameter(key).map_err(|error| misplaced_key(error).at(place))?;
                spec.set(&parameter, sweep(&parameter, value).map_err(|error| error.at(&value.place))?, &value.place)?;
            }
            specs.push(spec);
        }
    }
    Ok(specs)
}

fn sweep(parameter: &Parameter, node: &Node) -> Result<Sweep> {
    if node.is_table() {
        return range(parameter, node);
    }
    let value = |node: &Node| {
        let is_series = matches!(parameter.kind, Kind::Cells | Kind::Distance);
        let parts =
            if is_series { node.items()?.iter().map(Node::text).collect::<Result<_>>()? } else { vec![node.text()?] };
        parameter.canonical(&parts.join(" ")).map_err(|error| error.at(&node.place))
    };
    if node.is_list() {
        node.items()?.iter().map(value).collect::<Result<_>>().map(Sweep::List)
    } else {
        value(node).map(Sweep::One)
    }
}

fn range(parameter: &Parameter, node: &Node) -> Result<Sweep> {
    let fields = node.fields("range key", &["from", "to", "step", "log", "start"])?;
    let field = |name: &str| fields.iter().find(|(key, _)| *key == name).map(|(_, node)| node);
    let number = |name: &str| field(name).map(Node::decimal).transpose();
    let (Some(from), Some(to)) = (number("from")?, number("to")?) else {
        return Err(Error::input("a range needs `from` and `to`").help("write { from = 0.5, to = 1, step = 0.1 }"));
    };
    match (number("step")?, field("log").or(field("start"))) {
        (Some(_), Some(stray)) => Err(Error::input("`log` and `start` are for `tune`, whose ranges have no step")
            .help("drop the step to search the range, or list the values to sweep")
            .at(&stray.place)),
        (Some(step), None) => Sweep::range(parameter, from, to, step),
        (None, _) => {
            let log = field("log").map(|log| Parameter::flag("log", false).canonical(&log.text()?)).transpose()?;
            // A bot declares nothing, so the way that its range is written says whether it is whole.
            let is_whole =
                parameter.kind == Kind::Text && fields.iter().all(|(key, node)| *key == "log" || node.is_integer());
            let places = if is_whole { 0 } else { Decimal::PLACES };
            Sweep::search(
                parameter,
                SearchRange { from, to, log: log.is_some_and(|log| log == "true"), start: number("start")?, places },
            )
        }
    }
}
