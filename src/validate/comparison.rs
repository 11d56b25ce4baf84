//! Several recipes on the same patients, and an honest figure for the best of them.

use crate::cohort::Feature;
use crate::enrich::EnrichedCounts;
use crate::measure::{Endpoint, Estimate, Merits, Performance, Stability};
use crate::stats::summary::{argmax, mean, quantile};
use crate::stats::{Seed, parallel};
use rand::seq::IndexedRandom;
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
    pub merits: Merits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub methods: Vec<Compared>,
    /// The position of the highest headline measure.
    pub winner: usize,
    /// The headline measure to expect of whichever wins, with the luck of winning taken out.
    pub corrected: Estimate,
}

impl Comparison {
    pub(crate) fn run(entries: &[Entry], outcome: &impl Endpoint, seed: Seed) -> Self {
        let merits = Vec::from_iter(entries.iter().map(|entry| &entry.merits));
        Self {
            methods: entries.iter().map(|entry| entry.compared.clone()).collect(),
            winner: winner(&merits, outcome, &|_| 1.0),
            corrected: bias_corrected(&merits, outcome, seed),
        }
    }
}

fn winner(runs: &[&Merits], outcome: &impl Endpoint, weight: &dyn Fn(usize) -> f64) -> usize {
    argmax(&Vec::from_iter(runs.iter().map(|run| run.headline(outcome, weight))))
}

/// Bootstrap bias-corrected cross-validation (Tsamardinos, Greasidou and Borboudakis 2018): pick
/// the winner on a resample of the patients, and score it on those left out.
pub fn bias_corrected(runs: &[&Merits], outcome: &impl Endpoint, seed: Seed) -> Estimate {
    let patients = outcome.design().by_patient();
    let replicate = |index: usize| {
        let (mut rng, mut draws) = (seed.at(index).rng(), vec![0.0; outcome.design().samples()]);
        let drawn = patients.iter().filter_map(|_| patients.choose(&mut rng));
        drawn.flatten().for_each(|&sample| draws[sample] += 1.0);
        let left_out = |sample: usize| f64::from(draws[sample] == 0.0);
        let best = runs[winner(runs, outcome, &|sample| draws[sample])];
        draws.contains(&0.0).then(|| best.headline(outcome, left_out))
    };
    let mut scores: Vec<f64> =
        parallel::times(BOOTSTRAPS, replicate).into_iter().flatten().collect();
    Estimate {
        estimate: mean(scores.iter().copied()),
        low: quantile(&mut scores, 0.025),
        high: quantile(&mut scores, 0.975),
    }
}
