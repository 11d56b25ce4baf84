//! The last stage: whether chance, or something technical, could explain the result.

use super::Run;
use crate::checks::{Checks, Factor};
use crate::cohort::Design;
use crate::progress::{Cancelled, Stage};
use crate::study::verdict::about_as_well;
use crate::study::{Results, TransferFinding};
use crate::validate::{Experiment, Learnable, PermutationTest, Qualification};

/// One variable's result hardly depends on the folds.
const REPEATS_OF_A_FACTOR: usize = 2;

impl<Y: Learnable> Run<'_, Y> {
    pub(super) fn reach_verdict(
        &self,
        results: &mut Results,
        checks: &Checks,
    ) -> Result<(), Cancelled> {
        let Self { study, experiment, task } = *self;
        let test = PermutationTest {
            experiment,
            recipe: &study.recipe,
            resampling: &study.resampling,
            permutations: study.plan.permutations,
            held_out: (task.seed.named("folds"), task.named("held out")),
        };
        let (mut verdict, candidates) = test.run(task.named("verdict"))?;
        results.work.candidates += candidates;

        if let Some(what) = study.recipe.selector.fixed_by_hand() {
            verdict.qualifications.push(Qualification::FixedByHand { what: what.into() });
        }
        if study.membership.is_confounded {
            verdict.qualifications.push(Qualification::ConfoundedWithCohort);
        }
        let bar = results.performance.as_ref().map(about_as_well);
        if let Some(bar) = bar.filter(|_| verdict.signal != Some(false)) {
            for factor in checks.factors(&study.dataset.cohort, &study.plan.question, &study.target)
            {
                verdict.qualifications.extend(self.confounding(&factor, bar)?);
            }
        }
        results.verdict = verdict;
        results.conclude(study.splitter().count_splits());
        // Without a signal there is nothing to transfer.
        let judged = results.transfer.as_mut().filter(|it| !it.pooled.is_empty());
        if let Some(transfer) = judged.filter(|_| results.verdict.standing.is_negative()) {
            transfer.finding = TransferFinding::NotShown;
        }
        Ok(())
    }

    /// Tests a technical factor alone on the same folds, as the clinical variables are.
    fn confounding(&self, factor: &Factor, bar: f64) -> Result<Option<Qualification>, Cancelled> {
        let Self { study, experiment, task } = *self;
        let mut covariates = factor.covariates(experiment.samples);
        covariates.retain(|values| {
            values.iter().flatten().any(|it| Some(it) != values.iter().flatten().next())
        });
        if covariates.is_empty() {
            return Ok(None);
        }
        let design = Design { covariates, ..experiment.outcome.design().clone() };
        let outcome = &experiment.outcome.with_design(design);
        let splits = &study.splitter().of_repeats(0..REPEATS_OF_A_FACTOR);
        let stage = Stage::begin("Checking batches and depth", splits.len(), task.watcher);
        let folds =
            Experiment { outcome, ..experiment }.in_folds(splits, &stage, task, |fold, task| {
                fold.predict(&fold.training.outcome().fit_clinical(task.seed))
            })?;
        let performance = self.measure(outcome, &folds.concat());
        let alone = performance.headline().1;
        let is_rival = performance.beats_chance() && alone.estimate >= bar;
        Ok(is_rival.then(|| Qualification::Confounded { by: factor.what.clone(), alone }))
    }
}
