//! Linear regression with a ridge penalty.

use super::cholesky::Cholesky;
use super::descent::Loss;
use super::summary::{centred_within, mean, ratio, standardise};
use ndarray::Array2;

/// The penalties that cross-validation chooses from, as powers of two times the sample count.
const PENALTY_POWERS: std::ops::RangeInclusive<i32> = -10..=4;

pub struct Ridge {
    pub intercept: f64,
    /// Per unit of each column; zero for a constant one.
    pub coefficients: Vec<f64>,
    /// Their standard errors, which with a penalty are those of the posterior.
    pub errors: Vec<f64>,
    /// The generalised cross-validation estimate of the mean squared error on new samples.
    pub expected_error: f64,
}

impl Ridge {
    /// Minimises the sum of squared errors plus `penalty` times the sum of squared coefficients
    /// per standard deviation. Zero gives least squares.
    pub fn fit(columns: &[Vec<f64>], outcomes: &[f64], penalty: f64) -> Self {
        NormalEquations::new(columns, outcomes).solve(penalty)
    }

    /// The fit whose penalty has the least expected error (Golub, Heath and Wahba 1979).
    pub(crate) fn tuned(columns: &[Vec<f64>], outcomes: &[f64]) -> Self {
        let equations = NormalEquations::new(columns, outcomes);
        let fits = PENALTY_POWERS
            .rev()
            .map(|power| equations.solve(libm::scalbn(equations.samples, power)));
        fits.min_by(|a, b| a.expected_error.total_cmp(&b.expected_error))
            .expect("there is more than one penalty")
    }
}

/// Sums of products of the standardised columns and the centred outcome.
struct NormalEquations {
    samples: f64,
    /// The mean and standard deviation of each column.
    scaling: Vec<(f64, f64)>,
    gram: Array2<f64>,
    with_outcome: Vec<f64>,
    outcome_mean: f64,
    outcome_squares: f64,
}

impl NormalEquations {
    fn new(columns: &[Vec<f64>], outcomes: &[f64]) -> Self {
        let (scaling, columns): (Vec<_>, Vec<_>) = columns.iter().map(|it| standardise(it)).unzip();
        let outcome_mean = mean(outcomes.iter().copied());
        let centred: Vec<f64> = outcomes.iter().map(|outcome| outcome - outcome_mean).collect();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let lower =
            |(i, j): (usize, usize)| if j <= i { dot(&columns[i], &columns[j]) } else { 0.0 };
        Self {
            samples: outcomes.len() as f64,
            scaling,
            gram: Array2::from_shape_fn((columns.len(), columns.len()), lower),
            with_outcome: columns.iter().map(|column| dot(column, &centred)).collect(),
            outcome_mean,
            outcome_squares: dot(&centred, &centred),
        }
    }

    fn solve(&self, penalty: f64) -> Ridge {
        let mut gram = self.gram.clone();
        gram.diag_mut().map_inplace(|cell| *cell += penalty);
        let factor = Cholesky::decompose(gram);
        let (weights, inverse) =
            (factor.solve(self.with_outcome.clone()), factor.inverse_diagonal());
        let explained =
            weights.iter().zip(&self.with_outcome).map(|(w, xy)| w * (xy + penalty * w));
        let squares = (self.outcome_squares - explained.sum::<f64>()).max(0.0);
        let used: f64 = inverse.iter().map(|inverse| 1.0 - penalty * inverse).sum();
        let freedom = (self.samples - 1.0 - used).max(f64::EPSILON);
        let per_unit = |(&weight, &(_, deviation)): (&f64, &(f64, f64))| ratio(weight, deviation);
        let coefficients: Vec<f64> = weights.iter().zip(&self.scaling).map(per_unit).collect();
        let at_means: f64 = coefficients.iter().zip(&self.scaling).map(|(b, it)| b * it.0).sum();
        let error =
            |(inverse, it): (&f64, &(f64, f64))| (inverse * squares / freedom).sqrt() / it.1;
        Ridge {
            intercept: self.outcome_mean - at_means,
            errors: inverse.iter().zip(&self.scaling).map(error).collect(),
            coefficients,
            expected_error: self.samples * squares / (freedom * freedom),
        }
    }
}

/// Half the mean squared error of the standardised outcome, for the elastic net. Each group of
/// samples has its own intercept.
pub struct SquaredError {
    outcomes: Vec<f32>,
    groups: Vec<Vec<usize>>,
}

impl SquaredError {
    pub fn new(outcomes: &[f64], groups: Vec<Vec<usize>>) -> Self {
        let (_, standardised) = standardise(&centred_within(outcomes, &groups));
        Self { outcomes: standardised.into_iter().map(|value| value as f32).collect(), groups }
    }
}

impl Loss for SquaredError {
    fn samples(&self) -> usize {
        self.outcomes.len()
    }

    fn linearise(&mut self, scores: &[f32], residuals: &mut [f32], curvature: &mut [f32]) {
        let share = 1.0 / scores.len() as f32;
        for group in &self.groups {
            let level = mean(group.iter().map(|&sample| scores[sample].into())) as f32;
            group
                .iter()
                .for_each(|&it| residuals[it] = share * (self.outcomes[it] + level - scores[it]));
        }
        curvature.fill(share);
    }
}
