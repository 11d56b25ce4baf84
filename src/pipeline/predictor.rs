//! From prepared values to a prediction. Folds and new patients are both scored here.

use super::{Hazard, Regression};
use crate::classify::{Calibration, Classifier, Model};
use crate::cohort::{Design, Labels, Panel, Scaling, Training};
use crate::stats::Seed;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predictor {
    /// Positions in a training profile.
    pub genes: Vec<usize>,
    /// One for each input: the genes, then the clinical variables if it uses them.
    pub scaling: Vec<Scaling>,
    pub model: Model,
    pub link: Link,
}

/// What turns a model's scores into a prediction, for each kind of outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Link {
    Classes(Calibration),
    /// One for each of several yes/no outcomes.
    Labels(Vec<Calibration>),
    Survival(Hazard),
    Number(Regression),
}

impl Predictor {
    /// Not yet calibrated. With no gene, it predicts the majority class.
    pub fn fit(training: &Training, genes: &[usize], classifier: Classifier, seed: Seed) -> Self {
        Self::of(training, genes, classifier.fit_outcomes(&training.panel(genes), seed))
    }

    /// Not yet calibrated, around a model that a method fitted itself.
    pub(crate) fn of(training: &Training, genes: &[usize], model: Model) -> Self {
        let scaling: Vec<_> = genes.iter().map(|&gene| training.scaling(gene)).collect();
        Self::uncalibrated(training.labels(), genes, scaling, model)
    }

    /// Penalised logistic regression on the design's clinical variables.
    pub(crate) fn fit_clinical(labels: &Labels, seed: Seed) -> Self {
        let panel = Panel::of_covariates(labels);
        let model = Classifier::Logistic.fit_outcomes(&panel, seed);
        Self::uncalibrated(labels, &[], panel.scaling, model)
    }

    fn uncalibrated(labels: &Labels, genes: &[usize], scaling: Vec<Scaling>, model: Model) -> Self {
        let slope = f64::from(!scaling.is_empty());
        let calibrations = labels.each_outcome().map(|it| Calibration::new(&it.counts(), slope));
        let link = match <[_; 1]>::try_from(Vec::from_iter(calibrations)) {
            Ok([only]) => Link::Classes(only),
            Err(several) => Link::Labels(several),
        };
        Self { genes: genes.into(), scaling, model, link }
    }

    /// One for each outcome that has classes.
    pub fn calibrations(&self) -> &[Calibration] {
        match &self.link {
            Link::Classes(calibration) => std::slice::from_ref(calibration),
            Link::Survival(_) | Link::Number(_) => &[],
            Link::Labels(calibrations) => calibrations,
        }
    }

    pub(crate) fn calibrations_mut(&mut self) -> &mut [Calibration] {
        match &mut self.link {
            Link::Classes(calibration) => std::slice::from_mut(calibration),
            Link::Survival(_) | Link::Number(_) => &mut [],
            Link::Labels(calibrations) => calibrations,
        }
    }

    /// The same, without any threshold that the user chose.
    pub(crate) fn balanced(&self) -> Self {
        let mut balanced = self.clone();
        balanced.calibrations_mut().iter_mut().for_each(|it| it.cutoff = None);
        balanced
    }

    /// Whether it is a weighted sum in which a shift of all the genes cancels.
    pub fn is_ratio(&self) -> bool {
        let Model::Linear(linear) = &self.model else { return false };
        let cancels = |weights: &Vec<f64>| {
            let weights = weights
                .iter()
                .zip(&self.scaling[..self.genes.len()])
                .map(|(w, it)| w / f64::from(it.deviation));
            weights.clone().sum::<f64>().abs() <= 1e-9 * weights.map(f64::abs).sum::<f64>()
        };
        linear.weights.iter().flatten().any(|&weight| weight != 0.0)
            && linear.weights.iter().all(cancels)
    }

    /// What it reads of one sample of a design, with NaN for a gap.
    pub fn inputs(&self, profile: &[f32], design: &Design, sample: usize) -> Vec<f32> {
        let clinical = design.covariates.iter().map(|values| values[sample].unwrap_or(f32::NAN));
        let genes = self.genes.iter().map(|&gene| profile[gene]);
        genes.chain(clinical).take(self.scaling.len()).collect()
    }

    /// The model's scores, from one value for each input.
    pub fn scores_of(&self, inputs: &[f32]) -> Vec<f64> {
        self.model.scores_of(inputs.iter().copied(), &self.scaling)
    }

    /// For each outcome, the predicted class and the probability of each.
    pub fn classify(&self, inputs: &[f32]) -> Vec<(usize, Vec<f64>)> {
        let (scores, calibrations) = (self.scores_of(inputs), self.calibrations());
        let outcomes = scores.chunks(scores.len() / calibrations.len()).zip(calibrations);
        outcomes.map(|(scores, it)| (it.call(scores), it.probabilities(scores))).collect()
    }

    /// The scores of a whole prepared profile, where no clinical variable is used.
    pub fn scores(&self, profile: &[f32]) -> Vec<f64> {
        self.model.scores_of(self.genes.iter().map(|&gene| profile[gene]), &self.scaling)
    }

    /// The class of a whole prepared profile in the first or only outcome, and the probability of each.
    pub fn predict(&self, profile: &[f32]) -> (usize, Vec<f64>) {
        self.classify(&self.inputs(profile, &Design::default(), 0)).swap_remove(0)
    }
}
