//! A question, resolved against a cohort into classes and patients.

use super::follow_up::later_columns;
use super::negation::positivity;
use super::{
    ClassRule, Cohort, Column, Design, FollowUpAccount, FollowUpError, Followed, Horizon, Labels,
    MOST_COHORTS, MOST_OUTCOMES, OutcomeKind, Question, Related, Response, SampleFilter,
    SurvivalData, pick,
};
use crate::stats::sets::repeats;
use serde::{Deserialize, Serialize};

pub(crate) const MOST_CLASSES: usize = 30;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum QuestionError {
    #[error(transparent)]
    FollowUp(#[from] FollowUpError),
    #[error("There is no column “{name}”. {}", columns_on_offer(.available))]
    NoColumn { name: String, available: Vec<String> },
    #[error("“{column}” has no level “{level}”. Choose from: {}.", .available.join(", "))]
    NoLevel { column: String, level: String, available: Vec<String> },
    #[error(
        "“{0}” is not numeric, so it cannot be split at a threshold. Choose its levels instead."
    )]
    NotNumeric(String),
    #[error("The cohorts seem to spell “{column}” differently: {}, and {}. Say which values are the same, under Cohorts on the page or with --same-value; or name the classes, if they do differ.", .cohorts[0], .cohorts[1])]
    OtherSpelling { column: String, cohorts: [String; 2] },
    #[error("“{0}” is not numeric, so it is no number to predict. Choose a column of numbers.")]
    NoNumbers(String),
    #[error("“{level}” of “{column}” is in two classes. Keep it in one.")]
    LevelInTwoClasses { column: String, level: String },
    #[error(
        "“{0}” has fewer than two classes among the chosen samples. Choose another outcome, or more samples."
    )]
    OneClass(String),
    #[error(
        "“{column}” has {levels} different values, and at most {MOST_CLASSES} classes can be told apart. Give a threshold, merge levels or choose another outcome."
    )]
    TooManyClasses { column: String, levels: usize },
    #[error(
        "“{column}” has {levels} different values, and each of several outcomes must have two. Split it at a threshold, or leave it out."
    )]
    NotYesOrNo { column: String, levels: usize },
    #[error("“{0}” is among the outcomes twice. Name it once.")]
    OutcomeTwice(String),
    #[error(
        "There are {0} outcomes, and at most {MOST_OUTCOMES} can be studied together. Choose fewer."
    )]
    TooManyOutcomes(usize),
    #[error(
        "“{column}” has {cohorts} different values, and a study takes at most {MOST_COHORTS} cohorts. Choose the column that names the cohorts, or join some."
    )]
    TooManyCohorts { column: String, cohorts: usize },
}

fn columns_on_offer(names: &[String]) -> String {
    match names {
        [] => "Add a sample table that gives each sample's outcome.".into(),
        _ => format!("Choose from: {}.", names.join(", ")),
    }
}

/// The samples of a study and what is to be predicted of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The names of each outcome's classes. Of two, the second is the positive one.
    pub outcome_classes: Vec<Vec<String>>,
    /// Positions in the cohort, one for each label.
    pub samples: Vec<usize>,
    pub labels: Labels,
    /// The times or the numbers, where they are what is predicted. The classes are then their strata.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub response: Option<Response>,
    /// Who is who among all the cohort's samples.
    #[serde(skip)]
    pub related: Related,
    /// Samples of the subset that have no outcome.
    pub without_outcome: usize,
    /// Empty unless the question has a follow-up time.
    pub followed: Vec<Followed>,

    /// Columns that were filled in during follow-up.
    pub later_columns: Vec<String>,
    /// How the status and its times were read.
    pub follow_up: Option<FollowUpAccount>,
}

