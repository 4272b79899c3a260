//! Reading what users type and save: text files, numbers, names and grids.

mod count;
mod decimal;
mod files;
pub(crate) mod grid;
mod names;
mod text;

pub use count::parse_count;
pub(crate) use decimal::Decimal;
pub(crate) use files::{InputFile, Inputs};
pub(crate) use names::{choose, choose_by, normalise, unknown};
pub(crate) use text::{MEGABYTE, decode, is_hidden, read_bytes, visible};

/// The value of a parameter as a number, if it is one.
pub(crate) fn as_number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite())
}

/// `text` without the zeros at the end of its decimals, if it is a number: `1.5` for `1.50`, and `2` for `2.0`.
pub(crate) fn without_trailing_zeros(text: &str) -> &str {
    match text.split_once('.') {
        Some((_, decimals)) if decimals.bytes().all(|byte| byte.is_ascii_digit()) && text.parse::<f64>().is_ok() => {
            text.trim_end_matches('0').trim_end_matches('.')
        }
        _ => text,
    }
}

/// Reads `true`, `yes` or `on`, or their opposites.
pub(crate) fn parse_flag(text: &str) -> Option<bool> {
    match normalise(text).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// The items of a list that is separated by commas, semicolons or white space.
pub(crate) fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| character.is_whitespace() || matches!(character, ',' | ';');
    text.split(is_separator).filter(|item| !item.is_empty())
}

/// The pieces of `text` between each `separator` that is not inside double quotes. The quotes stay in the pieces.
pub(crate) fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    text.split(move |character: char| {
        if character == '"' {
            in_quotes = !in_quotes;
        }
        character == separator && !in_quotes
    })
}
