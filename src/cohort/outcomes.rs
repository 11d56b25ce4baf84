//! Several yes/no outcomes, asked of the same samples.

use super::{Cohort, FollowUpError, Labels, Outcome, Question, QuestionError, Target};

pub(crate) const MOST_OUTCOMES: usize = 200;

impl Target {
    /// Keeps the samples that have every outcome.
    pub(super) fn of_several(cohort: &Cohort, question: &Question) -> Result<Self, QuestionError> {
        if question.follow_up.is_some() {
            return Err(FollowUpError::OtherClasses.into());
        } else if question.outcomes.len() > MOST_OUTCOMES {
            return Err(QuestionError::TooManyOutcomes(question.outcomes.len()));
        }
        let (mut names, mut each) = (vec![], vec![]);
        for outcome in &question.outcomes {
            let column = cohort.required_column(&outcome.name)?.name.clone();
            let alone = Question { outcomes: vec![outcome.clone()], ..question.clone() };
            let target = Self::new(cohort, &alone)?;
            if names.contains(&column) {
                return Err(QuestionError::OutcomeTwice(column));
            } else if !target.is_binary() {
                let values = cohort.required_column(&column)?.levels().len();
                let levels = target.response.as_ref().map_or(target.labels.class_count, |_| values);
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
        let outcome_classes = each.iter().map(|target| target.class_names().into()).collect();
        let first = each.swap_remove(0);
        Ok(Self {
            labels: Labels { outcomes, ..shared(&first) },
            outcome_classes,
            without_outcome: first.without_outcome + first.samples.len() - samples.len(),
            samples,
            ..first
        })
    }
}
