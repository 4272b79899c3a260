//! What the verdict says of a best value that is at the edge of its sweep.

use itertools::Itertools;

use crate::results::Edge;

/// None if there are no `edges`.
pub(super) fn paragraph(edges: impl IntoIterator<Item = Edge>) -> Option<String> {
    let sentences = edges.into_iter().unique().map(|edge| sentence(&edge)).join(" ");
    (!sentences.is_empty()).then_some(sentences)
}

fn sentence(Edge { setting, is_highest, is_limit }: &Edge) -> String {
    let further = if *is_highest { "higher" } else { "lower" };
    if *is_limit {
        format!("{setting} is at the edge of the sweep, but can go no {further}.")
    } else {
        format!("{setting} is at the edge of the sweep: a {further} value may do better.")
    }
}
