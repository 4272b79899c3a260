//! The berths through one cell.

use super::{Berth, Bits, Cell, CellIndex, Direction, Geometry, Orientation};

/// The runs of available cells through one cell, along its row and its column.
///
/// ```text
/// . . x .
/// x x C .     C has the arms up 1, down 0, left 2 and right 0.
/// x . . x
/// ```
#[derive(Clone, Copy)]
pub(crate) struct Cross {
    /// None if the cell itself is not available.
    centre: Option<Cell>,
    /// By [`Direction`].
    arms: [u8; 4],
}

impl Cross {
    /// It serves for ships of up to the `longest` length.
    #[inline(always)]
    pub fn new<B: Bits>(geometry: &Geometry<B>, cell: CellIndex, available: B, longest: u8) -> Self {
        let mut arms = [0; 4];
        for (arm, direction) in arms.iter_mut().zip(Direction::ALL) {
            let mut end = cell;
            while *arm + 1 < longest {
                let next = geometry.neighbour(end, direction);
                if next == end || !available.contains(next) {
                    break;
                }
                end = next;
                *arm += 1;
            }
        }
        Self { centre: available.contains(cell).then_some(geometry.cell(cell)), arms }
    }

    /// The berths of `length` that cover the cell: the horizontal ones from the left, and then the vertical ones from the top.
    #[inline(always)]
    pub fn berths(self, length: u8) -> impl Iterator<Item = Berth> {
        let [up, down, left, right] = self.arms;
        let (up, left) = (up.min(length - 1), left.min(length - 1));
        let count = |back: u8, forward: u8| (back + forward.min(length - 1) + 2).saturating_sub(length);
        let horizontal = if self.centre.is_some() { count(left, right) } else { 0 };
        let vertical = if self.centre.is_some() && length > 1 { count(up, down) } else { 0 };

        let centre = self.centre.unwrap_or(Cell::new(0, 0));
        (0..horizontal + vertical).map(move |index| match index.checked_sub(horizontal) {
            None => {
                Berth::new(Cell::new(centre.column() - left + index, centre.row()), Orientation::Horizontal, length)
            }
            Some(index) => {
                Berth::new(Cell::new(centre.column(), centre.row() - up + index), Orientation::Vertical, length)
            }
        })
    }
}
