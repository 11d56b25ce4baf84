//! Linear discriminant analysis.

use super::Linear;
use crate::cohort::Panel;
use crate::stats::cholesky::Cholesky;
use crate::stats::summary::{mean, ratio};
use ndarray::Array2;

/// Keeps the covariance invertible when genes repeat or outnumber the samples.
const JITTER: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq)]
pub enum Shrinkage {
    None,
    /// Correlations shrink towards zero by Ledoit and Wolf's (2004) estimate of the best amount.
    LedoitWolf,
}

pub fn fit(panel: &Panel, shrinkage: Shrinkage) -> Linear {
    let (classes, counts, genes) = (&panel.labels.classes, panel.labels.counts(), panel.genes());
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
    let kept =
        if shrinkage == Shrinkage::None { 1.0 } else { 1.0 - ledoit_wolf(&residuals, &covariance) };
    let freedom = panel.samples().saturating_sub(counts.len()).max(1) as f64;
    for ((i, j), cell) in covariance.indexed_iter_mut() {
        *cell = if i == j { *cell / freedom + JITTER } else { kept * *cell / freedom };
    }
    let covariance = Cholesky::of(covariance);
    let weights: Vec<Vec<f64>> = means.iter().map(|mean| covariance.solve(mean.clone())).collect();
    let intercepts =
        weights.iter().zip(&means).map(|(weights, mean)| -dot(weights, mean) / 2.0).collect();
    Linear { weights, intercepts }
}

/// The share of each correlation that is noise. `scatter` holds the residuals' lower triangle.
fn ledoit_wolf(residuals: &[Vec<f64>], scatter: &Array2<f64>) -> f64 {
    let (genes, samples) = (residuals.len(), residuals[0].len());
    let pairs = (0..genes).flat_map(|i| (0..i).map(move |j| (i, j)));
    let squared = |(i, j): (usize, usize)| {
        ratio(scatter[[i, j]] * scatter[[i, j]], scatter[[i, i]] * scatter[[j, j]])
    };
    let off_diagonal = 2.0 * pairs.map(squared).sum::<f64>();
    let fourth_moment = |sample: usize| {
        let share = |gene: usize| {
            ratio(residuals[gene][sample] * residuals[gene][sample], scatter[[gene, gene]])
        };
        let norm: f64 = (0..genes).map(share).sum();
        norm * norm
    };
    let noise = (0..samples).map(fourth_moment).sum::<f64>()
        - (off_diagonal + genes as f64) / samples as f64;
    ratio(noise, off_diagonal).clamp(0.0, 1.0)
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
