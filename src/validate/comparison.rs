//! Several recipes on identical folds, and an honest figure for the best of them.

use crate::cohort::{Feature, Labels};
use crate::enrich::EnrichedCounts;
use crate::measure::{Estimate, Performance, Prediction, Stability};
use crate::stats::Seed;
use crate::stats::summary::{argmax, mean, quantile};
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const BOOTSTRAPS: usize = 1000;

/// What is shown of one recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    /// The method, the classifier and anything else that was changed.
    pub name: String,
    pub performance: Performance,
    pub stability: Stability,
    pub signature: Vec<Feature>,
    /// For each collection that its signature was looked up in.
    pub enriched: Vec<EnrichedCounts>,
}

/// One recipe's held-out run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub compared: Compared,
    /// For each outcome and sample, the share of repeats that called it rightly.
    right: Vec<f64>,
}

impl Entry {
    pub fn new(compared: Compared, predictions: &[Prediction], labels: &Labels) -> Self {
        let mut right = vec![0.0; labels.outcomes.len() * labels.samples()];
        let share = right.len() as f64 / predictions.len() as f64;
        predictions
            .iter()
            .filter(|p| p.predicted == p.truth)
            .for_each(|p| right[p.outcome * labels.samples() + p.sample] += share);
        Self { compared, right }
    }

    /// Balanced accuracy over the classes that have any weight.
    fn score(&self, labels: &Labels, weight: impl Fn(usize) -> f64) -> f64 {
        let mut classes = vec![(0.0, 0.0); labels.outcomes.len() * labels.class_count];
        let outcomes = labels.outcomes.iter().zip(self.right.chunks(labels.samples()));
        for ((truth, right), classes) in outcomes.zip(classes.chunks_mut(labels.class_count)) {
            for (sample, &class) in truth.iter().enumerate() {
                classes[class].0 += weight(sample) * right[sample];
                classes[class].1 += weight(sample);
            }
        }
        mean(classes.into_iter().filter(|&(_, all)| all > 0.0).map(|(right, all)| right / all))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub methods: Vec<Compared>,
    /// The position of the highest balanced accuracy.
    pub winner: usize,
    /// The balanced accuracy to expect of whichever wins, with the luck of winning taken out.
    pub corrected: Estimate,
}

impl Comparison {
    /// Bootstrap bias-corrected cross-validation (Tsamardinos, Greasidou and Borboudakis 2018):
    /// pick the winner on a resample of the patients, and score it on those left out.
    pub fn of(entries: &[&Entry], labels: &Labels, seed: Seed) -> Self {
        let winner = |weight: &dyn Fn(usize) -> f64| {
            argmax(&entries.iter().map(|entry| entry.score(labels, weight)).collect::<Vec<_>>())
        };
        let patients = labels.design.by_patient();
        let replicate = |index: usize| {
            let (mut rng, mut draws) = (seed.at(index).rng(), vec![0.0; labels.samples()]);
            let drawn = patients.iter().filter_map(|_| patients.choose(&mut rng));
            drawn.flatten().for_each(|&sample| draws[sample] += 1.0);
            let left_out = |sample: usize| f64::from(draws[sample] == 0.0);
            draws
                .contains(&0.0)
                .then(|| entries[winner(&|sample| draws[sample])].score(labels, left_out))
        };
        let mut scores: Vec<f64> = (0..BOOTSTRAPS).into_par_iter().filter_map(replicate).collect();
        let estimate = mean(scores.iter().copied());
        Self {
            methods: entries.iter().map(|entry| entry.compared.clone()).collect(),
            winner: winner(&|_| 1.0),
            corrected: Estimate {
                estimate,
                low: quantile(&mut scores, 0.025),
                high: quantile(&mut scores, 0.975),
            },
        }
    }
}
