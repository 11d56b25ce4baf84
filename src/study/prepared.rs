//! The matrix after the steps that need one sample alone, and its checks.

use crate::checks::Checks;
use crate::cohort::Cohort;
use crate::prepare::{Preparation, Profiles};
use std::sync::OnceLock;

/// Each is worked out when first needed, so that checking the data and every run on it can share
/// the work. One value serves one cohort and one preparation.
#[derive(Default)]
pub struct Prepared {
    profiles: OnceLock<Profiles>,
    checks: OnceLock<Checks>,
}

impl Prepared {
    pub(super) fn profiles(&self, cohort: &Cohort, preparation: Preparation) -> &Profiles {
        self.profiles.get_or_init(|| Profiles::prepare(cohort, preparation))
    }

    pub fn checks(&self, cohort: &Cohort, preparation: Preparation) -> &Checks {
        self.checks.get_or_init(|| Checks::of_prepared(cohort, self.profiles(cohort, preparation)))
    }
}
