//! Each cohort's own held-out figures, and whether the signature transfers between them.

use super::Study;
use crate::cohort::Design;
use crate::measure::{Prediction, restricted};
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::{Resampling, can_leave_cohorts_out};
use crate::study::transfer::effects;
use crate::study::{CohortResult, Findings, Transfer};
use crate::validate::{Experiment, HeldOut, Learnable, Role};

impl Study<'_> {
    pub(super) fn compare_cohorts<Y: Learnable>(
        &self,
        findings: &mut Findings,
        experiment: Experiment<Y>,
        held_out: &HeldOut<Y>,
        task: Task,
    ) -> Result<(), Cancelled> {
        let (membership, outcome) = (&self.membership, experiment.outcome);
        if membership.names.is_empty() {
            return Ok(());
        }
        let informative = outcome.informative_cohorts();
        let measure = |predictions: &[Prediction<Y::Call>], samples: &Vec<usize>| {
            let (outcome, predictions) = restricted(outcome, predictions, samples);
            (informative.contains(samples) && !predictions.is_empty())
                .then(|| self.measure(&outcome, &predictions))
        };
        let (predictions, crossed) = (held_out.predictions(), self.cross(experiment, task)?);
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
        results.transfer = Some(match membership.is_confounded {
            true => Transfer::confounded(),
            false => {
                Transfer::judge(&results.cohorts, self.resampling == Resampling::LeaveCohortOut)
            }
        });
        Ok(())
    }

    /// Of two cohorts, what a model from each alone says of the other.
    fn cross<Y: Learnable>(
        &self,
        experiment: Experiment<Y>,
        task: Task,
    ) -> Result<Vec<Prediction<Y::Call>>, Cancelled> {
        let outcome = experiment.outcome;
        if outcome.design().by_cohort().len() != 2 || !can_leave_cohorts_out(outcome) {
            return Ok(vec![]);
        }
        let splitter = Resampling::LeaveCohortOut.splitter(&self.target.labels, task.seed);
        let stage = Stage::begin("Testing each cohort from the other", 2, task.watcher);
        let crossed = HeldOut::run(
            experiment,
            splitter,
            &self.recipe,
            Role::Rival,
            &stage,
            task.named("crossed"),
        )?;
        Ok(crossed.predictions().to_vec())
    }
}
