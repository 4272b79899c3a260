//! The bytes of a game in records.bin, as `docs/formats.md` describes them.
//!
//! A record holds the layouts and the cells that were shot. Reading it fires the shots again to get their results.

use crate::experiment::Side;
use crate::game::{Berth, Cell, CellIndex, Orientation, Referee, Rules};
use crate::simulate::{Attempt, Game};

/// The bit of a LEB128 byte that says that another byte follows.
const CONTINUATION_BIT: u8 = 0x80;

/// Appends `game` to `bytes`, with the attempts of the first `sides` sides.
pub(in crate::store) fn write_game(game: &Game, sides: usize, bytes: &mut Vec<u8>) {
    bytes.push(side_code(game.winner));
    bytes.push(side_code(game.forfeited));

    for Attempt { target, log } in &game.attempts[..sides] {
        bytes.push(target.berths.len() as u8);
        for berth in &target.berths {
            let orientation = match berth.orientation() {
                Orientation::Horizontal => 0,
                Orientation::Vertical => 1,
            };
            bytes.extend([berth.start().column(), berth.start().row(), orientation, berth.length()]);
        }

        write_number(log.len(), bytes);
        for cell in log.shots() {
            write_number(cell.index(), bytes);
        }
    }
}

fn side_code(side: Option<Side>) -> u8 {
    match side {
        None => 0,
        Some(Side::Player) => 1,
        Some(Side::Opponent) => 2,
    }
}

/// Writes `number` as LEB128. It is at most the size of a board, so two bytes are enough.
fn write_number(number: usize, bytes: &mut Vec<u8>) {
    if number < usize::from(CONTINUATION_BIT) {
        bytes.push(number as u8);
    } else {
        bytes.extend([number as u8 | CONTINUATION_BIT, (number >> 7) as u8]);
    }
}

/// Each method returns `None` if the bytes end too soon or make no sense.
pub(in crate::store) struct GameReader<'a> {
    /// What is left to read.
    pub bytes: &'a [u8],
    rules: &'a Rules,
    referee: Referee,
}

impl<'a> GameReader<'a> {
    pub fn new(bytes: &'a [u8], rules: &'a Rules) -> Self {
        Self { bytes, rules, referee: Referee::new(rules) }
    }

    /// Reads the next record, which has the attempts of `sides` sides, into `game`.
    pub fn read_game(&mut self, game: &mut Game, sides: usize) -> Option<()> {
        game.winner = self.read_side()?;
        game.forfeited = self.read_side()?;
        for attempt in &mut game.attempts[..sides] {
            self.read_attempt(attempt)?;
        }
        Some(())
    }

    fn read_side(&mut self) -> Option<Option<Side>> {
        let code = self.read_byte()?;
        [None, Some(Side::Player), Some(Side::Opponent)].into_iter().find(|&side| side_code(side) == code)
    }

    fn read_attempt(&mut self, attempt: &mut Attempt) -> Option<()> {
        let board = self.rules.board;
        attempt.clear();

        let ships = usize::from(self.read_byte()?);
        for _ in 0..ships {
            attempt.target.berths.push(self.read_berth()?);
        }
        if ships > self.rules.fleet().len() || !attempt.target.cells().all(|cell| board.contains(cell)) {
            return None;
        }

        self.referee.begin(&attempt.target, &mut attempt.log);
        let shots = self.read_number().filter(|&shots| shots <= board.size())?;
        for _ in 0..shots {
            let index = self.read_number().filter(|&index| index < board.size())?;
            self.referee.fire(CellIndex::new(index), &mut attempt.log);
        }
        Some(())
    }

    fn read_berth(&mut self) -> Option<Berth> {
        let column = self.read_byte()?;
        let row = self.read_byte()?;
        let orientation = if self.read_byte()? == 0 { Orientation::Horizontal } else { Orientation::Vertical };
        let length = self.read_byte()?;
        Some(Berth::new(Cell::new(column, row), orientation, length))
    }

    fn read_number(&mut self) -> Option<usize> {
        let low = self.read_byte()?;
        if low < CONTINUATION_BIT {
            return Some(low.into());
        }
        let high = self.read_byte()?;
        Some(usize::from(low - CONTINUATION_BIT) | usize::from(high) << 7)
    }

    fn read_byte(&mut self) -> Option<u8> {
        self.bytes.split_off_first().copied()
    }
}
