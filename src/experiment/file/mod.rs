//! Reading an experiment file.

pub(super) mod keys;
mod node;
mod strategies;
mod syntax;

use std::path::Path;
use std::sync::Arc;

use keys::TOP_LEVEL_KEYS;
use node::Node;

use super::rule_sweep::{RuleBlock, RuleSweep};
use super::size::at_least_one;
use super::stopping::{check_margin, check_precision};
use super::{Experiment, Record, typography};
use crate::bot::{Program, check_retries};
use crate::error::{Error, Result, Source};
use crate::game::{Mode, Role, Rule};
use crate::input::{MEGABYTE, decode, normalise, read_bytes};
use crate::random::Seed;
use crate::strategy::Catalogue;

impl Experiment {
    /// Reads an experiment file. Paths in it are relative to its folder.
    ///
    /// # Errors
    /// If the file cannot be read, or anything in it is misspelt or out of range.
    pub fn from_file(path: impl AsRef<Path>, catalogue: &Catalogue) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let text = decode(&read_bytes(path, MEGABYTE)?, &name)?;
        let folder = path.parent().unwrap_or(Path::new(""));

        let mut experiment = read(&Source::new(name, text), catalogue, folder)?;
        if experiment.title.is_none() {
            experiment.title = path.file_stem().map(|stem| stem.to_string_lossy().into());
        }
        Ok(experiment)
    }

    /// Reads the text of an experiment file. Paths in it are relative to the current folder.
    ///
    /// # Errors
    /// If anything in it is misspelt or out of range.
    pub fn from_toml(text: &str, catalogue: &Catalogue) -> Result<Self> {
        read(&Source::new("experiment", text), catalogue, Path::new(""))
    }

    /// Reads more keys, such as `games = 500`, as if its file had them too. A value replaces an earlier one.
    ///
    /// # Errors
    /// If anything in `text` is misspelt or out of range.
    pub fn amend(mut self, text: &str) -> Result<Self> {
        let (source, mode) = (Source::new("arguments", text), self.mode);
        read_document(&mut self, &Node::new(&source, &syntax::parse(&source)?, 0..0)).map_err(typography::explain)?;
        Ok(Self { mode, ..self })
    }
}

/// Reads the experiment in `source`, whose paths are relative to `folder`.
fn read(source: &Arc<Source>, catalogue: &Catalogue, folder: &Path) -> Result<Experiment> {
    let document = syntax::parse(source)?;
    let mut experiment = Experiment::empty(catalogue, folder);
    read_document(&mut experiment, &Node::new(source, &document, 0..0)).map_err(typography::explain)?;

    if experiment.attacks.is_empty() && experiment.players.is_empty() {
        return Err(Error::input(format!("{} has no attack", source.name))
            .help("add one, such as:\n[[attack]]\nstrategy = \"terminator\""));
    }
    experiment.text = Some(source.text.clone());
    Ok(experiment)
}

fn read_document(experiment: &mut Experiment, document: &Node) -> Result<()> {
    let mut fields = document.fields("key", TOP_LEVEL_KEYS)?;
    if fields.iter().any(|&(key, _)| key == "matches") {
        experiment.mode = Mode::Match;
    }

    // The bots are read first, because the other keys may name them.
    fields.sort_by_key(|&(key, _)| (key != "bots", key != "bots_from"));
    for (key, value) in fields {
        read_field(experiment, key, &value).map_err(|error| error.at(&value.location))?;
    }
    Ok(())
}

fn read_field(experiment: &mut Experiment, key: &str, node: &Node) -> Result<()> {
    match key {
        "bots" => read_bots(experiment, node)?,
        "bots_from" => {
            for folder in node.items()? {
                experiment.add_bot_folder(&experiment.folder.join(folder.text()?), &folder.location)?;
            }
        }
        "title" => experiment.title = Some(node.text()?).filter(|title| !title.trim().is_empty()),
        "games" => experiment.games = Some(at_least_one(key, node.count()?)?),
        "matches" => experiment.matches = Some(at_least_one(key, node.count()?)?),
        "seed" => (experiment.seed, experiment.has_given_seed) = (Seed(node.count()?), true),
        "record" => experiment.record = Some(read_record(node)?),
        "adjust" => experiment.adjust = node.flag()?,
        "precision" => experiment.precision = Some(check_precision(node.decimal()?.to_f64(), experiment.mode)?),
        "race" => experiment.race = node.flag()?,
        "margin" => experiment.margin = Some(check_margin(node.decimal()?.to_f64(), experiment.mode)?),
        "retries" => experiment.retries = check_retries(node.count()?)?,
        "keep_going" => experiment.keep_going = node.flag()?,
        "rules" => experiment.rule_blocks = node.items()?.iter().map(read_rule_block).collect::<Result<_>>()?,
        "attack" => experiment.attacks.extend(strategies::read_specs(experiment, Role::Attack, node)?),
        "defence" => experiment.defences = strategies::read_specs(experiment, Role::Defence, node)?,
        "players" | "opponents" if experiment.mode == Mode::Solo => {
            let message = format!("`{key}` is for match experiments, and this one has no `matches`");
            return Err(Error::input(message).help("add a line such as `matches = 100` at the top of the file"));
        }
        "players" => experiment.players.extend(strategies::read_players(experiment, node)?),
        "opponents" => experiment.opponents = strategies::read_players(experiment, node)?,
        _ => unreachable!("`{key}` is among the top-level keys, but is not read"),
    }
    Ok(())
}

fn read_record(node: &Node) -> Result<Record> {
    if normalise(&node.text()?) == "all" {
        return Ok(Record::All);
    }
    let games = node.count().map_err(|error| error.more_help("or write \"all\""))?;
    Ok(Record::First(games))
}

/// Reads the table of bots. A command is a string that is split into words, or a list of words.
fn read_bots(experiment: &mut Experiment, node: &Node) -> Result<()> {
    for entry in node.entries()? {
        let command = if entry.value.toml.is_array() {
            entry.value.item_texts()?
        } else {
            Program::words(&entry.value.text()?).map_err(|error| error.at(&entry.value.location))?
        };
        experiment.add_bot(entry.key, command).map_err(|error| error.at(&entry.key_location))?;
    }
    Ok(())
}

/// Reads `[rules]`, or one `[[rules]]` of several.
fn read_rule_block(node: &Node) -> Result<RuleBlock> {
    let mut block = RuleBlock::default();
    for (key, value) in node.fields("rule", &Rule::ALL.map(Rule::name))? {
        block.set(read_rule(key.parse()?, &value)?);
    }
    Ok(block)
}

fn read_rule(rule: Rule, node: &Node) -> Result<RuleSweep> {
    let items = node.items()?;

    // A fleet is itself a list, so only a list of lists or of strings sweeps it.
    let is_one_fleet = rule == Rule::Fleet && items.iter().all(|item| item.toml.is_integer() || item.toml.is_float());
    let is_swept = node.toml.is_array() && !is_one_fleet;
    let items = if is_swept { items } else { vec![node.clone()] };

    let mut values = Vec::new();
    for item in items {
        let text = if rule == Rule::Fleet { item.item_texts()?.join(",") } else { item.text()? };
        values.push((text, item.location));
    }
    RuleSweep::new(rule, values, is_swept, node.location.clone())
}
