//! Reading what users type and save: text files, numbers, names and grids.

mod count;
mod decimal;
mod files;
pub(crate) mod grid;
mod names;
mod text;

pub(crate) use count::parse_count;
pub(crate) use decimal::Decimal;
pub(crate) use files::{InputFile, Inputs};
pub(crate) use names::{choose, choose_by, normalise, unknown};
pub(crate) use text::{MEGABYTE, decode, read_bytes};

/// The items of a list that is separated by commas, semicolons or white space.
pub(crate) fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| character.is_whitespace() || matches!(character, ',' | ';');
    text.split(is_separator).filter(|item| !item.is_empty())
}
