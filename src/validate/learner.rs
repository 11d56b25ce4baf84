//! What each kind of outcome says about fitting and predicting.

use crate::cohort::{Continuous, Labels, Training};
use crate::measure::{ClassCall, Endpoint, ScoreCall};
use crate::methods::{Fit, Recipe, Selection, Weighting};
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::resample::{Split, cross_validation};
use crate::select::continuous::plain_weights;
use crate::stats::{Seed, parallel};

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
    /// Calibrates on inner folds that each repeat the selection, since genes flatter the samples
    /// that they were chosen on.
    fn fit(recipe: &Recipe, training: &Training<Self>, task: Task) -> Fit {
        let mut fit = Self::fit_uncalibrated(recipe, training, task);
        let (outcome, task) = (training.outcome(), task.named("calibration"));
        let folds = recipe.calibration_folds(outcome.response.kind(), training.samples());
        let splits = cross_validation(outcome, folds, 1, task.seed);
        let inner = |split: &Split| {
            Self::fit_uncalibrated(recipe, &training.subset(&split.train), task.at(split.fold))
        };
        let mut unseen = vec![0.0; training.samples()];
        for (split, inner) in splits.iter().zip(parallel::map(&splits, inner)) {
            for &sample in &split.test {
                unseen[sample] = inner.predictor.scores(training.profiles()[sample])[1];
            }
            fit.selection.candidates += inner.selection.candidates;
        }
        fit.predictor.calibrate_continuous(outcome, &unseen);
        fit
    }

    fn fit_uncalibrated(recipe: &Recipe, training: &Training<Self>, task: Task) -> Fit {
        let selection = recipe.select_continuous(training, task);
        task.watcher.note_selection();
        Fit { predictor: Self::refit(training, &selection.genes, &selection, task.seed), selection }
    }

    fn refit(training: &Training<Self>, genes: &[usize], like: &Selection, _: Seed) -> Predictor {
        let weighting = Weighting::new(training.outcome().response.kind(), like.classifier);
        if weighting != Weighting::ScoreTests || genes.is_empty() {
            return Predictor::regressed(training, genes);
        }
        let panel = training.panel(genes);
        let per_unit = plain_weights(training, genes).into_iter().zip(&panel.scaling);
        let weights = per_unit.map(|(weight, it)| weight * f64::from(it.deviation));
        Predictor::weighted(&panel, genes, weights.collect())
    }

    fn fit_clinical(&self, _: Seed) -> Predictor {
        Predictor::fit_continuous_clinical(self)
    }

    fn calls(&self, _: usize, predictor: &Predictor, inputs: &[f32]) -> Vec<ScoreCall> {
        predictor.score_call(inputs).into_iter().collect()
    }
}
