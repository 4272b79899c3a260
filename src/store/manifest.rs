//! run.json: the experiment that a run plays, and how far the run has got.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Disqualifications, FORMAT_VERSION, Folder, Shard, check_format, corrupted, earlier};
use crate::bot::{FileChecksums, Limits, Program};
use crate::error::{Error, Result};
use crate::experiment::{Design, group_by};
use crate::game::Side;
use crate::input::decode;

pub(super) const FILE_NAME: &str = "run.json";

/// Everything about a run except its games. The names of the fields are those in run.json.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// Always `seatrial`.
    program: String,
    /// The release that played the run. It is only shown, and never stops a resume or a merge.
    pub program_version: String,
    /// The format that it was read in.
    pub format_version: u32,
    /// Ties the checkpoint to this experiment. Extending the run keeps it.
    pub(super) id: u32,
    pub state: State,
    pub shard: Option<Shard>,
    /// The command that reproduces the run.
    pub command: Option<String>,
    /// The working directory of the outside bots, if there are any.
    pub bot_folder: Option<PathBuf>,
    /// The working directories of the bots that have another, by their names.
    #[serde(default)]
    pub own_folders: BTreeMap<String, PathBuf>,
    /// For each outside bot, by its name, the files that its command named when it first played.
    #[serde(default)]
    pub bot_files: BTreeMap<String, FileChecksums>,
    /// For each competitor with an outside bot that repeats its games, a digest of how it played the check. The keys are
    /// those of [`Design::competitor_key`].
    #[serde(default)]
    pub bot_digests: BTreeMap<String, u32>,
    /// The limits for outside bots. A run of an earlier format did not store them.
    pub limits: Option<Limits>,
    /// The CRC-32 of the experiment file, if there is one.
    pub experiment_file: Option<u32>,
    pub timings: Timings,
    pub warnings: Vec<String>,
    /// A resumed run starts with none, so that each gets another chance.
    #[serde(default)]
    pub disqualified: Disqualifications,
    /// Whether a disqualification is no error. `merge` goes by what its shards were told.
    #[serde(default)]
    pub keep_going: bool,
    pub experiment: Design,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum State {
    Unfinished,
    /// Every game is played and the report is written.
    Finished,
}

/// Wall-clock seconds, summed over resumes and shards.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Timings {
    pub playing: f64,
    /// This overlaps `playing`, because games go on while a checkpoint is written.
    pub checkpoints: f64,
    pub report: f64,
}

/// The CRC-32 of `value` as compact JSON. A change of indentation or line endings does not affect it.
fn json_checksum(value: &impl Serialize) -> u32 {
    crc32fast::hash(&serde_json::to_vec(value).unwrap_or_default())
}

impl Manifest {
    pub fn new(experiment: Design) -> Self {
        Self {
            program: env!("CARGO_PKG_NAME").into(),
            program_version: env!("CARGO_PKG_VERSION").into(),
            format_version: FORMAT_VERSION,
            id: json_checksum(&experiment),
            state: State::Unfinished,
            shard: None,
            command: None,
            bot_folder: None,
            own_folders: BTreeMap::new(),
            bot_files: BTreeMap::new(),
            bot_digests: BTreeMap::new(),
            limits: None,
            experiment_file: None,
            timings: Timings::default(),
            warnings: Vec::new(),
            disqualified: Disqualifications::default(),
            keep_going: false,
            experiment,
        }
    }

    /// Makes this run the continuation of `stored`, in which the `played_bots` have games.
    pub fn continue_from(&mut self, stored: &Self, played_bots: &BTreeSet<&str>) {
        self.id = stored.id;
        self.timings = stored.timings;

        // A file that a bot has created since, such as its log, must not come to count as part of it.
        for (bot, files) in self.bot_files.iter_mut().filter(|(bot, _)| played_bots.contains(bot.as_str())) {
            let has_same_command = self.experiment.bots.get(bot) == stored.experiment.bots.get(bot);
            if let Some(stored_files) = stored.bot_files.get(bot).filter(|_| has_same_command) {
                let current = |(path, checksum): (&String, &u32)| (path.clone(), *files.get(path).unwrap_or(checksum));
                *files = stored_files.iter().map(current).collect();
            }
        }
    }

