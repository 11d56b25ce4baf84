//! Logistic regression on a few columns, with standard errors.

use super::cholesky::Cholesky;
use ndarray::Array2;

const MOST_STEPS: usize = 50;
const TOLERANCE: f64 = 1e-9;

/// Each column's log odds ratio and its standard error, by Newton's method. `ridge` is the
/// precision of a normal prior on each. An intercept must be among the columns.
pub fn fit(columns: &[Vec<f64>], is_positive: &[bool], ridge: f64) -> Vec<(f64, f64)> {
    let size = columns.len();
    let (mut coefficients, mut variances) = (vec![0.0; size], vec![]);
    for _ in 0..MOST_STEPS {
        let mut information = Array2::from_diag_elem(size, ridge);
        let mut score: Vec<f64> = coefficients.iter().map(|it| -ridge * it).collect();
        for (sample, &is_positive) in is_positive.iter().enumerate() {
            let log_odds: f64 =
                columns.iter().zip(&coefficients).map(|(it, weight)| weight * it[sample]).sum();
            let probability = 1.0 / (1.0 + libm::exp(-log_odds));
            for (i, column) in columns.iter().enumerate() {
                score[i] += column[sample] * (f64::from(is_positive) - probability);
                let weight = column[sample] * probability * (1.0 - probability);
                (0..=i).for_each(|j| information[[i, j]] += weight * columns[j][sample]);
            }
        }
        let factor = Cholesky::decompose(information);
        let step = factor.solve(score);
        // Where the classes are separated, a whole step would overshoot.
        let longest = step.iter().fold(0.0, |longest, it| it.abs().max(longest));
        coefficients.iter_mut().zip(step).for_each(|(it, step)| *it += step / longest.max(1.0));
        variances = factor.inverse_diagonal();
        if longest < TOLERANCE {
            break;
        }
    }
    coefficients.into_iter().zip(variances.into_iter().map(f64::sqrt)).collect()
}
