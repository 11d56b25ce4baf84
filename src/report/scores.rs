//! What scoring new samples gives, whether with a model or with a published signature.

use super::fixed::{fixed_document, fixed_tsv};
use super::{Document, scored_document, scored_tsv};
use crate::cohort::{FollowUp, OutcomeKind};
use crate::measure::Performance;
use crate::model::{CohortValidation, FixedScores, LockedModel, Scored, Validation};
use serde_json::{json, to_string_pretty};

pub enum Scores {
    Model(Box<LockedModel>, Box<Scored>),
    Fixed(Box<FixedScores>),
}

impl Scores {
    pub fn document(&self) -> Document {
        match self {
            Self::Model(model, scored) => scored_document(model, scored),
            Self::Fixed(scores) => fixed_document(scores),
        }
    }

    /// The text of `scores.tsv`.
    pub fn table(&self) -> String {
        match self {
            Self::Model(model, scored) => scored_tsv(model, scored),
            Self::Fixed(scores) => fixed_tsv(scores),
        }
    }

    /// The text of `validation.json`, if the true outcomes are enough to measure anything.
    pub fn validation_json(&self) -> Option<String> {
        let json = match self {
            Self::Model(model, scored) => measures(model, scored)?.expect("every key is text"),
            Self::Fixed(scores) => {
                let result = scores.truth.as_ref()?.result.as_ref()?;
                let cohorts = result.cohorts.iter().map(|(name, it)| {
                    json!({ "name": name, "samples": it.samples, "performance": { "auc": it.fixed } })
                });
                let (auc, missing) = (result.overall.fixed, &result.signature.missing);
                format!(
                    "{:#}",
                    json!({ "auc": auc, "missing": missing, "cohorts": Vec::from_iter(cohorts) })
                )
            }
        };
        Some(json + "\n")
    }

    /// Every guess and repair in reading the files and matching their genes.
    pub fn notes(&self) -> &[String] {
        match self {
            Self::Model(_, scored) => &scored.notes,
            Self::Fixed(scores) => &scores.notes,
        }
    }

    /// A signature always does, since it makes no calls until it is calibrated.
    pub fn needs_calibration(&self) -> bool {
        match self {
            Self::Model(_, scored) => scored.needs_calibration(),
            Self::Fixed(_) => true,
        }
    }

    /// How the new patients' follow-up was read, if it was.
    pub fn read_as(&self) -> Option<&FollowUp> {
        let Self::Model(_, scored) = self else { return None };
        Some(&scored.follow_up()?.read_as)
    }
}

/// The measures of the one outcome, or a list with those of each.
fn measures(model: &LockedModel, scored: &Scored) -> Option<serde_json::Result<String>> {
    Some(match model.kind() {
        OutcomeKind::Classes => {
            let Validation { performance, unscored, cohorts, .. } = scored.validation()?;
            let (performance, foreign) = (performance.as_ref()?, scored.foreign());
            to_string_pretty(&Summary { performance, unscored: *unscored, foreign, cohorts })
        }
        OutcomeKind::Labels => {
            let each: Vec<_> = (model.outcomes.iter().zip(&scored.validations))
                .filter_map(|(outcome, it)| {
                    Some((&outcome.name, it.as_ref()?.performance.as_ref()?))
                })
                .map(|(name, performance)| json!({ "name": name, "performance": performance }))
                .collect();
            each.first().map(|_| to_string_pretty(&each))?
        }
        OutcomeKind::Survival | OutcomeKind::Number => {
            let validation = scored.score_validation.as_ref()?;
            let mut measures = json!(validation.performance.as_ref()?);
            if let Some(prognosis) = &validation.prognosis {
                measures["prognosis"] = json!(prognosis);
            }
            to_string_pretty(&measures)
        }
    })
}

#[derive(serde::Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    performance: &'a Performance,
    unscored: usize,
    foreign: usize,
    cohorts: &'a [CohortValidation],
}
