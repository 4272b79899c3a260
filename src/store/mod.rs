//! What a run keeps on disk. `docs/formats.md` describes the files.

mod checkpoint;
mod folder;
mod journal;
mod manifest;
mod merge;
mod shard;

use std::path::{Path, PathBuf};

pub(crate) use checkpoint::{Checkpointer, RowState};
pub(crate) use folder::Folder;
pub(crate) use journal::{Block, Journal};
pub(crate) use manifest::{Manifest, State};
pub(crate) use merge::merge;
pub(crate) use shard::Shard;

use crate::error::{Error, Result};
use crate::experiment::Design;
use crate::input::Inputs;
use crate::simulate::{Game, Tally, read_games};

/// The version of run.json, checkpoint.bin and records.bin.
const FORMAT_VERSION: u32 = 1;
pub(crate) const EXPERIMENT_COPY: &str = "experiment.toml";

/// A run's results, finished or not, in memory or read back from its folder.
pub(crate) struct RunData {
    pub manifest: Manifest,
    /// One for each row.
    pub rows: Vec<RowState>,
    pub journal: Journal,
}

fn damaged(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::input(format!("{} is cut or corrupted: {why}", path.display()))
        .help("restore it from a copy, or run the experiment again without --resume")
}

fn check_format(path: &Path, version: u64) -> Result<()> {
    match version {
        0 => Err(damaged(path, "it has no format version")),
        _ if version > FORMAT_VERSION.into() => Err(Error::input(format!(
            "{} has format version {version}, and this seatrial reads up to {FORMAT_VERSION}",
            path.display()
        ))
        .help("a newer seatrial wrote it: upgrade to open it")),
        _ => Ok(()),
    }
}

/// Where the folder keeps its copy of each grid or layout file, by the path that the user wrote.
pub(crate) fn input_copies(design: &Design) -> impl Iterator<Item = (&str, PathBuf)> {
    design.inputs.keys().enumerate().map(|(index, path)| {
        let name = path.rsplit('/').next().unwrap_or_default().chars().take(60);
        let name: String = name.map(|c| if c.is_ascii_alphanumeric() || ".-_".contains(c) { c } else { '_' }).collect();
        (path.as_str(), Path::new("inputs").join(format!("{}-{name}", index + 1)))
    })
}

impl RunData {
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        let rows = checkpoint::read(folder, &manifest)?;
        let journal = Journal::open(folder, end_of_records(&rows))?;
        Ok(Self { manifest, rows, journal })
    }

    /// Reads every recorded game's bytes, so that damage shows before anything is written.
    pub fn verify(&self) -> Result<()> {
        self.rows.iter().flat_map(|ledger| &ledger.blocks).try_for_each(|block| self.journal.read(block).map(drop))
    }

    pub fn design(&self) -> &Design {
        &self.manifest.experiment
    }

    pub fn tally(&self, row: usize) -> &Tally {
        &self.rows[row].tally
    }

    pub fn games(&self) -> u64 {
        self.rows.iter().map(|ledger| ledger.tally.games()).sum()
    }

    /// Whether it has all the games that it was to play: a shard's share, or else the whole run.
    pub fn has_its_share(&self) -> bool {
        let has_share =
            |(row, ledger): (usize, &RowState)| ledger.tally.done.missing(self.manifest.share(row)).is_empty();
        self.rows.iter().enumerate().all(has_share)
    }

    /// Shows `visit` each game of a block of `row`, with its number.
    pub fn visit(&self, row: usize, block: &Block, mut visit: impl FnMut(u64, &Game)) -> Result<()> {
        let (bytes, design) = (self.journal.read(block)?, self.design());
        read_games(&bytes, block.games, design.is_match(), design.rules_of(row), |index, game| {
            visit(block.first + index, game)
        })
        .ok_or_else(|| damaged(self.journal.path(), "a game in it breaks the rules"))
    }

    /// The copies of the files that the run read.
    pub fn input_files(&self, folder: &Path) -> Result<Vec<(&str, PathBuf, Vec<u8>)>> {
        let read = |(path, copy): (_, PathBuf)| {
            let bytes = std::fs::read(folder.join(&copy)).map_err(|cause| damaged(&folder.join(&copy), cause))?;
            if crc32fast::hash(&bytes) != self.design().inputs[path] {
                return Err(damaged(&folder.join(copy), "it is not the file that the run read"));
            }
            Ok((path, copy, bytes))
        };
        input_copies(self.design()).map(read).collect()
    }

    pub fn inputs(&self, folder: &Path) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        self.input_files(folder)?.into_iter().try_for_each(|(path, _, bytes)| inputs.supply(path, bytes))?;
        Ok(inputs)
    }
}

pub(crate) fn end_of_records(rows: &[RowState]) -> u64 {
    rows.iter().flat_map(|ledger| &ledger.blocks).map(Block::end).max().unwrap_or(0)
}