impl Target {
    pub fn new(cohort: &Cohort, question: &Question) -> Result<Self, QuestionError> {
        if question.has_several_outcomes() {
            return Self::of_several(cohort, question);
        }
        let outcome = cohort.required_column(&question.outcome().name)?;
        question.batch.iter().try_for_each(|name| cohort.required_column(name).map(drop))?;
        let mut samples: Vec<usize> = (0..cohort.samples.len()).collect();
        for filter in &question.subset {
            let kept = filter.keeps(cohort)?;
            samples.retain(|&sample| kept[sample]);
        }
        cohort.keep_tumours(question, outcome, &mut samples);
        if question.follow_up.is_none()
            && question.outcome().classes.is_empty()
            && question.outcome().threshold.is_none()
            && question.kind(outcome).is_classes()
        {
            cohort.check_spelling(outcome, &samples)?;
        }
        let survival = survival_data(cohort, outcome, question, &samples)?;
        let (response, strata) =
            Response::read(question, outcome, survival.as_ref(), &samples)?.unzip();
        let named: Vec<Option<String>> = match (strata, &survival) {
            (Some(strata), _) => strata,
            (None, Some(survival)) => {
                let names = survival.account.read_as.class_names();
                let name = |class: Option<bool>| Some(names[usize::from(class?)].clone());
                survival.classes().into_iter().map(name).collect()
            }
            (None, None) => class_of_each_sample(outcome, question)?,
        };
        let without_outcome = match &survival {
            Some(it) => {
                samples.iter().filter(|&&s| named[s].is_none()).count() - it.account.censored_early
            }
            None => samples.iter().filter(|&&sample| outcome.values[sample].is_none()).count(),
        };
        samples.retain(|&sample| named[sample].is_some());
        let present: Vec<&String> = samples.iter().flat_map(|&sample| &named[sample]).collect();
        let class_names = match &response {
            Some(response) => response.stratum_names().map(String::from).into(),
            None => ordered_classes(&present, outcome, question)?,
        };
        let classes = present.iter().flat_map(|&name| class_names.iter().position(|n| n == name));

        let related = cohort.related(question, &repeats(named.iter().map(Option::as_ref)))?;
        let patients = &related.patients;
        let times = survival.iter().flat_map(|it| it.times.iter().enumerate());
        let follow = |(sample, &time): (usize, &Option<_>)| {
            Some(Followed { sample, patient: patients[sample], time: time? })
        };
        let followed: Vec<Followed> = times.filter_map(follow).collect();
        let horizon = question
            .follow_up
            .as_ref()
            .and_then(|it| Horizon::new(it.horizon?, &followed, &samples));
        let design = Design { horizon, ..Design::with_patients(pick(patients, &samples)) };
        let labels = Labels::new(classes.collect(), class_names.len(), design);
        Ok(Self {
            outcome_classes: vec![class_names],
            samples,
            labels,
            response,
            without_outcome,
            followed,
            later_columns: later_columns(cohort, survival.as_ref()),
            follow_up: survival.map(|survival| survival.account),
            related,
        })
    }

    /// The classes of the first or only outcome.
    pub fn class_names(&self) -> &[String] {
        &self.outcome_classes[0]
    }

    /// Whether there is one outcome, of two classes.
    pub(crate) fn is_binary(&self) -> bool {
        self.kind() == OutcomeKind::Classes && self.labels.class_count == 2
    }
}

impl Question {
    /// The class of a number, where a numeric outcome is split at a threshold.
    pub(crate) fn side_of(threshold: f64, number: f64) -> String {
        format!("{} {threshold}", if number > threshold { "above" } else { "at most" })
    }
}

impl SampleFilter {
    /// Stands among the levels for the samples that have none.
    pub const BLANK: &str = "(blank)";

    /// Whether it keeps each sample of the cohort.
    pub(crate) fn keeps(&self, cohort: &Cohort) -> Result<Vec<bool>, QuestionError> {
        let column = cohort.required_column(&self.column)?;
        let (blank, typed): (Vec<_>, Vec<_>) =
            self.levels.iter().cloned().partition(|it| it == Self::BLANK);
        let levels = levels_as_written(column, &typed)?;
        let keeps = |value: &Option<String>| {
            value.as_deref().map_or(!blank.is_empty(), |it| levels.contains(&it))
        };
        Ok(column.values.iter().map(keeps).collect())
    }
}

