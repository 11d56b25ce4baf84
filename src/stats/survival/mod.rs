//! Statistics of the time to an event.

mod censoring;
mod concordance;
mod cox;
mod kaplan_meier;
mod risk_sets;
mod schoenfeld;
mod score_test;

pub use censoring::{Censoring, brier_score, had_event_by};
pub use concordance::{Concordance, Pairs};
pub use cox::{Cox, PartialLikelihood};
pub use kaplan_meier::{LogRank, Step, kaplan_meier};
pub(crate) use kaplan_meier::{at_risk, step_at};
pub use risk_sets::RiskSets;
pub use schoenfeld::ProportionalHazards;
pub use score_test::score_tests;

/// How long a patient was followed, and whether that ended in the event.
pub type Observation = (f64, bool);
