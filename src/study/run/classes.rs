//! What only a study of classes adds to the held-out folds.

use super::Study;
use crate::papers::{Published, asks_to_compare};
use crate::prepare::{Preparation, Profiles, Scale};
use crate::progress::{Cancelled, Task};
use crate::study::{Findings, LabelResult, MultiLabel, Protocol, Results};
use crate::validate::{CutoffResult, Experiment, HeldOut, Survival};

impl Study<'_> {
    pub(super) fn complete_classes(
        &self,
        findings: &mut Findings,
        experiment: Experiment,
        held_out: &HeldOut,
        task: Task,
        on_partial: &dyn Fn(&Findings),
    ) -> Result<(), Cancelled> {
        let (results, seed) = (&mut findings.results, task.seed.named("censored"));
        results.survival =
            Survival::held_out(experiment, self.splitter(), held_out, &self.target, seed);
        let measure = |own: &[_]| self.measure(experiment.outcome, own);
        results.cutoff = CutoffResult::held_out(self.plan.aim, held_out, measure);
        if let outcomes @ 2.. = experiment.outcome.outcomes.len() {
            let predictions = findings.predictions.classes();
            results.labels = LabelResult::each(results, predictions, measure);
            results.multi_label = Some(MultiLabel::measure(held_out, outcomes));
        }
        on_partial(findings);

        let Results { paper, work, .. } = &mut findings.results;
        work.candidates += paper.compare(experiment, self.splitter(), &self.recipe, task)?;
        let asked =
            self.recipe.method.published.filter(|_| self.plan.protocol == Protocol::Published);
        if let Some(protocol) = asked {
            let as_given = Preparation { scale: Some(Scale::AsGiven), ..Default::default() };
            let raw = Profiles::prepare(&self.dataset.cohort, as_given);
            let profiles = &raw.with_candidates(self.candidates.features.clone());
            let raw = Experiment { profiles, outcome: &self.target.labels, ..experiment };
            let (published, candidates) =
                Published::run(protocol, raw, &self.recipe, task.named("published"))?;
            paper.published = Some(published);
            work.candidates += candidates;
        }
        if asked.is_some() || asks_to_compare(&self.recipe) {
            on_partial(findings);
        }
        Ok(())
    }
}
