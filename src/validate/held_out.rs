//! Repeated cross-validation of a whole recipe, with baselines on the same folds.

use super::combined::contrasts;
use super::panel_size::{fit_sized, sizes};
use super::{Experiment, Fold, Learnable, fit_combination};
use crate::cohort::Labels;
use crate::measure::{Endpoint, Merits, Performance, Prediction};
use crate::methods::{Fit, Recipe};
use crate::pipeline::Predictor;
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::Splitter;
use crate::stats::summary::{mean, variance};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BaselineKind {
    /// The same for everyone, such as the largest class.
    Majority,
    /// As many genes as the fold's signature, drawn afresh in each fold.
    RandomGenes,
    Clinical,
    ClinicalWithSignature,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub kind: BaselineKind,
    pub performance: Performance,
}

/// The held-out headline measure when each fold keeps at most its first few genes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PanelSize {
    pub genes: usize,
    /// The standard deviation between repeats.
    pub deviation: f64,
    /// It has the headline measure alone.
    #[serde(flatten)]
    pub performance: Performance<f64>,
}

/// Repeats run this many at a time, or as many as make this many predictions. More of them would
/// not move the figures of random genes and of shorter panels, so those are from the first batch.
const BATCH_REPEATS: usize = 10;
const BATCH_PREDICTIONS: usize = 100_000;

/// Everything is in order of repeat and fold.
pub struct HeldOut<Y: Endpoint = Labels> {
    pub(crate) predictions: Arc<Vec<Prediction<Y::Call>>>,
    baselines: Vec<(BaselineKind, Vec<Prediction<Y::Call>>)>,
    folds: Vec<FoldResult>,
}

struct FoldResult {
    candidates: u64,
    predictor: Predictor,
    /// For each of [`sizes`] below the fold's own and then for that, the merit of each prediction.
    /// Empty after the first batch.
    merits: Vec<Vec<f32>>,
}

/// A fold's own predictions, and those of each baseline.
type Tested<C> = (FoldResult, Vec<Prediction<C>>, Vec<(BaselineKind, Vec<Prediction<C>>)>);

/// Whether a run also tests the baselines and the shorter panels, which a rival method does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Main,
    Rival,
}

impl<Y: Learnable> HeldOut<Y> {
    pub(crate) fn run(
        experiment: Experiment<Y>,
        splitter: Splitter,
        recipe: &Recipe,
        role: Role,
        stage: &Stage,
        task: Task,
    ) -> Result<Self, Cancelled> {
        let repeats = BATCH_REPEATS.max(BATCH_PREDICTIONS / experiment.samples.len());
        let outcomes = experiment.outcome.strata().outcomes.len();
        let calls = splitter.repeats() * experiment.samples.len() * outcomes;
        let (mut predictions, mut folds) = (Vec::with_capacity(calls), vec![]);
        let mut baselines: Vec<(BaselineKind, Vec<_>)> = vec![];
        for first in (0..splitter.repeats()).step_by(repeats) {
            let (batch, is_first) = (splitter.of_repeats(first..first + repeats), first == 0);
            let test = |fold: &Fold<Y>, task: Task| Self::test(fold, recipe, role, is_first, task);
            for (fold, own, others) in experiment.in_folds(&batch, stage, task, test)? {
                folds.push(fold);
                predictions.extend(own);
                for (kind, more) in others {
                    match baselines.iter_mut().find(|it| it.0 == kind) {
                        Some((_, earlier)) => earlier.extend(more),
                        None => baselines.push((kind, more)),
                    }
                }
            }
        }
        Ok(Self { predictions: predictions.into(), baselines, folds })
    }

