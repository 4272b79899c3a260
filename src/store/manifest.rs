//! run.json: what was asked for, and how far it got.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{FORMAT_VERSION, Folder, Shard, check_format, damaged};
use crate::error::{Error, Result};
use crate::experiment::{Design, Size};
use crate::input::decode;
use crate::random::Seed;
use crate::simulate::SIMULATION_VERSION;

pub(super) const FILE: &str = "run.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    program: String,
    pub program_version: String,
    format_version: u32,
    pub simulation_version: u32,
    /// Ties the checkpoint to this experiment. Extending the run keeps it.
    pub id: u32,
    pub state: State,
    seed: Seed,
    pub shard: Option<Shard>,
    /// The command that reproduces the run.
    pub command: Option<String>,
    /// Where the outside bots ran, if there were any.
    pub bot_folder: Option<PathBuf>,
    pub timings: Timings,
    pub warnings: Vec<String>,
    pub experiment: Design,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Unfinished,
    /// Every game is played and the report is written.
    Finished,
}

/// Seconds on the clock, summed over resumes and shards.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Timings {
    pub playing: f64,
    /// Checkpoints are written while the games go on.
    pub checkpoints: f64,
    pub report: f64,
}

/// It covers the values and not the spacing, so the file survives an editor or other line ends.
fn checksum(value: &impl Serialize) -> u32 {
    crc32fast::hash(&serde_json::to_vec(value).unwrap_or_default())
}

impl Manifest {
    pub fn new(experiment: Design) -> Self {
        let one_unit = Size { games: experiment.size.games_per_unit(), matches: experiment.size.matches.map(|_| 1) };
        Self {
            program: env!("CARGO_PKG_NAME").into(),
            program_version: env!("CARGO_PKG_VERSION").into(),
            format_version: FORMAT_VERSION,
            simulation_version: SIMULATION_VERSION,
            id: checksum(&Design { size: one_unit, ..experiment.clone() }),
            state: State::Unfinished,
            seed: experiment.seed,
            shard: None,
            command: None,
            bot_folder: None,
            timings: Timings::default(),
            warnings: Vec::new(),
            experiment,
        }
    }

    /// The solo games or matches of `row` that are this folder's to play.
    pub fn share(&self, row: usize) -> Range<u64> {
        let units = self.experiment.size.units();
        self.shard.map_or(0..units, |shard| shard.share(row, units))
    }

    /// What keeps the games of this run from being added to those of `stored`. Sizes are not compared.
    pub fn changes_from(&self, stored: &Self) -> Vec<String> {
        let mut changes = self.experiment.changes_from(&stored.experiment);
        let (was, is) = (stored.simulation_version, self.simulation_version);
        changes.extend((was != is).then(|| format!("the simulation version changed from {was} to {is}")));
        changes
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        let mut value =
            serde_json::to_value(self).map_err(|cause| Error::io("write", &folder.path().join(FILE), cause))?;
        value["checksum"] = checksum(&value).into();
        folder.write(FILE, format!("{value:#}\n").as_bytes())
    }

    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let bytes = std::fs::read(&path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => {
                Error::input(format!("there is no run in {}", folder.display()))
                    .help("name a folder that `run` or --out wrote; it has a run.json")
            }
            _ => Error::io("read", &path, cause),
        })?;
        let text = decode(&bytes, FILE).map_err(|_| damaged(&path, "it is not text"))?;
        let mut value: Value = serde_json::from_str(&text).map_err(|cause| damaged(&path, cause))?;
        check_format(&path, value.get("format_version").and_then(Value::as_u64).unwrap_or(0))?;
        let stated = value.as_object_mut().and_then(|fields| fields.shift_remove("checksum"));
        if stated != Some(checksum(&value).into()) {
            return Err(damaged(&path, "its checksum does not match"));
        }
        serde_json::from_value(value).map_err(|cause| damaged(&path, cause))
    }
}
