//! Predicts each berth's exposure in the next game.
//!
//! A berth's *exposure* in a game is how soon the hunt crosses it: 1 for the first shot, less for each later one, and 0
//! if the game ends first. A game shows that for every berth, whether or not a ship lay on it.
//!
//! The forecast is a linear regression on three [`Predictors`]. Against a fixed hunt, it is the long mean. An attack
//! that learns goes where it has lately hunted, and where our ships have lately been, and the other two then take over.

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
    predictors: Vec<Predictors>,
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
            let predictors = prior.iter().map(|&exposure| Predictors::new(exposure, 0.0, 0.0)).collect();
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
    pub fn learn(&mut self, layout: &Layout, incoming: &ShotLog) -> f32 {
        let game = SeenGame::new(self.rules.board, layout, incoming);
        for (recent_use, cell) in self.recent_use.iter_mut().zip(&game.cells) {
            *recent_use += RECENT_USE_RATE * (f32::from(cell.has_ship) - *recent_use) + MIN_MEAN;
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
                    *exposure = coefficients.dot(predictors);
                }
            }
        }
        total_advantage / layout.berths.len().max(1) as f32
    }

    /// Updates the predictors of the berths of one length, and the regression. Returns their average exposure.
    fn learn_berths(&mut self, game: &SeenGame, index: usize) -> f32 {
        let LengthForecast { table, predictors, .. } = &mut self.lengths[index];
        let long_rate = 1.0 / (self.games + PRIOR_GAMES * self.decay);
        let recent_rate = long_rate.max(RECENT_EXPOSURE_RATE);

        let mut total_exposure = 0.0;
        let mut moments = Moments::default();
        for (&berth, predictors) in table.berths.iter().zip(predictors) {
            let before = *predictors;
            let (long_mean, recent_mean) = (before[0], before[0] + before[1]);

            // Where a sinking shot came first, the hunt never had its chance, and the mean stands in for it.
            let seen = game.of_berth(berth);
            let exposure = if seen.by_any_shot > seen.by_hunt { long_mean.min(seen.by_any_shot) } else { seen.by_hunt };
            total_exposure += seen.by_hunt;
            if !seen.has_ship {
                moments.add(before, exposure);
            }

            let long_mean = (long_mean + long_rate * (exposure - long_mean)).max(MIN_MEAN);
            let recent_mean = recent_mean + recent_rate * (exposure - recent_mean);
            let recent_use: f32 = game.board.indices_of(berth).map(|cell| self.recent_use[cell.index()]).sum();
            *predictors = Predictors::new(long_mean, recent_mean - long_mean, recent_use / f32::from(berth.length()));
        }

        if moments.size > 0.0 {
            let means = moments.predictors / moments.size;
            self.covariances += moments.products / moments.size - means * means.transpose();
            self.exposure_covariances += (moments.exposure_products - means * moments.exposures) / moments.size;
        }
        total_exposure / table.berths.len() as f32
    }
}

/// The sums over some berths that their covariances need.
#[derive(Default)]
struct Moments {
    size: f32,
    predictors: Predictors,
    exposures: f32,
    products: Matrix3<f32>,
    exposure_products: Predictors,
}

impl Moments {
    fn add(&mut self, predictors: Predictors, exposure: f32) {
        self.size += 1.0;
        self.predictors += predictors;
        self.exposures += exposure;
        self.products += predictors * predictors.transpose();
        self.exposure_products += predictors * exposure;
    }
}

/// What one game showed of a cell, or of a berth.
#[derive(Clone, Copy, Default)]
struct Seen {
    /// The exposure from the shots that were fired while hunting.
    by_hunt: f32,
    by_any_shot: f32,
    has_ship: bool,
}

struct SeenGame {
    board: Board,
    cells: Vec<Seen>,
}

impl SeenGame {
    fn new(board: Board, layout: &Layout, incoming: &ShotLog) -> Self {
        let mut cells = vec![Seen::default(); board.size()];
        for cell in layout.cells() {
            cells[board.index_of(cell).index()].has_ship = true;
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

    fn of_berth(&self, berth: Berth) -> Seen {
        let mut seen = Seen::default();
        for cell in self.board.indices_of(berth).map(|cell| self.cells[cell.index()]) {
            seen.by_hunt = seen.by_hunt.max(cell.by_hunt);
            seen.by_any_shot = seen.by_any_shot.max(cell.by_any_shot);
            seen.has_ship |= cell.has_ship;
        }
        seen
    }
}
