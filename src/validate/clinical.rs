//! Clinical variables as a baseline: what is known without measuring any gene.

use crate::cohort::{Cohort, Column, Labels, QuestionError, Target};
use std::collections::BTreeMap;

/// A text column with more levels than this names things rather than describes them.
const MOST_LEVELS: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum ClinicalError {
    #[error(transparent)]
    Question(#[from] QuestionError),
    #[error("“{name}” cannot be a clinical variable: it defines the outcome, names the samples, or does not vary. Choose from: {}.", if offered.is_empty() { "none".into() } else { offered.join(", ") })]
    NotOffered { name: String, offered: Vec<String> },
}

/// The columns that may be used: never one from which the outcome can be read off.
pub fn offered_covariates(cohort: &Cohort, target: &Target) -> Vec<String> {
    let usable = |column: &&Column| {
        let values = target.samples.iter().map(|&sample| column.values[sample].clone()).collect();
        let column = Column { name: column.name.clone(), values };
        let (levels, numbers) = (column.levels().len(), column.numbers());
        levels > 1
            && !target.later_columns.contains(&column.name)
            && (numbers.is_some() || levels <= MOST_LEVELS)
            && Some(&column.name) != target.related.patient_column.as_ref()
            && !defines_outcome(&column, numbers, &target.labels)
    };
    cohort.columns.iter().filter(usable).map(|column| column.name.clone()).collect()
}

/// The named columns in the target's samples: one variable for a number, and one for each level of a category.
pub fn covariates(
    names: &[String],
    cohort: &Cohort,
    target: &Target,
) -> Result<Vec<Vec<Option<f32>>>, ClinicalError> {
    let mut rows = vec![];
    let offered = if names.is_empty() { vec![] } else { offered_covariates(cohort, target) };
    for name in names {
        let column = cohort.required_column(name)?;
        if !offered.contains(&column.name) {
            return Err(ClinicalError::NotOffered { name: name.clone(), offered });
        }
        let row = |value: &dyn Fn(usize) -> Option<f32>| {
            target.samples.iter().copied().map(value).collect()
        };
        match column.numbers() {
            Some(numbers) => rows.push(row(&|sample| numbers[sample].map(|number| number as f32))),
            None => rows.extend(column.levels().into_keys().map(|level| {
                row(&|sample| column.values[sample].as_ref().map(|value| f32::from(value == level)))
            })),
        }
    }
    Ok(rows)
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
