//! Which cohort each sample of a study belongs to.

use super::{Cohort, Outcome, Question, QuestionError, Target};
use std::collections::BTreeSet;

pub(crate) const MOST_COHORTS: usize = 50;
const UNNAMED: &str = "not stated";

/// Empty unless the samples come from two cohorts or more.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Membership {
    pub names: Vec<String>,
    /// For each sample of the study.
    pub cohorts: Vec<usize>,
    /// The cohort gives the outcome away, so nothing can be compared within one.
    pub is_confounded: bool,
}

impl Membership {
    /// Reads the cohorts of a target's samples, and enters them in its design. Where
    /// cohort and outcome coincide, the design keeps a single cohort, so that the study still runs.
    pub(crate) fn assign(
        data: &Cohort,
        question: &Question,
        target: &mut Target,
    ) -> Result<Self, QuestionError> {
        let samples = &target.samples;
        let Some(name) = question.cohort.as_ref().or(data.cohort_column.as_ref()) else {
            return Ok(Self::default());
        };
        let column = data.required_column(name)?;
        let name_of = |&sample: &usize| column.values[sample].as_deref().unwrap_or(UNNAMED);
        let names = Vec::from_iter(samples.iter().map(name_of).collect::<BTreeSet<_>>());
        match names.len() {
            ..2 => return Ok(Self::default()),
            2..=MOST_COHORTS => {}
            cohorts => {
                return Err(QuestionError::TooManyCohorts { column: column.name.clone(), cohorts });
            }
        }
        let cohorts: Vec<usize> =
            samples.iter().flat_map(|it| names.binary_search(&name_of(it))).collect();
        target.labels.design.cohorts.clone_from(&cohorts);
        let informative = target
            .continuous()
            .map_or_else(|| target.labels.informative_cohorts(), |it| it.informative_cohorts());
        let is_confounded = informative.is_empty();
        if is_confounded {
            target.labels.design.cohorts.fill(0);
        }
        let names = names.into_iter().map(String::from).collect();
        Ok(Self { names, cohorts, is_confounded })
    }
}
