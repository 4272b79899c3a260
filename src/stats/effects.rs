//! An analysis of variance of a sweep: how much of the difference between its cells each parameter accounts for.
//!
//! A *cell* here is one combination of the parameters' values, and not a square of the board.
//!
//! Every step is linear, so it is applied to the cells' means and to their batch residuals alike. What it makes of
//! the residuals is what noise alone would give. That is subtracted from each effect, and tests it. This
//! use of the residuals is our own, and rests on the method of batch means.

use itertools::Itertools;
use nalgebra::SVector;
use statrs::function::beta::beta_reg;

use super::{Alpha, Estimate, Samples, student};
use crate::experiment::group_by;

/// The batches are folded into this many, which is enough to estimate the noise and far less work.
const FOLDS: usize = 32;
/// The tests of all terms together have this fraction of alpha, since the F distribution only approximates.
const ALPHA_DIVISOR: usize = 5;
/// A balanced sweep is fitted in one pass.
const MAX_PASSES: usize = 100;
/// A share of the variance below this is rounding error.
const NEGLIGIBLE_SHARE: f64 = 1e-12;
/// An effect is taken to be within this many standard errors of what was measured.
const ERRORS_FOR_BOUND: f64 = 3.0;

/// A mean, and then its residual in each fold.
type NoisyMean = SVector<f64, { 1 + FOLDS }>;

/// One combination of parameter values: the average of some rows.
pub(crate) struct Combination {
    sum: NoisyMean,
    rows: f64,
    folds: usize,
}

/// For each cell, the index of one parameter's value. None where the parameter is switched off.
pub(crate) type Levels = Vec<Option<usize>>;

pub(crate) struct Term {
    /// The indices of one parameter, or of the two that interact.
    pub parameters: Vec<usize>,
    /// The share of the variance between the cells that it alone explains. It is 0 if it may be noise.
    pub share: f64,
    /// The largest share that it may have, counting what other parameters could explain as well.
    pub max_share: f64,
    /// How much larger its own share may be than it seems.
    pub uncertainty: f64,
    /// Each value of the parameter, or each combination of the two, in the order of their first cells.
    pub levels: Vec<TermLevel>,
}

pub(crate) struct TermLevel {
    /// The first cell that has it.
    pub cell: usize,
    /// How far its mean is from that of all levels.
    pub effect: Estimate,
}

impl Combination {
    pub fn new() -> Self {
        Self { sum: NoisyMean::zeros(), rows: 0.0, folds: FOLDS }
    }

    /// Adds a row to the average.
    pub fn add(&mut self, samples: &Samples) {
        let sample = samples.best();
        self.sum[0] += sample.mean;
        for (batch, residual) in sample.residuals.iter().enumerate() {
            self.sum[1 + batch % FOLDS] += residual;
        }
        self.rows += 1.0;
        self.folds = self.folds.min(sample.batches as usize);
    }
}

