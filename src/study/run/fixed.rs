//! A published signature beside the held-out predictions.

use super::Study;
use crate::measure::Prediction;
use crate::validate::{Experiment, FixedResult, Rankable};

impl Study<'_> {
    pub(super) fn compare_fixed<Y: Rankable>(
        &self,
        experiment: Experiment<Y>,
        held_out: &[Prediction<Y::Call>],
    ) -> Option<FixedResult> {
        let signature = self.fixed.as_ref()?;
        let scores = signature.scores(experiment.profiles, experiment.samples.iter().copied());
        let (cohorts, seed) = (&self.membership.names, self.intervals_seed());
        FixedResult::measure(signature, experiment.outcome, &scores, held_out, cohorts, seed)
    }
}
