//! The features of a berth from which the opponent's choice of it is predicted.
//!
//! Most are *histories*: sums of a [`Signal`] over the earlier games, each with its own decay. An opponent that avoids
//! our shots keeps some such heat map itself, and a mix of these comes close to it.

use crate::game::{Bits, CellIndex, Knowledge, Orientation};
use crate::strategy::attack::padded_grid::PaddedGrid;
use crate::strategy::attack::plane_sums::{dot, sum, sum_by_cell};

/// Something that one game shows of each cell.
#[derive(Clone, Copy)]
enum Signal {
    /// 1 for each of our shots.
    Shots,
    /// The same, but less for each later shot.
    EarlyShots,
    /// These two leave out the shots that follow a hit before the next sinking.
    HuntingShots,
    EarlyHuntingShots,
    /// The probability that a ship lay there, less that under uniform placement.
    Ships,
}

const SIGNALS: usize = Signal::Ships as usize + 1;
/// The share of a history that is kept after each game.
const CELL_DECAYS: [f32; 4] = [0.5, 0.9, 0.98, 0.998];
/// The same for the counts of ships on each berth.
const BERTH_DECAYS: [f32; 2] = [0.8, 0.998];
/// It is added to a berth's count before the square root is taken, which would be too steep at 0.
const BERTH_PSEUDOCOUNT: f32 = 0.1;
/// Smaller sums count as zero, since arithmetic on subnormal numbers is very slow.
const NEGLIGIBLE: f32 = 1e-12;

/// A berth's value of a *cell feature* is a sum over its cells. They are the histories of cells, and lying on the edge.
pub(super) const CELL_FEATURES: usize = SIGNALS * CELL_DECAYS.len() + 1;
/// The others are the histories of berths, and being horizontal.
pub(super) const FEATURES: usize = CELL_FEATURES + BERTH_DECAYS.len() + 1;

/// Where the opponent's ships lay in one game. Both are berth tables.
pub(super) struct Occupancy {
    /// The probability of a ship on each berth, given the shots.
    pub observed: Vec<f32>,
    /// That, less the probability under uniform placement.
    pub excess: Vec<f32>,
}

/// Across the berths, each feature has a standard deviation of about 1.
pub(super) struct BerthFeatures {
    /// A plane for each cell feature.
    pub of_cells: [Vec<f32>; CELL_FEATURES],
    /// A berth table for each other feature.
    pub of_berths: [Vec<f32>; FEATURES - CELL_FEATURES],
    /// A plane for each signal and decay.
    cell_histories: [[Vec<f32>; CELL_DECAYS.len()]; SIGNALS],
    /// For each decay, a berth table of how often a ship lay there.
    berth_histories: [Vec<f32>; BERTH_DECAYS.len()],
    /// A plane with 1 on each cell and 0 in the padding.
    is_cell: Vec<f32>,
}

impl BerthFeatures {
    pub fn new(grid: &PaddedGrid) -> Self {
        let board = grid.board;
        let mut is_cell = grid.new_plane();
        let mut edges = grid.new_plane();
        for cell in board.cells() {
            let is_on_edge = |coordinate: u8, size: u8| f32::from(coordinate == 0 || coordinate + 1 == size);
            let position = grid.position(board.index_of(cell));
            is_cell[position] = 1.0;
            edges[position] = is_on_edge(cell.row(), board.rows) + is_on_edge(cell.column(), board.columns);
        }

        let mut of_cells: [Vec<f32>; CELL_FEATURES] = std::array::from_fn(|_| grid.new_plane());
        let mut of_berths: [Vec<f32>; FEATURES - CELL_FEATURES] = std::array::from_fn(|_| grid.new_table());
        let ([.., on_edge], [.., is_horizontal]) = (&mut of_cells, &mut of_berths);
        standardise(grid, &is_cell, &edges, on_edge);
        for plane in grid.all_planes().filter(|plane| plane.orientation == Orientation::Horizontal) {
            is_horizontal[grid.plane_slots(plane)].fill(2.0);
        }

        let cell_histories = std::array::from_fn(|_| CELL_DECAYS.map(|_| grid.new_plane()));
        Self { of_cells, of_berths, cell_histories, berth_histories: BERTH_DECAYS.map(|_| grid.new_table()), is_cell }
    }