/// The main effect of each of `parameters`, and then the interaction of each pair.
///
/// A main effect is what a parameter adds to all the others, and an interaction what a pair adds to all main effects
/// (type II sums of squares). `alpha` is the level of one row's interval, which allows for the way that it stopped.
/// None if there are too few games to estimate the noise.
pub(crate) fn effects(cells: &[Combination], parameters: &[Levels], alpha: Alpha) -> Option<Vec<Term>> {
    let folds = cells.iter().map(|cell| cell.folds).min().filter(|&folds| folds >= 2)?;
    let means: Vec<NoisyMean> = cells.iter().map(|cell| cell.sum / cell.rows).collect();
    let grand_mean = means.iter().sum::<NoisyMean>() / means.len() as f64;
    let centred: Vec<NoisyMean> = means.iter().map(|mean| mean - grand_mean).collect();

    let mains: Vec<Partition> = parameters.iter().map(|levels| Partition::new(levels.iter().copied())).collect();
    let all_mains: Vec<&Partition> = mains.iter().collect();
    let additive = AdditiveModel::new(&centred, &all_mains);

    let mut drafts = Vec::new();
    for (index, main) in mains.iter().enumerate() {
        let mut others = all_mains.clone();
        others.remove(index);
        let alone = AdditiveModel::new(&centred, &[main]);
        drafts.push(Draft {
            parameters: vec![index],
            own: Squares::between(&AdditiveModel::new(&centred, &others).residuals, &additive.residuals, folds),
            shared: Some(Squares::between(&centred, &alone.residuals, folds)),
            levels: main.levels(&additive.effects[index], folds, alpha),
        });
    }
    for (first, second) in (0..parameters.len()).tuple_combinations() {
        let pairs = || parameters[first].iter().zip(&parameters[second]).map(|(a, b)| a.zip(*b));
        let pair = Partition::new(pairs());

        // If one is on in only some cells, the other's effect in those cells is an interaction with the switch.
        let firsts = Partition::new(pairs().map(|levels| Some(levels?.0)));
        let seconds = Partition::new(pairs().map(|levels| Some(levels?.1)));
        let mut terms = [&[&firsts, &seconds], &all_mains[..]].concat();
        let without_pair = AdditiveModel::new(&additive.residuals, &terms);
        terms.insert(0, &pair);
        let with_pair = AdditiveModel::new(&without_pair.residuals, &terms);

        drafts.push(Draft {
            parameters: vec![first, second],
            own: Squares::between(&without_pair.residuals, &with_pair.residuals, folds),
            shared: None,
            levels: pair.levels(&pair.effects(&centred), folds, alpha),
        });
    }

    Some(with_shares(drafts, &Squares::of(&centred, folds), alpha))
}

/// A [`Term`] before the total variance is known, which its shares need.
struct Draft {
    parameters: Vec<usize>,
    /// What only this term explains.
    own: Squares,
    /// What it would explain if there were no other terms.
    shared: Option<Squares>,
    levels: Vec<TermLevel>,
}

fn with_shares(drafts: Vec<Draft>, total: &Squares, alpha: Alpha) -> Vec<Term> {
    let alpha = alpha.shared_by(ALPHA_DIVISOR * drafts.len());
    let explained = |draft: &Draft| {
        let is_real = draft.own.seen > NEGLIGIBLE_SHARE * total.seen && draft.own.p() < alpha.0;
        if is_real { draft.own.seen - draft.own.noise } else { 0.0 }
    };
    // The total is an estimate too, and the shares must not add up to more than 1.
    let variance = drafts.iter().map(explained).sum::<f64>().max(total.seen - total.noise).max(f64::MIN_POSITIVE);

    let term = |draft: Draft| Term {
        share: explained(&draft) / variance,
        max_share: draft.shared.iter().map(Squares::bound).fold(draft.own.bound(), f64::max) / variance,
        uncertainty: (draft.own.bound() - explained(&draft)) / variance,
        parameters: draft.parameters,
        levels: draft.levels,
    };
    drafts.into_iter().map(term).collect()
}

/// The cells, sorted by the level of one term.
struct Partition {
    /// For each level, its cells.
    levels: Vec<Vec<usize>>,
}

impl Partition {
    /// `keys` has each cell's level, or None to leave the cell out.
    fn new<K: Eq + std::hash::Hash>(keys: impl Iterator<Item = Option<K>>) -> Self {
        let keys: Vec<Option<K>> = keys.collect();
        let cells = (0..keys.len()).filter(|&cell| keys[cell].is_some());
        Self { levels: group_by(cells, |&cell| &keys[cell]) }
    }

    /// The mean of `values` at each level, less their mean over all levels. So a parameter gets no credit for the
    /// difference between the cells where it is on and those where it is off.
    fn effects(&self, values: &[NoisyMean]) -> Vec<NoisyMean> {
        let sums: Vec<NoisyMean> =
            self.levels.iter().map(|cells| cells.iter().map(|&cell| values[cell]).sum()).collect();
        let mean = sums.iter().sum::<NoisyMean>() / self.levels.iter().map(Vec::len).sum::<usize>() as f64;
        sums.iter().zip(&self.levels).map(|(sum, cells)| sum / cells.len() as f64 - mean).collect()
    }

