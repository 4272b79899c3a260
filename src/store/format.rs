//! The versions of the stored format, and the choice of the code that reads and writes each.

use std::path::Path;

use serde_json::Value;

use super::{Manifest, RowState, corrupted, format1, format2};
use crate::error::{Error, Result};
use crate::experiment::{Design, Side};
use crate::simulate::{Game, GameEncoder};

/// A version of run.json, checkpoint.bin and records.bin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StoredFormat {
    V1,
    V2,
}

impl StoredFormat {
    /// The format of new runs. A resumed run keeps its format, and a merged one has the latest of its shards'.
    pub const LATEST: Self = Self::V2;

    pub fn can_hold_luck(self) -> bool {
        self >= Self::V2
    }

    pub fn can_hold_subtotals(self) -> bool {
        self >= Self::V2
    }

    pub fn can_hold_phases(self) -> bool {
        self >= Self::V2
    }

    /// Whether it has seating, `turns`, `retries` and disqualifications.
    pub fn can_hold_contests(self) -> bool {
        self >= Self::V2
    }

    pub fn version(self) -> u32 {
        match self {
            Self::V1 => format1::VERSION,
            Self::V2 => format2::VERSION,
        }
    }

    /// The format of the file at `path`, which states `version`.
    pub fn from_version(version: u64, path: &Path) -> Result<Self> {
        match version {
            0 => Err(corrupted(path, "it has no format version")),
            1 => Ok(Self::V1),
            2 => Ok(Self::V2),
            _ => {
                let latest = Self::LATEST.version();
                let message =
                    format!("{} has format version {version}, and this seatrial reads up to {latest}", path.display());
                Err(Error::input(message).help("a newer seatrial wrote it: upgrade to open it"))
            }
        }
    }

    /// The value of [`Manifest::id`] for a new run of `design`.
    pub fn experiment_id(self, design: &Design) -> u32 {
        match self {
            Self::V1 | Self::V2 => format1::experiment_id(design),
        }
    }

    /// The fields of run.json, without its checksum.
    pub fn encode_manifest(self, manifest: &Manifest) -> serde_json::Result<Value> {
        match self {
            Self::V1 => format1::encode_manifest(manifest),
            Self::V2 => format2::encode_manifest(manifest),
        }
    }

    pub fn decode_manifest(self, fields: Value) -> Result<Manifest> {
        match self {
            Self::V1 => format1::decode_manifest(fields),
            Self::V2 => format2::decode_manifest(fields),
        }
    }

    /// The bytes of one row in checkpoint.bin. `scratch` is working space of any size.
    pub fn encode_row(self, row: &RowState, scratch: &mut [u8]) -> postcard::Result<Vec<u8>> {
        match self {
            Self::V1 => format1::encode_row(row, scratch),
            Self::V2 => format2::encode_row(row, scratch),
        }
    }

    /// Decodes the row at the start of `bytes`, and advances `bytes` past it.
    pub fn decode_row(self, bytes: &mut &[u8]) -> postcard::Result<RowState> {
        match self {
            Self::V1 => format1::decode_row(bytes),
            Self::V2 => format2::decode_row(bytes),
        }
    }

    /// The function that encodes a game for records.bin.
    pub fn game_encoder(self) -> GameEncoder {
        match self {
            Self::V1 => format1::write_game,
            Self::V2 => format2::write_game,
        }
    }

    /// Calls `visit` with the index and the contents of each game in `bytes`, which are a block of `row`.
    /// Returns `None` unless the bytes are exactly `count` legal games.
    pub fn decode_games(
        self,
        bytes: &[u8],
        count: u64,
        design: &Design,
        row: usize,
        visit: impl FnMut(u64, &Game),
    ) -> Option<()> {
        let sides = Side::shooting_in(design.mode()).len();
        match self {
            // A record of format 1 is also one of format 2.
            Self::V1 | Self::V2 => format2::read_games(bytes, count, sides, design.rules_of(row), visit),
        }
    }
}
