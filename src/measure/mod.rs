//! How good predictions are, and how sure we can be of that.

mod classes;
mod cohorts;
mod continuous;
mod endpoint;
mod interval;
mod multi_label;
mod paired;
mod performance;
mod pooling;
mod risk;
mod rows;
mod scorecard;
mod stability;

pub use classes::ClassCall;
pub(crate) use cohorts::{mean_within_cohorts, restricted};
pub use continuous::{CalibrationGroup, Prognosis, ScoreCall};
pub(crate) use endpoint::Imagined;
pub use endpoint::{Endpoint, Merits, Prediction, Predictions, Scorecard};
pub use multi_label::LabelMeasures;
pub use performance::{ClassPerformance, Estimate, Measure, Performance};
pub use pooling::Pooled;
pub use risk::RiskAccuracy;
pub use scorecard::{Confusion, Ranking};
pub use stability::Stability;
pub(crate) use stability::selection_frequencies;