    /// Takes in a game that has ended, and the `shots` that we fired in it.
    #[inline(always)]
    pub fn learn<B: Bits>(
        &mut self,
        grid: &PaddedGrid,
        knowledge: &Knowledge<B>,
        shots: &[CellIndex],
        occupancy: &Occupancy,
    ) {
        let mut features = self.of_cells.iter_mut();
        for (histories, signal) in self.cell_histories.iter_mut().zip(signals(grid, knowledge, shots, occupancy)) {
            for ((history, decay), feature) in histories.iter_mut().zip(CELL_DECAYS).zip(&mut features) {
                add_game(&mut history[grid.positions.clone()], decay, &signal[grid.positions.clone()]);
                standardise(grid, &self.is_cell, history, feature);
            }
        }

        for ((history, decay), table) in self.berth_histories.iter_mut().zip(BERTH_DECAYS).zip(&mut self.of_berths) {
            add_game(history, decay, &occupancy.observed);
            for (feature, count) in table.iter_mut().zip(history) {
                *feature = 2.0 * (*count + BERTH_PSEUDOCOUNT).sqrt();
            }
        }
    }
}

/// A plane for each [`Signal`].
#[inline(always)]
fn signals<B: Bits>(
    grid: &PaddedGrid,
    knowledge: &Knowledge<B>,
    shots: &[CellIndex],
    occupancy: &Occupancy,
) -> [Vec<f32>; SIGNALS] {
    let mut planes: [Vec<f32>; SIGNALS] = std::array::from_fn(|_| grid.new_plane());
    let sinking_shots = B::of(knowledge.sinkings.iter().map(|sinking| sinking.cell));
    let mut is_hunting = true;
    for (number, &cell) in shots.iter().enumerate() {
        let position = grid.position(cell);
        let earliness = 1.0 - number as f32 / grid.board.size() as f32;
        planes[Signal::Shots as usize][position] = 1.0;
        planes[Signal::EarlyShots as usize][position] = earliness;
        if is_hunting {
            planes[Signal::HuntingShots as usize][position] = 1.0;
            planes[Signal::EarlyHuntingShots as usize][position] = earliness;
        }
        if knowledge.hits.contains(cell) {
            is_hunting = sinking_shots.contains(cell);
        }
    }

    sum_by_cell(grid, &occupancy.excess, &[1.0; _], &mut planes[Signal::Ships as usize]);
    planes
}

#[inline(always)]
fn add_game(history: &mut [f32], decay: f32, game: &[f32]) {
    for (sum, latest) in history.iter_mut().zip(game) {
        let kept = if sum.abs() < NEGLIGIBLE { 0.0 } else { *sum * decay };
        *sum = kept + latest;
    }
}

/// Sets a plane of `scores` to half the standard scores of `plane`.
#[inline(always)]
fn standardise(grid: &PaddedGrid, is_cell: &[f32], plane: &[f32], scores: &mut [f32]) {
    const MIN_VARIANCE: f32 = 1e-6;

    let (plane, scores) = (&plane[grid.positions.clone()], &mut scores[grid.positions.clone()]);
    let cells = grid.board.size() as f32;
    let mean = sum(plane) / cells;
    for ((score, value), is_cell) in scores.iter_mut().zip(plane).zip(&is_cell[grid.positions.clone()]) {
        *score = (value - mean) * is_cell;
    }
    let scale = 0.5 / (dot(scores, scores) / cells + MIN_VARIANCE).sqrt();
    for score in scores {
        *score *= scale;
    }
}
