//! What `explain` prints: the flaws, the phases beside another row, the judged shots, and the worst decisions.

mod blocks;
mod decisions;
pub(super) mod flaws;
mod phases;
mod player;
pub(super) mod shots;

pub(crate) use blocks::{GameBlock, MapBlock, TextBlock, block_text};
pub(crate) use player::blocks as player_blocks;

use crate::results::{Explanation, RunAnalysis, Shooter};

pub(crate) fn explanation(explanation: &Explanation) -> Vec<TextBlock> {
    let Explanation { run, shooter, judgement, .. } = explanation;
    let headline = flaws::headline(&name(run, *shooter), judgement, explanation.costliest_phase());
    let mut blocks = vec![TextBlock::Paragraph(headline)];
    blocks.extend(phases::blocks(explanation));
    blocks.extend(shots::blocks(run, judgement));
    blocks.extend(decisions::blocks(run, judgement));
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
