//! run.json: the experiment that a run plays, and how far the run has got.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::{Disqualifications, Folder, Shard, StoredFormat, corrupted};
use crate::error::{Error, Result};
use crate::experiment::Design;
use crate::input::decode;
use crate::simulate::{SIMULATION_VERSION, change_of_play};
use crate::strategy::bot::FileChecksums;

pub(super) const FILE_NAME: &str = "run.json";

/// Everything about a run except its games.
#[derive(Debug, Clone)]
pub(crate) struct Manifest {
    pub format: StoredFormat,
    /// The release that played the run. It is only shown, and never stops a resume or a merge.
    pub program_version: String,
    pub simulation_version: u32,
    /// Ties the checkpoint to this experiment. Extending the run keeps it.
    pub(super) id: u32,
    pub state: State,
    pub shard: Option<Shard>,
    /// The command that reproduces the run.
    pub command: Option<String>,
    /// The working directory of the outside bots, if there are any.
    pub bot_folder: Option<PathBuf>,
    /// The working directories of the bots that have another, by their names.
    pub own_folders: BTreeMap<String, PathBuf>,
    /// For each outside bot, by its name, the files that its command named when it first played.
    pub bot_files: BTreeMap<String, FileChecksums>,
    /// The CRC-32 of the experiment file, if there is one.
    pub experiment_file: Option<u32>,
    pub timings: Timings,
    pub warnings: Vec<String>,
    /// A resumed run starts with none, so that each gets another chance.
    pub disqualified: Disqualifications,
    pub experiment: Design,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Unfinished,
    /// Every game is played and the report is written.
    Finished,
}

/// Wall-clock seconds, summed over resumes and shards.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Timings {
    pub playing: f64,
    /// This overlaps `playing`, because games go on while a checkpoint is written.
    pub checkpoints: f64,
    pub report: f64,
}

/// The CRC-32 of `value` as compact JSON. A change of indentation or line endings does not affect it.
pub(super) fn json_checksum(value: &impl Serialize) -> u32 {
    crc32fast::hash(&serde_json::to_vec(value).unwrap_or_default())
}

impl Manifest {
    pub fn new(experiment: Design) -> Self {
        let format = StoredFormat::LATEST;
        Self {
            format,
            program_version: env!("CARGO_PKG_VERSION").into(),
            simulation_version: SIMULATION_VERSION,
            id: format.experiment_id(&experiment),
            state: State::Unfinished,
            shard: None,
            command: None,
            bot_folder: None,
            own_folders: BTreeMap::new(),
            bot_files: BTreeMap::new(),
            experiment_file: None,
            timings: Timings::default(),
            warnings: Vec::new(),
            disqualified: Disqualifications::default(),
            experiment,
        }
    }

    /// Makes this run the continuation of `stored`, in which the `played_bots` have games.
    pub fn continue_from(&mut self, stored: &Self, played_bots: &BTreeSet<&str>) {
        self.format = stored.format;
        self.id = stored.id;
        self.timings = stored.timings;
        self.experiment.adjust = stored.experiment.adjust;

        // A file that a bot has created since, such as its log, must not come to count as part of it.
        for (bot, files) in self.bot_files.iter_mut().filter(|(bot, _)| played_bots.contains(bot.as_str())) {
            let has_same_command = self.experiment.bots.get(bot) == stored.experiment.bots.get(bot);
            if let Some(stored_files) = stored.bot_files.get(bot).filter(|_| has_same_command) {
                let current = |(path, checksum): (&String, &u32)| (path.clone(), *files.get(path).unwrap_or(checksum));
                *files = stored_files.iter().map(current).collect();
            }
        }
    }

    /// Seats a tournament as the `stored` run that it continues was seated.
    pub fn keep_seating_of(&mut self, stored: &Self) {
        if self.experiment.is_tournament && (stored.experiment.is_tournament || !stored.format.can_hold_contests()) {
            self.experiment.seating = stored.experiment.seating;
        }
    }

    /// Unties this run from the checkpoint of the one that it continues, whose rows are others.
    pub fn renew_id(&mut self) {
        let id = self.format.experiment_id(&self.experiment);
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
    pub fn folder_of(&self, bot: &str) -> &Path {
        match self.own_folders.get(bot).or(self.bot_folder.as_ref()) {
            Some(path) if path.is_dir() => path,
            _ => Path::new("."),
        }
    }

    /// For each row, whether one of its sides is disqualified.
    pub fn disqualified_rows(&self) -> Vec<bool> {
        self.disqualified.by_row(&self.experiment)
    }

    /// All differences from `stored`, as clauses for a message. The numbers of solo games or matches are not compared.
    pub fn changes_from(&self, stored: &Self) -> Vec<String> {
        let mut changes = self.experiment.changes_from(&stored.experiment);
        changes.extend(self.changes_to_method(stored));
        for (bot, files) in &self.bot_files {
            changes.extend(stored.changes_to_bot(bot, files));
        }
        changes
    }

    /// The differences that prevent keeping any row of `stored`.
    pub fn changes_to_play(&self, stored: &Self) -> Vec<String> {
        let mut changes = self.experiment.changes_to_play(&stored.experiment);
        changes.extend(self.experiment.growth_of_record(&stored.experiment));
        changes.extend(self.changes_to_method(stored));
        changes
    }

    fn changes_to_method(&self, stored: &Self) -> Vec<String> {
        let mut changes =
            Vec::from_iter(change_of_play(&stored.experiment, stored.simulation_version, self.simulation_version));
        // A format that cannot hold luck was no choice of the user's, so such a run just goes on unadjusted.
        let [before, after] = [stored, self].map(|manifest| manifest.experiment.adjust);
        if before != after && stored.format.can_hold_luck() && self.format.can_hold_luck() {
            changes.push(format!("`adjust` changed from {before} to {after} (--no-adjust makes it false)"));
        }
        changes
    }

    /// A clause for each change to the command or the files of `bot`. A bot that this run lacks has none.
    pub fn changes_to_bot_since(&self, stored: &Self, bot: &str) -> Vec<String> {
        match (self.experiment.bots.get(bot), self.bot_files.get(bot)) {
            (Some(command), _) if stored.experiment.bots.get(bot) != Some(command) => {
                vec![format!("the command of the bot `{bot}` changed")]
            }
            (_, Some(files)) => stored.changes_to_bot(bot, files),
            (_, None) => Vec::new(),
        }
    }

    /// A clause for each of the `files` of `bot` that had other contents in this run.
    pub fn changes_to_bot(&self, bot: &str, files: &FileChecksums) -> Vec<String> {
        let mut changes = Vec::new();
        for (path, checksum) in self.bot_files.get(bot).into_iter().flatten() {
            if files.get(path).is_some_and(|new_checksum| new_checksum != checksum) {
                changes.push(format!("the file {path} of the bot `{bot}` changed"));
            }
        }
        changes
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        let path = folder.path().join(FILE_NAME);
        let mut fields = self.format.encode_manifest(self).map_err(|cause| Error::io("write", &path, cause))?;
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
        let format = StoredFormat::from_version(version, &path)?;

        let stated_checksum = fields.as_object_mut().and_then(|fields| fields.shift_remove("checksum"));
        if stated_checksum != Some(json_checksum(&fields).into()) {
            return Err(corrupted(&path, "its checksum does not match"));
        }

        format.decode_manifest(fields).map_err(|error| corrupted(&path, error.message()))
    }
}
