//! The clinical variables beside the genes: the paired gain, and a model that holds both.

use super::Study;
use crate::measure::Estimate;
use crate::progress::Task;
use crate::study::added_value::{Regressand, adjusted_effect};
use crate::study::{AddedValue, Findings, MissingValues};
use crate::validate::{BaselineKind, Experiment, HeldOut, Learnable, fit_combination};

impl Study<'_> {
    pub(super) fn weigh_against_clinic<Y: Learnable + Regressand>(
        &self,
        findings: &mut Findings,
        experiment: Experiment<Y>,
        held_out: &HeldOut<Y>,
        task: Task,
    ) {
        let kinds = [BaselineKind::ClinicalWithSignature, BaselineKind::Clinical];
        let [Some(both), Some(clinical)] = kinds.map(|kind| held_out.baseline(kind)) else {
            return;
        };
        findings.results.added_value = Some(AddedValue {
            gain: Estimate::paired_gain(
                experiment.outcome,
                [both, clinical],
                experiment.outcome.headline_measure(),
                task.seed.named("gain"),
            ),
            adjusted_effect: adjusted_effect(experiment.outcome, held_out.predictions()),
            missing: self
                .plan
                .clinical
                .iter()
                .filter_map(|name| self.missing_values(name))
                .collect(),
        });
        if self.plan.preparation.adjust {
            experiment.on_all(|all| {
                let combination =
                    fit_combination(&self.recipe, &all.training, task.named("signature"));
                if let Some(adjustment) = all.adjustment {
                    findings.pipeline.include_clinical(
                        self.covariates.clone(),
                        adjustment,
                        combination,
                    );
                }
            });
        }
    }

    fn missing_values(&self, name: &str) -> Option<MissingValues> {
        let (column, membership) = (self.dataset.cohort.column(name)?, &self.membership);
        let numbers = column.numbers();
        let has_value = |&sample: &usize| {
            numbers.as_ref().map_or(column.values[sample].is_some(), |it| it[sample].is_some())
        };
        let has_none = |(cohort, _): &(usize, &String)| {
            let mut samples = self.target.samples.iter().zip(&membership.cohorts);
            !samples.any(|(sample, own)| own == cohort && has_value(sample))
        };
        let samples = self.target.samples.iter().filter(|sample| !has_value(sample)).count();
        let cohorts =
            membership.names.iter().enumerate().filter(has_none).map(|(_, name)| name.clone());
        (samples > 0).then(|| MissingValues {
            column: column.name.clone(),
            samples,
            cohorts: cohorts.collect(),
        })
    }
}
