//! Testing a procedure on patients that it has not seen.

mod clinical;
mod comparison;
mod experiment;
mod held_out;
mod learner;
mod permutation;
mod survival;
mod verdict;

pub use clinical::{ClinicalError, covariates, offered_covariates};
pub use comparison::{Compared, Comparison, Entry, bias_corrected};
pub use experiment::{Experiment, Fold};
pub use held_out::{Baseline, BaselineKind, HeldOut, PanelSize, Role};
pub use learner::Learnable;
pub(crate) use permutation::PermutationTest;
pub use permutation::SIGNIFICANCE;
pub use survival::Survival;
pub use verdict::{Qualification, Standing, Verdict};
