//! Format 1, as release 0.1.0 writes it.
//!
//! The types here are frozen: the names, order and types of their fields decide the stored bytes.
//! When a type in memory changes, only its conversions change. Anything new that must be stored
//! belongs in a new format.

mod checkpoint;
mod manifest;
mod records;

pub(super) use checkpoint::{decode_row, encode_row};
pub(super) use manifest::{decode_manifest, encode_manifest, experiment_id};
pub(super) use records::{GameReader, write_game};

pub(super) const VERSION: u32 = 1;

fn convert_all<T, U: From<T>>(items: impl IntoIterator<Item = T>) -> Vec<U> {
    items.into_iter().map(U::from).collect()
}
