//! Every berth of the fleet, with its place in a table and the exposure that is expected of it before any game.

use crate::game::{Berth, Board, Cell, Orientation, Rules, ShipCounts};

/// The prior probability that the hunt fires at a corner cell.
const CORNER_SHOT_PROBABILITY: f32 = 0.12;
/// What lying two cells or more from every edge adds to that. Most hunts fire where most berths cross.
const INTERIOR_SHOT_PROBABILITY: f32 = 0.18;

/// Gives every berth of the fleet a slot in a flat table: by length, then orientation, then first cell.
pub(super) struct BerthIndex {
    pub board: Board,
    /// The fleet's distinct lengths, longest first.
    pub lengths: Vec<u8>,
    /// The berths of each of `lengths`.
    pub berths: Vec<Vec<IndexedBerth>>,
    /// For each slot, the exposure that is expected before any game.
    pub prior_exposures: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct IndexedBerth {
    pub berth: Berth,
    pub slot: usize,
}

impl BerthIndex {
    pub fn new(rules: &Rules) -> Self {
        let board = rules.board;
        let lengths: Vec<u8> = ShipCounts::of(rules.fleet()).lengths_longest_first().collect();
        let prior_exposures = vec![0.0; 2 * lengths.len() * board.size()];
        let mut index = Self { board, lengths: lengths.clone(), berths: Vec::new(), prior_exposures };

        for length in lengths {
            let mut berths = Vec::new();
            for berth in board.berths(length) {
                let slot = index.first_slot(length, berth.orientation()) + board.index_of(berth.start()).index();
                index.prior_exposures[slot] = prior_exposure(board, berth);
                berths.push(IndexedBerth { berth, slot });
            }
            index.berths.push(berths);
        }
        index
    }

    /// The slot of a berth of this length and orientation that starts at the top left cell.
    pub fn first_slot(&self, length: u8, orientation: Orientation) -> usize {
        let longer_lengths = self.lengths.partition_point(|&other| other > length);
        (2 * longer_lengths + orientation as usize) * self.board.size()
    }
}

/// The prior probability that the hunt crosses `berth`, if it fires at each cell independently.
fn prior_exposure(board: Board, berth: Berth) -> f32 {
    // Each axis gives from 0, at an edge, to a half.
    let depth = |coordinate: u8, size: u8| {
        let from_edge = coordinate.min(size - 1 - coordinate);
        f32::from(from_edge.min(2)) / 4.0
    };
    let unshot_probability = |cell: Cell| {
        let depth = depth(cell.row(), board.rows) + depth(cell.column(), board.columns);
        1.0 - CORNER_SHOT_PROBABILITY - INTERIOR_SHOT_PROBABILITY * depth
    };
    1.0 - berth.cells().map(unshot_probability).product::<f32>()
}
