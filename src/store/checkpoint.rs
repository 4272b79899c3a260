//! checkpoint.bin: every row's tallies, and where its recorded games are.

use std::io::ErrorKind;
use std::ops::Deref;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Block, FORMAT_VERSION, Folder, Journal, Manifest, State, check_format, damaged};
use crate::error::{Error, Result};
use crate::simulate::Tally;

pub(super) const FILE: &str = "checkpoint.bin";
const MAGIC: &[u8; 8] = b"seatrial";

/// All that is known of one row.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct RowState {
    pub tally: Tally,
    /// In the order of their games.
    pub blocks: Vec<Block>,
    /// The time that threads spent on its games.
    pub time: Duration,
}

impl RowState {
    pub fn add_block(&mut self, block: Block) {
        self.blocks.insert(self.blocks.partition_point(|earlier| earlier.first < block.first), block);
    }
}

/// Tells the checkpoints of other experiments and of other shards apart.
fn owner(manifest: &Manifest) -> [u32; 3] {
    let (index, of) = manifest.shard.map_or((0, 0), |shard| (shard.index, shard.of));
    [manifest.id, index, of]
}

/// Writes the checkpoints of one run.
#[derive(Default)]
pub(crate) struct Checkpointer {
    /// Each row's games and bytes at the last one. Most rows of a sweep have not changed since.
    encoded: Vec<(Option<u64>, Vec<u8>)>,
}

impl Checkpointer {
    /// Takes the rows one at a time, so that play goes on meanwhile.
    pub fn save(
        &mut self,
        folder: &Folder,
        manifest: &Manifest,
        rows: impl Iterator<Item = impl Deref<Target = RowState>>,
        journal: &Journal,
    ) -> Result<()> {
        let path = folder.path().join(FILE);
        self.encoded.resize(manifest.experiment.rows.len(), (None, Vec::new()));
        let mut scratch = vec![0; 1 << 16];
        for (ledger, (games, bytes)) in
            rows.zip(&mut self.encoded).filter(|(ledger, (games, _))| *games != Some(ledger.tally.games()))
        {
            // Writing into a slice is quicker than into a growing vector.
            *bytes = match postcard::to_slice(&*ledger, &mut scratch) {
                Ok(written) => written.to_vec(),
                Err(_) => postcard::to_stdvec(&*ledger).map_err(|cause| Error::io("write", &path, cause))?,
            };
            *games = Some(ledger.tally.games());
        }
        let header: Vec<u8> = [FORMAT_VERSION].into_iter().chain(owner(manifest)).flat_map(u32::to_le_bytes).collect();
        let mut parts: Vec<&[u8]> =
            [MAGIC, &header[..]].into_iter().chain(self.encoded.iter().map(|row| &row.1[..])).collect();
        let mut checksum = crc32fast::Hasher::new();
        parts.iter().for_each(|part| checksum.update(part));
        let checksum = checksum.finalize().to_le_bytes();
        parts.push(&checksum);
        // The games that it points to must be on the disk before it is.
        journal.sync()?;
        folder.write_parts(FILE, &parts)
    }
}

pub(super) fn read(folder: &Path, manifest: &Manifest) -> Result<Vec<RowState>> {
    let (path, count) = (folder.join(FILE), manifest.experiment.rows.len());
    let bytes = match std::fs::read(&path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(Error::io("read", &path, cause)),
        Err(_) if manifest.state == State::Unfinished => return Ok(vec![RowState::default(); count]),
        read => read.map_err(|_| damaged(&path, "it is missing"))?,
    };
    let parts = || {
        let (body, sum) = bytes.split_last_chunk::<4>()?;
        let (header, rows) = body.strip_prefix(MAGIC)?.split_first_chunk::<16>()?;
        let header: Vec<u32> = header.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Some((header, rows, crc32fast::hash(body) == u32::from_le_bytes(*sum)))
    };
    let (header, mut rest, is_whole) =
        parts().ok_or_else(|| damaged(&path, "it does not start as a checkpoint does"))?;
    check_format(&path, header[0].into())?;
    if !is_whole {
        return Err(damaged(&path, "its checksum does not match"));
    }
    if header[1..] != owner(manifest) {
        return Err(damaged(&path, "it belongs to another run"));
    }
    let mut rows = Vec::with_capacity(count);
    for row in 0..count {
        let ledger: RowState;
        (ledger, rest) = postcard::take_from_bytes(rest).map_err(|cause| damaged(&path, cause))?;
        let share = manifest.share(row);
        let missing: u64 = ledger.tally.done.missing(share.clone()).iter().map(|gap| gap.end - gap.start).sum();
        if ledger.tally.done.count() + missing != share.end - share.start {
            return Err(damaged(&path, "it has more games than run.json asks for"));
        }
        rows.push(ledger);
    }
    Ok(rows)
}
