//! Held-out performance with 95% intervals.
//!
//! Each replicate of a Bayesian bootstrap weights the patients, and blends two repeats in turn, so
//! the luck of the folds widens the interval too. The lower end adds one imagined patient who is
//! called wrongly, the upper end one who is called rightly. For the accuracy of one model that is
//! exactly the Clopper-Pearson interval, which stays open when every call is right.

use super::{Endpoint, Estimate, Imagined, Performance, Prediction};
use crate::stats::summary::{mean, quantile};
use crate::stats::{Rng, Seed, parallel};
use rand::RngExt;
use std::collections::BTreeSet;

pub(super) const REPLICATES: usize = 1000;
pub(super) const TAIL: f64 = 0.025;
/// The second repeat's share of a replicate. In simulation, one repeat alone covers the truth 98%
/// of the time, and the mean of ten only 85%, since it hides how much the fitted model varies.
const BLEND: f64 = 1.0 / 3.0;

impl Performance {
    /// `predictions` must be in order of repeat, and not empty.
    pub fn of<Y: Endpoint>(predictions: &[Prediction<Y::Call>], outcome: &Y, seed: Seed) -> Self {
        let repeats = Vec::from_iter(predictions.chunk_by(|a, b| a.repeat == b.repeat));
        let repeats = parallel::map(&repeats, |repeat| outcome.scorecard(repeat));
        let (samples, patients) = (outcome.design().samples(), outcome.design().by_patient());
        let even = vec![1.0; samples];
        let observed: Vec<_> =
            repeats.iter().flat_map(|repeat| repeat(&even, &[Imagined::Nobody])).collect();

        let samples_a_patient = samples as f64 / patients.len() as f64;
        let replicate = |index: usize| {
            let mut rng = seed.at(index).rng();
            let mut weights = vec![0.0; samples];
            for samples in &patients {
                let weight = exponential(&mut rng);
                samples.iter().for_each(|&sample| weights[sample] = weight);
            }
            let imagined = samples_a_patient * exponential(&mut rng);
            let ends = [Imagined::Wrong(imagined), Imagined::Right(imagined)];
            let score = |repeat: usize| repeats[repeat % repeats.len()](&weights, &ends);
            if repeats.len() == 1 || !Y::BLENDS_REPEATS {
                return score(index);
            }
            let blend = |(first, second): (Performance<f64>, Performance<f64>)| {
                first.combined(|measure| {
                    measure(&first) + BLEND * (measure(&second) - measure(&first))
                })
            };
            score(index).into_iter().zip(score(index + 1)).map(blend).collect()
        };
        let replicates = parallel::times(REPLICATES, replicate);

        let mut performance = observed[0].combined(|measure| {
            let end = |end: usize, share| {
                quantile(&mut Vec::from_iter(replicates.iter().map(|it| measure(&it[end]))), share)
            };
            let estimate = mean(observed.iter().map(measure));
            Estimate {
                estimate,
                low: end(0, TAIL).min(estimate),
                high: end(1, 1.0 - TAIL).max(estimate),
            }
        });
        // A locked model's predictions are one fold, and it has nothing more to learn.
        let folds = BTreeSet::from_iter(predictions.iter().map(|it| it.fold)).len();
        if folds > 1 {
            outcome.allow_for_more_training(&mut performance, 1.0 - 1.0 / folds as f64);
        }
        performance
    }
}

pub(super) fn exponential(rng: &mut Rng) -> f64 {
    -libm::log(1.0 - rng.random::<f64>())
}
