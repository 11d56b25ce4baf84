//! The iRDA paper's comparison: four filters under 3-NN, at each size of signature.

use super::FourFilters;
use super::protocol::leave_one_out;
use crate::classify::Classifier;
use crate::measure::{Confusion, Prediction, Ranking};
use crate::pipeline::Predictor;
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::Split;
use crate::stats::summary::mean;
use crate::validate::{Experiment, Fold};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizeCurve {
    pub filter: String,
    /// With at most one gene, at most two, and so on.
    pub points: Vec<SizePoint>,
}

/// Each is the mean over repeats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizePoint {
    pub error: f64,
    pub auc: f64,
    pub mcc: f64,
}

fn first(genes: &[usize], size: usize) -> &[usize] {
    &genes[..size.min(genes.len())]
}

impl SizeCurve {
    /// Each fold chooses its own genes.
    pub(crate) fn held_out(
        experiment: Experiment,
        splits: &[Split],
        filters: &FourFilters,
        task: Task,
    ) -> Result<Vec<Self>, Cancelled> {
        let stage = Stage::begin("Comparing the information filters", splits.len(), task.watcher);
        let folds = experiment.in_folds(splits, &stage, task, |fold: &Fold, task| {
            filters.select(&fold.training).map(|genes| {
                let fit = |genes| {
                    Predictor::fit(&fold.training, genes, Classifier::THREE_NEIGHBOURS, task.seed)
                };
                (1..=filters.genes)
                    .map(|size| fold.predict(&fit(first(&genes, size))))
                    .collect::<Vec<_>>()
            })
        })?;
        Ok(Self::of(filters, experiment.outcome.class_count, |filter, size| {
            folds.iter().flat_map(|fold| fold[filter][size - 1].clone()).collect()
        }))
    }

    /// The genes are chosen once, on all samples: that is the protocol's leak.
    pub(crate) fn published(
        experiment: Experiment,
        filters: &FourFilters,
        task: Task,
    ) -> Vec<Self> {
        experiment.on_all(|all| {
            let lists = filters.select(&all.training);
            Self::of(filters, experiment.outcome.class_count, |filter, size| {
                leave_one_out(&all.training, first(&lists[filter], size), task)
            })
        })
    }

    fn of(
        filters: &FourFilters,
        classes: usize,
        predict: impl Fn(usize, usize) -> Vec<Prediction>,
    ) -> Vec<Self> {
        let point = |predictions: Vec<Prediction>| {
            let repeats = || predictions.chunk_by(|a, b| a.repeat == b.repeat);
            SizePoint {
                error: mean(
                    repeats().map(|repeat| 1.0 - Confusion::of(repeat, classes).accuracy()),
                ),
                auc: mean(repeats().map(|repeat| Ranking::macro_auc(repeat, classes))),
                mcc: mean(repeats().map(|repeat| Confusion::of(repeat, classes).mcc())),
            }
        };
        let curve = |(filter, name): (usize, &str)| Self {
            filter: name.into(),
            points: (1..=filters.genes).map(|size| point(predict(filter, size))).collect(),
        };
        FourFilters::NAMES.into_iter().enumerate().map(curve).collect()
    }
}
