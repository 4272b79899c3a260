//! The filters of the pages' templates.

use askama::filters::{Html, escape};
use itertools::Itertools;

/// `label` as HTML that may wrap after its punctuation, so that it need not do so within a number.
#[askama::filter_fn]
pub fn breakable(label: &str, _: &dyn askama::Values) -> askama::Result<String> {
    let pieces = label.split_inclusive([',', ':', '@']).map(|piece| escape(piece, Html));
    Ok(pieces.flatten().join("<wbr>"))
}
