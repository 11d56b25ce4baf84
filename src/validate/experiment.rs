//! The outer loop: the only place where training and held-out samples meet.

use super::Learnable;
use crate::cohort::{ClassMoments, Labels, Outcome, Training, pick};
use crate::measure::Prediction;
use crate::pipeline::Predictor;
use crate::prepare::{Adjustment, Fitted, Profiles, QuantileReference};
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::Split;
use crate::stats::parallel;
use std::borrow::Cow;

/// Labelled samples and their profiles.
pub struct Experiment<'a, Y = Labels> {
    pub profiles: &'a Profiles,
    /// Each labelled sample's position among the profiles.
    pub samples: &'a [usize],
    pub outcome: &'a Y,
}

// Deriving these would ask the same of `Y`.
impl<Y> Copy for Experiment<'_, Y> {}

impl<Y> Clone for Experiment<'_, Y> {
    fn clone(&self) -> Self {
        *self
    }
}

/// One split, prepared. Held-out samples can be scored, but not read.
pub struct Fold<'a, Y = Labels> {
    pub training: Training<'a, Y>,
    /// Where the genes were adjusted for clinical variables: the view from before that, and how.
    pub unadjusted: Option<&'a Training<'a, Y>>,
    pub adjustment: Option<&'a Adjustment>,
    pub split: &'a Split,
    fitted: &'a Fitted<'a>,
    held_out: Vec<Cow<'a, [f32]>>,
    outcome: &'a Y,
}

impl<Y: Outcome> Experiment<'_, Y> {
    pub(crate) fn in_fold<T>(&self, split: &Split, work: impl FnOnce(&Fold<Y>) -> T) -> T {
        self.in_fold_with(split, None, work)
    }

    /// `known` are the moments of the training samples, if they need not be worked out.
    fn in_fold_with<T>(
        &self,
        split: &Split,
        known: Option<ClassMoments>,
        work: impl FnOnce(&Fold<Y>) -> T,
    ) -> T {
        let fitted = Fitted::on(self.profiles, &pick(self.samples, &split.train));
        let training = fitted.training(self.outcome.subset(&split.train), known);
        let held_out = fitted.profiles(&pick(self.samples, &split.test));
        let (outcome, fitted) = (self.outcome, &fitted);
        let plain =
            Fold { training, unadjusted: None, adjustment: None, split, fitted, held_out, outcome };
        if !self.profiles.is_adjusted() {
            return work(&plain);
        }
        let adjustment =
            Adjustment::fit(plain.training.profiles(), plain.training.outcome().design());
        let adjusted =
            |profile: &[f32], sample: usize| adjustment.apply(profile, outcome.design(), sample);
        let rows: Vec<_> = plain
            .training
            .profiles()
            .iter()
            .zip(&split.train)
            .map(|(row, &it)| adjusted(row, it))
            .collect();
        work(&Fold {
            training: plain.training.with_profiles(rows.iter().map(Vec::as_slice).collect()),
            unadjusted: Some(&plain.training),
            adjustment: Some(&adjustment),
            held_out: plain
                .held_out
                .iter()
                .zip(&split.test)
                .map(|(row, &it)| adjusted(row, it).into())
                .collect(),
            split,
            fitted,
            outcome,
        })
    }

    /// Trains on every sample and holds out none.
    pub fn on_all<T>(&self, work: impl FnOnce(&Fold<Y>) -> T) -> T {
        self.in_fold(
            &Split { repeat: 0, fold: 0, train: (0..self.samples.len()).collect(), test: vec![] },
            work,
        )
    }

    /// Runs the splits on the pool, each as one step of the stage.
    pub(crate) fn in_folds<T: Send>(
        &self,
        splits: &[Split],
        stage: &Stage,
        task: Task,
        work: impl Fn(&Fold<Y>, Task) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let rows = Vec::from_iter(self.samples.iter().map(|&sample| self.profiles.row(sample)));
        let run_repeat = |&repeat: &&[Split]| {
            task.watcher.check()?;
            let is_ready = self.profiles.are_ready();
            let parts = is_ready.then(|| Split::sum_parts(repeat, &rows, self.outcome)).flatten();
            let run = |place: usize| {
                task.watcher.check()?;
                let split = &repeat[place];
                let known = parts.as_ref().map(|it| it.without(place));
                let result = self.in_fold_with(split, known, |fold| {
                    work(fold, task.at(split.repeat).at(split.fold))
                });
                stage.finish_step().map(|()| result)
            };
            self.side_by_side(repeat.len(), run).into_iter().collect::<Result<Vec<T>, _>>()
        };
        let repeats = Vec::from_iter(splits.chunk_by(|a, b| a.repeat == b.repeat));
        let at_once = self.profiles.folds_at_once() / repeats.first().map_or(1, |it| it.len());
        let mut results = Vec::with_capacity(splits.len());
        for repeats in repeats.chunks(at_once.max(1)) {
            for own in parallel::map(repeats, run_repeat) {
                results.extend(own?);
            }
        }
        Ok(results)
    }

    /// Runs jobs that each prepare a fold, on the pool, as many at once as memory allows.
    pub(super) fn side_by_side<T: Send>(
        &self,
        jobs: usize,
        work: impl Fn(usize) -> T + Sync,
    ) -> Vec<T> {
        let jobs = Vec::from_iter(0..jobs);
        let batches = jobs.chunks(self.profiles.folds_at_once());
        batches.flat_map(|jobs| parallel::map(jobs, |&job| work(job))).collect()
    }
}

impl<Y: Learnable> Fold<'_, Y> {
    /// Sample by sample, with several outcomes side by side.
    pub fn predict(&self, predictor: &Predictor) -> Vec<Prediction<Y::Call>> {
        self.predict_from(predictor, |_| vec![])
    }

    /// `more` makes any inputs that follow a sample's genes and clinical variables, from its profile.
    pub(super) fn predict_from(
        &self,
        predictor: &Predictor,
        more: impl Fn(&[f32]) -> Vec<f32>,
    ) -> Vec<Prediction<Y::Call>> {
        let inputs = self.split.test.iter().zip(&self.held_out).map(|(&sample, profile)| {
            let mut inputs = predictor.inputs(profile, self.outcome.design(), sample);
            inputs.extend(more(profile));
            inputs
        });
        predict_tested(self.outcome, self.split, predictor, inputs)
    }

    /// The predicted class of any sample of the cohort, labelled or not.
    pub(super) fn call(&self, predictor: &Predictor, sample: usize) -> usize {
        predictor.predict(&self.fitted.profile(sample)).0
    }

    pub(crate) fn quantile_reference(&self) -> Option<&QuantileReference> {
        self.fitted.reference()
    }
}

/// Calls the samples that a split tests, from the inputs of each in turn.
pub(super) fn predict_tested<Y: Learnable>(
    truth: &Y,
    split: &Split,
    predictor: &Predictor,
    inputs: impl Iterator<Item = Vec<f32>>,
) -> Vec<Prediction<Y::Call>> {
    let (&Split { repeat, fold, .. }, mut predictions) = (split, vec![]);
    for (&sample, inputs) in split.test.iter().zip(inputs) {
        for (outcome, call) in truth.calls(sample, predictor, &inputs).into_iter().enumerate() {
            predictions.push(Prediction { sample, repeat, fold, outcome, call });
        }
    }
    predictions
}
