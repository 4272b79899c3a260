//! Every berth of one length on one board, with its masks. All rules and threads with that board share one table.

use std::sync::Arc;

use super::{Berth, Bits, Board, CellIndex, Geometry, Orientation, Touching, shared};

/// A berth's *number* is its index in [`Self::berths`].
pub(crate) struct BerthTable<B> {
    pub length: u8,
    /// In the order of [`Board::berths`].
    pub berths: Vec<Berth>,
    /// By [`Touching`] and number. Each rule has its own array, so that the one in use stays in the processor's cache.
    zones: [Vec<B>; 3],
    /// By orientation and first cell.
    numbers: [Vec<u16>; 2],
}

impl<B: Bits> BerthTable<B> {
    /// The table of ships of `length`. It is built only if nothing holds it already.
    pub fn of(board: Board, length: u8) -> Arc<Self> {
        shared(board, &[length], None, || Self::new(board, length))
    }

    fn new(board: Board, length: u8) -> Self {
        let geometry = Geometry::<B>::new(board);
        let berths: Vec<Berth> = board.berths(length).collect();
        let zones_under =
            |touching| berths.iter().map(|&berth| geometry.exclusion_zone(geometry.mask(berth), touching)).collect();
        let mut numbers = [vec![0; board.size()], vec![0; board.size()]];
        for (number, &berth) in (0..).zip(&berths) {
            numbers[berth.orientation() as usize][board.index_of(berth.start()).index()] = number;
        }
        Self { length, zones: Touching::ALL.map(zones_under), berths, numbers }
    }

    /// The cells of each berth.
    #[inline(always)]
    pub fn cells(&self) -> &[B] {
        self.zones(Touching::Allowed)
    }

    /// The cells of each berth, with those that `touching` closes to other ships.
    #[inline(always)]
    pub fn zones(&self, touching: Touching) -> &[B] {
        &self.zones[touching as usize]
    }

    /// The number of the berth that runs along `orientation` from `start`. It must fit the board.
    #[inline(always)]
    pub fn number(&self, start: CellIndex, orientation: Orientation) -> usize {
        self.numbers[orientation as usize][start.index()].into()
    }
}
