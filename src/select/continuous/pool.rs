//! A few dozen genes, each reduced to its effect and its correlations with the others.

use crate::cohort::{Continuous, Training};
use crate::stats::score_tests::ScoreTests;
use crate::stats::summary::{centred_within, quantile, ratio, standardise};
use crate::stats::vector::dot;

/// The median information of some genes, from an even selection of them where they are many.
pub(super) fn typical_information(tests: &ScoreTests, genes: &[usize]) -> f32 {
    let some = genes.iter().step_by(genes.len().div_ceil(1000));
    quantile(&mut some.map(|&gene| tests.information[gene]).collect::<Vec<_>>(), 0.5) as f32
}

/// Everything is by place in the pool, and in units of each gene's moderated spread.
pub(super) struct Pool {
    pub effects: Vec<f64>,
    /// One unit of the prepared values.
    pub units: Vec<f64>,
    /// Centred within cohorts, and scaled so that the product of two is their shrunk correlation.
    columns: Vec<Vec<f32>>,
}

impl Pool {
    /// `tests` are those of the whole profile, and `offset` moderates them. `trust` is the share
    /// of each observed correlation that is believed.
    pub fn new(
        training: &Training<Continuous>,
        genes: &[usize],
        tests: &ScoreTests,
        offset: f32,
        trust: f64,
    ) -> Self {
        let (cohorts, rows) = (training.outcome().design.by_cohort(), training.profiles());
        let information = |gene: usize| f64::from(tests.information[gene].max(0.0));
        let moderated = |gene: usize| information(gene) + f64::from(offset);
        let column = |&gene: &usize| {
            let values: Vec<f64> = rows.iter().map(|row| row[gene].into()).collect();
            let scale =
                (trust * ratio(information(gene), moderated(gene)) / rows.len() as f64).sqrt();
            let (_, standardised) = standardise(&centred_within(&values, &cohorts));
            standardised.into_iter().map(|value| (scale * value) as f32).collect()
        };
        Self {
            effects: genes.iter().map(|&gene| tests.moderated(gene, offset).into()).collect(),
            units: genes.iter().map(|&gene| ratio(1.0, moderated(gene).sqrt())).collect(),
            columns: genes.iter().map(column).collect(),
        }
    }

    pub fn correlation(&self, a: usize, b: usize) -> f64 {
        if a == b { 1.0 } else { dot(&self.columns[a], &self.columns[b]).into() }
    }
}

/// Some genes of the training samples as profiles of their own, in which a gene is its place.
pub(super) fn narrowed(training: &Training<Continuous>, genes: &[usize]) -> Vec<Vec<f32>> {
    let narrow = |profile: &&[f32]| genes.iter().map(|&gene| profile[gene]).collect();
    training.profiles().iter().map(narrow).collect()
}
