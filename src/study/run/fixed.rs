//! A published signature beside the held-out predictions.

use super::Run;
use crate::measure::Prediction;
use crate::validate::{FixedResult, Learnable};

impl<Y: Learnable> Run<'_, Y> {
    pub(super) fn compare_fixed(&self, held_out: &[Prediction<Y::Call>]) -> Option<FixedResult> {
        let Self { study, experiment, .. } = *self;
        let signature = study.fixed.as_ref()?;
        let scores = signature.scores(experiment.profiles, experiment.samples.iter().copied());
        let (cohorts, seed) = (&study.membership.names, self.task.seed.named("intervals"));
        FixedResult::measure(signature, experiment.outcome, &scores, held_out, cohorts, seed)
    }
}
