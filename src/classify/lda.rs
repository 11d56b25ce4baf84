//! Linear discriminant analysis.

use super::Linear;
use crate::cohort::Panel;
use crate::stats::cholesky::Cholesky;
use crate::stats::summary::mean;
use ndarray::Array2;

/// Keeps the covariance invertible when genes repeat or outnumber the samples.
const JITTER: f64 = 1e-6;

/// The belief that genes are uncorrelated counts for as much as this many samples.
const PRIOR_SAMPLES: f64 = 300.0;

/// The share by which shrinkage LDA pulls correlations towards zero. It is more than Ledoit and
/// Wolf's estimate, because genes that were selected on the same samples need more.
pub(crate) fn shrinkage(samples: usize) -> f64 {
    PRIOR_SAMPLES / (PRIOR_SAMPLES + samples as f64)
}

pub fn fit(panel: &Panel, shrinkage: f64) -> Linear {
    let (classes, counts, genes) = (panel.labels.classes(), panel.labels.counts(), panel.genes());
    let values = |gene: usize| panel.gene(gene).iter().map(|&value| f64::from(value)).zip(classes);
    let class_mean = |class: usize, gene: usize| {
        mean(values(gene).filter(|(_, c)| **c == class).map(|(value, _)| value))
    };
    let means: Vec<Vec<f64>> = (0..counts.len())
        .map(|class| (0..genes).map(|gene| class_mean(class, gene)).collect())
        .collect();
    let residuals: Vec<Vec<f64>> = (0..genes)
        .map(|gene| values(gene).map(|(value, &class)| value - means[class][gene]).collect())
        .collect();
    let mut covariance = Array2::from_shape_fn((genes, genes), |(i, j)| {
        if j <= i { dot(&residuals[i], &residuals[j]) } else { 0.0 }
    });
    let freedom = panel.samples().saturating_sub(counts.len()).max(1) as f64;
    for ((i, j), cell) in covariance.indexed_iter_mut() {
        *cell = if i == j { *cell / freedom + JITTER } else { (1.0 - shrinkage) * *cell / freedom };
    }
    let covariance = Cholesky::decompose(covariance);
    let weights: Vec<Vec<f64>> = means.iter().map(|mean| covariance.solve(mean.clone())).collect();
    let intercepts =
        weights.iter().zip(&means).map(|(weights, mean)| -dot(weights, mean) / 2.0).collect();
    Linear { weights, intercepts }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