    fn levels(&self, effects: &[NoisyMean], folds: usize, alpha: Alpha) -> Vec<TermLevel> {
        let level = |(cells, effect): (&Vec<usize>, &NoisyMean)| TermLevel {
            cell: cells[0],
            effect: student::estimate(effect[0], residual_squares(effect), folds as u64, alpha),
        };
        self.levels.iter().zip(effects).map(level).collect()
    }
}

/// A least-squares fit of a sum of terms.
struct AdditiveModel {
    /// For each term, the effect of each level.
    effects: Vec<Vec<NoisyMean>>,
    /// For each cell, what the terms leave unexplained.
    residuals: Vec<NoisyMean>,
}

impl AdditiveModel {
    /// Fits each term in turn to what the others leave, until nothing changes (backfitting).
    fn new(values: &[NoisyMean], terms: &[&Partition]) -> Self {
        let effects = terms.iter().map(|term| vec![NoisyMean::zeros(); term.levels.len()]).collect();
        let mut model = Self { effects, residuals: values.to_vec() };
        let tolerance = NEGLIGIBLE_SHARE * NEGLIGIBLE_SHARE * values.iter().map(NoisyMean::norm_squared).sum::<f64>();

        for _ in 0..MAX_PASSES {
            let mut change = 0.0;
            for (term, effects) in terms.iter().zip(&mut model.effects) {
                for ((step, effect), cells) in term.effects(&model.residuals).iter().zip(effects).zip(&term.levels) {
                    *effect += step;
                    change += step.norm_squared();
                    for &cell in cells {
                        model.residuals[cell] -= step;
                    }
                }
            }
            if change <= tolerance {
                break;
            }
        }
        model
    }
}

/// A sum of squares over the cells.
struct Squares {
    /// The sum as it was measured, noise included.
    seen: f64,
    /// What noise adds to it on average.
    noise: f64,
    /// The degrees of freedom of that noise (Greenhouse and Geisser, 1959).
    degrees: f64,
    folds: f64,
}

impl Squares {
    fn between(values: &[NoisyMean], others: &[NoisyMean], folds: usize) -> Self {
        Self::of(&values.iter().zip(others).map(|(value, other)| value - other).collect::<Vec<_>>(), folds)
    }

    fn of(values: &[NoisyMean], folds: usize) -> Self {
        let mut products = [[0.0; FOLDS]; FOLDS];
        for value in values {
            for (fold, line) in products.iter_mut().enumerate() {
                for (other, product) in line.iter_mut().enumerate() {
                    *product += value[1 + fold] * value[1 + other];
                }
            }
        }
        let trace: f64 = values.iter().map(residual_squares).sum();
        let trace_of_square: f64 = products.iter().flatten().map(|product| product * product).sum();

        let folds = folds as f64;
        Self {
            seen: values.iter().map(|value| value[0] * value[0]).sum(),
            noise: trace * folds / (folds - 1.0),
            degrees: if trace_of_square > 0.0 { trace * trace / trace_of_square } else { 1.0 },
            folds,
        }
    }

    /// The chance that noise alone gives so large a sum, by an F test.
    fn p(&self) -> f64 {
        let noise_degrees = self.degrees * (self.folds - 1.0);
        let scaled_noise = self.noise * (self.folds - 1.0);
        beta_reg(noise_degrees / 2.0, self.degrees / 2.0, scaled_noise / (scaled_noise + self.seen))
    }

    /// An upper bound on the sum without its noise: the measured size plus a few standard errors, squared.
    fn bound(&self) -> f64 {
        (self.seen.sqrt() + ERRORS_FOR_BOUND * (self.noise / self.degrees).sqrt()).powi(2)
    }
}

