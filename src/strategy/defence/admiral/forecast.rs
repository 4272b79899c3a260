//! Predicts each berth's exposure in the next game.
//!
//! A berth's *exposure* in a game is how soon the hunt crosses it: 1 for the first shot, less for each later one, and 0
//! if the game ends first. A game shows that for every berth, whether or not a ship lay on it.
//!
//! The forecast is a linear regression on three [`Predictors`]. Against a fixed hunt, it is the long mean. An attack
//! that learns goes where it has lately hunted, and where our ships have lately been, and the other two then take over.

use std::hint::select_unpredictable;
use std::sync::Arc;

use nalgebra::{Matrix3, Vector3};

use crate::game::{Berth, BerthTable, Bits, Board, Cell, Layout, Rules, ShipCounts, ShotLog};

/// The prior probability that the hunt fires at a corner cell.
const CORNER_SHOT_PROBABILITY: f32 = 0.12;
/// What lying two cells or more from every edge adds to that. Most hunts fire where most berths cross.
const INTERIOR_SHOT_PROBABILITY: f32 = 0.18;

/// How much less the hunt's last shot exposes a berth than its first.
const LAST_SHOT_DISCOUNT: f32 = 0.5;
/// The number of games that the prior exposures count for.
const PRIOR_GAMES: f32 = 3.0;
/// How far a game moves the recent mean of an exposure, and the recent use of a cell.
const RECENT_EXPOSURE_RATE: f32 = 0.1;
const RECENT_USE_RATE: f32 = 0.05;
/// Means stay above this, since arithmetic on subnormal numbers is very slow.
const MIN_MEAN: f32 = 1e-9;

/// The share of the regression's sums that is kept after each game.
const REGRESSION_DECAY: f32 = 0.99;
/// The ridge penalty, which draws the forecast towards the long mean.
const RIDGE: f32 = 0.2;
const PRIOR_COEFFICIENTS: Predictors = Predictors::new(1.0, 0.0, 0.0);

/// A berth's long mean exposure, how far its recent mean is above that, and how much our ships lately used its cells.
type Predictors = Vector3<f32>;

/// The forecast for the berths of one length, by their numbers.
#[derive(Clone)]
pub(super) struct LengthForecast<B> {
    pub table: Arc<BerthTable<B>>,
    /// The exposures that are expected before any game.
    pub prior: Vec<f32>,
    /// The exposures that are expected now, up to a constant.
    pub exposures: Vec<f32>,
    /// Each has a 1 after its [`Predictors`], for their means.
    predictors: Vec<[f32; 4]>,
}

#[derive(Clone)]
pub(super) struct Forecast<B> {
    rules: Rules,
    /// The longest first.
    lengths: Vec<LengthForecast<B>>,
    /// For each cell, a moving average of whether one of our ships lay on it.
    recent_use: Vec<f32>,
    decay: f32,
    /// The number of games in the long mean, after decay.
    games: f32,
    /// The sums of the covariances of the predictors: with each other, and with the exposure that followed.
    covariances: Matrix3<f32>,
    exposure_covariances: Predictors,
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

impl<B: Bits> Forecast<B> {
    pub fn new(rules: &Rules, decay: f32) -> Self {
        let before_any_game = |length| {
            let table = BerthTable::of(rules.board, length);
            let prior: Vec<f32> = table.berths.iter().map(|&berth| prior_exposure(rules.board, berth)).collect();
            let predictors = prior.iter().map(|&exposure| [exposure, 0.0, 0.0, 1.0]).collect();
            LengthForecast { table, exposures: prior.clone(), prior, predictors }
        };
        Self {
            rules: rules.clone(),
            lengths: ShipCounts::of(rules.fleet()).lengths_longest_first().map(before_any_game).collect(),
            recent_use: vec![0.0; rules.board.size()],
            decay,
            games: 0.0,
            covariances: Matrix3::zeros(),
            exposure_covariances: Predictors::zeros(),
        }
    }

    /// `length` must be one of the fleet's.
    pub fn of_length(&self, length: u8) -> &LengthForecast<B> {
        &self.lengths[self.lengths.partition_point(|longer| longer.table.length > length)]
    }

    pub fn forget(&mut self) {
        // This runs before every solo game, where there is nothing to undo.
        if self.games > 0.0 {
            *self = Self::new(&self.rules, self.decay);
        }
    }

