//! External validation: a locked model's calls against the true classes of new samples.

use super::new_cohorts::{cohort_places, validate_each};
use super::{CohortValidation, LockedModel, OutcomeDefinition, ScoreError, ScoredSample};
use crate::cohort::{ClassRule, Cohort, Design, FollowUp, FollowUpAccount, Labels, Question};
use crate::measure::{ClassCall, Performance, Prediction};
use crate::stats::Seed;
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
    /// Most of the samples come from the patients that the model was trained on.
    pub seen_in_training: bool,
    /// Otherwise, how many samples were left out for coming from them.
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
        seen_in_training: bool,
    ) -> Result<Self, ScoreError> {
        let outcome = &model.outcomes[place];
        let (truth, follow_up) = true_classes(outcome, cohort, question)?;
        let patients = cohort.related(question, &repeats(truth.iter().copied()))?.patients;
        let cohort_of = cohort_places(cohort);
        let (mut classes, mut design) = (vec![], Design::default());
        let mut predictions = vec![];
        for (at, (sample, &truth)) in samples.iter().zip(&truth).enumerate() {
            if let Some((call, truth)) = sample.calls.get(place).zip(truth) {
                let (sample, predicted, probabilities) =
                    (classes.len(), call.class, call.probabilities.clone());
                predictions.push(Prediction {
                    sample,
                    repeat: 0,
                    fold: 0,
                    outcome: 0,
                    call: ClassCall { truth, predicted, probabilities: probabilities.into() },
                });
                classes.push(truth);
                design.patients.push(patients[at]);
                design.cohorts.push(cohort_of[at]);
            }
        }
        let labels = Labels::new(classes, outcome.classes.len(), design);
        let seed = Seed::new(1).named("intervals");
        let cohorts = validate_each(cohort, samples, &truth, (&labels, &predictions), seed);
        let unscored = samples
            .iter()
            .zip(&truth)
            .filter(|(it, truth)| truth.is_some() && it.is_unscored())
            .count();
        let measure = || Performance::within_cohorts(&predictions, &labels, seed);
        let performance = (!labels.counts().contains(&0)).then(measure);
        Ok(Self {
            truth,
            predictions,
            performance,
            weighted_share: weighted_share(outcome, cohort, question),
            seen_in_training,
            training_patients: 0,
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
