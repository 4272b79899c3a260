//! Exact figures from the number of games of each length.

use super::{Alpha, Estimate, student};

/// Games by their shots. It holds at least one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Histogram<'a> {
    counts: &'a [u64],
    games: u64,
}

impl<'a> Histogram<'a> {
    pub fn new(counts: &'a [u64]) -> Option<Self> {
        Some(Self { counts, games: counts.iter().sum() }).filter(|histogram| histogram.games > 0)
    }

    pub fn games(self) -> u64 {
        self.games
    }

    /// The share of games with just this many shots.
    pub fn share(self, shots: usize) -> f64 {
        self.counts.get(shots).map_or(0.0, |&count| count as f64 / self.games as f64)
    }

    /// The games with at most 0 shots, at most 1, and so on.
    pub fn running_totals(self) -> impl Iterator<Item = u64> {
        self.counts.iter().scan(0, |total, count| {
            *total += count;
            Some(*total)
        })
    }

    fn moment(self, power: u32) -> u128 {
        (0u128..).zip(self.counts).map(|(shots, &count)| shots.pow(power) * u128::from(count)).sum()
    }

    pub fn deviation(self) -> Option<f64> {
        let games = u128::from(self.games);
        (games > 1)
            .then(|| ((games * self.moment(2) - self.moment(1).pow(2)) as f64 / (games * (games - 1)) as f64).sqrt())
    }

    pub fn mean(self, risk: Alpha) -> Estimate {
        let half_width = self
            .deviation()
            .map(|deviation| student::reach(risk, self.games - 1) * deviation / (self.games as f64).sqrt());
        Estimate::around(self.moment(1) as f64 / self.games as f64, half_width)
    }

    /// The fewest shots that finish at least `percent` of the games, and at least one game.
    pub fn percentile(self, percent: u64) -> usize {
        self.running_totals().take_while(|&total| total == 0 || total * 100 < self.games * percent).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_of_a_small_sample() {
        // 2, 4, 4, 4, 5, 5, 7, 9
        let histogram = Histogram::new(&[0, 0, 1, 0, 3, 2, 0, 1, 0, 1, 0]).unwrap();
        assert_eq!([0, 50, 95, 100].map(|percent| histogram.percentile(percent)), [2, 4, 9, 9]);
        assert_eq!(histogram.deviation(), Some((32.0f64 / 7.0).sqrt()));
        let mean = histogram.mean(Alpha::DEFAULT);
        assert_eq!(mean.value, 5.0);
        assert!((mean.half_width().unwrap() - 1.7875).abs() < 1e-4);
        assert_eq!(Histogram::new(&[0, 1]).unwrap().mean(Alpha::DEFAULT).interval, None);
    }
}
