//! checkpoint.bin: a header, the state of every row as CBOR, and a checksum.

use std::io::Read;
use std::ops::Deref;
use std::path::Path;

use super::{
    FORMAT_VERSION, Folder, Journal, Manifest, RowState, RunData, State, check_format, corrupted, earlier,
    read_if_present,
};
use crate::error::{Error, Result};
use crate::game::Side;
use crate::simulate::take;

pub(super) const FILE_NAME: &str = "checkpoint.bin";
/// The checkpoint of a run whose rows are changing, until run.json has changed too.
pub(super) const NEXT_FILE_NAME: &str = "checkpoint.next";
const MAGIC: &[u8; 8] = b"seatrial";
/// The magic bytes and four integers.
const HEADER_BYTES: usize = 24;

/// Tells a checkpoint from those of other experiments and other shards: the run's id, and the shard's index and count.
/// The last two are 0 for a run that is not a shard.
type RunId = [u32; 3];

fn run_id(manifest: &Manifest) -> RunId {
    let (index, count) = manifest.shard.map_or((0, 0), |shard| (shard.index, shard.count));
    [manifest.id, index, count]
}

/// The start of the file, which is laid out alike in every format.
fn encode_header(manifest: &Manifest) -> Vec<u8> {
    let numbers = [FORMAT_VERSION].into_iter().chain(run_id(manifest));
    MAGIC.iter().copied().chain(numbers.flat_map(u32::to_le_bytes)).collect()
}

/// The format version and the run in the header at the start of `bytes`. It advances `bytes` past them.
fn decode_header(bytes: &mut &[u8]) -> Option<(u32, RunId)> {
    *bytes = bytes.strip_prefix(MAGIC)?;
    let [format_version, run @ ..] = take::<[[u8; 4]; 4]>(bytes).ok()?.map(u32::from_le_bytes);
    Some((format_version, run))
}

/// Whether `file` starts like a checkpoint of any format. Text that starts with the magic word has no small version.
pub(super) fn has_header(file: &mut dyn Read) -> bool {
    let mut bytes = [0; HEADER_BYTES];
    file.read_exact(&mut bytes).is_ok()
        && decode_header(&mut bytes.as_slice()).is_some_and(|(format_version, _)| format_version <= u8::MAX.into())
}

fn belongs_to(mut checkpoint: &[u8], manifest: &Manifest) -> bool {
    decode_header(&mut checkpoint).is_some_and(|(_, run)| run == run_id(manifest))
}

/// Writes the successive checkpoints of one run.
#[derive(Default)]
pub(crate) struct Checkpointer {
    /// Each row as last encoded. Most rows of a sweep do not change between two checkpoints.
    cache: Vec<Option<EncodedRow>>,
}

#[derive(Clone)]
struct EncodedRow {
    games: u64,
    subtotals: usize,
    bytes: Vec<u8>,
}

impl Checkpointer {
    /// Writes a checkpoint. `rows` may yield lock guards: only one is held at a time, so games go on.
    pub fn save(
        &mut self,
        folder: &Folder,
        manifest: &Manifest,
        rows: impl Iterator<Item = impl Deref<Target = RowState>>,
        journal: &Journal,
    ) -> Result<()> {
        self.save_as(FILE_NAME, folder, manifest, rows, journal)
    }

    /// Writes the run.json of `run` over that of the `stored` run which it continues, and its checkpoint if the rows
    /// have changed. Two files cannot be replaced at once, so the checkpoint first goes under another name.
    pub fn replace_run(folder: &Folder, run: &RunData, stored: &Manifest) -> Result<()> {
        // A process that was killed here may have left the only valid checkpoint under the other name.
        if let Some(next) = folder.read(NEXT_FILE_NAME)?.filter(|bytes| belongs_to(bytes, stored)) {
            folder.write(FILE_NAME, &next)?;
        }

        if run.manifest.id == stored.id {
            run.manifest.write(folder)?;
        } else {
            let mut checkpointer = Self::default();
            checkpointer.save_as(NEXT_FILE_NAME, folder, &run.manifest, run.rows.iter(), &run.journal)?;
            run.manifest.write(folder)?;
            checkpointer.save(folder, &run.manifest, run.rows.iter(), &run.journal)?;
        }
        folder.remove(NEXT_FILE_NAME)
    }

