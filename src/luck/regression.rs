//! Fitting the coefficients of the weights to the games of a pilot, by ridge regression.
//!
//! The luck is linear in the coefficients. A coefficient's *term* is the sum, over a game, of its feature times the
//! surprise. The regression is of a game's shots on its terms. It runs on one thread, in the order of the games, so
//! it gives the same bits everywhere.
//!
//! The coefficients b solve (XᵀX + P) b = Xᵀy + P a, where X has the centred terms, y the shots, and P the penalties
//! for leaving the prior coefficients a.

use itertools::Itertools;

use super::features::{QUAD_SIZE, QUADS, Quad, penalty};
use super::{Fit, Meter, cholesky};
use crate::game::{Berth, CellIndex};
use crate::kernel::Backend;

/// With fewer games, a fit's own residuals say too little of its gain.
const MIN_GAMES_FOR_GAIN: usize = 2_000;
/// A gain below this is not worth the time that measuring takes.
const MIN_GAIN: f32 = 1.1;
/// With fewer games than this, a fit is held more tightly to its prior.
const GAMES_FOR_PLAIN_PENALTY: f64 = 4_096.0;
const GAMES_PER_BATCH: usize = 64;

/// The quads of terms of one game that are not 0, with their slots, in the order of those.
type Terms = Vec<(usize, [f64; QUAD_SIZE])>;

/// What a fit needs of a game.
pub(crate) struct PilotGame {
    pub berths: Box<[Berth]>,
    pub shots: Box<[CellIndex]>,
    /// A forfeit's charge is no matter of luck, so the fit leaves the game out.
    pub is_forfeited: bool,
}

/// The sums that a regression needs. Most quads of coefficients never occur, so each gets a *slot* when it first does.
#[derive(Default)]
pub(crate) struct Regression {
    /// By slot: the index of its quad.
    quads: Vec<usize>,
    /// By slot: for it and each earlier slot, the products of their terms.
    products: Vec<Vec<[[f64; QUAD_SIZE]; QUAD_SIZE]>>,
    /// By slot: the sums over the games of its terms, and of its terms times the shots.
    term_sums: Vec<[f64; QUAD_SIZE]>,
    terms_times_shots: Vec<[f64; QUAD_SIZE]>,
    games: usize,
    shots: f64,
    squared_shots: f64,
}

