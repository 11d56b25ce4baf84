//! A study's locked model, and the scoring of new samples with it.

mod continuous;
mod external;
mod locked;
mod overlap;
mod reading;
mod scoring;

pub use crate::dataset::{NoSharedGenes, shared_genes};
pub use continuous::ScoreValidation;
pub use external::Validation;
pub use locked::{Decision, LockedModel, OutcomeDefinition};
pub use reading::ScoreError;
pub use scoring::{Call, Flag, Scored, ScoredSample};

pub const RESEARCH_USE: &str = "For research use only. Not for diagnosis or treatment decisions.";
