//! Repeated cross-validation of a whole recipe, with baselines on the same folds.

use super::{Clinical, Experiment, Fold};
use crate::measure::{Confusion, Performance, Prediction};
use crate::methods::{Fit, Predictor, Recipe};
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::Split;
use crate::stats::summary::{mean, variance};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

/// Panel sizes are tried one by one up to here, and then in steps of half as much again.
const EVERY_SIZE_UP_TO: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BaselineKind {
    /// Always the largest class.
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

/// Held-out balanced accuracy when each fold keeps at most its first few genes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PanelSize {
    pub genes: usize,
    pub balanced_accuracy: f64,
    /// Between repeats.
    pub deviation: f64,
}

pub struct HeldOut {
    folds: Vec<FoldResult>,
}

struct FoldResult {
    genes: Vec<usize>,
    candidates: u64,
    predictions: Vec<Prediction>,
    predictor: Predictor,
    baselines: Vec<(BaselineKind, Vec<Prediction>)>,
    /// For each of [`sizes`] below the fold's own and then for that, by outcome.
    confusions: Vec<Vec<Confusion>>,
}

impl HeldOut {
    /// Without `clinical`, as for a rival method, there are no baselines and no shorter panels.
    pub fn run(
        experiment: Experiment,
        splits: &[Split],
        recipe: &Recipe,
        clinical: Option<&Clinical>,
        stage: &Stage,
        task: Task,
    ) -> Result<Self, Cancelled> {
        let folds = experiment.in_folds(splits, stage, task, |fold: &Fold, task| {
            let Fit { selection, predictor } = recipe.fit(&fold.training, task);
            let genes = selection.genes;
            let with = |genes: &[usize]| {
                fold.predict(&Predictor::fit(
                    &fold.training,
                    genes,
                    selection.classifier,
                    task.seed,
                ))
            };
            let mut baselines = vec![];
            if clinical.is_some() {
                let mut rng = task.seed.named("random genes").rng();
                let random = fold.training.candidates().sample(&mut rng, genes.len());
                baselines.push((BaselineKind::Majority, with(&[])));
                baselines.push((BaselineKind::RandomGenes, with(&Vec::from_iter(random.copied()))));
            }
            if let Some(clinical) = clinical.filter(|clinical| !clinical.is_empty()) {
                let beside = |genes| clinical.predict(experiment.labels, fold, genes, task.seed);
                baselines.push((BaselineKind::Clinical, beside(&[])));
                baselines.push((BaselineKind::ClinicalWithSignature, beside(&genes)));
            }
            let predictions = fold.predict(&predictor);
            let tally = |predictions: &[Prediction]| {
                let outcomes = Prediction::by_outcome(predictions).into_iter();
                outcomes.map(|own| Confusion::of(own, experiment.labels.class_count)).collect()
            };
            let shorter = sizes().take_while(|&size| clinical.is_some() && size < genes.len());
            let confusions = shorter
                .map(|size| tally(&with(&genes[..size])))
                .chain([tally(&predictions)])
                .collect();
            FoldResult {
                genes,
                candidates: selection.candidates,
                predictions,
                predictor,
                baselines,
                confusions,
            }
        })?;
        Ok(Self { folds })
    }

    /// In order of repeat and fold.
    pub fn predictions(&self) -> Vec<Prediction> {
        self.folds.iter().flat_map(|fold| fold.predictions.clone()).collect()
    }

    /// Each fold's genes.
    pub fn lists(&self) -> Vec<&[usize]> {
        self.folds.iter().map(|fold| fold.genes.as_slice()).collect()
    }

    /// Each fold's.
    pub(super) fn predictors(&self) -> Vec<&Predictor> {
        self.folds.iter().map(|fold| &fold.predictor).collect()
    }

    pub fn candidates(&self) -> u64 {
        self.folds.iter().map(|fold| fold.candidates).sum()
    }

    pub fn baselines(&self, measure: impl Fn(&[Prediction]) -> Performance) -> Vec<Baseline> {
        let measured = self.measure_baselines(measure).into_iter();
        measured.map(|(kind, performance)| Baseline { kind, performance }).collect()
    }

    pub fn measure_baselines<T>(
        &self,
        measure: impl Fn(&[Prediction]) -> T,
    ) -> Vec<(BaselineKind, T)> {
        let baseline = |(place, &(kind, _)): (usize, &(BaselineKind, _))| {
            let predictions: Vec<_> =
                self.folds.iter().flat_map(|fold| fold.baselines[place].1.clone()).collect();
            (kind, measure(&predictions))
        };
        self.folds[0].baselines.iter().enumerate().map(baseline).collect()
    }

    pub fn panel_sizes(&self, classes: usize) -> Vec<PanelSize> {
        let largest = self.folds.iter().map(|fold| fold.genes.len()).max().unwrap_or(0);
        let tried =
            sizes().take_while(|&size| size < largest).chain((largest > 0).then_some(largest));
        let panel_size = |(place, genes): (usize, usize)| {
            let repeats =
                self.folds.chunk_by(|a, b| a.predictions[0].repeat == b.predictions[0].repeat);
            let score = |folds: &[FoldResult]| {
                let mut totals = vec![Confusion::empty(classes); folds[0].confusions[0].len()];
                for FoldResult { confusions, .. } in folds {
                    let own = &confusions[place.min(confusions.len() - 1)];
                    totals.iter_mut().zip(own).for_each(|(total, own)| total.merge(own));
                }
                mean(totals.iter().map(Confusion::balanced_accuracy))
            };
            let scores: Vec<f64> = repeats.map(score).collect();
            PanelSize {
                genes,
                deviation: variance(&scores).sqrt(),
                balanced_accuracy: mean(scores),
            }
        };
        tried.enumerate().map(panel_size).collect()
    }
}

fn sizes() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), |&size| {
        Some(if size < EVERY_SIZE_UP_TO { size + 1 } else { size + size / 2 })
    })
}
