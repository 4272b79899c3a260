//! The bytes of a game in records.bin, as `docs/formats.md` describes them.
//!
//! A record holds the layouts and the cells that were shot. Reading it fires the shots again to get their results.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::record::GameRecord;
use crate::game::{Attempt, Berth, Cell, CellIndex, Orientation, Referee, Rules, Side};
use crate::luck::Luck;

/// The byte that comes before a game's luck. It differs from the code of every winner, with which a game starts.
const LUCK_TAG: u8 = 3;
/// One side's attempt, as postcard encodes it: the column, row, orientation and length of each berth, and then the
/// cells that were shot.
type StoredAttempt = (Vec<[u8; 4]>, Vec<u16>);

/// The winner and the side that forfeited are each stored as their index here.
const SIDES: [Option<Side>; 3] = [None, Some(Side::Player), Some(Side::Opponent)];

impl GameRecord {
    /// Appends this game to `bytes`, with the attempts of the first `sides` sides.
    pub fn write(&self, sides: usize, rules: &Rules, bytes: &mut Vec<u8>) {
        if let Some(Luck(units)) = self.luck {
            bytes.push(LUCK_TAG);
            bytes.extend(units.to_le_bytes());
        }
        bytes.extend([self.winner, self.forfeited].map(|side| side.map_or(0, |side| side as u8 + 1)));

        for Attempt { target, log } in &self.attempts[..sides] {
            let berth = |berth: &Berth| {
                [berth.start().column(), berth.start().row(), berth.orientation() as u8, berth.length()]
            };
            let shots = log.shots().iter().map(|cell| cell.index() as u16).collect();
            let stored: StoredAttempt = (target.berths.iter().map(berth).collect(), shots);
            put(&stored, bytes);
            if rules.has_salvo() {
                put(log.volley_ends(), bytes);
            }
        }
    }
}

fn put(value: &(impl Serialize + ?Sized), bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("a vector takes any bytes");
}

/// Calls `visit` with the index and the record of each of the `count` games in `bytes`.
///
/// Each has the attempts of `sides` sides. Returns `None` if the bytes are not exactly that many games under `rules`.
pub(crate) fn read_records(
    mut bytes: &[u8],
    count: u64,
    sides: usize,
    rules: &Rules,
    mut visit: impl FnMut(u64, &GameRecord),
) -> Option<()> {
    let mut referee = Referee::new(rules);
    let mut game = GameRecord::default();
    for index in 0..count {
        game.luck = None;
        if let Some(rest) = bytes.strip_prefix(&[LUCK_TAG]) {
            bytes = rest;
            game.luck = Some(Luck(i32::from_le_bytes(take(&mut bytes).ok()?)));
        }
        let [winner, forfeited]: [u8; 2] = take(&mut bytes).ok()?;
        game.winner = *SIDES.get(usize::from(winner))?;
        game.forfeited = *SIDES.get(usize::from(forfeited))?;
        for attempt in &mut game.attempts[..sides] {
            let stored = take(&mut bytes).ok()?;
            let volley_ends: Vec<u16> = if rules.has_salvo() { take(&mut bytes).ok()? } else { Vec::new() };
            restore(attempt, stored, &volley_ends, rules, &mut referee)?;
        }
        visit(index, &game);
    }
    bytes.is_empty().then_some(())
}

/// Decodes the postcard value at the start of `bytes`, and advances `bytes` past it.
pub(crate) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> postcard::Result<T> {
    let (value, rest) = postcard::take_from_bytes(bytes)?;
    *bytes = rest;
    Ok(value)
}

/// Overwrites `attempt` by firing the stored shots again. Returns `None` if they or the ships do not fit the `rules`.
fn restore(
    attempt: &mut Attempt,
    (berths, shots): StoredAttempt,
    volley_ends: &[u16],
    rules: &Rules,
    referee: &mut Referee,
) -> Option<()> {
    let berth = |[column, row, vertical, length]: [u8; 4]| {
        Berth::new(Cell::new(column, row), Orientation::horizontal_if(vertical == 0), length)
    };
    attempt.target.berths = berths.into_iter().map(berth).collect();

    let board = rules.board;
    let ships_fit =
        attempt.target.berths.len() <= rules.fleet().len() && attempt.target.cells().all(|cell| board.contains(cell));
    let shots_fit = shots.len() <= board.size() && shots.iter().all(|&cell| usize::from(cell) < board.size());
    if !(ships_fit && shots_fit) {
        return None;
    }

    referee.begin(&attempt.target, &mut attempt.log);
    let mut volley_ends = volley_ends.iter().map(|&end| usize::from(end));
    for (shot, cell) in shots.into_iter().enumerate() {
        if rules.has_salvo() && attempt.log.volley_ends().last().is_none_or(|&end| shot == usize::from(end)) {
            let end = volley_ends.next().filter(|end| (shot + 1..=board.size()).contains(end))?;
            attempt.log.begin_volley(end - shot);
        }
        referee.fire(CellIndex::new(cell.into()), &mut attempt.log);
    }
    Some(())
}
