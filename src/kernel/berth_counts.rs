//! Counting the berths that cover a cell, from its gaps.

use crate::game::ShipCounts;

/// A power of two above every ship length and every distance on a board.
const TABLE_SIZE: usize = 32;

/// How many berths of the ships afloat fit between two blocked cells, by the distance between those cells.
///
/// A cell with gaps a and b on one axis is covered by `by_span[a + b] − by_span[a] − by_span[b]` berths:
/// all those between its blocked neighbours, less those wholly on one side of it. So when a ship sinks,
/// only this table has to change.
///
/// ```text
/// # . . . c . #     a = 4 and b = 2, so 3 berths of a ship of 3 fit between the two blocked cells.
///   s s s           One of them lies wholly to the left of c, and none to the right,
///     s s s         which leaves 2 that cover it.
///       s s s
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct BerthCounts {
    /// The bytes may wrap, which does no harm to a count that fits one.
    pub(super) by_span: [u8; TABLE_SIZE],
    pub(super) afloat: ShipCounts,
    max_per_length: u8,
    /// No cell is covered by more berths than this.
    pub(super) max_count: u16,
}

/// The table of a single ship, by its length. Ships of length 1 add the same to every cell, so they count as 0.
const BY_LENGTH: [[u8; TABLE_SIZE]; TABLE_SIZE] = {
    let mut table = [[0; TABLE_SIZE]; TABLE_SIZE];
    let mut length = 2;
    while length < TABLE_SIZE {
        let mut span = length;
        while span < TABLE_SIZE {
            table[length][span] = (span - length) as u8;
            span += 1;
        }
        length += 1;
    }
    table
};

impl BerthCounts {
    /// Counts the ships `afloat`, but at most `max_per_length` of each length.
    #[inline(always)]
    pub fn new(afloat: &ShipCounts, fleet: &ShipCounts, max_per_length: u8) -> Self {
        let mut by_span = [0u8; TABLE_SIZE];
        let mut max_count = 0;
        // Looping over the whole fleet's lengths takes the same number of steps each time, which is predictable.
        for length in fleet.lengths() {
            let ships = afloat.ships(length).min(max_per_length);
            max_count += 2 * u16::from(ships) * u16::from(length);
            for (sum, count) in by_span.iter_mut().zip(&BY_LENGTH[usize::from(length) % TABLE_SIZE]) {
                *sum = sum.wrapping_add(ships.wrapping_mul(*count));
            }
        }
        Self { by_span, afloat: *afloat, max_per_length, max_count }
    }

    /// The ships of `length` that are counted.
    #[inline(always)]
    pub(super) fn ships(&self, length: u8) -> u8 {
        self.afloat.ships(length).min(self.max_per_length)
    }
}
