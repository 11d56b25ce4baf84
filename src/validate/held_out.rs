//! Repeated cross-validation of a whole recipe, with baselines on the same folds.

use super::panel_size::{fit_sized, sizes};
use super::{Experiment, Learnable, fit_combination};
use crate::cohort::Labels;
use crate::measure::{Endpoint, Merits, Performance, Prediction};
use crate::methods::{Fit, Recipe};
use crate::pipeline::Predictor;
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::Split;
use crate::stats::summary::{mean, variance};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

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

pub struct HeldOut<Y: Endpoint = Labels> {
    folds: Vec<FoldResult<Y::Call>>,
}

struct FoldResult<C> {
    candidates: u64,
    predictions: Vec<Prediction<C>>,
    predictor: Predictor,
    baselines: Vec<(BaselineKind, Vec<Prediction<C>>)>,
    /// For each of [`sizes`] below the fold's own and then for that, the merit of each prediction.
    merits: Vec<Vec<f32>>,
}

/// Whether a run also tests the baselines and the shorter panels, which a rival method does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Main,
    Rival,
}

impl<Y: Learnable> HeldOut<Y> {
    pub fn run(
        experiment: Experiment<Y>,
        splits: &[Split],
        recipe: &Recipe,
        role: Role,
        stage: &Stage,
        task: Task,
    ) -> Result<Self, Cancelled> {
        let folds = experiment.in_folds(splits, stage, task, |fold, task| {
            let (training, seed) = (&fold.training, task.seed);
            let Fit { selection, predictor } = fit_sized(recipe, training, task);
            let genes = &selection.genes;
            let with = |genes: &[usize]| fold.predict(&Y::refit(training, genes, &selection, seed));
            let mut baselines = vec![];
            if role == Role::Main {
                let mut rng = seed.named("random genes").rng();
                let random = training.candidates().sample(&mut rng, genes.len());
                baselines.push((BaselineKind::Majority, with(&[])));
                baselines.push((BaselineKind::RandomGenes, with(&Vec::from_iter(random.copied()))));
                if !experiment.outcome.design().covariates.is_empty() {
                    let clinical = fold.predict(&training.outcome().fit_clinical(seed));
                    let both =
                        fold.predict_combined(&predictor, &fit_combination(recipe, training, task));
                    baselines.extend([
                        (BaselineKind::Clinical, clinical),
                        (BaselineKind::ClinicalWithSignature, both),
                    ]);
                }
            }
            let predictions = fold.predict(&predictor);
            let merits = |predictions: &[Prediction<Y::Call>]| {
                predictions.iter().map(|it| Y::merit(&it.call) as f32).collect()
            };
            let shorter = sizes().take_while(|&size| role == Role::Main && size < genes.len());
            let shorter = shorter.map(|size| merits(&with(&genes[..size])));
            let merits = shorter.chain([merits(&fold.predict(&predictor.balanced()))]).collect();
            FoldResult {
                candidates: selection.candidates,
                predictions,
                predictor,
                baselines,
                merits,
            }
        })?;
        Ok(Self { folds })
    }

    /// In order of repeat and fold.
    pub fn predictions(&self) -> Vec<Prediction<Y::Call>> {
        self.folds.iter().flat_map(|fold| fold.predictions.clone()).collect()
    }

    /// Each fold's genes.
    pub fn lists(&self) -> Vec<&[usize]> {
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
    pub fn baseline(&self, kind: BaselineKind) -> Option<Vec<Prediction<Y::Call>>> {
        let place = self.folds[0].baselines.iter().position(|it| it.0 == kind)?;
        Some(self.folds.iter().flat_map(|fold| fold.baselines[place].1.clone()).collect())
    }

    pub fn baselines(
        &self,
        measure: impl Fn(&[Prediction<Y::Call>]) -> Performance,
    ) -> Vec<Baseline> {
        let measured = self.measure_baselines(measure).into_iter();
        measured.map(|(kind, performance)| Baseline { kind, performance }).collect()
    }

    pub fn measure_baselines<T>(
        &self,
        measure: impl Fn(&[Prediction<Y::Call>]) -> T,
    ) -> Vec<(BaselineKind, T)> {
        let measured =
            |&(kind, _): &(BaselineKind, _)| Some((kind, measure(&self.baseline(kind)?)));
        self.folds[0].baselines.iter().filter_map(measured).collect()
    }

    pub fn panel_sizes(&self, outcome: &Y) -> Vec<PanelSize> {
        let largest = self.lists().iter().map(|genes| genes.len()).max().unwrap_or(0);
        let tried =
            sizes().take_while(|&size| size < largest).chain((largest > 0).then_some(largest));
        let panel_size = |(place, genes): (usize, usize)| {
            let repeats =
                self.folds.chunk_by(|a, b| a.predictions[0].repeat == b.predictions[0].repeat);
            let score = |folds: &[FoldResult<Y::Call>]| {
                let merits = folds.iter().flat_map(|FoldResult { predictions, merits, .. }| {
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
