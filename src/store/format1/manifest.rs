//! The fields of run.json. Their order matters, because the checksum and the id cover it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{VERSION, convert_all};
use crate::error::{Error, Result};
use crate::game::Rule;
use crate::random::Seed;
use crate::store::StoredFormat;
use crate::store::manifest::json_checksum;
use crate::{experiment, game, store};

pub(in crate::store) fn encode_manifest(manifest: &store::Manifest) -> serde_json::Result<Value> {
    serde_json::to_value(Manifest::from(manifest))
}

pub(in crate::store) fn decode_manifest(fields: Value) -> Result<store::Manifest> {
    let manifest: Manifest = serde_json::from_value(fields).map_err(|cause| Error::input(cause.to_string()))?;
    manifest.try_into()
}

/// The checksum of the experiment with one solo game or one match, so that extending a run keeps it.
pub(in crate::store) fn experiment_id(design: &experiment::Design) -> u32 {
    let mut design = Design::from(design);
    match &mut design.size.matches {
        Some(matches) => *matches = 1,
        None => design.size.games = 1,
    }
    json_checksum(&design)
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    program: String,
    program_version: String,
    format_version: u32,
    simulation_version: u32,
    id: u32,
    state: State,
    seed: u64,
    shard: Option<Shard>,
    command: Option<String>,
    bot_folder: Option<PathBuf>,
    timings: Timings,
    warnings: Vec<String>,
    experiment: Design,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Unfinished,
    Finished,
}

#[derive(Serialize, Deserialize)]
struct Shard {
    index: u32,
    of: u32,
}

#[derive(Serialize, Deserialize)]
struct Timings {
    playing: f64,
    checkpoints: f64,
    report: f64,
}

#[derive(Serialize, Deserialize)]
struct Design {
    title: String,
    seed: u64,
    size: Size,
    record: Record,
    until_sure: Option<f64>,
    all_against_all: bool,
    bots: BTreeMap<String, Vec<String>>,
    inputs: BTreeMap<String, u32>,
    /// The names of the swept columns, such as `attack.pattern`.
    swept: Vec<String>,
    rules: Vec<Rules>,
    attacks: Vec<Variant>,
    defences: Vec<Variant>,
    rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
struct Size {
    games: u64,
    matches: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record {
    First(u64),
    All,
}

/// Each value is spelled as on the command line.
#[derive(Serialize, Deserialize)]
struct Rules {
    board: String,
    fleet: String,
    touching: String,
    sunk: String,
}

#[derive(Serialize, Deserialize)]
struct Variant {
    strategy: String,
    set: BTreeMap<String, String>,
    defaults: BTreeMap<String, String>,
    outside: bool,
}

#[derive(Serialize, Deserialize)]
struct Row {
    rules: usize,
    player: Lineup,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opponent: Option<Lineup>,
    remembers: bool,
}

#[derive(Serialize, Deserialize)]
struct Lineup {
    attack: usize,
    defence: usize,
}

impl From<&store::Manifest> for Manifest {
    fn from(manifest: &store::Manifest) -> Self {
        let timings = manifest.timings;
        Self {
            program: "seatrial".into(),
            program_version: manifest.program_version.clone(),
            format_version: VERSION,
            simulation_version: manifest.simulation_version,
            id: manifest.id,
            state: match manifest.state {
                store::State::Unfinished => State::Unfinished,
                store::State::Finished => State::Finished,
            },
            seed: manifest.experiment.seed.0,
            shard: manifest.shard.map(|shard| Shard { index: shard.index, of: shard.count }),
            command: manifest.command.clone(),
            bot_folder: manifest.bot_folder.clone(),
            timings: Timings { playing: timings.playing, checkpoints: timings.checkpoints, report: timings.report },
            warnings: manifest.warnings.clone(),
            experiment: Design::from(&manifest.experiment),
        }
    }
}

impl TryFrom<Manifest> for store::Manifest {
    type Error = Error;

