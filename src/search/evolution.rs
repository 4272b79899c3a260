//! An evolution strategy in the unit cube: CMA-ES (Hansen, 2016) with its rank-μ update alone.
//!
//! It uses only the order of the candidates and averages the best, so noise does it little harm.

use crate::random::Random;

/// How much of the covariance each generation replaces.
const LEARNING_RATE: f64 = 0.4;

pub(super) type Point = Vec<f64>;

pub(super) struct Evolution {
    pub mean: Point,
    covariance: Vec<Vec<f64>>,
    /// The least deviation along each axis, so that whole numbers keep changing.
    floors: Vec<f64>,
    is_fresh: bool,
}

impl Evolution {
    pub fn new(floors: Vec<f64>) -> Self {
        let uniform = |row| (0..floors.len()).map(|column| f64::from(row == column) / 12.0).collect();
        Self {
            mean: vec![0.5; floors.len()],
            covariance: (0..floors.len()).map(uniform).collect(),
            floors,
            is_fresh: true,
        }
    }

    /// The first generation covers the cube evenly, as a Latin hypercube that reaches its faces.
    fn spread(&self, count: usize, random: &mut Random) -> Vec<Point> {
        let mut points = vec![Vec::new(); count];
        for _ in &self.mean {
            let mut strata: Vec<usize> = (0..count).collect();
            for point in &mut points {
                point.push(strata.swap_remove(random.below(strata.len())) as f64 / (count - 1) as f64);
            }
        }
        points
    }

    /// Cholesky's factor of the covariance, row by row.
    fn factor(&self) -> Vec<Vec<f64>> {
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for (axis, covariances) in self.covariance.iter().enumerate() {
            let mut row: Vec<f64> = Vec::new();
            for (earlier, covariance) in rows.iter().zip(covariances) {
                row.push((covariance - dot(&row, earlier)) / earlier[row.len()]);
            }
            row.push((covariances[axis] - dot(&row, &row)).max(self.floors[axis].powi(2)).sqrt());
            rows.push(row);
        }
        rows
    }

    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<Point> {
        if self.is_fresh {
            return self.spread(count, random);
        }
        let factor = self.factor();
        let mut point = || {
            let normals: Vec<f64> = self.mean.iter().map(|_| random.normal()).collect();
            self.mean.iter().zip(&factor).map(|(mean, row)| (mean + dot(row, &normals)).clamp(0.0, 1.0)).collect()
        };
        (0..count).map(|_| point()).collect()
    }

    /// Moves towards the `best` points of a generation, which come best first.
    pub fn learn(&mut self, best: &[&Point]) {
        let weights: Vec<f64> =
            (1..=best.len()).map(|rank| libm::log((best.len() as f64 + 0.5) / rank as f64)).collect();
        let total: f64 = weights.iter().sum();
        let average = |value: &dyn Fn(&Point) -> f64| {
            best.iter().zip(&weights).map(|(point, weight)| weight * value(point)).sum::<f64>() / total
        };
        for (row, covariances) in self.covariance.iter_mut().enumerate() {
            for (column, covariance) in covariances.iter_mut().enumerate() {
                // Measured from the old mean, so that it grows along a steady slope.
                let seen = average(&|point| (point[row] - self.mean[row]) * (point[column] - self.mean[column]));
                *covariance += LEARNING_RATE * (seen - *covariance);
            }
        }
        (self.mean, self.is_fresh) = ((0..self.mean.len()).map(|axis| average(&|point| point[axis])).collect(), false);
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_a_slanted_valley_through_noise() {
        let (mut evolution, mut random) = (Evolution::new(vec![0.005; 2]), Random::fixed(1));
        for _ in 0..25 {
            let cost = |point: &Point| 30.0 * (point[0] - point[1] - 0.5).powi(2) + (point[0] - 0.8).powi(2);
            let points = evolution.draw(20, &mut random);
            let mut scored: Vec<(f64, &Point)> =
                points.iter().map(|point| (cost(point) + 0.001 * random.normal(), point)).collect();
            scored.sort_by(|a, b| a.0.total_cmp(&b.0));
            evolution.learn(&scored[..6].iter().map(|scored| scored.1).collect::<Vec<_>>());
        }
        assert!(
            (evolution.mean[0] - 0.8).abs() < 0.05 && (evolution.mean[1] - 0.3).abs() < 0.05,
            "{:?}",
            evolution.mean
        );
    }
}
