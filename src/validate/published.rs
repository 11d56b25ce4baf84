//! The papers' own evaluations, kept to reproduce their tables. They are optimistic.

use super::{Experiment, Fold, SizeCurve, StrategyComparison};
use crate::classify::{Calibration, Classifier, Model};
use crate::cohort::{Labels, Training, pick};
use crate::measure::{ClassCall, Confusion, Prediction, Stability};
use crate::methods::{Details, FourFilters, PublishedProtocol, Recipe};
use crate::pipeline::{Link, Predictor};
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::cross_validation;
use crate::stats::summary::{mean, variance};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const RESAMPLES: usize = 50;
const FOLDS: usize = 5;

/// Never to be shown without the held-out figure beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    pub protocol: PublishedProtocol,
    pub accuracy: f64,
    /// Between resamples, if the protocol has any.
    pub deviation: Option<f64>,
    pub mean_genes: f64,
    /// Absent where genes are chosen only once.
    pub robustness: Option<f64>,
    pub strategies: Option<StrategyComparison>,
    pub size_curves: Vec<SizeCurve>,
    /// What the search found, where the figure is its own score.
    #[serde(default)]
    pub search: Details,
}

impl Published {
    /// `experiment` holds raw values. Also returns the subsets scored.
    pub fn run(
        protocol: PublishedProtocol,
        experiment: Experiment,
        recipe: &Recipe,
        task: Task,
    ) -> Result<(Self, u64), Cancelled> {
        match protocol {
            PublishedProtocol::BootstrapFolds => Self::in_bootstraps(experiment, recipe, task),
            PublishedProtocol::LeaveOneOut => Ok(Self::after_selection(experiment, recipe, task)),
            PublishedProtocol::SearchScore => Self::by_own_score(experiment, recipe, task),
        }
    }

    fn of(protocol: PublishedProtocol, accuracy: f64, mean_genes: f64) -> Self {
        let (size_curves, search) = (vec![], Details::None);
        Self {
            protocol,
            accuracy,
            deviation: None,
            mean_genes,
            robustness: None,
            strategies: None,
            size_curves,
            search,
        }
    }

    fn by_own_score(
        experiment: Experiment,
        recipe: &Recipe,
        task: Task,
    ) -> Result<(Self, u64), Cancelled> {
        let stage = Stage::begin("Running the published protocol", 1, task.watcher);
        let selection = experiment.on_all(|all| recipe.select(&all.training, task));
        stage.finish_step()?;
        let largest_class = experiment.outcome.counts().into_iter().max().unwrap_or(0);
        let without_genes = largest_class as f64 / experiment.samples.len() as f64;
        let accuracy = selection.details.own_accuracy().unwrap_or(without_genes);
        let published = Self {
            search: selection.details,
            ..Self::of(PublishedProtocol::SearchScore, accuracy, selection.genes.len() as f64)
        };
        Ok((published, selection.candidates))
    }

    fn after_selection(experiment: Experiment, recipe: &Recipe, task: Task) -> (Self, u64) {
        let (selection, predictions) = experiment.on_all(|all| {
            let selection = recipe.select(&all.training, task);
            let predictions = leave_one_out(&all.training, &selection.genes, task);
            (selection, predictions)
        });
        let curves = |filters| SizeCurve::published(experiment, &filters, task);
        let accuracy = Confusion::of(&predictions, experiment.outcome.class_count).accuracy();
        let published = Self {
            size_curves: FourFilters::of(recipe).map(curves).unwrap_or_default(),
            ..Self::of(PublishedProtocol::LeaveOneOut, accuracy, selection.genes.len() as f64)
        };
        (published, selection.candidates)
    }

    fn in_bootstraps(
        experiment: Experiment,
        recipe: &Recipe,
        task: Task,
    ) -> Result<(Self, u64), Cancelled> {
        let run = |fold: &Fold, task: Task| {
            let fit = recipe.fit_uncalibrated(&fold.training, task);
            let calls =
                Confusion::of(&fold.predict(&fit.predictor), experiment.outcome.class_count);
            (calls.accuracy(), fit.selection.genes, fit.selection.candidates)
        };
        let resamples =
            in_bootstrap_folds(experiment, "Running the published protocol", task, run)?;
        let accuracies: Vec<f64> =
            resamples.iter().map(|folds| mean(folds.iter().map(|run| run.0))).collect();
        let lists: Vec<&[usize]> = resamples.iter().flatten().map(|run| run.1.as_slice()).collect();
        let Stability { mean_genes, robustness, .. } =
            Stability::of(&lists, experiment.profiles.candidates().len());
        let published = Self {
            deviation: Some(variance(&accuracies).sqrt()),
            robustness: Some(robustness),
            ..Self::of(PublishedProtocol::BootstrapFolds, mean(accuracies), mean_genes)
        };
        Ok((published, resamples.iter().flatten().map(|run| run.2).sum()))
    }
}

/// Calls each sample by a plain vote of its three nearest neighbours, on genes that it helped to choose.
pub(super) fn leave_one_out(all: &Training, genes: &[usize], task: Task) -> Vec<Prediction> {
    let narrow = |profile: &&[f32]| genes.iter().map(|&gene| profile[gene]).collect();
    let profiles: Vec<Vec<f32>> = all.profiles().iter().map(narrow).collect();
    let all = Training::new(profiles.iter().map(Vec::as_slice).collect(), all.labels().clone());
    let counts = all.labels().counts();
    let predict = |sample: usize| {
        let others: Vec<usize> = (0..profiles.len()).filter(|&other| other != sample).collect();
        let mut predictor = Predictor::fit(
            &all.subset(&others),
            all.candidates(),
            Classifier::THREE_NEIGHBOURS,
            task.seed,
        );
        // Class sizes without the sample would reveal its class, and bias the AUC of tied votes.
        predictor.link = Link::Classes(Calibration::new(&counts, 1.0));
        if let Model::Neighbours(neighbours) = &mut predictor.model {
            neighbours.weights.fill(1.0);
        }
        let (predicted, probabilities) = predictor.predict(&profiles[sample]);
        let truth = all.labels().classes()[sample];
        Prediction {
            sample,
            repeat: 0,
            fold: sample,
            outcome: 0,
            call: ClassCall { truth, predicted, probabilities },
        }
    };
    (0..profiles.len()).into_par_iter().map(predict).collect()
}

/// Results by resample and fold. Copies of a patient fall on both sides of a split: that is the
/// protocol's leak.
pub(super) fn in_bootstrap_folds<T: Send>(
    experiment: Experiment,
    stage: &str,
    task: Task,
    work: impl Fn(&Fold, Task) -> T + Sync,
) -> Result<Vec<Vec<T>>, Cancelled> {
    let stage = Stage::begin(stage, RESAMPLES * FOLDS, task.watcher);
    let count = experiment.samples.len();
    let resample = |index: usize| {
        let task = task.at(index);
        let mut rng = task.seed.named("bootstrap").rng();
        let drawn: Vec<usize> = (0..count).map(|_| rng.random_range(0..count)).collect();
        let samples: Vec<usize> = drawn.iter().map(|&sample| experiment.samples[sample]).collect();
        let labels = Labels::independent(
            pick(experiment.outcome.classes(), &drawn),
            experiment.outcome.class_count,
        );
        let splits = cross_validation(&labels, FOLDS, 1, task.seed.named("folds"));
        Experiment { samples: &samples, outcome: &labels, ..experiment }
            .in_folds(&splits, &stage, task, &work)
    };
    (0..RESAMPLES).into_par_iter().map(resample).collect()
}