    fn try_from(manifest: Manifest) -> Result<Self> {
        let Timings { playing, checkpoints, report } = manifest.timings;
        Ok(Self {
            format: StoredFormat::V1,
            program_version: manifest.program_version,
            simulation_version: manifest.simulation_version,
            id: manifest.id,
            state: match manifest.state {
                State::Unfinished => store::State::Unfinished,
                State::Finished => store::State::Finished,
            },
            shard: manifest.shard.map(|shard| store::Shard { index: shard.index, count: shard.of }),
            command: manifest.command,
            bot_folder: manifest.bot_folder,
            own_folders: BTreeMap::new(),
            bot_files: BTreeMap::new(),
            experiment_file: None,
            timings: store::manifest::Timings { playing, checkpoints, report },
            warnings: manifest.warnings,
            disqualified: store::Disqualifications::default(),
            experiment: manifest.experiment.try_into()?,
        })
    }
}

impl From<&experiment::Design> for Design {
    fn from(design: &experiment::Design) -> Self {
        Self {
            title: design.title.clone(),
            seed: design.seed.0,
            size: Size { games: design.size.games, matches: design.size.matches },
            record: match design.record {
                experiment::Record::First(games) => Record::First(games),
                experiment::Record::All => Record::All,
            },
            until_sure: design.stopping.margin,
            all_against_all: design.is_tournament,
            bots: design.bots.clone(),
            inputs: design.inputs.clone(),
            swept: design.swept.iter().map(ToString::to_string).collect(),
            rules: convert_all(&design.rules),
            attacks: convert_all(&design.attacks),
            defences: convert_all(&design.defences),
            rows: convert_all(&design.rows),
        }
    }
}

impl TryFrom<Design> for experiment::Design {
    type Error = Error;

    fn try_from(design: Design) -> Result<Self> {
        Ok(Self {
            title: design.title,
            seed: Seed(design.seed),
            size: experiment::Size { games: design.size.games, matches: design.size.matches },
            record: match design.record {
                Record::First(games) => experiment::Record::First(games),
                Record::All => experiment::Record::All,
            },
            stopping: experiment::Stopping { precision: None, margin: design.until_sure },
            adjust: false,
            retries: 0,
            is_tournament: design.all_against_all,
            seating: experiment::Seating::AsListed,
            bots: design.bots,
            inputs: design.inputs,
            swept: design.swept.iter().map(|column| column.parse()).collect::<Result<_>>()?,
            rules: design.rules.iter().map(Rules::parse).collect::<Result<_>>()?,
            attacks: convert_all(design.attacks),
            defences: convert_all(design.defences),
            rows: convert_all(design.rows),
        })
    }
}

impl From<&game::Rules> for Rules {
    fn from(rules: &game::Rules) -> Self {
        Self {
            board: rules.value(Rule::Board),
            fleet: rules.value(Rule::Fleet),
            touching: rules.value(Rule::Touching),
            sunk: rules.value(Rule::Sunk),
        }
    }
}

impl Rules {
    fn parse(&self) -> Result<game::Rules> {
        let mut rules = game::Rules::default();
        rules.set(Rule::Board, &self.board)?;
        rules.set(Rule::Fleet, &self.fleet)?;
        rules.set(Rule::Touching, &self.touching)?;
        rules.set(Rule::Sunk, &self.sunk)?;
        Ok(rules)
    }
}

impl From<&experiment::Variant> for Variant {
    fn from(variant: &experiment::Variant) -> Self {
        Self {
            strategy: variant.strategy.clone(),
            set: variant.set.clone(),
            defaults: variant.defaults.clone(),
            outside: variant.outside,
        }
    }
}

impl From<Variant> for experiment::Variant {
    fn from(variant: Variant) -> Self {
        Self { strategy: variant.strategy, set: variant.set, defaults: variant.defaults, outside: variant.outside }
    }
}

impl From<&experiment::Row> for Row {
    fn from(row: &experiment::Row) -> Self {
        Self {
            rules: row.rules,
            player: row.player.into(),
            opponent: row.opponent.map(Lineup::from),
            remembers: row.remembers,
        }
    }
}

impl From<Row> for experiment::Row {
    fn from(row: Row) -> Self {
        Self {
            rules: row.rules,
            player: row.player.into(),
            opponent: row.opponent.map(experiment::Lineup::from),
            remembers: row.remembers,
        }
    }
}

impl From<experiment::Lineup> for Lineup {
    fn from(lineup: experiment::Lineup) -> Self {
        Self { attack: lineup.attack, defence: lineup.defence }
    }
}

impl From<Lineup> for experiment::Lineup {
    fn from(lineup: Lineup) -> Self {
        Self { attack: lineup.attack, defence: lineup.defence }
    }
}
