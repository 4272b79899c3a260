//! Keeping a verdict short, however many rows there are.

use crate::results::Table;
use crate::words::count_of;

/// The most paragraphs of one kind, such as one for each opponent.
const MAX_PARAGRAPHS: usize = 12;

/// The first of `paragraphs`, each of which is about one `noun`, and the `table` that has the others.
pub(super) fn first_few(paragraphs: impl ExactSizeIterator<Item = String>, noun: &str, table: Table) -> Vec<String> {
    let others = paragraphs.len().saturating_sub(MAX_PARAGRAPHS);
    let mut shown: Vec<String> = paragraphs.take(MAX_PARAGRAPHS).collect();
    if others > 0 {
        let others = count_of(others as u64, &format!("more {noun}"));
        shown.push(format!("For {others} of this kind, see {}.", table.file_name()));
    }
    shown
}