    fn test(
        fold: &Fold<Y>,
        recipe: &Recipe,
        role: Role,
        is_first: bool,
        task: Task,
    ) -> Tested<Y::Call> {
        let (training, seed) = (&fold.training, task.seed);
        let Fit { selection, predictor } = fit_sized(recipe, training, task);
        let genes = &selection.genes;
        let with = |genes: &[usize]| fold.predict(&Y::refit(training, genes, &selection, seed));
        let (mut baselines, mut merits) = (vec![], vec![]);
        if role == Role::Main && is_first {
            let mut rng = seed.named("random genes").rng();
            let random = training.candidates().sample(&mut rng, genes.len());
            baselines.push((BaselineKind::Majority, with(&[])));
            baselines.push((BaselineKind::RandomGenes, with(&Vec::from_iter(random.copied()))));
            let shorter = sizes().take_while(|&size| size < genes.len());
            let panels = shorter.map(|size| with(&genes[..size]));
            for predictions in panels.chain([fold.predict(&predictor.balanced())]) {
                merits.push(predictions.iter().map(|it| Y::merit(&it.call) as f32).collect());
            }
        }
        if role == Role::Main && !training.outcome().design().covariates.is_empty() {
            let clinical = fold.predict(&training.outcome().fit_clinical(seed));
            let combination = fit_combination(recipe, training, task);
            let both = fold.predict_from(&combination, |profile| contrasts(&predictor, profile));
            baselines.push((BaselineKind::Clinical, clinical));
            baselines.push((BaselineKind::ClinicalWithSignature, both));
        }
        let predictions = fold.predict(&predictor);
        (FoldResult { candidates: selection.candidates, predictor, merits }, predictions, baselines)
    }

    /// Each fold's genes.
    pub(crate) fn lists(&self) -> Vec<&[usize]> {
        self.folds.iter().map(|fold| fold.predictor.genes.as_slice()).collect()
    }

    /// Each fold's fitted model.
    pub(super) fn predictors(&self) -> Vec<&Predictor> {
        self.folds.iter().map(|fold| &fold.predictor).collect()
    }

    pub fn candidates(&self) -> u64 {
        self.folds.iter().map(|fold| fold.candidates).sum()
    }

    /// The predictions of one baseline, if it was tested.
    pub(crate) fn baseline(&self, kind: BaselineKind) -> Option<&[Prediction<Y::Call>]> {
        self.baselines.iter().find(|it| it.0 == kind).map(|it| &it.1[..])
    }

    pub(crate) fn measure_baselines<T>(
        &self,
        measure: impl Fn(&[Prediction<Y::Call>]) -> T,
    ) -> Vec<(BaselineKind, T)> {
        self.baselines.iter().map(|(kind, predictions)| (*kind, measure(predictions))).collect()
    }

    pub(crate) fn panel_sizes(&self, outcome: &Y) -> Vec<PanelSize> {
        let by_fold = self.predictions.chunk_by(|a, b| (a.repeat, a.fold) == (b.repeat, b.fold));
        let folds = by_fold.zip(&self.folds).take_while(|(_, fold)| !fold.merits.is_empty());
        let folds = Vec::from_iter(folds);
        let largest = folds.iter().map(|(_, fold)| fold.predictor.genes.len()).max().unwrap_or(0);
        let tried =
            sizes().take_while(|&size| size < largest).chain((largest > 0).then_some(largest));
        let panel_size = |(place, genes): (usize, usize)| {
            let repeats = folds.chunk_by(|a, b| a.0[0].repeat == b.0[0].repeat);
            let score = |folds: &[(&[Prediction<Y::Call>], &FoldResult)]| {
                let merits = folds.iter().flat_map(|(predictions, FoldResult { merits, .. })| {
                    let own = predictions.iter().zip(&merits[place.min(merits.len() - 1)]);
                    own.map(|(prediction, &merit)| prediction.map(|_| merit.into()))
                });
                Merits::mean_of(outcome, merits).headline(outcome, |_| 1.0)
            };
            let scores: Vec<f64> = repeats.map(score).collect();
            let deviation = variance(&scores).sqrt();
            let measures = [(outcome.headline_measure(), mean(scores))].into();
            PanelSize { genes, deviation, performance: Performance { measures, classes: vec![] } }
        };
        tried.enumerate().map(panel_size).collect()
    }
}
