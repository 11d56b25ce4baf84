//! The five measures of how well each sample's labels are called and ranked.

use super::Prediction;
use crate::stats::summary::{argmax, mean};
use serde::{Deserialize, Serialize};

/// Lower is better, except for average precision. A tie in probability counts against the model.
/// The four that rank labels leave out samples that have every label or none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelMeasures {
    /// The share of labels called wrongly, where a probability above one half is a yes.
    pub hamming_loss: f64,
    pub ranking_loss: f64,
    pub one_error: f64,
    pub coverage: f64,
    pub average_precision: f64,
}

impl LabelMeasures {
    /// `predictions` hold each sample's outcomes side by side.
    pub fn of(predictions: &[Prediction], outcomes: usize) -> Self {
        let ranked: Vec<[f64; 4]> = predictions.chunks(outcomes).filter_map(rank).collect();
        let [ranking_loss, one_error, coverage, average_precision] =
            std::array::from_fn(|measure| mean(ranked.iter().map(|sample| sample[measure])));
        let wrong =
            |p: &Prediction| f64::from((p.call.probabilities[1] > 0.5) != (p.call.truth == 1));
        let hamming_loss = mean(predictions.iter().map(wrong));
        Self { hamming_loss, ranking_loss, one_error, coverage, average_precision }
    }

    pub fn values(&self) -> [f64; 5] {
        [
            self.hamming_loss,
            self.ranking_loss,
            self.one_error,
            self.coverage,
            self.average_precision,
        ]
    }

    /// The mean over the measures of its place among `all`, itself included. Ties share places.
    pub fn mean_rank(&self, all: &[Self]) -> f64 {
        let losses = |it: &Self| Self { average_precision: -it.average_precision, ..*it }.values();
        let beaten = |other: &Self| {
            let pairs = losses(other).into_iter().zip(losses(self));
            mean(pairs.map(|(other, own)| f64::from(other < own) + f64::from(other == own) / 2.0))
        };
        0.5 + all.iter().map(beaten).sum::<f64>()
    }
}

fn rank(sample: &[Prediction]) -> Option<[f64; 4]> {
    let scores: Vec<f64> = sample.iter().map(|p| p.call.probabilities[1]).collect();
    let had: Vec<f64> =
        sample.iter().filter(|p| p.call.truth == 1).map(|p| p.call.probabilities[1]).collect();
    if had.is_empty() || had.len() == sample.len() {
        return None;
    }
    let (mut inverted, mut deepest, mut precision) = (0.0, 0.0_f64, 0.0);
    for score in &had {
        let at_least =
            |scores: &[f64]| scores.iter().filter(|&other| other >= score).count() as f64;
        let (place, place_among_had) = (at_least(&scores), at_least(&had));
        inverted += place - place_among_had;
        deepest = deepest.max(place);
        precision += place_among_had / place;
    }
    let top = scores[argmax(&scores)];
    Some([
        inverted / (had.len() * (sample.len() - had.len())) as f64,
        f64::from(sample.iter().any(|p| p.call.truth == 0 && p.call.probabilities[1] == top)),
        deepest - 1.0,
        precision / had.len() as f64,
    ])
}
