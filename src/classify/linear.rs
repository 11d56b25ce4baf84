//! A weighted sum of genes for each class.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linear {
    /// `weights[class][gene]`
    pub weights: Vec<Vec<f64>>,
    pub intercepts: Vec<f64>,
}

impl Linear {
    /// Uses no gene, and always picks the largest class.
    pub(crate) fn majority(counts: &[usize]) -> Self {
        let largest = (0..counts.len()).rev().max_by_key(|&class| counts[class]);
        let intercepts = (0..counts.len()).map(|class| f64::from(Some(class) == largest)).collect();
        Self { weights: vec![vec![]; counts.len()], intercepts }
    }

    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        let sum = |weights: &[f64]| {
            weights.iter().zip(values).map(|(w, &v)| w * f64::from(v)).sum::<f64>()
        };
        self.weights
            .iter()
            .zip(&self.intercepts)
            .map(|(weights, intercept)| intercept + sum(weights))
            .collect()
    }
}
