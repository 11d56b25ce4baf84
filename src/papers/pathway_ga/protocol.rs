//! The pathway paper's evaluation: bootstrap resamples, each split into folds.

use super::{Strategies, StrategyComparison};
use crate::cohort::{Labels, pick};
use crate::measure::{Confusion, Stability};
use crate::methods::{PublishedProtocol, Recipe};
use crate::papers::Published;
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::cross_validation;
use crate::stats::parallel;
use crate::stats::summary::{mean, variance};
use crate::validate::{Experiment, Fold};
use rand::RngExt;

const RESAMPLES: usize = 50;
const FOLDS: usize = 5;

pub fn run(
    experiment: Experiment,
    recipe: &Recipe,
    task: Task,
) -> Result<(Published, u64), Cancelled> {
    let run = |fold: &Fold, task: Task| {
        let fit = recipe.fit_uncalibrated(&fold.training, task);
        let calls = Confusion::of(&fold.predict(&fit.predictor), experiment.outcome.class_count);
        (calls.accuracy(), fit.selection.genes, fit.selection.candidates)
    };
    let resamples = in_bootstrap_folds(experiment, "Running the published protocol", task, run)?;
    let accuracies: Vec<f64> =
        resamples.iter().map(|folds| mean(folds.iter().map(|run| run.0))).collect();
    let lists: Vec<&[usize]> = resamples.iter().flatten().map(|run| run.1.as_slice()).collect();
    let Stability { mean_genes, robustness, .. } =
        Stability::of(&lists, experiment.profiles.candidates().len());
    let compare = |strategies| StrategyComparison::published(experiment, strategies, task);
    let strategies = Strategies::of(recipe, experiment.samples.len()).map(compare).transpose()?;
    let scored = resamples.iter().flatten().map(|run| run.2);
    let candidates = scored.chain(strategies.iter().map(|it| it.candidates)).sum();
    let published = Published {
        strategies,
        deviation: Some(variance(&accuracies).sqrt()),
        robustness: Some(robustness),
        ..Published::of(PublishedProtocol::BootstrapFolds, mean(accuracies), mean_genes)
    };
    Ok((published, candidates))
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
    parallel::times(RESAMPLES, resample).into_iter().collect()
}
