//! How a game ended, and how lucky it was.

use std::cmp::Ordering;

use crate::experiment::Design;
use crate::game::{Mode, Side};
use crate::luck::Luck;
use crate::simulate::GameRecord;
use crate::words::count_of;

/// How `game` ended, in a sentence.
pub(super) fn outcome(design: &Design, row: usize, game: &GameRecord) -> String {
    let label = |side: Side| design.name(row, side);
    let shots = |side: Side| count_of(game.attempts[side as usize].log.len() as u64, "shot");

    // Only a game of a match has a winner.
    match (game.forfeited, game.winner) {
        (Some(side), Some(_)) => format!("{} forfeited, and so lost.", label(side)),
        (Some(side), None) => {
            format!("{} forfeited, so the game counts as {} shots.", label(side), game.score(design.rules_of(row)))
        }
        (None, Some(side)) if label(side) == label(side.other()) => {
            format!("The {}, {}, won with {}.", side.name(Mode::Match), label(side), shots(side))
        }
        (None, Some(side)) => format!("{} won with {}.", label(side), shots(side)),
        (None, None) => {
            let luck = game.luck.map_or(String::new(), |luck| about_luck(luck, game.score(design.rules_of(row))));
            format!("{} sank the fleet with {}.{luck}", label(Side::Player), shots(Side::Player))
        }
    }
}

/// A sentence, after a space, on the `luck` of a game of this many `shots`.
fn about_luck(luck: Luck, shots: usize) -> String {
    let tenths = (luck.shots() * 10.0).round();
    let adjusted = shots as f64 - tenths / 10.0;
    let amount = tenths.abs() / 10.0;
    match tenths.partial_cmp(&0.0) {
        Some(Ordering::Less) => {
            format!(" Good luck saved it about {amount:.1}, so its adjusted length is {adjusted:.1}.")
        }
        Some(Ordering::Greater) => {
            format!(" Bad luck cost it about {amount:.1}, so its adjusted length is {adjusted:.1}.")
        }
        _ => " Its good luck and its bad luck cancelled out.".into(),
    }
}