impl Cohort {
    pub fn required_column(&self, name: &str) -> Result<&Column, QuestionError> {
        self.column(name).ok_or_else(|| QuestionError::NoColumn {
            name: name.into(),
            available: self.columns.iter().map(|column| column.name.clone()).collect(),
        })
    }
}

/// None unless the question is about follow-up.
fn survival_data(
    cohort: &Cohort,
    status: &Column,
    question: &Question,
    samples: &[usize],
) -> Result<Option<SurvivalData>, QuestionError> {
    let Some(follow_up) = &question.follow_up else { return Ok(None) };
    if question.outcome().threshold.is_some() || !question.outcome().classes.is_empty() {
        return Err(FollowUpError::OtherClasses.into());
    }
    let survival = follow_up.read(cohort, status, samples)?;
    survival.check_horizon()?;
    Ok(Some(survival))
}

fn class_of_each_sample(
    outcome: &Column,
    question: &Question,
) -> Result<Vec<Option<String>>, QuestionError> {
    if let Some(threshold) = question.outcome().threshold {
        let numbers = outcome.numbers().ok_or(QuestionError::NotNumeric(outcome.name.clone()))?;
        let side = |number| Question::side_of(threshold, number);
        return Ok(numbers.into_iter().map(|number| number.map(side)).collect());
    }
    if question.outcome().classes.is_empty() {
        return Ok(outcome.values.clone());
    }
    let mut class_of_level = std::collections::BTreeMap::new();
    for ClassRule { name, levels } in &question.outcome().classes {
        for level in levels_as_written(outcome, levels)? {
            if class_of_level.insert(level, name).is_some_and(|other| other != name) {
                let (column, level) = (outcome.name.clone(), level.into());
                return Err(QuestionError::LevelInTwoClasses { column, level });
            }
        }
    }
    let class =
        |value: &Option<String>| class_of_level.get(value.as_deref()?).map(|&name| name.clone());
    Ok(outcome.values.iter().map(class).collect())
}

fn ordered_classes(
    present: &[&String],
    outcome: &Column,
    question: &Question,
) -> Result<Vec<String>, QuestionError> {
    let mut names: Vec<&str> = present.iter().map(|name| name.as_str()).collect();
    names.sort_by_cached_key(|&name| (name.to_lowercase(), name));
    names.dedup();
    let column = outcome.name.clone();
    match names.len() {
        0 | 1 => return Err(QuestionError::OneClass(column)),
        levels if levels > MOST_CLASSES => {
            return Err(QuestionError::TooManyClasses { column, levels });
        }
        _ => {}
    }
    let all = names.clone();
    names.sort_by_cached_key(|name| positivity(name, &all));
    if let Some(positive) = &question.outcome().positive {
        let positive = find_level(&names, positive, &column)?;
        names.sort_by_key(|&name| name == positive);
    }
    Ok(names.into_iter().map(String::from).collect())
}

fn levels_as_written<'a>(
    column: &'a Column,
    typed: &[String],
) -> Result<Vec<&'a str>, QuestionError> {
    let levels: Vec<&str> = column.levels().into_keys().collect();
    typed.iter().map(|level| find_level(&levels, level, &column.name)).collect()
}

pub(super) fn find_level<'a>(
    levels: &[&'a str],
    typed: &str,
    column: &str,
) -> Result<&'a str, QuestionError> {
    let exact = levels.iter().find(|&&level| level == typed);
    let found =
        exact.or_else(|| levels.iter().find(|level| level.eq_ignore_ascii_case(typed.trim())));
    found.copied().ok_or_else(|| QuestionError::NoLevel {
        column: column.into(),
        level: typed.into(),
        available: levels.iter().take(MOST_CLASSES).map(|&level| level.into()).collect(),
    })
}
