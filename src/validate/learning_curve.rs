//! Whether more patients would help: the held-out folds again, trained on a part of their patients.

use super::panel_size::{discrimination, measure_of_discrimination};
use super::{Experiment, Fold, Learnable};
use crate::cohort::Outcome;
use crate::measure::{Measure, Prediction};
use crate::methods::Recipe;
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::{Split, assign_folds};
use crate::stats::summary::{mean, variance};
use serde::{Deserialize, Serialize};

/// A fold's training patients are dealt into this many parts, of which these numbers are used.
const PARTS: usize = 8;
const PARTS_USED: [usize; 5] = [2, 3, 4, 6, PARTS];
/// A class with fewer training samples has no spread to learn.
const FEWEST_IN_CLASS: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearningCurve {
    pub measure: Measure,
    /// From fewest patients to most. A size that left some fold short of a class is left out.
    pub points: Vec<LearningPoint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearningPoint {
    /// The mean number that a fold was trained on.
    pub patients: f64,
    pub estimate: f64,
    /// The standard deviation between repeats.
    pub deviation: f64,
}

impl LearningCurve {
    pub(crate) fn run<Y: Learnable>(
        experiment: Experiment<Y>,
        splits: &[Split],
        recipe: &Recipe,
        task: Task,
    ) -> Result<Self, Cancelled> {
        let stage = Stage::begin("Training on fewer patients", splits.len(), task.watcher);
        let shrink = |fold: &Fold<Y>, task: Task| {
            let strata = fold.training.outcome().strata();
            let parts = assign_folds(&strata, PARTS, &mut task.seed.rng());
            PARTS_USED.map(|used| {
                let kept: Vec<usize> = (0..parts.len()).filter(|&it| parts[it] < used).collect();
                let labels = strata.subset(&kept);
                let is_enough = |count| count >= FEWEST_IN_CLASS;
                let is_learnable = labels.each_outcome().flat_map(|it| it.counts()).all(is_enough);
                (is_learnable || used == PARTS).then(|| {
                    let fit = Y::fit_uncalibrated(recipe, &fold.training.subset(&kept), task);
                    (labels.design.by_patient().len() as f64, fold.predict(&fit.predictor))
                })
            })
        };
        let folds = experiment.in_folds(splits, &stage, task, shrink)?;
        let point = |place: usize| {
            let folds: Vec<_> = folds.iter().map(|it| it[place].as_ref()).collect::<Option<_>>()?;
            let all: Vec<Prediction<_>> = folds.iter().flat_map(|it| it.1.clone()).collect();
            let repeats = all.chunk_by(|a, b| a.repeat == b.repeat);
            let values = Vec::from_iter(repeats.map(|it| discrimination(experiment.outcome, it)));
            let (patients, deviation) =
                (mean(folds.iter().map(|it| it.0)), variance(&values).sqrt());
            Some(LearningPoint { patients, estimate: mean(values), deviation })
        };
        let points = (0..PARTS_USED.len()).filter_map(point).collect();
        Ok(Self { measure: measure_of_discrimination(experiment.outcome), points })
    }

    /// What all the training patients gained over about half of them.
    pub fn gain_from_doubling(&self) -> Option<f64> {
        let (all, fewer) = self.points.split_last()?;
        let half = fewer.iter().rfind(|point| point.patients < 0.6 * all.patients)?;
        Some(all.estimate - half.estimate)
    }
}
