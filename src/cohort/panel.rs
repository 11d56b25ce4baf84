//! A few genes of the training samples, in the form that classifiers take.

use super::{Labels, Outcome, filled};
use crate::stats::summary::standardise;
use serde::{Deserialize, Serialize};

/// How one gene was standardised.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    pub mean: f32,
    pub deviation: f32,
}

impl Scaling {
    /// A missing value becomes the training mean.
    #[inline]
    pub fn apply(&self, value: f32) -> f32 {
        if value.is_nan() { 0.0 } else { (value - self.mean) / self.deviation }
    }
}

#[derive(Clone, Debug)]
pub struct Panel<Y = Labels> {
    /// Standardised values, gene after gene.
    pub values: Vec<f32>,
    pub scaling: Vec<Scaling>,
    pub labels: Y,
}

impl<Y: Outcome> Panel<Y> {
    /// The design's clinical variables in place of genes. A gap becomes the variable's mean.
    pub(crate) fn of_covariates(outcome: &Y) -> Self {
        let mut panel = Self { values: vec![], scaling: vec![], labels: outcome.clone() };
        for values in &outcome.design().covariates {
            let ((mean, deviation), standardised) = standardise(&filled(values));
            let deviation = if deviation > 0.0 { deviation as f32 } else { 1.0 };
            panel.values.extend(standardised.into_iter().map(|value| value as f32));
            panel.scaling.push(Scaling { mean: mean as f32, deviation });
        }
        panel
    }

    pub fn samples(&self) -> usize {
        self.labels.design().samples()
    }

    pub fn genes(&self) -> usize {
        self.scaling.len()
    }

    /// The values of the gene at this position in the panel.
    pub fn gene(&self, position: usize) -> &[f32] {
        &self.values[position * self.samples()..][..self.samples()]
    }

    /// Some of the genes in some of the samples, standardised as they are here.
    pub(crate) fn part(&self, genes: &[usize], samples: &[usize]) -> Self {
        let values = |&gene: &usize| samples.iter().map(move |&sample| self.gene(gene)[sample]);
        Self {
            values: genes.iter().flat_map(values).collect(),
            scaling: genes.iter().map(|&gene| self.scaling[gene]).collect(),
            labels: self.labels.subset(samples),
        }
    }

    pub fn sample(&self, sample: usize) -> impl Iterator<Item = f32> + '_ {
        self.values.iter().skip(sample).step_by(self.samples()).copied()
    }
}
