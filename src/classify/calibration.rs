//! From a classifier's scores to probabilities that can be taken at face value.

use super::Cutoff;
use crate::stats::summary::{argmax, mean, softmax};
use serde::{Deserialize, Serialize};

/// The range of typical log odds that calibration may give. The floor keeps the samples' order.
const TYPICAL_LOG_ODDS: (f64, f64) = (0.2, 50.0);
const BISECTIONS: usize = 24;

/// A class's probability is proportional to `prior * exp(slope * score)`. The class with the
/// highest score is therefore the one whose probability most exceeds its prior.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Each class's share of the training samples.
    pub priors: Vec<f64>,
    #[serde(rename = "sharpness")]
    pub slope: f64,
    /// Of two classes, where the user asked for other than the highest score to win.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cutoff: Option<Cutoff>,
}

impl Calibration {
    pub(crate) fn new(counts: &[usize], slope: f64) -> Self {
        let total = counts.iter().sum::<usize>() as f64;
        Self {
            priors: counts.iter().map(|&count| count as f64 / total).collect(),
            slope,
            cutoff: None,
        }
    }

    /// The likeliest slope, given the true class and scores of samples that were not trained on.
    pub fn fit(counts: &[usize], unseen: &[(usize, Vec<f64>)]) -> Self {
        let spread = |scores: &[f64]| {
            let (least, most) =
                scores.iter().fold((f64::MAX, f64::MIN), |(l, m), &s| (l.min(s), m.max(s)));
            most - least
        };
        let typical = mean(unseen.iter().map(|(_, scores)| spread(scores)));
        if typical <= 0.0 {
            return Self::new(counts, 0.0);
        }
        // One imagined mistake keeps the slope finite when every call was right.
        let doubt = 1.0 / (unseen.len() + 2) as f64;
        let (mut low, mut high) = (TYPICAL_LOG_ODDS.0 / typical, TYPICAL_LOG_ODDS.1 / typical);
        let mut calibration = Self::new(counts, low);
        let mut probabilities = vec![0.0; counts.len()];
        let log_priors = Vec::from_iter(calibration.priors.iter().copied().map(libm::log));
        for _ in 0..BISECTIONS {
            calibration.slope = (low * high).sqrt();
            let mut slope = 0.0;
            for (truth, scores) in unseen {
                for (class, score) in scores.iter().enumerate() {
                    probabilities[class] = log_priors[class] + calibration.slope * score;
                }
                softmax(&mut probabilities);
                let expected =
                    |shares: &[f64]| shares.iter().zip(scores).map(|(p, s)| p * s).sum::<f64>();
                let observed =
                    (1.0 - doubt) * scores[*truth] + doubt * expected(&calibration.priors);
                slope += observed - expected(&probabilities);
            }
            *(if slope > 0.0 { &mut low } else { &mut high }) = calibration.slope;
        }
        calibration
    }

    /// The class that these scores are called.
    pub(crate) fn call(&self, scores: &[f64]) -> usize {
        self.cutoff.map_or_else(|| argmax(scores), |it| (scores[1] - scores[0] > it.margin).into())
    }

    /// Of two classes, the margin above which the second is called.
    pub(crate) fn margin(&self) -> f64 {
        self.cutoff.map_or(0.0, |cutoff| cutoff.margin)
    }

    pub(crate) fn zone(&self) -> Option<[f64; 2]> {
        self.cutoff?.zone
    }

    pub fn is_indeterminate(&self, probabilities: &[f64]) -> bool {
        let exceeds = |margin| self.exceeds(probabilities, margin);
        self.zone().is_some_and(|[low, high]| exceeds(low) && !exceeds(high))
    }

    /// Whether the probabilities of two classes come from a margin above this one. Odds keep their
    /// order where a probability has rounded to one.
    pub(crate) fn exceeds(&self, probabilities: &[f64], margin: f64) -> bool {
        let at_margin = self.probabilities(&[0.0, margin]);
        probabilities[1] * at_margin[0] > at_margin[1] * probabilities[0]
    }

    pub fn probabilities(&self, scores: &[f64]) -> Vec<f64> {
        let log_weight = |(&prior, score)| libm::log(prior) + self.slope * score;
        let mut probabilities: Vec<f64> = self.priors.iter().zip(scores).map(log_weight).collect();
        softmax(&mut probabilities);
        probabilities
    }
}