impl Regression {
    pub fn add<'a>(&mut self, games: impl Iterator<Item = &'a PilotGame>, meter: &mut Meter) {
        for batch in &games.filter(|game| !game.is_forfeited).chunks(GAMES_PER_BATCH) {
            let terms: Vec<Terms> = batch.map(|game| self.add_game(game, meter)).collect();
            meter.backend.accelerate(
                #[inline(always)]
                || self.add_products(&terms),
            );
        }
    }

    /// The fit to the games so far, for those from `first_game` on. It stays near a `prior` fit where they say little.
    pub fn fit(&self, first_game: u64, prior: Option<&Fit>, meter: &Meter) -> Fit {
        let no_prior = [Quad::default(); QUADS];
        let (prior, stiffness) = match prior.and_then(Fit::coefficients) {
            Some(prior) => (prior, (GAMES_FOR_PLAIN_PENALTY / self.games as f64).max(1.0)),
            None => (&no_prior, 1.0),
        };
        let (coefficients, gain) = self.solve(prior, stiffness, meter.backend).unwrap_or_default();
        let has_gain = gain.is_none_or(|gain| gain >= MIN_GAIN);
        Fit { first_game, gain, coefficients: if has_gain { coefficients } else { Vec::new() } }
    }

    /// Goes slot by slot, so that the products of one stay in the processor's cache for all the `games`.
    #[inline(always)]
    fn add_products(&mut self, games: &[Terms]) {
        let mut positions = [0; GAMES_PER_BATCH];
        for (slot, products) in self.products.iter_mut().enumerate() {
            for (terms, position) in games.iter().zip(&mut positions) {
                let Some(&(_, own)) = terms.get(*position).filter(|(next, _)| *next == slot) else { continue };
                *position += 1;
                // The copies tell the compiler that the terms do not overlap the products.
                for &(other_slot, other) in &terms[..*position] {
                    for (sums, factor) in products[other_slot].iter_mut().zip(own) {
                        for index in 0..QUAD_SIZE {
                            sums[index] += factor * other[index];
                        }
                    }
                }
            }
        }
    }

    /// Adds `game` to all sums but the products, and returns its terms.
    fn add_game(&mut self, game: &PilotGame, meter: &mut Meter) -> Terms {
        let mut terms = meter.terms(&game.berths, &game.shots);
        let mut by_slot = Vec::with_capacity(self.quads.len());
        let mut take = |slot: usize, terms: &mut Quad| {
            if *terms != Quad::default() {
                by_slot.push((slot, std::mem::take(terms).map(f64::from)));
            }
        };
        for (slot, &quad) in self.quads.iter().enumerate() {
            take(slot, &mut terms[quad]);
        }
        for (quad, terms) in terms.iter_mut().enumerate().filter(|(_, terms)| **terms != Quad::default()) {
            take(self.new_slot(quad), terms);
        }

        let shots = game.shots.len() as f64;
        self.games += 1;
        self.shots += shots;
        self.squared_shots += shots * shots;
        for (slot, terms) in &by_slot {
            for (index, term) in terms.iter().enumerate() {
                self.term_sums[*slot][index] += term;
                self.terms_times_shots[*slot][index] += term * shots;
            }
        }
        by_slot
    }

    fn new_slot(&mut self, quad: usize) -> usize {
        self.quads.push(quad);
        self.products.push(vec![Default::default(); self.quads.len()]);
        self.term_sums.push(Default::default());
        self.terms_times_shots.push(Default::default());
        self.quads.len() - 1
    }

    /// The coefficients and the gain. `stiffness` multiplies the penalties. None if there is nothing to fit.
    fn solve(&self, prior: &[Quad; QUADS], stiffness: f64, backend: Backend) -> Option<(Vec<Quad>, Option<f32>)> {
        let size = self.quads.len() * QUAD_SIZE;
        if size == 0 {
            return None;
        }

        // Centring the terms and the shots stands for a constant in the regression.
        let games = self.games as f64;
        let sums = self.term_sums.as_flattened();
        let penalty_of = |index: usize| stiffness * penalty(self.quads[index / QUAD_SIZE]);
        let prior_of = |index: usize| f64::from(prior[self.quads[index / QUAD_SIZE]][index % QUAD_SIZE]);
        let row = |i: usize| {
            let mut row = vec![0.0; size];
            for j in i..size {
                let product = self.products[j / QUAD_SIZE][i / QUAD_SIZE][j % QUAD_SIZE][i % QUAD_SIZE];
                row[j] = product - sums[i] / games * sums[j];
            }
            row[i] += penalty_of(i);
            row
        };
        let mut matrix: Vec<Vec<f64>> = (0..size).map(row).collect();
        let times_shots = self.terms_times_shots.as_flattened();
        let targets: Vec<f64> = (0..size).map(|i| times_shots[i] - sums[i] * self.shots / games).collect();
        let mut solution: Vec<f64> = (0..size).map(|i| targets[i] + penalty_of(i) * prior_of(i)).collect();
        backend.accelerate(
            #[inline(always)]
            || cholesky::solve(&mut matrix, &mut solution),
        )?;

        let mut coefficients = prior.to_vec();
        let mut explained = 0.0;
        for (index, &value) in solution.iter().enumerate() {
            coefficients[self.quads[index / QUAD_SIZE]][index % QUAD_SIZE] = value as f32;
            explained += value * (targets[index] + penalty_of(index) * (value - prior_of(index)));
        }

        // Residuals are smaller on the pilot than on new games, by about this factor (Akaike's final prediction error).
        let overfit = (games + size as f64) / (games - size as f64);
        let squares = self.squared_shots - self.shots * self.shots / games;
        let residual_squares = (squares - explained).max(f64::MIN_POSITIVE) * overfit;
        Some((coefficients, (self.games >= MIN_GAMES_FOR_GAIN).then(|| (squares / residual_squares) as f32)))
    }
}
