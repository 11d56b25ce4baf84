//! Smyth's (2004) moderated F statistic; with two classes, the square of the moderated t.
//!
//! Each gene's variance is pulled towards that of all genes, so that a gene cannot rank high just
//! because a few samples happened to agree.

use crate::cohort::Training;
use crate::stats::special::{digamma, inverse_trigamma, trigamma};
use crate::stats::summary::{mean, variance};

/// The moderated F of each candidate, by gene; zero for the others.
pub fn moderated_f(training: &Training) -> Vec<f32> {
    let moments = training.moments();
    let classes = moments.counts.iter().filter(|&&count| count > 0).count();
    let freedom = training.samples().saturating_sub(classes).max(1) as f64;
    let variances = training.candidates().iter().map(|&gene| moments.within[gene] / freedom as f32);
    let logs: Vec<f64> = variances.filter(|&v| v > 0.0).map(|v| libm::logf(v).into()).collect();

    // The prior is the scaled inverse chi-square with the observed mean and spread of logs.
    let bias = |freedom: f64| digamma(freedom / 2.0) - libm::log(freedom / 2.0);
    let centre = mean(logs.iter().copied()) - bias(freedom);
    let excess = variance(&logs) - trigamma(freedom / 2.0);
    let (trust, prior) = if excess > 0.0 {
        let prior_freedom = 2.0 * inverse_trigamma(excess);
        (freedom / (freedom + prior_freedom), libm::exp(centre + bias(prior_freedom)))
    } else {
        (0.0, libm::exp(centre))
    };
    let (own, shared) = ((trust / freedom) as f32, ((1.0 - trust) * prior) as f32);
    let mut statistics = vec![0.0; moments.within.len()];
    for &gene in training.candidates() {
        let between = moments.between[gene] / (classes.max(2) - 1) as f32;
        statistics[gene] = between / (own * moments.within[gene] + shared);
    }
    statistics
}
