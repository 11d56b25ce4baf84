//! Genes, a classifier and its calibration: all that is needed to score a prepared sample.

use crate::classify::{Calibration, Classifier, Model};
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
    /// With several outcomes, the calibration of each after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further: Vec<Calibration>,
}

impl Predictor {
    /// Not yet calibrated. With no gene, it predicts the majority class.
    pub fn fit(training: &Training, genes: &[usize], classifier: Classifier, seed: Seed) -> Self {
        Self::of(training, genes, classifier.fit_outcomes(&training.panel(genes), seed))
    }

    /// Not yet calibrated, around a model that a method fitted itself.
    pub fn of(training: &Training, genes: &[usize], model: Model) -> Self {
        let slope = f64::from(!genes.is_empty());
        let outcomes = training.labels().each_outcome();
        let mut further: Vec<_> =
            outcomes.map(|labels| Calibration::new(&labels.counts(), slope)).collect();
        Self {
            genes: genes.into(),
            scaling: genes.iter().map(|&gene| training.scaling(gene)).collect(),
            model,
            calibration: further.remove(0),
            further,
        }
    }

    /// One for each outcome.
    pub fn calibrations(&self) -> impl Iterator<Item = &Calibration> {
        [&self.calibration].into_iter().chain(&self.further)
    }

    pub fn calibrations_mut(&mut self) -> impl Iterator<Item = &mut Calibration> {
        [&mut self.calibration].into_iter().chain(&mut self.further)
    }

    /// The evidence for each class in a prepared profile.
    pub fn scores(&self, profile: &[f32]) -> Vec<f64> {
        self.model.scores_of(self.genes.iter().map(|&gene| profile[gene]), &self.scaling)
    }

    /// The class, and the probability of each, for the first or only outcome.
    pub fn predict(&self, profile: &[f32]) -> (usize, Vec<f64>) {
        self.predict_each(profile).swap_remove(0)
    }

    pub fn predict_each(&self, profile: &[f32]) -> Vec<(usize, Vec<f64>)> {
        let scores = self.scores(profile);
        let outcomes = scores.chunks(self.calibration.priors.len()).zip(self.calibrations());
        outcomes
            .map(|(scores, calibration)| (argmax(scores), calibration.probabilities(scores)))
            .collect()
    }
}
