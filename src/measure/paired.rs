//! How much better one set of predictions is than another on the same patients.

use super::cohorts::{measured_groups, restricted, weighted_mean};
use super::interval::{REPLICATES, TAIL, exponential};
use super::{Endpoint, Estimate, Imagined, Measure, Prediction};
use crate::stats::Seed;
use crate::stats::summary::{mean, quantile};
use rayon::prelude::*;

impl Estimate {
    /// The first's measure less the second's, within cohorts. Each replicate weights the patients
    /// alike for both, so what they share cancels. Both are in order of repeat.
    pub fn paired_gain<Y: Endpoint>(
        outcome: &Y,
        both: [&[Prediction<Y::Call>]; 2],
        measure: Measure,
        seed: Seed,
    ) -> Self {
        let groups = measured_groups(outcome);
        let cohorts: Vec<_> =
            groups.iter().map(|samples| both.map(|it| restricted(outcome, it, samples))).collect();
        let cards = cohorts.iter().filter(|sides| !sides[0].1.is_empty()).map(|sides| {
            let cards = sides.each_ref().map(|(outcome, predictions)| {
                let repeats = predictions.chunk_by(|a, b| a.repeat == b.repeat);
                Vec::from_iter(repeats.map(|repeat| outcome.scorecard(repeat)))
            });
            (sides[0].0.design().by_patient(), cards)
        });
        let cohorts: Vec<_> = cards.collect();
        let gain = |repeat: usize, draw: &mut dyn FnMut() -> f64| {
            weighted_mean(cohorts.iter().map(|(patients, cards)| {
                let mut weights = vec![0.0; patients.iter().map(Vec::len).sum()];
                for samples in patients {
                    let weight = draw();
                    samples.iter().for_each(|&sample| weights[sample] = weight);
                }
                let [first, second] = cards
                    .each_ref()
                    .map(|it| it[repeat % it.len()](&weights, Imagined::Nobody)[measure]);
                (weights.len() as f64, first - second)
            }))
        };
        let repeats = cohorts.iter().map(|(_, cards)| cards[0].len()).max().unwrap_or(0);
        let estimate = mean((0..repeats).map(|repeat| gain(repeat, &mut || 1.0)));
        let replicate = |index: usize| {
            let mut rng = seed.at(index).rng();
            gain(index, &mut || exponential(&mut rng))
        };
        let mut gains: Vec<f64> = (0..REPLICATES).into_par_iter().map(replicate).collect();
        let [low, high] = [TAIL, 1.0 - TAIL].map(|share| quantile(&mut gains, share));
        Self { estimate, low: low.min(estimate), high: high.max(estimate) }
    }
}
