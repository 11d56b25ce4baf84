//! What only a study of the time to an event adds to the held-out folds.

use super::Study;
use crate::cohort::Continuous;
use crate::measure::Prognosis;
use crate::progress::{Cancelled, Task};
use crate::study::Findings;
use crate::validate::{Experiment, HeldOut};

impl Study<'_> {
    pub(super) fn complete_continuous(
        &self,
        findings: &mut Findings,
        experiment: Experiment<Continuous>,
        _: &HeldOut<Continuous>,
        _: Task,
        on_partial: &dyn Fn(&Findings),
    ) -> Result<(), Cancelled> {
        findings.results.prognosis =
            Prognosis::measure(experiment.outcome, findings.predictions.scores());
        on_partial(findings);
        Ok(())
    }
}
