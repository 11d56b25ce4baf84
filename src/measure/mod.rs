//! How good predictions are, and how sure we can be of that.

mod interval;
mod multi_label;
mod scorecard;
mod stability;

pub use interval::{ClassPerformance, Estimate, Performance};
pub use multi_label::LabelMeasures;
pub use scorecard::{Confusion, Ranking};
pub use stability::{Stability, selection_frequencies};

use serde::{Deserialize, Serialize};

/// What one model said of one sample that it had not seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// A position among the labelled samples.
    pub sample: usize,
    pub repeat: usize,
    pub fold: usize,
    /// Which of several outcomes it is of; zero if there is only one.
    #[serde(default)]
    pub outcome: usize,
    pub truth: usize,
    pub predicted: usize,
    /// One for each class.
    pub probabilities: Vec<f64>,
}

impl Prediction {
    /// Those of each outcome that has any.
    pub fn by_outcome(predictions: &[Self]) -> Vec<Vec<&Self>> {
        let mut sorted: Vec<&Self> = predictions.iter().collect();
        sorted.sort_by_key(|prediction| prediction.outcome);
        sorted.chunk_by(|a, b| a.outcome == b.outcome).map(Vec::from).collect()
    }
}
