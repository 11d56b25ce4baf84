//! The papers' own evaluations, kept to reproduce their tables. They are optimistic.

use super::{Experiment, Fold, StrategyComparison};
use crate::cohort::Labels;
use crate::measure::{Confusion, Stability};
use crate::methods::{PublishedProtocol, Recipe};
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
    /// Between resamples.
    pub deviation: f64,
    pub mean_genes: f64,
    pub robustness: f64,
    pub strategies: Option<StrategyComparison>,
}

impl Published {
    /// `experiment` holds raw values. Also returns the subsets scored.
    pub fn run(
        protocol: PublishedProtocol,
        experiment: Experiment,
        recipe: &Recipe,
        task: Task,
    ) -> Result<(Self, u64), Cancelled> {
        let resamples = match protocol {
            PublishedProtocol::BootstrapFolds => in_bootstrap_folds(
                experiment,
                "Running the published protocol",
                task,
                |fold, task| {
                    let fit = recipe.fit_uncalibrated(&fold.training, task);
                    let accuracy =
                        Confusion::of(&fold.predict(&fit.predictor), experiment.labels.class_count)
                            .accuracy();
                    (accuracy, fit.selection.genes, fit.selection.candidates)
                },
            )?,
        };
        let accuracies: Vec<f64> =
            resamples.iter().map(|folds| mean(folds.iter().map(|run| run.0))).collect();
        let lists: Vec<&[usize]> = resamples.iter().flatten().map(|run| run.1.as_slice()).collect();
        let Stability { mean_genes, robustness, .. } =
            Stability::of(&lists, experiment.profiles.candidates().len());
        let deviation = variance(&accuracies).sqrt();
        let published = Self {
            protocol,
            accuracy: mean(accuracies),
            deviation,
            mean_genes,
            robustness,
            strategies: None,
        };
        Ok((published, resamples.iter().flatten().map(|run| run.2).sum()))
    }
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
            experiment.labels.subset(&drawn).classes,
            experiment.labels.class_count,
        );
        let splits = cross_validation(&labels, FOLDS, 1, task.seed.named("folds"));
        Experiment { samples: &samples, labels: &labels, ..experiment }
            .in_folds(&splits, &stage, task, &work)
    };
    (0..RESAMPLES).into_par_iter().map(resample).collect()
}
