//! How much a gene list depends on which patients happened to be in the study.

use crate::stats::summary::{mean, ratio};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Robustness counts only the genes chosen more often than this.
const RECURRENT: f64 = 0.05;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stability {
    /// Nogueira, Sechidis and Brown (2018): 1 for identical lists, 0 for random ones. It has no
    /// interval, since the paper's takes the lists for independent, and folds share their patients.
    pub nogueira: f64,
    /// Luque-Baena and others (2014): the mean selection frequency of recurrent genes.
    pub robustness: f64,
    pub mean_genes: f64,
}

/// The share of lists that hold each gene, most frequent first.
pub(crate) fn selection_frequencies(lists: &[&[usize]]) -> Vec<(usize, f64)> {
    let mut counts = BTreeMap::<usize, f64>::new();
    lists.iter().copied().flatten().for_each(|&gene| *counts.entry(gene).or_default() += 1.0);
    let mut shares: Vec<_> = counts.into_iter().map(|(g, n)| (g, n / lists.len() as f64)).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares
}

impl Stability {
    /// `features` is how many genes there were to choose from.
    pub fn of(lists: &[&[usize]], features: usize) -> Self {
        let frequencies: BTreeMap<usize, f64> = selection_frequencies(lists).into_iter().collect();
        let (runs, features) = (lists.len() as f64, features as f64);
        let mean_genes = mean(lists.iter().map(|list| list.len() as f64));
        let density = mean_genes / features;
        let random_variance = density * (1.0 - density);
        let variance: f64 = frequencies.values().map(|p| p * (1.0 - p)).sum::<f64>() / features;
        let disagreement = ratio(variance * ratio(runs, runs - 1.0), random_variance);
        // Lists that are all empty agree on nothing.
        let nogueira = if mean_genes > 0.0 { 1.0 - disagreement } else { 0.0 };

        Self {
            nogueira,
            robustness: mean(frequencies.into_values().filter(|&share| share > RECURRENT)),
            mean_genes,
        }
    }
}
