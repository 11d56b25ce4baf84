//! A few dozen genes, each reduced to its effect and its correlations with the others.

use crate::cohort::{Continuous, Training};
use crate::select::narrowed;
use crate::stats::score_tests::ScoreTests;
use crate::stats::summary::{centred_within, quantile, ratio, standardise};
use crate::stats::vector::dot;

/// A gene that is silent in most samples has no middle spread at all, and may still matter.
const LEAST_ROBUST_VARIANCE: f64 = 0.1;
/// The median absolute deviation of a standard normal variable.
const NORMAL_MAD: f64 = 0.674_49;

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

/// How far a pool's estimates are pulled towards no effect and no correlation.
#[derive(Clone, Copy)]
pub(super) struct Shrinkage {
    /// Added to each gene's information, which favours the genes that vary much.
    pub offset: f32,
    /// Only the spread of a gene's middle samples earns that favour.
    pub discounts_outliers: bool,
    /// The share of each observed correlation that is believed.
    pub trust: f64,
}

impl Pool {
    /// `tests` are those of the whole profile.
    pub(crate) fn new(
        training: &Training<Continuous>,
        genes: &[usize],
        tests: &ScoreTests,
        shrinkage: Shrinkage,
    ) -> Self {
        let (cohorts, rows) = (training.outcome().design.by_cohort(), narrowed(training, genes));
        let mut pool = Self { effects: vec![], units: vec![], columns: vec![] };
        let mut values = vec![0.0; rows.len()];
        for (place, &gene) in genes.iter().enumerate() {
            values.iter_mut().zip(&rows).for_each(|(value, row)| *value = row[place].into());
            let (_, standardised) = standardise(&centred_within(&values, &cohorts));
            let mut offset = f64::from(shrinkage.offset);
            if shrinkage.discounts_outliers {
                values.copy_from_slice(&standardised);
                offset /= robust_variance(&mut values).max(LEAST_ROBUST_VARIANCE);
            }
            let information = f64::from(tests.information[gene].max(0.0));
            let unit = ratio(1.0, (information + offset).sqrt());
            let scale = unit * (shrinkage.trust * information / rows.len() as f64).sqrt();
            pool.effects.push(unit * f64::from(tests.scores[gene]));
            pool.units.push(unit);
            pool.columns
                .push(standardised.into_iter().map(|value| (scale * value) as f32).collect());
        }
        pool
    }

    pub(crate) fn correlation(&self, a: usize, b: usize) -> f64 {
        if a == b { 1.0 } else { dot(&self.columns[a], &self.columns[b]).into() }
    }
}

/// From the median absolute deviation. Overwrites `values`.
fn robust_variance(values: &mut [f64]) -> f64 {
    let median = quantile(values, 0.5);
    values.iter_mut().for_each(|value| *value = (*value - median).abs());
    let deviation = quantile(values, 0.5) / NORMAL_MAD;
    deviation * deviation
}
