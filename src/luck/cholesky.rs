//! Solving the equations of the regression. nalgebra's solver cannot be given vector instructions at run time, and takes
//! most of the time of a small row.

/// Replaces `targets` with the x for which the symmetric `matrix` times x is the targets. None unless it is positive definite.
///
/// Only the part from the diagonal on is read, and Cholesky's factor takes its place. Every width of vector does the same sums.
#[inline(always)]
pub(super) fn solve(matrix: &mut [Vec<f64>], targets: &mut [f64]) -> Option<()> {
    for index in 0..matrix.len() {
        let (done, rest) = matrix.split_at_mut(index);
        let row = &mut rest[0][index..];

        // Taking four rows at a time saves three passes in four.
        let (fours, others) = done.as_chunks::<4>();
        for [a, b, c, d] in fours {
            let [a, b, c, d] = [&a[index..], &b[index..], &c[index..], &d[index..]];
            for column in 0..row.len() {
                row[column] -= (a[0] * a[column] + b[0] * b[column]) + (c[0] * c[column] + d[0] * d[column]);
            }
        }
        for other in others {
            subtract(row, other[index], &other[index..]);
        }

        let scale = 1.0 / Some(row[0]).filter(|&pivot| pivot > 0.0)?.sqrt();
        for entry in row.iter_mut() {
            *entry *= scale;
        }
        targets[index] *= scale;
        let (solved, later) = targets.split_at_mut(index + 1);
        subtract(later, solved[index], &row[1..]);
    }

    for (index, row) in matrix.iter().enumerate().rev() {
        let known: f64 = row[index + 1..].iter().zip(&targets[index + 1..]).map(|(entry, x)| entry * x).sum();
        targets[index] = (targets[index] - known) / row[index];
    }
    Some(())
}

#[inline(always)]
fn subtract(from: &mut [f64], factor: f64, numbers: &[f64]) {
    for (from, number) in from.iter_mut().zip(numbers) {
        *from -= factor * number;
    }
}

#[cfg(test)]
mod tests {
    use crate::random::Random;

    #[test]
    fn the_solution_gives_the_targets_back() {
        let mut random = Random::new(1);
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for size in 1..12 {
            let vectors: Vec<Vec<f64>> = (0..size).map(|_| (0..20).map(|_| random.normal()).collect()).collect();
            let matrix: Vec<Vec<f64>> = vectors.iter().map(|a| vectors.iter().map(|b| dot(a, b)).collect()).collect();
            let targets: Vec<f64> = (0..size).map(|_| random.normal()).collect();

            let mut solution = targets.clone();
            super::solve(&mut matrix.clone(), &mut solution).unwrap();
            assert!(matrix.iter().zip(targets).all(|(row, target)| (dot(row, &solution) - target).abs() < 1e-9));
        }
        assert_eq!(super::solve(&mut [vec![1.0, 2.0], vec![2.0, 1.0]], &mut [0.0; 2]), None);
    }
}
