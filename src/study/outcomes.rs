//! What a study of several outcomes adds to one of a single outcome.

use super::{ClassSummary, Plan, Results, StudyError};
use crate::catalogue::MULTI_LABEL;
use crate::measure::{LabelMeasures, Performance, Prediction};
use crate::validate::{BaselineKind, HeldOut};
use serde::{Deserialize, Serialize};

/// One of several outcomes, held out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelResult {
    pub name: String,
    pub positive: String,
    /// The share of samples in the positive class.
    pub base_rate: f64,
    pub performance: Performance,
}

/// All the outcomes together, held out.
#[derive(Clone, Debug, PartialEq)]
pub struct MultiLabel {
    pub measures: LabelMeasures,
    pub baselines: Vec<(BaselineKind, LabelMeasures)>,
}

impl LabelResult {
    pub(super) fn each(
        Results { plan, data, .. }: &Results,
        predictions: &[Prediction],
        measure: impl Fn(&[Prediction]) -> Performance,
    ) -> Vec<Self> {
        let outcomes = plan.question.outcome_names().into_iter().zip(&data.outcomes);
        let result =
            |((name, classes), own): ((&str, &Vec<ClassSummary>), Vec<&Prediction>)| Self {
                name: name.into(),
                positive: classes[1].name.clone(),
                base_rate: classes[1].samples as f64 / data.samples as f64,
                performance: measure(&own.into_iter().cloned().collect::<Vec<_>>()),
            };
        outcomes.zip(Prediction::by_outcome(predictions)).map(result).collect()
    }
}

impl MultiLabel {
    pub(super) fn measure(held_out: &HeldOut, outcomes: usize) -> Self {
        let measure = |predictions: &[Prediction]| LabelMeasures::of(predictions, outcomes);
        Self {
            measures: measure(&held_out.predictions),
            baselines: held_out.measure_baselines(measure),
        }
    }
}

impl Plan {
    /// Fills in the defaults for several outcomes, and refuses what needs a single one.
    pub(super) fn fit_to_several_outcomes(&mut self) -> Result<(), StudyError> {
        self.request.method.get_or_insert_with(|| MULTI_LABEL.id.into());
        let single = [
            (!self.clinical.is_empty(), "A clinical baseline"),
            (self.prevalence.is_some(), "A prevalence"),
            (!self.enrichment.get_or_insert_default().is_empty(), "Enrichment"),
        ];
        let asked = single.into_iter().find(|(asked, _)| *asked);
        asked.map_or(Ok(()), |(_, name)| Err(StudyError::NeedsOneOutcome(name)))
    }
}
