//! A study's locked model, and the scoring of new samples with it.

mod admission;
mod assay;
mod continuous;
mod external;
mod fixed;
mod local;
mod locked;
mod new_cohorts;
mod reading;
mod scoring;

pub use admission::{Flag, Foreign};
pub(crate) use assay::samples_to_calibrate;
pub use assay::{AssayGenes, Entry, Formula, NoFormula};
pub use continuous::ScoreValidation;
pub use external::Validation;
pub use fixed::{FixedError, FixedScores, FixedTruth, score_fixed};
pub(crate) use local::separation_error;
pub use local::{CalibrationError, LocalCalibration, ThresholdError};
pub use locked::{Decision, LockedModel, OutcomeDefinition};
pub use new_cohorts::CohortValidation;
pub(crate) use new_cohorts::threshold_has_moved;
pub use reading::ScoreError;
pub use scoring::{Call, Scored, ScoredSample};

pub const RESEARCH_USE: &str = "For research use only. Not for diagnosis or treatment decisions.";
