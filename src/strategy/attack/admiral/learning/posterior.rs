//! A posterior over rival models, of which the first is the null model: the opponent has no preference.
//!
//! After each game a little probability returns to the prior, so that a change in the opponent is
//! noticed. This is the fixed-share update of Herbster and Warmuth.

/// The prior probability of the null model. The others share the rest equally.
const NULL_PRIOR: f64 = 0.9;
/// The other models are ignored while the null model is at least this probable.
const NULL_THRESHOLD: f64 = 0.8;
/// The share of probability that returns to the prior after each game.
const FIXED_SHARE: f64 = 0.005;

pub(super) struct Posterior<const MODELS: usize> {
    pub probabilities: [f64; MODELS],
}

impl<const MODELS: usize> Posterior<MODELS> {
    pub fn new() -> Self {
        Self { probabilities: Self::prior() }
    }

    fn prior() -> [f64; MODELS] {
        let mut prior = [(1.0 - NULL_PRIOR) / (MODELS - 1) as f64; MODELS];
        prior[0] = NULL_PRIOR;
        prior
    }

    /// Applies Bayes' rule. Evidence that no model allows, or that is not finite, is ignored.
    pub fn update(&mut self, likelihoods: [f32; MODELS]) {
        let mut joint = self.probabilities;
        for (probability, likelihood) in joint.iter_mut().zip(likelihoods) {
            *probability *= f64::from(likelihood);
        }

        let total: f64 = joint.iter().sum();
        if total.is_normal() {
            self.probabilities = joint.map(|probability| probability / total);
        }
    }

    pub fn mix_with_prior(&mut self) {
        for (probability, prior) in self.probabilities.iter_mut().zip(Self::prior()) {
            *probability += FIXED_SHARE * (prior - *probability);
        }
    }

    pub fn rejects_null(&self) -> bool {
        self.probabilities[0] < NULL_THRESHOLD
    }
}
