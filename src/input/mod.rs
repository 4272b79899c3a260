//! Reading what people type and save: text files, numbers, names and grids.

mod count;
mod decimal;
mod files;
pub(crate) mod grid;
mod names;
mod text;

pub(crate) use count::{parse_count, with_commas};
pub(crate) use decimal::Decimal;
pub(crate) use files::{InputFile, Inputs};
pub(crate) use names::{choose, normalise, unknown};
pub(crate) use text::{MEGABYTE, decode, read_bytes};
