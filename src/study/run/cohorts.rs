//! Each cohort's own held-out figures, and whether the signature transfers between them.

use super::Run;
use crate::cohort::Design;
use crate::measure::{Prediction, restricted};
use crate::progress::{Cancelled, Stage};
use crate::resample::{Resampling, can_leave_cohorts_out};
use crate::study::transfer::effects;
use crate::study::{CohortResult, Findings, Transfer, TransferFinding};
use crate::validate::{HeldOut, Learnable, Role};

impl<Y: Learnable> Run<'_, Y> {
    pub(super) fn compare_cohorts(
        &self,
        findings: &mut Findings,
        held_out: &HeldOut<Y>,
    ) -> Result<(), Cancelled> {
        let Self { study, experiment, .. } = *self;
        let (membership, outcome) = (&study.membership, experiment.outcome);
        if membership.names.is_empty() {
            return Ok(());
        }
        let informative = outcome.informative_cohorts();
        let measure = |predictions: &[Prediction<Y::Call>], samples: &Vec<usize>| {
            let (outcome, predictions) = restricted(outcome, predictions, samples);
            (informative.contains(samples) && !predictions.is_empty())
                .then(|| self.measure(&outcome, &predictions))
        };
        let (predictions, crossed) = (&held_out.predictions, self.cross()?);
        let design = Design { cohorts: membership.cohorts.clone(), ..outcome.design().clone() };
        let results = &mut findings.results;
        results.cohorts = experiment.on_all(|all| {
            let (training, genes) = (all.training.by_stratum(), &findings.pipeline.predictor.genes);
            let result = |(name, samples): (&String, Vec<usize>)| CohortResult {
                name: name.clone(),
                samples: samples.len(),
                patients: design.subset(&samples).by_patient().len(),
                performance: measure(predictions, &samples),
                from_other: measure(&crossed, &samples),
                effects: effects(&training, genes, &samples),
            };
            membership.names.iter().zip(design.by_cohort()).map(result).collect()
        });
        let were_left_out = study.resampling == Resampling::LeaveCohortOut;
        results.transfer = Some(match membership.is_confounded {
            true => Transfer { finding: TransferFinding::Confounded, pooled: Default::default() },
            false => Transfer::judge(&results.cohorts, were_left_out),
        });
        Ok(())
    }

    /// Of two cohorts, what a model from each alone says of the other.
    fn cross(&self) -> Result<Vec<Prediction<Y::Call>>, Cancelled> {
        let Self { study, experiment, task } = *self;
        let outcome = experiment.outcome;
        if outcome.design().by_cohort().len() != 2 || !can_leave_cohorts_out(outcome) {
            return Ok(vec![]);
        }
        let splitter = Resampling::LeaveCohortOut.splitter(&study.target.labels, task.seed);
        let stage = Stage::begin("Testing each cohort from the other", 2, task.watcher);
        let crossed = HeldOut::run(
            experiment,
            splitter,
            &study.recipe,
            Role::Rival,
            &stage,
            task.named("crossed"),
        )?;
        Ok(crossed.predictions.to_vec())
    }
}
