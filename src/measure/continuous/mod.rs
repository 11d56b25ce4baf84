//! The time to an event, and a number, as endpoints.

mod numbers;
mod prognosis;
mod survival;

pub use prognosis::{CalibrationGroup, Prognosis};

use super::{Endpoint, Measure, Performance, Prediction, Predictions, Scorecard, cohorts};
use crate::cohort::{Continuous, Outcome, Response};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a model says of one sample.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ScoreCall {
    Risk {
        /// In standard deviations from the mean training patient. Higher is worse.
        risk: f64,
        /// Whether that is above the median training patient's.
        is_high: bool,
        /// Of the event by the horizon.
        probability: f64,
    },
    Number {
        predicted: f64,
        /// The 95% prediction interval reaches this far to either side.
        margin: f64,
    },
}

impl ScoreCall {
    /// The risk, or the predicted number.
    pub fn score(self) -> f64 {
        match self {
            Self::Risk { risk: score, .. } | Self::Number { predicted: score, .. } => score,
        }
    }

    pub(crate) fn is_high_risk(self) -> bool {
        matches!(self, Self::Risk { is_high: true, .. })
    }

    /// Zero for a number.
    pub(crate) fn probability(self) -> f64 {
        if let Self::Risk { probability, .. } = self { probability } else { 0.0 }
    }

    /// Zero for a risk.
    pub(crate) fn margin(self) -> f64 {
        if let Self::Number { margin, .. } = self { margin } else { 0.0 }
    }
}

impl Endpoint for Continuous {
    type Call = ScoreCall;

    /// In simulation, blended intervals of the C index and of R² were too narrow.
    const BLENDS_REPEATS: bool = false;

    fn headline_measure(&self) -> Measure {
        match self.response {
            Response::Times { .. } => Measure::CIndex,
            Response::Numbers(_) => Measure::R2,
        }
    }

    fn ranking_measure(&self) -> Measure {
        if self.headline_measure() == Measure::CIndex { Measure::CIndex } else { Measure::Spearman }
    }

    fn ranked(&self, _: usize, score: f64) -> ScoreCall {
        match self.ranking_measure() {
            Measure::CIndex => ScoreCall::Risk { risk: score, is_high: false, probability: 0.5 },
            _ => ScoreCall::Number { predicted: score, margin: 0.0 },
        }
    }

    fn scorecard<'a>(&'a self, repeat: &'a [Prediction<ScoreCall>]) -> Scorecard<'a> {
        let Continuous { response, design } = self.tested(repeat);
        let calls = repeat.iter().map(|it| it.call).collect();
        let card: Scorecard = match response {
            Response::Times { times, horizon } => {
                Box::new(survival::scorecard(times, horizon, &design.cohorts, calls))
            }
            Response::Numbers(truth) => Box::new(numbers::scorecard(truth, calls)),
        };
        Box::new(move |weights, imagined| {
            card(&repeat.iter().map(|it| weights[it.sample]).collect::<Vec<_>>(), imagined)
        })
    }

    /// The concordance within cohorts, which does not depend on calibration.
    fn statistic(&self, predictions: &[Prediction<ScoreCall>]) -> f64 {
        let tested = self.tested(predictions);
        let scores: Vec<f64> = predictions.iter().map(|it| it.call.score()).collect();
        tested.concordance(&scores, &tested.design.cohorts)
    }

    fn allow_for_more_training(&self, performance: &mut Performance, share: f64) {
        if let Response::Numbers(_) = self.response {
            numbers::allow_for_more_training(performance, share);
        }
    }

    fn merit(call: &ScoreCall) -> f64 {
        call.score()
    }

    /// Averaging the scores themselves would measure an ensemble of the repeats' models.
    fn averageable(&self, mut repeat: Vec<Prediction<f64>>) -> Vec<Prediction<f64>> {
        let Continuous { response, design } = self.tested(&repeat);
        let scores: Vec<f64> = repeat.iter().map(|it| it.call).collect();
        let merits = match response {
            Response::Times { times, .. } => {
                survival::pseudo_values(&times, &scores, &design.cohorts)
            }
            Response::Numbers(truth) => {
                truth.iter().zip(scores).map(|(truth, it)| (truth - it) * (truth - it)).collect()
            }
        };
        repeat.iter_mut().zip(merits).for_each(|(prediction, merit)| prediction.call = merit);
        repeat
    }

    fn headline(&self, merits: &[f64], weight: &dyn Fn(usize) -> f64) -> f64 {
        let weights: Vec<f64> = (0..merits.len()).map(weight).collect();
        let mean = weighted_mean(&weights, |sample| merits[sample]);
        match &self.response {
            Response::Times { .. } => mean.clamp(0.0, 1.0),
            Response::Numbers(truth) => numbers::explained(mean, truth, &weights),
        }
    }

    fn stored(predictions: Arc<Vec<Prediction<ScoreCall>>>) -> Predictions {
        Predictions::Scores(predictions)
    }
}

impl Continuous {
    /// The outcome of each prediction's sample, in their order.
    fn tested<C>(&self, predictions: &[Prediction<C>]) -> Self {
        self.subset(&predictions.iter().map(|it| it.sample).collect::<Vec<_>>())
    }
}

fn weighted_mean(weights: &[f64], value: impl Fn(usize) -> f64) -> f64 {
    cohorts::weighted_mean(weights.iter().enumerate().map(|(at, &weight)| (weight, value(at))))
}
