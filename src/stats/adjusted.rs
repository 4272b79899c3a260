//! Means and differences with the luck taken out, wherever that narrows their intervals.

use super::{Alpha, Difference, Estimate, Sample};
use crate::game::Rules;
use crate::simulate::{AdjustedTally, Tally};

/// With fewer games than this, which interval is the narrower is too much a matter of chance, and the one that is
/// chosen misses too often.
pub(crate) const MIN_ADJUSTED_GAMES: u64 = 10;
/// A smaller gain may be an accident of the batches, and choosing by it would make intervals too narrow.
const MIN_GAIN: f64 = 1.25;
/// Luck has a mean of 0, so the plain and the adjusted mean should agree. Below this p-value, which is some five and a
/// half standard errors, they do not. It is so small since every row of a sweep is tested at every interim analysis.
const MAX_SUSPECT_P: f64 = 1e-7;

/// A figure with the luck left in, and with it taken out. Rankings, races and verdicts all go by [`Self::preferred`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Adjustable<T> {
    pub plain: T,
    /// None if the luck was not measured, or if taking it out is known not to help.
    pub adjusted: Option<T>,
}

impl<T> Adjustable<T> {
    pub fn preferred(self) -> T {
        self.adjusted.unwrap_or(self.plain)
    }

    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Adjustable<U> {
        Adjustable { plain: convert(self.plain), adjusted: self.adjusted.map(convert) }
    }
}

/// The same games with the luck left in, and with it taken out.
#[derive(Debug, Clone)]
pub(crate) struct Samples {
    pub plain: Sample,
    adjusted: Result<AdjustedSample, Unadjusted>,
}

#[derive(Debug, Clone)]
struct AdjustedSample {
    sample: Sample,
    /// How many plain games one of these is as good as, going by the widths of the two 95% intervals.
    gain: f64,
}

/// Why games keep their plain figures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unadjusted {
    NotMeasured,
    TooFewGames,
    NoGain,
    /// The luck does not average out, so the attack knows something of the layouts.
    Suspect,
}

impl AdjustedSample {
    fn new(tally: &AdjustedTally, plain: &Sample, plain_mean: Estimate) -> Result<Self, Unadjusted> {
        let sample =
            plain.with_adjusted_lengths(&tally.batches).filter(|_| tally.batches.count() >= MIN_ADJUSTED_GAMES);
        let sample = sample.ok_or(Unadjusted::TooFewGames)?;
        if sample.p_of_same_mean(plain) < MAX_SUSPECT_P {
            return Err(Unadjusted::Suspect);
        }
        if plain.standard_deviation() > 0.0 { Self::if_narrower(sample, plain_mean) } else { Err(Unadjusted::NoGain) }
    }

    fn if_narrower(sample: Sample, plain_mean: Estimate) -> Result<Self, Unadjusted> {
        let half_widths = plain_mean.half_width().zip(sample.skewed_estimate(Alpha::DEFAULT).half_width());
        match half_widths.map(|(plain, adjusted)| (plain * plain) / (adjusted * adjusted)) {
            Some(gain) if gain >= MIN_GAIN => Ok(Self { sample, gain }),
            _ => Err(Unadjusted::NoGain),
        }
    }
}

impl Samples {
    pub fn unadjusted(plain: Sample) -> Self {
        Self { plain, adjusted: Err(Unadjusted::NotMeasured) }
    }

    /// `plain_mean` has the 95% interval that the adjusted one must beat.
    pub fn new(plain: Sample, plain_mean: Estimate, tally: Option<&AdjustedTally>) -> Self {
        let adjusted =
            tally.map_or(Err(Unadjusted::NotMeasured), |tally| AdjustedSample::new(tally, &plain, plain_mean));
        Self { plain, adjusted }
    }

    /// None if the row has no games.
    pub fn of_solo_games(tally: &Tally, rules: &Rules) -> Option<Self> {
        let plain = Sample::of_solo_games(tally, rules)?;
        let plain_mean = plain.mean_shots(tally, Alpha::DEFAULT)?;
        let adjusted = tally.adjusted_with_all_forfeits(rules);
        Some(Self::new(plain, plain_mean, adjusted.as_ref()))
    }

    /// The average of `parts`, of which there must be one or more, with the luck taken out of those that allow it.
    pub fn average(parts: &[&Self]) -> Self {
        let plain = Sample::average(&parts.iter().map(|part| &part.plain).collect::<Vec<_>>());
        if parts.iter().all(|part| part.adjusted.is_err()) {
            return Self::unadjusted(plain);
        }

        let sample = Sample::average(&parts.iter().map(|part| part.best()).collect::<Vec<_>>());
        let plain_mean = plain.estimate(Alpha::DEFAULT);
        Self { adjusted: AdjustedSample::if_narrower(sample, plain_mean), plain }
    }

    /// The same matches, counted from the other side.
    pub fn complement(&self) -> Self {
        Self::unadjusted(self.plain.complement())
    }

    /// The same games, with no room in their intervals for games that were not seen.
    pub fn without_unseen(&self) -> Self {
        let adjusted =
            self.adjusted.clone().map(|games| AdjustedSample { sample: games.sample.without_unseen(), ..games });
        Self { plain: self.plain.without_unseen(), adjusted }
    }

    /// None if the luck is taken out.
    pub fn why_unadjusted(&self) -> Option<Unadjusted> {
        self.adjusted.as_ref().err().copied()
    }

    /// Whether these games cannot be trusted in a comparison; see [`Unadjusted::Suspect`].
    pub fn is_suspect(&self) -> bool {
        self.why_unadjusted() == Some(Unadjusted::Suspect)
    }

    /// The mean, with the luck taken out if that helps.
    pub fn mean(&self) -> f64 {
        self.best().mean
    }

    /// The mean, with an interval from the batches.
    pub fn estimate(&self, alpha: Alpha) -> Adjustable<Estimate> {
        let adjusted = self.adjusted.as_ref().ok().map(|games| games.sample.skewed_estimate(alpha));
        Adjustable { plain: self.plain.estimate(alpha), adjusted }
    }

    /// The number of plain games that would give as narrow an interval as the adjusted mean has.
    pub fn equivalent_games(&self) -> Option<u64> {
        Some((self.plain.games as f64 * self.adjusted.as_ref().ok()?.gain).round() as u64)
    }

    /// This mean minus the other.
    pub fn minus(&self, other: &Self, alpha: Alpha) -> Adjustable<Difference> {
        let plain = self.plain.minus(&other.plain, alpha);
        if self.adjusted.is_err() && other.adjusted.is_err() {
            return Adjustable { plain, adjusted: None };
        }
        let adjusted = self.best().minus(other.best(), alpha);

        // Rows that share most of their games have the same luck, and their two fits only add noise. But the plain
        // difference must not name a winner against the order of the adjusted means.
        let is_narrower = plain.estimate.half_width() < adjusted.estimate.half_width();
        let contradicts = plain.estimate.excludes(0.0) && plain.estimate.value * adjusted.estimate.value <= 0.0;
        Adjustable { plain, adjusted: Some(if is_narrower && !contradicts { plain } else { adjusted }) }
    }

    /// The sample with the luck taken out, if that helps.
    pub(super) fn best(&self) -> &Sample {
        self.adjusted.as_ref().map_or(&self.plain, |games| &games.sample)
    }
}
