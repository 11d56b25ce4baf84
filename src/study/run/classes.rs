//! What only a study of classes adds to the held-out folds.

use super::Run;
use crate::cohort::Labels;
use crate::papers::{Published, asks_to_compare};
use crate::prepare::{Preparation, Profiles, Scale};
use crate::progress::Cancelled;
use crate::study::{Findings, LabelResult, MultiLabel, Protocol, Results};
use crate::validate::{CutoffResult, Experiment, HeldOut, Survival};

impl Run<'_, Labels> {
    pub(super) fn complete_classes(
        &self,
        findings: &mut Findings,
        held_out: &HeldOut,
        on_partial: &dyn Fn(&Findings),
    ) -> Result<(), Cancelled> {
        let Self { study, experiment, task } = *self;
        let (results, seed) = (&mut findings.results, task.seed.named("censored"));
        results.survival =
            Survival::held_out(experiment, study.splitter(), held_out, &study.target, seed);
        let measure = |own: &[_]| self.measure(experiment.outcome, own);
        results.cutoff = CutoffResult::held_out(study.plan.aim, held_out, measure);
        if let outcomes @ 2.. = experiment.outcome.outcomes.len() {
            let predictions = findings.predictions.classes();
            results.labels = LabelResult::each(results, predictions, measure);
            results.multi_label = Some(MultiLabel::measure(held_out, outcomes));
        }
        on_partial(findings);

        let Results { paper, work, .. } = &mut findings.results;
        work.candidates += paper.compare(experiment, study.splitter(), &study.recipe, task)?;
        let asked =
            study.recipe.method.published.filter(|_| study.plan.protocol == Protocol::Published);
        if let Some(protocol) = asked {
            let as_given = Preparation { scale: Some(Scale::AsGiven), ..Default::default() };
            let raw = Profiles::prepare(&study.dataset.cohort, as_given);
            let profiles = &raw.with_candidates(study.candidates.features.clone());
            let raw = Experiment { profiles, outcome: &study.target.labels, ..experiment };
            let (published, candidates) =
                Published::run(protocol, raw, &study.recipe, task.named("published"))?;
            paper.published = Some(published);
            work.candidates += candidates;
        }
        if asked.is_some() || asks_to_compare(&study.recipe) {
            on_partial(findings);
        }
        Ok(())
    }
}
