//! Tests of whether procedures differ on the same resamples.

use super::summary::{mean, variance};
use statrs::distribution::{ContinuousCDF, FisherSnedecor, StudentsT};

/// A 95% interval reaches this many standard errors to either side.
pub(crate) const NORMAL_975: f64 = 1.959_963_984_540_054;

/// A balanced two-way analysis of variance: treatments by blocks, one value in each cell.
pub struct BlockAnova {
    means: Vec<f64>,
    blocks: f64,
    residual_variance: f64,
    residual_freedom: f64,
}

impl BlockAnova {
    /// `table[treatment][block]`
    pub fn of(table: &[Vec<f64>]) -> Self {
        let blocks = table[0].len();
        let means: Vec<f64> = table.iter().map(|row| mean(row.iter().copied())).collect();
        let grand = mean(means.iter().copied());
        let mut squares = 0.0;
        for block in 0..blocks {
            let block_mean = mean(table.iter().map(|row| row[block]));
            for (row, row_mean) in table.iter().zip(&means) {
                let residual = row[block] - row_mean - block_mean + grand;
                squares += residual * residual;
            }
        }
        let residual_freedom = ((table.len() - 1) * (blocks - 1)) as f64;
        let residual_variance = squares / residual_freedom;
        Self { means, blocks: blocks as f64, residual_variance, residual_freedom }
    }

    /// The p-value for all treatments being alike.
    pub fn p_value(&self) -> f64 {
        let f = self.blocks * variance(&self.means) / self.residual_variance;
        match FisherSnedecor::new(self.means.len() as f64 - 1.0, self.residual_freedom) {
            Ok(distribution) if !f.is_nan() => distribution.sf(f),
            _ => 1.0,
        }
    }

    /// The uncorrected p-value for two treatments being alike.
    pub fn contrast(&self, first: usize, second: usize) -> f64 {
        let error = (2.0 * self.residual_variance / self.blocks).sqrt();
        two_sided((self.means[first] - self.means[second]) / error, self.residual_freedom)
    }
}

/// Nadeau and Bengio's t-test on each fold's difference, which allows for overlapping training sets.
pub fn corrected_resampled_t(differences: &[f64], test_to_training_ratio: f64) -> f64 {
    let count = differences.len() as f64;
    let error = ((1.0 / count + test_to_training_ratio) * variance(differences)).sqrt();
    two_sided(mean(differences.iter().copied()) / error, count - 1.0)
}

pub(crate) fn bonferroni(p_value: f64, comparisons: usize) -> f64 {
    (p_value * comparisons as f64).min(1.0)
}

fn two_sided(t: f64, freedom: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(distribution) if !t.is_nan() => 2.0 * distribution.sf(t.abs()),
        _ => 1.0,
    }
}
