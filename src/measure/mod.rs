//! How good predictions are, and how sure we can be of that.

mod interval;
mod scorecard;
mod stability;

pub use interval::{ClassPerformance, Estimate, Performance};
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
    pub truth: usize,
    pub predicted: usize,
    /// One for each class.
    pub probabilities: Vec<f64>,
}
