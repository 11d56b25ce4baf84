//! The outer loop: the only place where training and held-out samples meet.

use crate::cohort::{Labels, Outcome, Training};
use crate::measure::Prediction;
use crate::methods::Predictor;
use crate::prepare::{Fitted, Profiles, QuantileReference};
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::Split;
use rayon::prelude::*;
use std::borrow::Cow;

/// Labelled samples and their profiles.
#[derive(Clone, Copy)]
pub struct Experiment<'a> {
    pub profiles: &'a Profiles,
    /// Each labelled sample's position among the profiles.
    pub samples: &'a [usize],
    pub labels: &'a Labels,
}

/// One split, prepared. Held-out samples can be scored, but not read.
pub struct Fold<'a> {
    pub training: Training<'a>,
    pub split: &'a Split,
    fitted: &'a Fitted<'a>,
    held_out: Vec<Cow<'a, [f32]>>,
    labels: &'a Labels,
}

impl Experiment<'_> {
    pub fn in_fold<T>(&self, split: &Split, work: impl FnOnce(&Fold) -> T) -> T {
        let train: Vec<usize> = split.train.iter().map(|&sample| self.samples[sample]).collect();
        let fitted = Fitted::on(self.profiles, &train);
        work(&Fold {
            training: fitted.training(self.labels.subset(&split.train)),
            split,
            fitted: &fitted,
            held_out: split
                .test
                .iter()
                .map(|&sample| fitted.profile(self.samples[sample]))
                .collect(),
            labels: self.labels,
        })
    }

    /// Trains on every sample and holds out none.
    pub fn on_all<T>(&self, work: impl FnOnce(&Fold) -> T) -> T {
        self.in_fold(
            &Split { repeat: 0, fold: 0, train: (0..self.samples.len()).collect(), test: vec![] },
            work,
        )
    }

    /// Runs the splits on the pool, each as one step of the stage.
    pub fn in_folds<T: Send>(
        &self,
        splits: &[Split],
        stage: &Stage,
        task: Task,
        work: impl Fn(&Fold, Task) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let run = |split: &Split| {
            task.watcher.check()?;
            let result =
                self.in_fold(split, |fold| work(fold, task.at(split.repeat).at(split.fold)));
            stage.finish_step().map(|()| result)
        };
        self.side_by_side(splits, run).into_iter().collect()
    }

    /// Runs work that prepares a fold for each item, on the pool, as many at once as memory allows.
    pub(super) fn side_by_side<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Vec<T> {
        let mut results = Vec::with_capacity(items.len());
        for items in items.chunks(self.profiles.folds_at_once()) {
            results.par_extend(items.par_iter().with_max_len(1).map(&work));
        }
        results
    }
}

impl Fold<'_> {
    /// Sample by sample, with several outcomes side by side.
    pub fn predict(&self, predictor: &Predictor) -> Vec<Prediction> {
        let Split { repeat, fold, .. } = *self.split;
        let mut predictions = vec![];
        for (&sample, profile) in self.split.test.iter().zip(&self.held_out) {
            let calls =
                predictor.predict_each(profile).into_iter().zip(self.labels.outcomes.iter());
            for (outcome, ((predicted, probabilities), classes)) in calls.enumerate() {
                let truth = classes[sample];
                predictions.push(Prediction {
                    sample,
                    repeat,
                    fold,
                    outcome,
                    truth,
                    predicted,
                    probabilities,
                });
            }
        }
        predictions
    }

    /// The predicted class of any sample of the cohort, labelled or not.
    pub(super) fn call(&self, predictor: &Predictor, sample: usize) -> usize {
        predictor.predict(&self.fitted.profile(sample)).0
    }

    pub fn quantile_reference(&self) -> Option<&QuantileReference> {
        self.fitted.reference()
    }

    /// One gene's prepared value in every labelled sample, to be split again in the same way.
    pub(super) fn gene(&self, gene: usize) -> Vec<f32> {
        let mut values = vec![f32::NAN; self.labels.samples()];
        let trained = self.split.train.iter().zip(self.training.profiles().iter().copied());
        let tested = self.split.test.iter().zip(self.held_out.iter().map(AsRef::as_ref));
        trained.chain(tested).for_each(|(&sample, profile)| values[sample] = profile[gene]);
        values
    }
}
