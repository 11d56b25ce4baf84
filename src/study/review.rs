//! The checks of the data, as they bear on a plan.

use super::Plan;
use crate::checks::{Asked, Checks, Record};
use crate::cohort::{Cohort, Target};

impl Plan {
    /// A question that has no usable outcome yet gets the checks that need none.
    pub(crate) fn review(&self, checks: &Checks, cohort: &Cohort) -> Record {
        let target = Target::new(cohort, &self.question).ok();
        let asked = target.as_ref().map(|target| Asked {
            target,
            patients_by_class: self.patients_by_class(target),
            folds: self.folds,
            patients_needed: self.patients_needed(target),
        });
        checks.review(cohort, &self.question, asked)
    }
}
