//! What format 2 adds to a game of records.bin: its luck.

use crate::game::Rules;
use crate::luck::Luck;
use crate::simulate::Game;
use crate::store::format1;

/// The byte that comes before a game's luck. No record of format 1 starts with it.
const LUCK_MARKER: u8 = 3;

/// Appends `game` to `bytes`, with the attempts of the first `sides` sides.
pub(crate) fn write_game(game: &Game, sides: usize, bytes: &mut Vec<u8>) {
    if let Some(Luck(units)) = game.luck {
        bytes.push(LUCK_MARKER);
        bytes.extend(units.to_le_bytes());
    }
    format1::write_game(game, sides, bytes);
}

/// Calls `visit` with the index and the contents of each of the `count` games in `bytes`.
///
/// Each has the attempts of `sides` sides. Returns `None` if the bytes are not exactly that many games under `rules`.
pub(crate) fn read_games(
    bytes: &[u8],
    count: u64,
    sides: usize,
    rules: &Rules,
    mut visit: impl FnMut(u64, &Game),
) -> Option<()> {
    let mut reader = format1::GameReader::new(bytes, rules);
    let mut game = Game::default();
    for index in 0..count {
        game.luck = take_luck(&mut reader.bytes);
        reader.read_game(&mut game, sides)?;
        visit(index, &game);
    }
    reader.bytes.is_empty().then_some(())
}

/// The luck at the start of `bytes`, if there is one. It advances `bytes` past it.
fn take_luck(bytes: &mut &[u8]) -> Option<Luck> {
    let (units, rest) = bytes.strip_prefix(&[LUCK_MARKER])?.split_first_chunk()?;
    *bytes = rest;
    Some(Luck(i32::from_le_bytes(*units)))
}
