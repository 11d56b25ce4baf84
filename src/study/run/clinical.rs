//! The clinical variables beside the genes: the paired gain, and a model that holds both.

use super::Run;
use crate::measure::Estimate;
use crate::study::added_value::{Regressand, adjusted_effect};
use crate::study::{AddedValue, Findings, MissingValues};
use crate::validate::{BaselineKind, HeldOut, Learnable, fit_combination};

impl<Y: Learnable + Regressand> Run<'_, Y> {
    pub(super) fn weigh_against_clinic(&self, findings: &mut Findings, held_out: &HeldOut<Y>) {
        let Self { study, experiment, task } = *self;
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
            adjusted_effect: adjusted_effect(experiment.outcome, &held_out.predictions),
            missing: study
                .plan
                .clinical
                .iter()
                .filter_map(|name| self.missing_values(name))
                .collect(),
        });
        if study.plan.preparation.adjust {
            experiment.on_all(|all| {
                let combination =
                    fit_combination(&study.recipe, &all.training, task.named("signature"));
                if let Some(adjustment) = all.adjustment {
                    findings.pipeline.include_clinical(
                        study.covariates.clone(),
                        adjustment,
                        combination,
                    );
                }
            });
        }
    }

    fn missing_values(&self, name: &str) -> Option<MissingValues> {
        let study = self.study;
        let (column, membership) = (study.dataset.cohort.column(name)?, &study.membership);
        let numbers = column.numbers();
        let has_value = |&sample: &usize| {
            numbers.as_ref().map_or(column.values[sample].is_some(), |it| it[sample].is_some())
        };
        let has_none = |(cohort, _): &(usize, &String)| {
            let mut samples = study.target.samples.iter().zip(&membership.cohorts);
            !samples.any(|(sample, own)| own == cohort && has_value(sample))
        };
        let samples = study.target.samples.iter().filter(|sample| !has_value(sample)).count();
        let cohorts =
            membership.names.iter().enumerate().filter(has_none).map(|(_, name)| name.clone());
        (samples > 0).then(|| MissingValues {
            column: column.name.clone(),
            samples,
            cohorts: cohorts.collect(),
        })
    }
}
