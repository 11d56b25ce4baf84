//! Ratio LDA: a linear discriminant that allows for being used in another laboratory.
//!
//! Its weights sum to zero, so that on log values the score is a ratio of genes, in which depth,
//! loading and any other shift of the whole sample cancel.

mod contrasts;
mod noise;

pub(crate) use contrasts::{Contrasts, shrunk};
pub use noise::Allowance;
pub(crate) use noise::{Mix, Noise};

use super::Linear;
use crate::cohort::{Panel, Training};
use crate::stats::summary::{mean, ratio};
use crate::stats::vector::precise_dot as dot;

/// Without an allowance from the whole training set, the panel's own genes give one.
pub(super) fn fit(panel: &Panel, allowance: Option<Allowance>) -> Linear {
    let mut profiles = vec![0.0; panel.values.len()];
    for (gene, scaling) in panel.scaling.iter().enumerate() {
        for (profile, value) in profiles.chunks_exact_mut(panel.genes()).zip(panel.gene(gene)) {
            profile[gene] = value * scaling.deviation + scaling.mean;
        }
    }
    let training =
        Training::new(profiles.chunks_exact(panel.genes()).collect(), panel.labels.clone());
    let (contrasts, genes) = (Contrasts::estimate(&training), training.candidates());
    let allowance = allowance.unwrap_or_else(|| Allowance::estimate(&contrasts)).for_weights();
    let noise = Noise::estimate(&contrasts, genes, allowance);
    let solve = noise.solver();

    let (classes, shift) = (contrasts.classes(), solve(vec![1.0; genes.len()]));
    let midway = |gene| mean(classes.iter().map(|&class| contrasts.shrunk_change(class, gene)));
    let midway: Vec<f64> = genes.iter().copied().map(midway).collect();
    let changes = |class: usize| -> Vec<f64> {
        genes.iter().map(|&gene| contrasts.shrunk_change(class, gene) - midway[gene]).collect()
    };
    let weights = |class: usize| {
        let mut weights = solve(changes(class));
        if allowance.is_ratio && genes.len() > 1 {
            let excess = weights.iter().sum::<f64>() / shift.iter().sum::<f64>();
            weights.iter_mut().zip(&shift).for_each(|(weight, shift)| *weight -= excess * shift);
        }
        weights
    };
    let mut weights: Vec<Vec<f64>> = (0..panel.labels.class_count).map(weights).collect();
    // A common unit lets the scores of different folds be pooled.
    let reach = mean(classes.iter().map(|&class| dot(&weights[class], &changes(class))));
    weights.iter_mut().flatten().for_each(|weight| *weight = ratio(*weight, reach));

    let offset =
        |&gene: &usize| noise.levels[gene] + midway[gene] - f64::from(panel.scaling[gene].mean);
    let offsets: Vec<f64> = genes.iter().map(offset).collect();
    let intercept = |(class, weights): (usize, &Vec<f64>)| {
        -dot(weights, &offsets) - dot(weights, &changes(class)) / 2.0
    };
    let intercepts = weights.iter().enumerate().map(intercept).collect();
    for weights in &mut weights {
        for (weight, scaling) in weights.iter_mut().zip(&panel.scaling) {
            *weight *= f64::from(scaling.deviation);
        }
    }
    Linear { weights, intercepts }
}
