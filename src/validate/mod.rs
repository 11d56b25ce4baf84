//! Testing a procedure on patients that it has not seen.

mod combined;
mod comparison;
mod cutoff;
mod experiment;
mod fixed;
mod held_out;
mod learner;
mod learning_curve;
mod panel_size;
mod permutation;
mod survival;
mod verdict;

pub(crate) use combined::fit_combination;
pub use comparison::{Compared, Comparison, Entry, bias_corrected};
pub use cutoff::{CutoffResult, ZoneResult};
pub use experiment::{Experiment, Fold};
pub use fixed::{FixedResult, Pairing};
pub(crate) use held_out::Role;
pub use held_out::{Baseline, BaselineKind, HeldOut, PanelSize};
pub use learner::Learnable;
pub use learning_curve::{LearningCurve, LearningPoint};
pub(crate) use panel_size::fit_sized;
pub(crate) use permutation::PermutationTest;
pub use survival::Survival;
pub use verdict::{Qualification, Standing, Verdict};
