//! What each kind of outcome says about fitting and predicting.

use crate::cohort::{Continuous, Labels, Training};
use crate::measure::{ClassCall, Endpoint, ScoreCall};
use crate::methods::{Fit, Recipe, Selection};
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::stats::Seed;

/// A kind of outcome that the outer loop can run a recipe on.
pub trait Learnable: Endpoint {
    /// The whole procedure: genes, model and calibration.
    fn fit(recipe: &Recipe, training: &Training<Self>, task: Task) -> Fit;

    /// Enough to rank samples, at a fraction of the cost.
    fn fit_uncalibrated(recipe: &Recipe, training: &Training<Self>, task: Task) -> Fit;

    /// The model of a selection on other genes, or on none, for baselines and shorter panels.
    fn refit(training: &Training<Self>, genes: &[usize], like: &Selection, seed: Seed)
    -> Predictor;

    /// A penalised regression on the design's clinical variables.
    fn fit_clinical(&self, seed: Seed) -> Predictor;

    /// What a predictor says of one sample's inputs, for each outcome.
    fn calls(&self, sample: usize, predictor: &Predictor, inputs: &[f32]) -> Vec<Self::Call>;
}

impl Learnable for Labels {
    fn fit(recipe: &Recipe, training: &Training, task: Task) -> Fit {
        recipe.fit(training, task)
    }

    fn fit_uncalibrated(recipe: &Recipe, training: &Training, task: Task) -> Fit {
        recipe.fit_uncalibrated(training, task)
    }

    fn refit(training: &Training, genes: &[usize], like: &Selection, seed: Seed) -> Predictor {
        Predictor::fit(training, genes, like.classifier, seed)
    }

    fn fit_clinical(&self, seed: Seed) -> Predictor {
        Predictor::fit_clinical(self, seed)
    }

    fn calls(&self, sample: usize, predictor: &Predictor, inputs: &[f32]) -> Vec<ClassCall> {
        let call = |((predicted, probabilities), classes): ((_, Vec<f64>), &Vec<usize>)| {
            ClassCall { truth: classes[sample], predicted, probabilities: probabilities[..].into() }
        };
        predictor.classify(inputs).into_iter().zip(&self.outcomes).map(call).collect()
    }
}

impl Learnable for Continuous {
    fn fit(recipe: &Recipe, training: &Training<Self>, task: Task) -> Fit {
        recipe.fit_continuous(training, task)
    }

    fn fit_uncalibrated(recipe: &Recipe, training: &Training<Self>, task: Task) -> Fit {
        recipe.fit_continuous_uncalibrated(training, task)
    }

    fn refit(training: &Training<Self>, genes: &[usize], like: &Selection, _: Seed) -> Predictor {
        Predictor::fit_continuous(training, genes, like.classifier)
    }

    fn fit_clinical(&self, _: Seed) -> Predictor {
        Predictor::fit_continuous_clinical(self)
    }

    fn calls(&self, _: usize, predictor: &Predictor, inputs: &[f32]) -> Vec<ScoreCall> {
        predictor.score_call(inputs).into_iter().collect()
    }
}
