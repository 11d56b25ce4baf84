//! Genes, a classifier and its calibration: all that is needed to score a prepared sample.

use crate::classify::{Calibration, Classifier, Linear, Model};
use crate::cohort::{Scaling, Training};
use crate::stats::Seed;
use crate::stats::summary::argmax;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predictor {
    /// Positions in a profile.
    pub genes: Vec<usize>,
    pub scaling: Vec<Scaling>,
    pub model: Model,
    pub calibration: Calibration,
}

impl Predictor {
    /// Not yet calibrated. With no gene, it predicts the majority class.
    pub fn fit(training: &Training, genes: &[usize], classifier: Classifier, seed: Seed) -> Self {
        let (panel, counts) = (training.panel(genes), training.labels().counts());
        let (model, sharpness) = match genes {
            [] => (Model::Linear(Linear::majority(&counts)), 0.0),
            _ => (classifier.fit(&panel, seed), 1.0),
        };
        Self {
            genes: genes.into(),
            scaling: panel.scaling,
            model,
            calibration: Calibration::new(&counts, sharpness),
        }
    }

    /// Not yet calibrated, around a model that a method fitted itself.
    pub fn of(training: &Training, genes: &[usize], model: Model) -> Self {
        Self {
            genes: genes.into(),
            scaling: genes.iter().map(|&gene| training.scaling(gene)).collect(),
            model,
            calibration: Calibration::new(&training.labels().counts(), 1.0),
        }
    }

    /// The evidence for each class in a prepared profile.
    pub fn scores(&self, profile: &[f32]) -> Vec<f64> {
        let value = |(&gene, scaling): (&usize, &Scaling)| {
            if self.model.is_rank_based() { profile[gene] } else { scaling.apply(profile[gene]) }
        };
        self.model.scores(&self.genes.iter().zip(&self.scaling).map(value).collect::<Vec<_>>())
    }

    /// The class, and the probability of each.
    pub fn predict(&self, profile: &[f32]) -> (usize, Vec<f64>) {
        let scores = self.scores(profile);
        (argmax(&scores), self.calibration.probabilities(&scores))
    }
}
