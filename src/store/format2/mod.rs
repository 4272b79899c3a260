//! Format 2. It is format 1 with more fields in run.json, in each row and in each recorded game.

mod checkpoint;
mod manifest;
mod records;

pub(super) use checkpoint::{decode_row, encode_row};
pub(super) use manifest::{decode_manifest, encode_manifest};
pub(crate) use records::{read_games, write_game};

pub(super) const VERSION: u32 = 2;
