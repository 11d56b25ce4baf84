//! The measures of one repeat's predicted numbers.

use super::{ScoreCall, weighted_mean};
use crate::measure::{Estimate, Imagined, Measure, Performance};
use crate::stats::summary::{ranks, ratio};

/// The scorecard takes one weight for each call.
pub(super) fn scorecard(
    truth: Vec<f64>,
    calls: Vec<ScoreCall>,
) -> impl Fn(&[f64], &[Imagined]) -> Vec<Performance<f64>> + Sync {
    let predicted: Vec<f64> = calls.iter().map(|call| call.score()).collect();
    let (true_ranks, predicted_ranks) = (ranks(&truth), ranks(&predicted));
    move |weights, imagined| {
        let error = |it: usize| (truth[it] - predicted[it]).abs();
        let squared = weighted_mean(weights, |it| error(it) * error(it));
        let covered = weighted_mean(weights, |it| f64::from(error(it) <= calls[it].margin()));
        let spreads = [&true_ranks, &predicted_ranks].map(|it| covariance(it, it, weights).sqrt());
        let spearman =
            ratio(covariance(&true_ranks, &predicted_ranks, weights), spreads[0] * spreads[1]);
        let (r2, absolute) = (explained(squared, &truth, weights), weighted_mean(weights, error));
        let total = weights.iter().sum::<f64>();
        let joined_by = |imagined: &Imagined| {
            // A wrong imagined patient is given another patient's number, and a right one their own.
            let (weight, is_wrong) = match *imagined {
                Imagined::Nobody => (0.0, 0.0),
                Imagined::Wrong(weight) => (weight, 1.0),
                Imagined::Right(weight) => (weight, 0.0),
            };
            let share = ratio(weight, weight + total);
            let joined =
                |real: f64, wrong: f64| real + share * (1.0 - is_wrong * (1.0 - wrong) - real);
            let measures = [
                (Measure::R2, joined(r2, -1.0)),
                (Measure::Rmse, squared.sqrt()),
                (Measure::Mae, absolute),
                (Measure::Spearman, joined(spearman, 0.0)),
                (Measure::Coverage, joined(covered, 0.0)),
            ];
            Performance { measures: measures.into(), classes: vec![] }
        };
        imagined.iter().map(joined_by).collect()
    }
}

/// Moves the better end of each interval by the most that the other samples are likely to add.
/// What a model explains grows at most in step with its samples, and its error shrinks no faster.
pub(super) fn allow_for_more_training(performance: &mut Performance, share: f64) {
    let grown = |r2: f64| (r2 / share).min(1.0 - share * (1.0 - r2)).max(r2);
    let r2 = performance[Measure::R2].high;
    let errors = ratio(1.0 - grown(r2), 1.0 - r2).sqrt();
    for (measure, Estimate { low, high, .. }) in &mut performance.measures {
        match measure {
            Measure::R2 => *high = grown(r2),
            Measure::Spearman if *high > 0.0 => *high = grown(*high * *high).sqrt(),
            Measure::Rmse | Measure::Mae => *low *= errors,
            _ => {}
        }
    }
}

/// R²: the share of the numbers' variance that is gone from the errors. Zero if there is none.
pub(super) fn explained(squared_error: f64, truth: &[f64], weights: &[f64]) -> f64 {
    let variance = covariance(truth, truth, weights);
    ratio(variance - squared_error, variance)
}

/// Measured from the first values, so that equal values have none at all.
fn covariance(a: &[f64], b: &[f64], weights: &[f64]) -> f64 {
    let [mean_a, mean_b] = [a, b].map(|it| weighted_mean(weights, |sample| it[sample] - it[0]));
    weighted_mean(weights, |it| (a[it] - a[0] - mean_a) * (b[it] - b[0] - mean_b))
}
