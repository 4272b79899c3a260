//! Predicts each berth's exposure in the next game.
//!
//! A berth's *exposure* in a game is how soon the hunt crosses it: 1 for the first shot, less for each later one, and 0
//! if the game ends first. A game shows that for every berth, whether or not a ship lay on it.
//!
//! The forecast is a linear regression on three [`Predictors`]. Against a fixed hunt, it is the long mean. An attack
//! that learns goes where it has lately hunted, and where our ships have lately been, and the other two then take over.

use nalgebra::{Matrix3, Vector3};

use super::berths::{BerthIndex, IndexedBerth};
use crate::game::{Berth, Board, Layout, ShotLog};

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

#[derive(Clone)]
pub(super) struct Forecast {
    /// For each slot, the forecast, up to a constant for each length.
    pub exposures: Vec<f32>,
    predictors: Vec<Predictors>,
    /// For each cell, a moving average of whether one of our ships lay on it.
    recent_use: Vec<f32>,
    decay: f32,
    /// The number of games in the long mean, after decay.
    games: f32,
    /// The sums of the covariances of the predictors: with each other, and with the exposure that followed.
    covariances: Matrix3<f32>,
    exposure_covariances: Predictors,
}

impl Forecast {
    pub fn new(index: &BerthIndex, decay: f32) -> Self {
        Self {
            exposures: index.prior_exposures.clone(),
            predictors: index.prior_exposures.iter().map(|&exposure| Predictors::new(exposure, 0.0, 0.0)).collect(),
            recent_use: vec![0.0; index.board.size()],
            decay,
            games: 0.0,
            covariances: Matrix3::zeros(),
            exposure_covariances: Predictors::zeros(),
        }
    }

    pub fn forget(&mut self, index: &BerthIndex) {
        // This runs before every solo game, where there is nothing to undo.
        if self.games > 0.0 {
            *self = Self::new(index, self.decay);
        }
    }

    /// Takes in the shots that were fired at `layout`. Returns how much less exposed its ships were than the average
    /// berth of their length.
    pub fn learn(&mut self, index: &BerthIndex, layout: &Layout, incoming: &ShotLog) -> f32 {
        let game = Game::new(index.board, layout, incoming);
        for (recent_use, cell) in self.recent_use.iter_mut().zip(&game.cells) {
            *recent_use += RECENT_USE_RATE * (f32::from(cell.has_ship) - *recent_use) + MIN_MEAN;
        }
        self.games = self.games * self.decay + 1.0;
        self.covariances *= REGRESSION_DECAY;
        self.exposure_covariances *= REGRESSION_DECAY;

        let mut total_advantage = 0.0;
        for (&length, berths) in index.lengths.iter().zip(&index.berths) {
            let average_exposure = self.learn_berths(&game, berths);
            for &ship in layout.berths.iter().filter(|ship| ship.length() == length) {
                total_advantage += average_exposure - game.of_berth(ship).by_hunt;
            }
        }

        let penalised = self.covariances + Matrix3::identity() * RIDGE;
        if let Some(cholesky) = penalised.cholesky() {
            let coefficients = cholesky.solve(&(self.exposure_covariances + PRIOR_COEFFICIENTS * RIDGE));
            for (exposure, predictors) in self.exposures.iter_mut().zip(&self.predictors) {
                *exposure = coefficients.dot(predictors);
            }
        }
        total_advantage / layout.berths.len().max(1) as f32
    }

    /// Updates the predictors of the berths of one length, and the regression. Returns their average exposure.
    fn learn_berths(&mut self, game: &Game, berths: &[IndexedBerth]) -> f32 {
        let long_rate = 1.0 / (self.games + PRIOR_GAMES * self.decay);
        let recent_rate = long_rate.max(RECENT_EXPOSURE_RATE);

        let mut total_exposure = 0.0;
        let mut sample = Sample::default();
        for &IndexedBerth { berth, slot } in berths {
            let before = self.predictors[slot];
            let (long_mean, recent_mean) = (before[0], before[0] + before[1]);

            // Where a sinking shot came first, the hunt never had its chance, and the mean stands in for it.
            let seen = game.of_berth(berth);
            let exposure = if seen.by_any_shot > seen.by_hunt { long_mean.min(seen.by_any_shot) } else { seen.by_hunt };
            total_exposure += seen.by_hunt;
            if !seen.has_ship {
                sample.add(before, exposure);
            }

            let long_mean = (long_mean + long_rate * (exposure - long_mean)).max(MIN_MEAN);
            let recent_mean = recent_mean + recent_rate * (exposure - recent_mean);
            let recent_use: f32 = game.board.indices_of(berth).map(|cell| self.recent_use[cell.index()]).sum();
            self.predictors[slot] =
                Predictors::new(long_mean, recent_mean - long_mean, recent_use / f32::from(berth.length()));
        }

        if sample.size > 0.0 {
            let means = sample.predictors / sample.size;
            self.covariances += sample.products / sample.size - means * means.transpose();
            self.exposure_covariances += (sample.exposure_products - means * sample.exposures) / sample.size;
        }
        total_exposure / berths.len() as f32
    }
}

/// The sums over some berths that their covariances need.
#[derive(Default)]
struct Sample {
    size: f32,
    predictors: Predictors,
    exposures: f32,
    products: Matrix3<f32>,
    exposure_products: Predictors,
}

impl Sample {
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

struct Game {
    board: Board,
    cells: Vec<Seen>,
}

impl Game {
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
