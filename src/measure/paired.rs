//! How much better one set of predictions is than another on the same patients.

use super::cohorts::{measured_groups, restricted, weighted_mean};
use super::interval::{REPLICATES, TAIL, exponential};
use super::{Endpoint, Estimate, Imagined, Measure, Prediction};
use crate::stats::summary::{mean, quantile};
use crate::stats::{Seed, parallel};

/// Each end allows for half a patient who goes the other way. Without that, a single patient whom
/// only one procedure calls rightly would keep the whole interval clear of zero.
const IMAGINED: f64 = 0.5;

impl Estimate {
    /// The first's measure less the second's, within cohorts. Each replicate weights the patients
    /// alike for both, so what they share cancels. Both are in order of repeat.
    pub(crate) fn paired_gain<Y: Endpoint>(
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
        let samples: usize = groups.iter().map(Vec::len).sum();
        // The gain with an imagined patient of this weight who favours the second, and the first.
        let gains = |repeat: usize, imagined: f64, draw: &mut dyn FnMut() -> f64| {
            let each = cohorts.iter().map(|(patients, cards)| {
                let mut weights = vec![0.0; patients.iter().map(Vec::len).sum()];
                for samples in patients {
                    let weight = draw();
                    samples.iter().for_each(|&sample| weights[sample] = weight);
                }
                let share = imagined * weights.len() as f64 / samples as f64;
                let ends = [Imagined::Wrong(share), Imagined::Right(share)];
                let [first, second] =
                    cards.each_ref().map(|it| it[repeat % it.len()](&weights, &ends));
                let gain = |end: usize| first[end][measure] - second[1 - end][measure];
                (weights.len() as f64, [gain(0), gain(1)])
            });
            let each: Vec<_> = each.collect();
            [0, 1].map(|end| weighted_mean(each.iter().map(|(size, gains)| (*size, gains[end]))))
        };
        let repeats = cohorts.iter().map(|(_, cards)| cards[0].len()).max().unwrap_or(0);
        let estimate = mean((0..repeats).map(|repeat| gains(repeat, 0.0, &mut || 1.0)[0]));
        let replicate = |index: usize| {
            let mut rng = seed.at(index).rng();
            <(f64, f64)>::from(gains(index, IMAGINED * exponential(&mut rng), &mut || {
                exponential(&mut rng)
            }))
        };
        let (mut lower, mut upper): (Vec<f64>, Vec<f64>) =
            parallel::times(REPLICATES, replicate).into_iter().unzip();
        let (low, high) = (quantile(&mut lower, TAIL), quantile(&mut upper, 1.0 - TAIL));
        Self { estimate, low: low.min(estimate), high: high.max(estimate) }
    }
}
