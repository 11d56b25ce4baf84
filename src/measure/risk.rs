//! Whether the probabilities of two classes can be taken at face value, and whether acting on them helps.

use super::cohorts::weighted_mean;
use super::{Estimate, Prediction};
use crate::stats::summary::mean;
use serde::{Deserialize, Serialize};

/// Keeps the log odds of a probability that has rounded to zero or one finite.
const LEAST_PROBABILITY: f64 = 1e-9;
const MOST_STEPS: usize = 100;

/// Each figure is the mean over repeats, and each patient counts once in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RiskAccuracy {
    /// Ideally one. Absent where the probabilities part the classes completely, or do not vary.
    pub calibration_slope: Option<Estimate>,
    /// With the slope held at one. Ideally zero.
    pub calibration_intercept: Option<Estimate>,
    pub brier: f64,
    /// The share of patients in the positive class.
    pub prevalence: f64,
    /// The net benefit of acting above each threshold from 5% to 95%.
    pub decision_curve: Vec<(f64, f64)>,
}

struct Case {
    probability: f64,
    log_odds: f64,
    /// One for the positive class and zero for the other.
    truth: f64,
    weight: f64,
}

impl RiskAccuracy {
    /// `predictions` are in order of repeat. Where censoring has hidden some patients' classes,
    /// `weighted_share` is the true share of the positive one, and the classes are weighted to it.
    pub fn measure(
        predictions: &[Prediction],
        patients: &[usize],
        weighted_share: Option<f64>,
    ) -> Option<Self> {
        let mut samples = vec![0.0; patients.iter().max()? + 1];
        patients.iter().for_each(|&patient| samples[patient] += 1.0);
        let cases = |repeat: &[Prediction]| {
            let case = |it: &Prediction| {
                let probability = it.call.probabilities[1];
                let bounded = probability.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
                let (truth, weight) = (it.call.truth as f64, 1.0 / samples[patients[it.sample]]);
                Case { probability, log_odds: libm::log(bounded / (1.0 - bounded)), truth, weight }
            };
            let mut cases: Vec<Case> = repeat.iter().map(case).collect();
            let seen = average(&cases, |it| it.truth);
            if let Some(share) = weighted_share.filter(|_| seen > 0.0 && seen < 1.0) {
                for case in &mut cases {
                    case.weight *=
                        if case.truth > 0.0 { share / seen } else { (1.0 - share) / (1.0 - seen) };
                }
            }
            cases
        };
        let repeats: Vec<Vec<Case>> =
            predictions.chunk_by(|a, b| a.repeat == b.repeat).map(cases).collect();
        repeats.first()?;
        let over_repeats =
            |value: &dyn Fn(&Case) -> f64| mean(repeats.iter().map(|it| average(it, value)));
        let estimate = |has_slope: bool| {
            let fits: Vec<_> =
                repeats.iter().map(|it| recalibrate(it, has_slope)).collect::<Option<_>>()?;
            Some(Estimate::wald(
                mean(fits.iter().map(|fit| fit.0)),
                mean(fits.iter().map(|fit| fit.1)),
            ))
        };
        let benefit = |step: u8| {
            let threshold = f64::from(step) / 20.0;
            let gain = |it: &Case| {
                f64::from(it.probability >= threshold) * net_benefit(it.truth, threshold)
            };
            (threshold, over_repeats(&gain))
        };
        Some(Self {
            calibration_slope: estimate(true),
            calibration_intercept: estimate(false),
            brier: over_repeats(&|it| (it.probability - it.truth) * (it.probability - it.truth)),
            prevalence: over_repeats(&|it| it.truth),
            decision_curve: (1..20).map(benefit).collect(),
        })
    }

    pub(crate) fn benefit_of_treating_all(&self, threshold: f64) -> f64 {
        net_benefit(self.prevalence, threshold)
    }
}

/// Of acting on patients of whom this share are positive: true positives less false ones, which
/// count by the odds of the threshold.
fn net_benefit(positive: f64, threshold: f64) -> f64 {
    positive - (1.0 - positive) * threshold / (1.0 - threshold)
}

fn average(cases: &[Case], value: impl Fn(&Case) -> f64) -> f64 {
    weighted_mean(cases.iter().map(|case| (case.weight, value(case))))
}

/// Logistic regression of the truth on the log odds, by Newton's method. Gives the slope or, with
/// that held at one, the intercept; and its standard error.
fn recalibrate(cases: &[Case], has_slope: bool) -> Option<(f64, f64)> {
    let (mut intercept, mut slope) = (0.0, f64::from(!has_slope));
    for _ in 0..MOST_STEPS {
        let (mut score, mut information) = ([0.0; 2], [0.0; 3]);
        for &Case { log_odds: x, truth, weight, .. } in cases {
            let fitted = 1.0 / (1.0 + libm::exp(-intercept - slope * x));
            let (error, spread) = (weight * (truth - fitted), weight * fitted * (1.0 - fitted));
            score = [score[0] + error, score[1] + error * x];
            information = [
                information[0] + spread,
                information[1] + spread * x,
                information[2] + spread * x * x,
            ];
        }
        let ([a, b, c], [u, v]) = (information, score);
        let determinant = a * c - b * b;
        let (steps, variance) = match has_slope {
            true => {
                ([(c * u - b * v) / determinant, (a * v - b * u) / determinant], a / determinant)
            }
            false => ([u / a, 0.0], 1.0 / a),
        };
        let length = steps[0].abs() + steps[1].abs();
        if !(length.is_finite() && variance > 0.0 && variance < 1e4) {
            return None;
        } else if length < 1e-9 {
            return Some((if has_slope { slope } else { intercept }, variance.sqrt()));
        }
        // A full step can overshoot where the probabilities are extreme.
        intercept += steps[0] / length.max(1.0);
        slope += steps[1] / length.max(1.0);
    }
    None
}
