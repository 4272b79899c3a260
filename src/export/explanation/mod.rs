//! What `explain` prints: the flaws, the phases beside another row, the judged shots, and the worst decisions.

mod decisions;
pub(super) mod flaws;
mod phases;
pub(super) mod shots;

use itertools::Itertools;

use super::{TextStyle, TextTable};
use crate::results::{Explanation, RunAnalysis, Shooter};

pub(crate) enum TextBlock {
    Paragraph(String),
    Table(TextTable),
    /// Lines that must not be wrapped.
    Verbatim(String),
}

/// `blocks` with an empty line between them. `paragraph` makes the lines of a paragraph.
pub(crate) fn block_text(blocks: Vec<TextBlock>, paragraph: impl Fn(String) -> String) -> String {
    let text = |block| match block {
        TextBlock::Paragraph(sentences) => paragraph(sentences),
        TextBlock::Table(table) => table.render(TextStyle::Plain),
        TextBlock::Verbatim(lines) => lines,
    };
    blocks.into_iter().map(text).join("\n")
}

/// With the run's `folder`, as a shell must be given it, each decision comes with the command that replays it.
pub(crate) fn explanation(explanation: &Explanation, folder: Option<&str>) -> Vec<TextBlock> {
    let mut blocks = vec![TextBlock::Paragraph(flaws::headline(explanation))];
    blocks.extend(phases::blocks(explanation));
    blocks.extend(shots::blocks(explanation));
    blocks.extend(decisions::blocks(explanation, folder));
    blocks
}

/// Such as `mine (row 2)`.
fn name(run: &RunAnalysis, shooter: Shooter) -> String {
    format!("{} (row {})", run.design().name(shooter.row, shooter.side), shooter.row + 1)
}

/// How often something happens in a game. A rare thing is never shown as 0.
fn per_game(count: u64, games: u64) -> String {
    let rate = count as f64 / games as f64;
    match count {
        0 => "0".into(),
        _ if rate < 0.01 => format!("{rate:.3}"),
        _ => format!("{rate:.2}"),
    }
}