    /// Takes in the shots that were fired at `layout`. Returns how much less exposed its ships were than the average
    /// berth of their length.
    #[inline(always)]
    pub fn learn(&mut self, layout: &Layout, incoming: &ShotLog) -> f32 {
        let mut game = SeenGame::new(self.rules.board, layout, incoming);
        for (recent_use, cell) in self.recent_use.iter_mut().zip(&mut game.cells) {
            *recent_use += RECENT_USE_RATE * (cell.has_ship - *recent_use) + MIN_MEAN;
            cell.recent_use = *recent_use;
        }
        self.games = self.games * self.decay + 1.0;
        self.covariances *= REGRESSION_DECAY;
        self.exposure_covariances *= REGRESSION_DECAY;

        let mut total_advantage = 0.0;
        for index in 0..self.lengths.len() {
            let average_exposure = self.learn_berths(&game, index);
            let length = self.lengths[index].table.length;
            for &ship in layout.berths.iter().filter(|ship| ship.length() == length) {
                total_advantage += average_exposure - game.of_berth(ship).by_hunt;
            }
        }

        let penalised = self.covariances + Matrix3::identity() * RIDGE;
        if let Some(cholesky) = penalised.cholesky() {
            let coefficients = cholesky.solve(&(self.exposure_covariances + PRIOR_COEFFICIENTS * RIDGE));
            for length in &mut self.lengths {
                for (exposure, predictors) in length.exposures.iter_mut().zip(&length.predictors) {
                    *exposure = coefficients[0] * predictors[0]
                        + coefficients[1] * predictors[1]
                        + coefficients[2] * predictors[2];
                }
            }
        }
        total_advantage / layout.berths.len().max(1) as f32
    }

    /// Updates the predictors of the berths of one length, and the regression. Returns their average exposure.
    #[inline(always)]
    fn learn_berths(&mut self, game: &SeenGame, index: usize) -> f32 {
        let LengthForecast { table, predictors, .. } = &mut self.lengths[index];
        let long_rate = 1.0 / (self.games + PRIOR_GAMES * self.decay);
        let recent_rate = long_rate.max(RECENT_EXPOSURE_RATE);
        let per_cell = 1.0 / f32::from(table.length);

        // Over the berths with no ship, the sums of each predictor, 1 and the exposure, times each predictor and 1.
        let mut moments = [[0.0; 4]; 5];
        let mut total_exposure = 0.0;
        for (&berth, predictors) in table.berths.iter().zip(predictors) {
            let [long_mean, recent_excess, recent_use, _] = *predictors;

            // Where a sinking shot came first, the hunt never had its chance, and the mean stands in for it.
            let seen = game.of_berth(berth);
            let stand_in = select_unpredictable(long_mean < seen.by_any_shot, long_mean, seen.by_any_shot);
            let exposure = select_unpredictable(seen.by_any_shot > seen.by_hunt, stand_in, seen.by_hunt);
            total_exposure += seen.by_hunt;
            for (sums, factor) in moments.iter_mut().zip([long_mean, recent_excess, recent_use, 1.0, exposure]) {
                for (sum, predictor) in sums.iter_mut().zip(*predictors) {
                    *sum += factor * (predictor * (1.0 - seen.has_ship));
                }
            }

            let recent_mean = long_mean + recent_excess;
            let recent_mean = recent_mean + recent_rate * (exposure - recent_mean) + MIN_MEAN;
            let long_mean = long_mean + long_rate * (exposure - long_mean) + MIN_MEAN;
            *predictors = [long_mean, recent_mean - long_mean, seen.recent_use * per_cell, 1.0];
        }

        let berths = moments[3][3];
        if berths > 0.0 {
            let covariance = |a: usize, b: usize| (moments[a][b] - moments[a][3] * moments[3][b] / berths) / berths;
            self.covariances += Matrix3::from_fn(covariance);
            self.exposure_covariances += Predictors::from_fn(|predictor, _| covariance(4, predictor));
        }
        total_exposure / table.berths.len() as f32
    }
}

/// What one game showed of a cell, or of a berth.
#[derive(Clone, Copy, Default)]
struct Seen {
    /// The exposure from the shots that were fired while hunting.
    by_hunt: f32,
    by_any_shot: f32,
    /// It is 1 or 0.
    has_ship: f32,
    /// For a berth, it is the sum over its cells.
    recent_use: f32,
}

struct SeenGame {
    board: Board,
    cells: Vec<Seen>,
}

impl SeenGame {
    fn new(board: Board, layout: &Layout, incoming: &ShotLog) -> Self {
        let mut cells = vec![Seen::default(); board.size()];
        for cell in layout.cells() {
            cells[board.index_of(cell).index()].has_ship = 1.0;
        }

        let hunting_shots = incoming.entries().filter(|entry| entry.is_hunting()).count() as f32;
        let mut exposure = 1.0;
        for entry in incoming.entries() {
            let cell = &mut cells[entry.cell.index()];
            cell.by_any_shot = exposure;
            if entry.is_hunting() {
                cell.by_hunt = exposure;
                exposure -= LAST_SHOT_DISCOUNT / hunting_shots;
            }
        }
        Self { board, cells }
    }

    #[inline(always)]
    fn of_berth(&self, berth: Berth) -> Seen {
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let mut seen = Seen::default();
        for cell in self.board.indices_of(berth) {
            let cell = &self.cells[cell.index()];
            seen.by_hunt = larger(seen.by_hunt, cell.by_hunt);
            seen.by_any_shot = larger(seen.by_any_shot, cell.by_any_shot);
            seen.has_ship = larger(seen.has_ship, cell.has_ship);
            seen.recent_use += cell.recent_use;
        }
        seen
    }
}