    /// Adds what another `shard` of this run knows of the bots, and this one does not.
    pub(super) fn learn_from(&mut self, shard: Self) {
        for (bot, files) in shard.bot_files {
            self.bot_files.entry(bot).or_default().extend(files);
        }
        self.bot_digests.extend(shard.bot_digests);
        self.limits = self.limits.or(shard.limits);
    }

    /// The digest of the competitor on this `side` of `row`, if it has one.
    pub fn bot_digest(&self, row: usize, side: Side) -> Option<u32> {
        self.bot_digests.get(&self.experiment.competitor_key(row, side)).copied()
    }

    /// Unties this run from the checkpoint of the one that it continues, whose rows are others.
    pub fn renew_id(&mut self) {
        let id = json_checksum(&self.experiment);
        // An id outlives a change of the title or the bots, so the old one may be that of the new rows.
        self.id = if id == self.id { !id } else { id };
    }

    /// The solo games or matches of `row` that this run must play: all of them, unless it is a shard.
    pub fn share(&self, row: usize) -> Range<u64> {
        let units = self.experiment.size.units();
        match self.shard {
            Some(shard) => shard.share(row, units),
            None => 0..units,
        }
    }

    /// The folder in which `bot` first ran, or the current one if that has gone.
    fn folder_of(&self, bot: &str) -> &Path {
        match self.own_folders.get(bot).or(self.bot_folder.as_ref()) {
            Some(path) if path.is_dir() => path,
            _ => Path::new("."),
        }
    }

    /// The outside bots of `rows`, as they can be started again.
    pub fn bots_in(&self, rows: &[usize]) -> Result<Vec<Program>> {
        let design = &self.experiment;
        let program = |(name, command): (&String, &Vec<String>)| {
            let program = Program::new(name, command.clone(), self.folder_of(name).into())?;
            Ok(Program { entry: design.entries.get(name).cloned(), ..program })
        };
        let names: BTreeSet<&str> = rows.iter().flat_map(|&row| design.bots_in(row)).collect();
        design.bots.iter().filter(|(name, _)| names.contains(name.as_str())).map(program).collect()
    }

    /// The names of the entries that have the same files as another, in groups.
    pub fn copies(&self) -> Vec<Vec<&str>> {
        let checksum = |name: &&str| self.bot_files.get(*name)?.values().next();
        let entries = self.experiment.entries.keys().map(String::as_str).filter(|name| checksum(name).is_some());
        group_by(entries, checksum).into_iter().filter(|group| group.len() > 1).collect()
    }

    /// For each row, whether one of its sides is disqualified.
    pub fn disqualified_rows(&self) -> Vec<bool> {
        self.disqualified.by_row(&self.experiment)
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        let path = folder.path().join(FILE_NAME);
        let mut fields = serde_json::to_value(self).map_err(|cause| Error::io("write", &path, cause))?;
        fields["seed"] = self.experiment.seed.0.into();
        fields["checksum"] = json_checksum(&fields).into();
        folder.write(FILE_NAME, format!("{fields:#}\n").as_bytes())
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let bytes = std::fs::read(&path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => {
                Error::input(format!("there is no run in {}", folder.display()))
                    .help("name a folder that `run` or --out wrote; it has a run.json")
            }
            _ => Error::io("read", &path, cause),
        })?;
        let text = decode(&bytes, FILE_NAME).map_err(|_| corrupted(&path, "it is not text"))?;
        let mut fields: Value = serde_json::from_str(&text).map_err(|cause| corrupted(&path, cause))?;

        // The version is checked first, because a newer format may compute its checksum differently.
        let version = fields.get("format_version").and_then(Value::as_u64).unwrap_or(0);
        check_format(version, &path)?;

        let stated_checksum = fields.as_object_mut().and_then(|fields| fields.shift_remove("checksum"));
        if stated_checksum != Some(json_checksum(&fields).into()) {
            return Err(corrupted(&path, "its checksum does not match"));
        }

        let is_current = version == u64::from(FORMAT_VERSION);
        let decoded = if is_current { serde_json::from_value(fields) } else { earlier::decode_manifest(fields) };
        let manifest: Self = decoded.map_err(|cause| corrupted(&path, cause))?;
        if manifest.disqualified.as_slice().iter().any(|entry| entry.row >= manifest.experiment.rows.len()) {
            return Err(corrupted(&path, "it disqualifies a row that it does not have"));
        }
        Ok(manifest)
    }
}
