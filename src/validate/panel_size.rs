//! The smallest panel that is as good as the full one, chosen from the training samples alone.

use super::Learnable;
use super::experiment::predict_tested;
use crate::cohort::Training;
use crate::measure::{Endpoint, Imagined, Measure, Prediction, mean_within_cohorts};
use crate::methods::{Fit, Recipe};
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::resample::{Split, cross_validation};
use crate::stats::parallel;

/// Panel sizes are tried one by one up to here, and then in steps of half as much again.
const EVERY_SIZE_UP_TO: usize = 10;
/// A shorter panel is as good as the full one if it loses no more discrimination than this.
const AS_GOOD: f64 = 0.01;
/// One gene makes no ratio, so its score would not carry to another laboratory.
const FEWEST_GENES: usize = 2;

/// The whole procedure, which begins with the choice of size if the recipe asks for it.
pub(crate) fn fit_sized<Y: Learnable>(recipe: &Recipe, training: &Training<Y>, task: Task) -> Fit {
    if !recipe.smallest_panel {
        return Y::fit(recipe, training, task);
    }
    let grown = recipe.with_trees(&training.by_stratum(), task);
    let mut recipe = grown.unwrap_or_else(|| recipe.clone());
    recipe.genes = smallest_size(&recipe, training, task.named("size")).or(recipe.genes);
    Y::fit(&recipe, training, task)
}

/// None if no shorter panel will do. Each inner fold selects afresh, and tests its first genes.
fn smallest_size<Y: Learnable>(
    recipe: &Recipe,
    training: &Training<Y>,
    task: Task,
) -> Option<usize> {
    let (outcome, shorter) = (training.outcome(), || sizes().skip(FEWEST_GENES - 1));
    let test = |split: &Split| -> Vec<Vec<Prediction<Y::Call>>> {
        let (inner, task) = (training.subset(&split.train), task.at(split.fold));
        let Fit { selection, predictor } = Y::fit_uncalibrated(recipe, &inner, task);
        let predict = |predictor: Predictor| {
            let inputs =
                |&it: &usize| predictor.inputs(training.profiles()[it], outcome.design(), it);
            predict_tested(outcome, split, &predictor, split.test.iter().map(inputs))
        };
        let first = |size: usize| Y::refit(&inner, &selection.genes[..size], &selection, task.seed);
        let panels = shorter().take_while(|&size| size < selection.genes.len()).map(first);
        panels.chain([predictor]).map(predict).collect()
    };
    let splits = cross_validation(outcome, recipe.method.calibration_folds, 1, task.seed);
    let folds = parallel::map(&splits, test);
    let merit = |place: usize| {
        let pooled = folds.iter().flat_map(|panels| panels[place.min(panels.len() - 1)].clone());
        discrimination(outcome, &Vec::from_iter(pooled))
    };
    let full = folds.iter().map(Vec::len).max()? - 1;
    let enough = merit(full) - AS_GOOD;
    shorter().zip(0..full).find(|&(_, place)| merit(place) >= enough).map(|(size, _)| size)
}

/// The AUC, which is steadier than a count of right calls, or the headline measure of an outcome
/// that has none.
pub(super) fn measure_of_discrimination(outcome: &impl Endpoint) -> Measure {
    match outcome.headline_measure() {
        Measure::BalancedAccuracy => Measure::Auc,
        headline => headline,
    }
}

/// How well one repeat ranks its samples.
pub(super) fn discrimination<Y: Endpoint>(outcome: &Y, repeat: &[Prediction<Y::Call>]) -> f64 {
    mean_within_cohorts(outcome, repeat, |outcome, own| {
        let even = vec![1.0; outcome.design().samples()];
        outcome.scorecard(own)(&even, &[Imagined::Nobody])[0][measure_of_discrimination(outcome)]
    })
}

pub(super) fn sizes() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), |&size| {
        Some(if size < EVERY_SIZE_UP_TO { size + 1 } else { size + size / 2 })
    })
}
