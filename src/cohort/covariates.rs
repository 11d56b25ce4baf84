//! Clinical variables: what is known of a patient without measuring any gene.

use super::{
    Cohort, Column, ColumnKind, Labels, OutcomeKind, QuestionError, Target, is_named_as_identifier,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A text column with more levels than this names things rather than describes them.
const MOST_LEVELS: usize = 20;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ClinicalError {
    #[error(transparent)]
    Question(#[from] QuestionError),
    #[error("“{name}” cannot be a clinical variable: it defines the outcome, was filled in during follow-up, is a date, names the samples, or does not vary. Choose from: {}.", if offered.is_empty() { "none".into() } else { offered.join(", ") })]
    NotOffered { name: String, offered: Vec<String> },
    #[error(
        "The model needs the clinical variable “{0}”. Add a sample table that has a column of that name."
    )]
    Lacking(String),
    #[error(
        "“{column}” is “{value}” for {sample}, but the model knows only {known}. Correct it, or leave the cell empty."
    )]
    Unknown { column: String, value: String, sample: String, known: String },
}

/// One input of a regression: a number, or whether a category has one level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Covariate {
    pub column: String,
    pub level: Option<String>,
}

impl Covariate {
    /// The inputs that the named columns give for a study.
    pub(crate) fn of_columns(
        names: &[String],
        cohort: &Cohort,
        target: &Target,
    ) -> Result<Vec<Self>, ClinicalError> {
        let mut all = vec![];
        let offered = if names.is_empty() { vec![] } else { offered_covariates(cohort, target) };
        for name in names {
            let column = among(cohort.required_column(name)?, &target.samples);
            if !offered.contains(&column.name) {
                return Err(ClinicalError::NotOffered { name: name.clone(), offered });
            }
            let input = |level: Option<&str>| Self {
                column: column.name.clone(),
                level: level.map(String::from),
            };
            match column.numbers() {
                Some(_) => all.push(input(None)),
                None => all.extend(column.levels().into_keys().map(Some).map(input)),
            }
        }
        Ok(all)
    }

    /// Each input's value, or gap, in some samples of any cohort.
    pub(crate) fn read(
        inputs: &[Self],
        cohort: &Cohort,
        samples: &[usize],
    ) -> Result<Vec<Vec<Option<f32>>>, ClinicalError> {
        let mut rows = vec![];
        for inputs in inputs.chunk_by(|a, b| a.column == b.column) {
            let name = &inputs[0].column;
            let column =
                among(cohort.column(name).ok_or(ClinicalError::Lacking(name.clone()))?, samples);
            let levels: Vec<&str> = inputs.iter().filter_map(|it| it.level.as_deref()).collect();
            if let Some(numbers) = column.numbers().filter(|_| levels.is_empty()) {
                rows.push(numbers.into_iter().map(|it| Some(it? as f32)).collect());
                continue;
            }
            let place = |(value, &sample): (&Option<String>, &usize)| {
                let Some(value) = value else { return Ok(None) };
                let exact = levels.iter().position(|level| level == value);
                let place =
                    exact.or_else(|| levels.iter().position(|it| it.eq_ignore_ascii_case(value)));
                place.map(Some).ok_or_else(|| ClinicalError::Unknown {
                    column: name.clone(),
                    value: value.clone(),
                    sample: cohort.samples[sample].clone(),
                    known: if levels.is_empty() { "numbers".into() } else { levels.join(", ") },
                })
            };
            let places: Vec<_> =
                column.values.iter().zip(samples).map(place).collect::<Result<_, _>>()?;
            rows.extend(
                (0..inputs.len())
                    .map(|level| places.iter().map(|&it| Some(f32::from(it? == level))).collect()),
            );
        }
        Ok(rows)
    }
}

fn among(column: &Column, samples: &[usize]) -> Column {
    let values = samples.iter().map(|&sample| column.values[sample].clone()).collect();
    Column { name: column.name.clone(), values }
}

/// The columns that may be used: never one from which the outcome can be read off, and none beside
/// several outcomes.
pub(crate) fn offered_covariates(cohort: &Cohort, target: &Target) -> Vec<String> {
    let usable = |column: &&Column| {
        let column = among(column, &target.samples);
        let (levels, numbers) = (column.levels().len(), column.numbers());
        target.kind() != OutcomeKind::Labels
            && levels > 1
            && column.kind() != ColumnKind::Date
            && !is_named_as_identifier(&column.name)
            && !target.later_columns.contains(&column.name)
            && (numbers.is_some() || levels <= MOST_LEVELS)
            && Some(&column.name) != target.related.patient_column.as_ref()
            && Some(&column.name) != cohort.cohort_column.as_ref()
            && !defines_outcome(&column, numbers, &target.labels)
    };
    cohort.columns.iter().filter(usable).map(|column| column.name.clone()).collect()
}

/// Each level, or each range of numbers, belongs to one class; or the column is a coarser outcome.
fn defines_outcome(column: &Column, numbers: Option<Vec<Option<f64>>>, labels: &Labels) -> bool {
    let pairs = || {
        column
            .values
            .iter()
            .zip(labels.classes())
            .filter_map(|(value, &class)| Some((value.as_deref()?, class)))
    };
    let (mut class_of, mut level_of) = (BTreeMap::new(), BTreeMap::new());
    let decides = pairs().all(|(level, class)| *class_of.entry(level).or_insert(class) == class);
    let follows = pairs().all(|(level, class)| *level_of.entry(class).or_insert(level) == level);
    let Some(numbers) = numbers else { return decides || follows };
    let mut sorted: Vec<_> =
        numbers.into_iter().zip(labels.classes()).filter_map(|(n, &c)| Some((n?, c))).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    follows || (decides && sorted.chunk_by(|a, b| a.1 == b.1).count() <= labels.class_count)
}