    fn save_as(
        &mut self,
        name: &str,
        folder: &Folder,
        manifest: &Manifest,
        rows: impl Iterator<Item = impl Deref<Target = RowState>>,
        journal: &Journal,
    ) -> Result<()> {
        self.cache.resize(manifest.experiment.rows.len(), None);
        for (row, cached) in rows.zip(&mut self.cache) {
            let (games, subtotals) = (row.tally.games(), row.subtotals.len());
            if cached.as_ref().is_none_or(|cached| cached.games != games || cached.subtotals != subtotals) {
                let mut bytes = Vec::new();
                ciborium::into_writer(&*row, &mut bytes)
                    .map_err(|cause| Error::io("write", &folder.path().join(name), cause))?;
                *cached = Some(EncodedRow { games, subtotals, bytes });
            }
        }

        let header = encode_header(manifest);
        let mut parts = vec![header.as_slice()];
        parts.extend(self.cache.iter().flatten().map(|row| row.bytes.as_slice()));

        let mut hasher = crc32fast::Hasher::new();
        for part in &parts {
            hasher.update(part);
        }
        let checksum = hasher.finalize().to_le_bytes();
        parts.push(&checksum);

        // The recorded games must reach the disk before the checkpoint that refers to them.
        journal.sync()?;
        folder.write_parts(name, &parts)
    }
}

/// Reads the state of every row of the run in `folder`.
pub(super) fn read(folder: &Path, manifest: &Manifest) -> Result<Vec<RowState>> {
    let next_path = folder.join(NEXT_FILE_NAME);
    if let Some(bytes) = read_if_present(&next_path)?.filter(|bytes| belongs_to(bytes, manifest)) {
        return decode(&bytes, manifest, &next_path);
    }

    let path = folder.join(FILE_NAME);
    match (read_if_present(&path)?, manifest.state) {
        (Some(bytes), _) => decode(&bytes, manifest, &path),
        // The run stopped before its first checkpoint.
        (None, State::Unfinished) => Ok(vec![RowState::default(); manifest.experiment.rows.len()]),
        (None, State::Finished) => Err(corrupted(&path, "it is missing")),
    }
}

fn decode(bytes: &[u8], manifest: &Manifest, path: &Path) -> Result<Vec<RowState>> {
    let no_header = || corrupted(path, "it has no checkpoint header");
    let (body, checksum) = bytes.split_last_chunk().ok_or_else(no_header)?;
    let mut unread = body;
    let (format_version, run) = decode_header(&mut unread).ok_or_else(no_header)?;

    check_format(format_version.into(), path)?;
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(corrupted(path, "its checksum does not match"));
    }
    if run != run_id(manifest) {
        return Err(corrupted(path, "it belongs to another run"));
    }

    let row_count = manifest.experiment.rows.len();
    let mut rows = Vec::with_capacity(row_count);
    for index in 0..row_count {
        let row: RowState = match format_version {
            FORMAT_VERSION => ciborium::from_reader(&mut unread).map_err(|cause| corrupted(path, cause))?,
            version => {
                let has_bot = Side::BOTH.map(|side| manifest.experiment.side_has_bot(index, side));
                earlier::decode_row(&mut unread, version, has_bot).map_err(|cause| corrupted(path, cause))?
            }
        };
        let share = manifest.share(index);
        if row.tally.done.iter().any(|played| played.start < share.start || played.end > share.end) {
            return Err(corrupted(path, "it has more games than run.json asks for"));
        }
        rows.push(row);
    }
    Ok(rows)
}
