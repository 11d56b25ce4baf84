//! Several yes/no outcomes, asked of the same samples.

use super::{Cohort, Labels, Outcome, Question, QuestionError, Target};
use serde::{Deserialize, Serialize};

pub const MOST_OUTCOMES: usize = 200;

/// An outcome after the first. Its fields mean what they do in a [`Question`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FurtherOutcome {
    pub outcome: String,
    pub threshold: Option<f64>,
    pub positive: Option<String>,
}

impl Question {
    pub fn has_several_outcomes(&self) -> bool {
        !self.further.is_empty()
    }

    pub fn outcome_names(&self) -> Vec<&str> {
        let further = self.further.iter().map(|further| further.outcome.as_str());
        [self.outcome.as_str()].into_iter().chain(further).collect()
    }

    /// The same question of each outcome alone.
    pub fn each_outcome(&self) -> Vec<Self> {
        let first = Self { further: vec![], ..self.clone() };
        let alone = |FurtherOutcome { outcome, threshold, positive }| Self {
            outcome,
            threshold,
            positive,
            classes: vec![],
            ..first.clone()
        };
        [first.clone()].into_iter().chain(self.further.iter().cloned().map(alone)).collect()
    }
}

impl Target {
    /// Keeps the samples that have every outcome.
    pub(super) fn of_several(cohort: &Cohort, question: &Question) -> Result<Self, QuestionError> {
        if question.further.len() >= MOST_OUTCOMES {
            return Err(QuestionError::TooManyOutcomes(question.further.len() + 1));
        }
        let (mut names, mut each) = (vec![], vec![]);
        for alone in question.each_outcome() {
            let column = cohort.required_column(&alone.outcome)?.name.clone();
            let target = Self::new(cohort, &alone)?;
            if names.contains(&column) {
                return Err(QuestionError::OutcomeTwice(column));
            } else if target.response.is_some() {
                let levels = cohort.required_column(&column)?.levels().len();
                return Err(QuestionError::NotYesOrNo { column, levels });
            } else if let levels @ 3.. = target.class_names.len() {
                return Err(QuestionError::NotYesOrNo { column, levels });
            }
            names.push(column);
            each.push(target);
        }
        let mut samples = each[0].samples.clone();
        samples.retain(|sample| each.iter().all(|t| t.samples.binary_search(sample).is_ok()));
        let shared = |target: &Self| {
            let places = samples.iter().flat_map(|sample| target.samples.binary_search(sample));
            target.labels.subset(&places.collect::<Vec<_>>())
        };
        let outcomes = each.iter().flat_map(|target| shared(target).outcomes).collect();
        let first = each.remove(0);
        Ok(Self {
            labels: Labels { outcomes, ..shared(&first) },
            further: each.into_iter().map(|target| target.class_names).collect(),
            without_outcome: first.without_outcome + first.samples.len() - samples.len(),
            samples,
            ..first
        })
    }

    /// The samples and classes of each outcome alone.
    pub fn each_outcome(&self) -> impl Iterator<Item = Self> {
        let names = [&self.class_names].into_iter().chain(&self.further);
        names.zip(self.labels.each_outcome()).map(|(names, labels)| Self {
            class_names: names.clone(),
            further: vec![],
            samples: self.samples.clone(),
            labels,
            ..Self::default()
        })
    }
}
