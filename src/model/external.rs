//! External validation: a locked model's calls against the true classes of new samples.

use super::new_cohorts::{design, intervals_seed, predictions, validate_each};
use super::{Call, CohortValidation, LockedModel, OutcomeDefinition, ScoreError, ScoredSample};
use crate::cohort::{ClassRule, Cohort, FollowUp, FollowUpAccount, Labels, Question};
use crate::measure::{ClassCall, Performance, Prediction};
use crate::stats::sets::repeats;

#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    /// The class of each sample, where it has one of the model's.
    pub truth: Vec<Option<usize>>,
    /// Of the samples that have both a class and a call.
    pub predictions: Vec<Prediction>,
    /// Absent unless every class is among them.
    pub performance: Option<Performance>,
    /// The positive class's share by the Kaplan-Meier estimate, where some were lost before a horizon.
    pub weighted_share: Option<f64>,
    /// How many samples were left out for coming from the patients that the model was trained on.
    pub training_patients: usize,
    /// Samples that have a class and no call.
    pub unscored: usize,
    /// Empty unless the samples come from several.
    pub cohorts: Vec<CohortValidation>,
    /// How these patients' status and times were read, for an outcome over time.
    pub follow_up: Option<FollowUpAccount>,
}

impl Validation {
    pub(super) fn measure(
        model: &LockedModel,
        place: usize,
        cohort: &Cohort,
        question: &Question,
        samples: &[ScoredSample],
        training_patients: usize,
    ) -> Result<Self, ScoreError> {
        let outcome = &model.outcomes[place];
        let (truth, follow_up) = true_classes(outcome, cohort, question)?;
        let patients = cohort.related(question, &repeats(truth.iter().copied()))?.patients;
        let call = |sample: usize| {
            let (Call { class, probabilities, .. }, truth) =
                samples[sample].calls.get(place).zip(truth[sample])?;
            Some(ClassCall { truth, predicted: *class, probabilities: probabilities[..].into() })
        };
        let tested = Vec::from_iter((0..samples.len()).filter(|&it| call(it).is_some()));
        let predictions = predictions(tested.iter().flat_map(|&it| call(it)));
        let classes = predictions.iter().map(|it| it.call.truth).collect();
        let labels =
            Labels::new(classes, outcome.classes.len(), design(cohort, &patients, &tested));
        let cohorts = validate_each(cohort, samples, &truth, (&labels, &predictions));
        let unscored = samples
            .iter()
            .zip(&truth)
            .filter(|(it, truth)| truth.is_some() && it.is_unscored())
            .count();
        let measure = || Performance::within_cohorts(&predictions, &labels, intervals_seed());
        let performance = (!labels.counts().contains(&0)).then(measure);
        Ok(Self {
            truth,
            predictions,
            performance,
            weighted_share: weighted_share(outcome, cohort, question),
            training_patients,
            unscored,
            cohorts,
            follow_up,
        })
    }
}

fn weighted_share(
    outcome: &OutcomeDefinition,
    cohort: &Cohort,
    question: &Question,
) -> Option<f64> {
    let trained = outcome.follow_up.as_ref()?;
    let risk = trained.read_new_cohort(&outcome.name, cohort, question).ok()??.risk_by_horizon()?;
    Some(if outcome.classes[1].name == trained.class_names()[1] { risk } else { 1.0 - risk })
}

/// A value means the class that the question says, or else the one that it meant in training.
/// Follow-up is read afresh, and comes with an account of how.
pub(super) fn true_classes(
    outcome: &OutcomeDefinition,
    cohort: &Cohort,
    question: &Question,
) -> Result<(Vec<Option<usize>>, Option<FollowUpAccount>), ScoreError> {
    let column = cohort.required_column(&question.outcome().name)?;
    let classes: Vec<&str> = outcome.classes.iter().map(|class| class.name.as_str()).collect();
    let owned = || classes.iter().map(|&name| name.into()).collect();
    let position = |name: &str| {
        let exact = classes.iter().position(|&class| class == name);
        exact.or_else(|| classes.iter().position(|class| class.eq_ignore_ascii_case(name)))
    };
    if let Some(rule) =
        question.outcome().classes.iter().find(|rule| position(&rule.name).is_none())
    {
        return Err(ScoreError::NoClass { name: rule.name.clone(), classes: owned() });
    }
    let read = |trained: &FollowUp| trained.read_new_cohort(&outcome.name, cohort, question);
    if let Some(survival) = outcome.follow_up.as_ref().map(read).transpose()?.flatten() {
        let names = survival.account.read_as.class_names();
        let class = |had_event: Option<bool>| position(&names[usize::from(had_event?)]);
        return Ok((survival.classes().into_iter().map(class).collect(), Some(survival.account)));
    }
    let class_of = |value: &str| {
        let holds =
            |rule: &&ClassRule| rule.levels.iter().any(|level| level.eq_ignore_ascii_case(value));
        let by_rule = |rules: &[ClassRule]| position(&rules.iter().find(holds)?.name);
        let by_split = || position(&Question::side_of(outcome.split_at?, value.parse().ok()?));
        by_rule(&question.outcome().classes)
            .or_else(|| position(value))
            .or_else(|| by_rule(&outcome.merged))
            .or_else(by_split)
    };
    let truth: Vec<Option<usize>> =
        column.values.iter().map(|value| class_of(value.as_deref()?)).collect();
    if truth.iter().all(Option::is_none) {
        let levels = column.levels().into_keys().take(10).map(String::from).collect();
        return Err(ScoreError::OtherLabels {
            column: column.name.clone(),
            classes: owned(),
            levels,
        });
    }
    Ok((truth, None))
}
