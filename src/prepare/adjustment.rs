//! Takes out of each gene what the clinical variables explain, so that genes are chosen for the rest.

use super::Profiles;
use crate::cohort::{Design, filled};
use crate::stats::cholesky::Cholesky;
use crate::stats::summary::{centred_within, mean};
use crate::stats::vector::add_scaled;
use ndarray::Array2;

/// The levels of a category sum to one, so their least squares needs a little help.
const RIDGE: f64 = 1e-6;

/// Each gene's least-squares regression on the clinical variables, within the training cohorts.
#[derive(Clone, Debug)]
pub struct Adjustment {
    /// One for each clinical variable. A gap counts as this.
    means: Vec<f32>,
    /// By clinical variable, then by gene.
    pub slopes: Vec<Vec<f32>>,
}

impl Profiles {
    pub(crate) fn is_adjusted(&self) -> bool {
        self.preparation.adjust
    }
}

impl Adjustment {
    pub(crate) fn fit(rows: &[&[f32]], design: &Design) -> Self {
        let variables: Vec<Vec<f64>> = design.covariates.iter().map(|it| filled(it)).collect();
        let means = variables.iter().map(|it| mean(it.iter().copied()) as f32).collect();
        let cohorts = design.by_cohort();
        let columns: Vec<Vec<f64>> =
            variables.iter().map(|it| centred_within(it, &cohorts)).collect();
        let gram = Array2::from_shape_fn((columns.len(), columns.len()), |(i, j)| {
            let product: f64 = columns[i].iter().zip(&columns[j]).map(|(a, b)| a * b).sum();
            if i == j { product * (1.0 + RIDGE) + RIDGE } else { product }
        });
        let factor = Cholesky::decompose(gram);
        let mut slopes = vec![vec![0.0; rows[0].len()]; columns.len()];
        for (sample, row) in rows.iter().enumerate() {
            let weights = factor.solve(columns.iter().map(|column| column[sample]).collect());
            slopes
                .iter_mut()
                .zip(weights)
                .for_each(|(slopes, weight)| add_scaled(slopes, weight as f32, row));
        }
        Self { means, slopes }
    }

    /// The profile of one sample of a design, as it would be at the mean of every variable.
    pub fn apply(&self, profile: &[f32], design: &Design, sample: usize) -> Vec<f32> {
        let mut adjusted = profile.to_vec();
        for ((slopes, mean), values) in self.slopes.iter().zip(&self.means).zip(&design.covariates)
        {
            add_scaled(&mut adjusted, mean - values[sample].unwrap_or(*mean), slopes);
        }
        adjusted
    }
}