fn residual_squares(value: &NoisyMean) -> f64 {
    value.iter().skip(1).map(|residual| residual * residual).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// Cells with these true `means`, each measured with a standard error of `error`.
    fn cells(means: &[f64], error: f64, random: &mut Random) -> Vec<Combination> {
        let cell = |&mean: &f64| {
            let mut sum = NoisyMean::from_fn(|_, _| random.normal() * error / (FOLDS as f64).sqrt());
            let noise: f64 = sum.iter().skip(1).sum();
            sum.add_scalar_mut(-noise / FOLDS as f64);
            sum[0] = mean + noise;
            Combination { sum, rows: 1.0, folds: FOLDS }
        };
        means.iter().map(cell).collect()
    }

    /// The levels of three crossed parameters with two, two and three values.
    fn crossed() -> Vec<Levels> {
        let levels = |step: usize, count: usize| (0..12).map(|cell| Some(cell / step % count)).collect();
        vec![levels(6, 2), levels(3, 2), levels(1, 3)]
    }

    fn analyse(cells: &[Combination], parameters: &[Levels]) -> Vec<Term> {
        effects(cells, parameters, Alpha::DEFAULT).unwrap()
    }

    fn shares(terms: &[Term]) -> Vec<f64> {
        terms.iter().map(|term| (term.share * 100.0).round()).collect()
    }

    #[test]
    fn known_effects_and_an_interaction_are_found() {
        // The effects are ±4, ±2 and their product ±1, so their variances are 16, 4 and 1.
        let corners = [50.0 - 4.0 - 2.0 + 1.0, 50.0 - 4.0 + 2.0 - 1.0, 50.0 + 4.0 - 2.0 - 1.0, 50.0 + 4.0 + 2.0 + 1.0];
        let means: Vec<f64> = corners.iter().flat_map(|&mean| [mean; 3]).collect();
        let terms = analyse(&cells(&means, 0.001, &mut Random::new(1)), &crossed());

        assert_eq!(shares(&terms), [76.0, 19.0, 0.0, 5.0, 0.0, 0.0]);
        assert_eq!(terms[3].parameters, [0, 1]);
        assert_eq!(terms[0].levels.iter().map(|level| level.effect.value.round()).collect::<Vec<_>>(), [-4.0, 4.0]);
        assert!(terms[2].max_share < 1e-4);
    }

    #[test]
    fn noise_is_rarely_an_effect() {
        let mut random = Random::new(1);
        let has_effect = |terms: Vec<Term>| terms.iter().any(|term| term.share > 0.0);
        let errors = (0..2_000).filter(|_| has_effect(analyse(&cells(&[50.0; 12], 1.0, &mut random), &crossed())));
        let errors = errors.count();
        assert!((1..=30).contains(&errors), "{errors} of 2,000 analyses find an effect");
    }

    #[test]
    fn a_parameter_gets_no_credit_for_the_one_that_switches_it_off() {
        // The switch gives a variance of 3/16 × 8², and the values that it allows 2/4.
        let switch = vec![Some(0), Some(1), Some(1), Some(1)];
        let value = vec![None, Some(0), Some(1), Some(2)];
        let terms = analyse(&cells(&[58.0, 49.0, 50.0, 51.0], 0.001, &mut Random::new(1)), &[switch, value]);
        assert_eq!(shares(&terms), [96.0, 4.0, 0.0]);
    }

    #[test]
    fn a_parameter_gets_no_credit_for_an_interaction_with_its_switch() {
        // The third parameter's effect is reversed by the switch, and the second does nothing.
        let switch = [0, 0, 1, 1, 1, 1].map(Some).to_vec();
        let idle = vec![None, None, Some(0), Some(0), Some(1), Some(1)];
        let reversed = [0, 1, 0, 1, 0, 1].map(Some).to_vec();
        let cells = cells(&[52.0, 48.0, 49.0, 51.0, 49.0, 51.0], 0.001, &mut Random::new(1));
        assert_eq!(shares(&analyse(&cells, &[switch, idle, reversed])), [0.0, 0.0, 0.0, 0.0, 100.0, 0.0]);
    }

    #[test]
    fn parameters_that_change_together_explain_nothing_alone_but_may_matter() {
        let levels = vec![Some(0), Some(1)];
        let terms = analyse(&cells(&[40.0, 50.0], 0.001, &mut Random::new(1)), &[levels.clone(), levels]);
        assert_eq!(shares(&terms), [0.0; 3]);
        assert!(terms[0].max_share > 0.99);
    }
}
