//! Sets of cells or berths as a word for each row and each column.
//!
//! A shot touches one row and one column, so it costs the same on any board.

use crate::game::{Berth, Board, Cell, MAX_SIDE, Orientation, Touching};

/// Room for the rows and then the columns of any board.
pub(super) const MAX_LINES: usize = 2 * MAX_SIDE;

/// A set of cells, each both in its row's word and in its column's. Or a set of berths, each as its first cell in
/// the word of the line that it lies along.
pub(super) type Lines = [u32; MAX_LINES];

/// A bit of [`Lines`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Place {
    pub line: usize,
    pub offset: u32,
}

impl Place {
    /// The places of `cell` in its row and in its column.
    #[inline(always)]
    pub fn of_cell(cell: Cell, board: Board) -> [Self; 2] {
        [
            Self { line: cell.row().into(), offset: cell.column().into() },
            Self { line: usize::from(board.rows + cell.column()), offset: cell.row().into() },
        ]
    }

    #[inline(always)]
    pub fn of_berth(berth: Berth, board: Board) -> Self {
        Self::of_cell(berth.start(), board)[berth.orientation() as usize]
    }

    /// This bit and the two beside it.
    #[inline(always)]
    pub fn bits_around(self) -> u32 {
        (0b111 << self.offset) >> 1
    }
}

#[inline(always)]
fn low_bits(count: u32) -> u32 {
    (1 << count) - 1
}

#[inline(always)]
pub(super) fn line_count(board: Board) -> usize {
    usize::from(board.rows + board.columns)
}

pub(super) fn all_cells(board: Board) -> Lines {
    let mut lines = [0; MAX_LINES];
    let (rows, columns) = lines[..line_count(board)].split_at_mut(board.rows.into());
    rows.fill(low_bits(board.columns.into()));
    columns.fill(low_bits(board.rows.into()));
    lines
}

/// The cells under `berth`, and those that `touching` closes to other ships. It may have bits beyond a line's end.
#[inline(always)]
pub(super) fn exclusion_zone(berth: Berth, touching: Touching, board: Board) -> Lines {
    let mut zone = [0; MAX_LINES];
    let (rows, columns) = zone[..line_count(board)].split_at_mut(board.rows.into());
    let (along, across) = match berth.orientation() {
        Orientation::Horizontal => (rows, columns),
        Orientation::Vertical => (columns, rows),
    };
    let [in_row, in_column] = Place::of_cell(berth.start(), board);
    let (start, lane) = match berth.orientation() {
        Orientation::Horizontal => (in_row.offset, in_column.offset),
        Orientation::Vertical => (in_column.offset, in_row.offset),
    };

    add_strip(along, lane, 1, low_bits(berth.length().into()) << start, touching);
    add_strip(across, start, berth.length().into(), 1 << lane, touching);
    zone
}

/// Adds the zone of a ship that has `bits` in each of `count` of the `lines`, from `first` on.
#[inline(always)]
fn add_strip(lines: &mut [u32], first: u32, count: usize, bits: u32, touching: Touching) {
    let widened = bits | (bits << 1) | (bits >> 1);
    let (own, beside) = match touching {
        Touching::Allowed => (bits, 0),
        Touching::Corners => (widened, bits),
        Touching::Never => (widened, widened),
    };

    let first = first as usize;
    for word in &mut lines[first..first + count] {
        *word = own;
    }
    for line in [first.wrapping_sub(1), first + count] {
        if let Some(word) = lines.get_mut(line) {
            *word = beside;
        }
    }
}

/// The offsets of the bits of `word`.
#[inline(always)]
pub(super) fn offsets(mut word: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let offset = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(offset)
    })
}
