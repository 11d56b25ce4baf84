//! What each kind of outcome says about measuring its predictions.

use super::cohorts::{measured_groups, weighted_mean};
use super::{ClassCall, Measure, Performance, ScoreCall};
use crate::cohort::Outcome;
use crate::stats::summary::ratio;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A kind of outcome that can be measured. Intervals, the permutation test, baselines and
/// comparisons are each written once, over this.
pub trait Endpoint: Outcome {
    /// What a model said of one sample, beside the truth.
    type Call: Clone + Send + Sync;

    /// Whether a replicate of the intervals blends two repeats, which narrows them.
    const BLENDS_REPEATS: bool = true;

    /// The measure that results lead with, and that methods are compared by. Higher is better.
    fn headline_measure(&self) -> Measure;

    /// The measure of a bare score, by its order alone.
    fn ranking_measure(&self) -> Measure;

    /// A call that ranks as this score does. Nothing else in it means anything.
    fn ranked(&self, sample: usize, score: f64) -> Self::Call;

    /// Arranges one repeat's predictions, to be measured many times.
    fn scorecard<'a>(&'a self, repeat: &'a [Prediction<Self::Call>]) -> Scorecard<'a>;

    /// What the permutation test compares: the headline measure of one repeat.
    fn statistic(&self, predictions: &[Prediction<Self::Call>]) -> f64;

    /// One number for a call, from whose means over the repeats [`Self::headline`] follows.
    fn merit(call: &Self::Call) -> f64;

    /// One repeat's merits in a form whose means over the repeats are still merits.
    fn averageable(&self, repeat: Vec<Prediction<f64>>) -> Vec<Prediction<f64>> {
        repeat
    }

    /// The headline measure, from merits by outcome and then by sample.
    fn headline(&self, merits: &[f64], weight: &dyn Fn(usize) -> f64) -> f64;

    /// Widens the intervals of models that learned from this share of the samples, so that they
    /// also hold the model that learns from all.
    fn allow_for_more_training(&self, _performance: &mut Performance, _share: f64) {}

    fn stored(predictions: Arc<Vec<Prediction<Self::Call>>>) -> Predictions;
}

/// Measures a repeat with a weight for each sample, once for each imagined patient.
pub type Scorecard<'a> =
    Box<dyn Fn(&[f64], &[Imagined]) -> Vec<Performance<f64>> + Send + Sync + 'a>;

/// A patient of some weight who joins a bootstrap replicate.
#[derive(Clone, Copy)]
pub enum Imagined {
    Nobody,
    Wrong(f64),
    Right(f64),
}

/// What one model said of one sample that it had not seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction<C = ClassCall> {
    /// A position among the labelled samples.
    pub sample: usize,
    pub repeat: usize,
    pub fold: usize,
    /// Which of several outcomes it is of; zero if there is only one.
    #[serde(default)]
    pub outcome: usize,
    #[serde(flatten)]
    pub call: C,
}

impl<C> Prediction<C> {
    /// Of a single outcome, by a model that is tested once on all the samples.
    pub(crate) fn once(sample: usize, call: C) -> Self {
        Self { sample, repeat: 0, fold: 0, outcome: 0, call }
    }

    /// Those of each of this many samples.
    pub(crate) fn by_sample(predictions: &[Self], samples: usize) -> Vec<Vec<&Self>> {
        let mut each = vec![vec![]; samples];
        predictions.iter().for_each(|it| each[it.sample].push(it));
        each
    }

    /// Those of each outcome that has any.
    pub(crate) fn by_outcome(predictions: &[Self]) -> Vec<Vec<&Self>> {
        let mut sorted: Vec<&Self> = predictions.iter().collect();
        sorted.sort_by_key(|prediction| prediction.outcome);
        sorted.chunk_by(|a, b| a.outcome == b.outcome).map(Vec::from).collect()
    }

    /// The same prediction, with its call reduced to something else.
    pub fn map<D>(&self, reduce: impl FnOnce(&C) -> D) -> Prediction<D> {
        let Self { sample, repeat, fold, outcome, .. } = *self;
        Prediction { sample, repeat, fold, outcome, call: reduce(&self.call) }
    }
}

/// The predictions of any kind of outcome, in order of repeat and fold. They are shared, since
/// with many repeats they are most of a study's memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Predictions {
    Classes(#[serde(with = "super::rows")] Arc<Vec<Prediction>>),
    Scores(Arc<Vec<Prediction<ScoreCall>>>),
}

impl Predictions {
    /// Empty for an outcome that has no classes.
    pub fn classes(&self) -> &[Prediction] {
        match self {
            Self::Classes(predictions) => predictions,
            Self::Scores(_) => &[],
        }
    }

    /// Empty for an outcome that has classes.
    pub fn scores(&self) -> &[Prediction<ScoreCall>] {
        if let Self::Scores(predictions) = self { predictions } else { &[] }
    }
}

/// Each sample's mean [`Endpoint::merit`]: enough to compare runs on any resample of the patients.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Merits {
    means: Vec<f64>,
    /// For each sample that counts, its place among the cohorts that can be measured.
    groups: Vec<Option<usize>>,
}

impl Merits {
    pub(crate) fn of<Y: Endpoint>(outcome: &Y, predictions: &[Prediction<Y::Call>]) -> Self {
        Self::mean_of(outcome, predictions.iter().map(|it| it.map(Y::merit)))
    }

    pub fn mean_of(outcome: &impl Endpoint, merits: impl Iterator<Item = Prediction<f64>>) -> Self {
        let samples = outcome.design().samples();
        let mut totals = vec![(0.0, 0.0); outcome.strata().outcomes.len() * samples];
        let mut merits = merits.peekable();
        while let Some(repeat) = merits.peek().map(|it| it.repeat) {
            let own = std::iter::from_fn(|| merits.next_if(|it| it.repeat == repeat));
            for Prediction { sample, outcome, call, .. } in outcome.averageable(own.collect()) {
                let (sum, count) = &mut totals[outcome * samples + sample];
                (*sum, *count) = (*sum + call, *count + 1.0);
            }
        }
        let mut groups = vec![None; samples];
        for (group, members) in measured_groups(outcome).into_iter().enumerate() {
            let tested = members.into_iter().filter(|&sample| totals[sample].1 > 0.0);
            tested.for_each(|sample| groups[sample] = Some(group));
        }
        Self { means: totals.iter().map(|&(sum, count)| ratio(sum, count)).collect(), groups }
    }

    /// Within each cohort, averaged by their weights.
    pub fn headline(&self, outcome: &impl Endpoint, weight: impl Fn(usize) -> f64) -> f64 {
        let count = self.groups.iter().flatten().max().map_or(0, |last| last + 1);
        weighted_mean((0..count).filter_map(|group| {
            let weight =
                |sample| if self.groups[sample] == Some(group) { weight(sample) } else { 0.0 };
            let total: f64 = (0..self.groups.len()).map(weight).sum();
            (total > 0.0).then(|| (total, outcome.headline(&self.means, &weight)))
        }))
    }
}
