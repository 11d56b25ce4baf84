//! The checks of the data, as they bear on a plan.

use super::Plan;
use crate::checks::{Checks, FEW_PATIENTS, Observation, Record};
use crate::cohort::{Cohort, Target};

impl Plan {
    /// A question that has no usable outcome yet gets the checks that need none.
    pub(crate) fn review(&self, checks: &Checks, cohort: &Cohort) -> Record {
        let target = Target::new(cohort, &self.question).ok();
        let mut record = checks.review(cohort, &self.question, target.as_ref());
        record.remarks.splice(..0, target.map(|target| self.class_sizes(&target)));
        record
    }

    fn class_sizes(&self, target: &Target) -> Observation {
        let names = |least| self.classes_below(target, least).into_iter().map(|it| it.0).collect();
        let (too_small, small) = (names(self.patients_needed(target)), names(FEW_PATIENTS));
        let patients = self.classes_below(target, usize::MAX);
        Observation::ClassSizes { patients, folds: self.folds, too_small, small }
    }
}
