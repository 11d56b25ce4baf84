//! A dataset without its matrix: what the page and `inspect` show.

use super::{CohortSummary, Dataset};
use crate::cohort::{Cohort, Column, ColumnKind};
use crate::formats::{FILE_COLUMN, FileReport, is_about_the_assay};
use crate::knowledge::Mapping;
use crate::stats::parallel;
use serde::{Deserialize, Serialize};

/// A column with more levels than this is a name or a measurement, not a set of classes.
const MOST_LEVELS: usize = 50;
/// Numbers are class codes only where there are this few.
const MOST_CODES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub samples: usize,
    pub features: usize,
    pub missing: usize,
    /// Of the values that are present.
    pub sum: f64,
    pub mapping: Mapping,
    pub gene_sets: usize,
    pub columns: Vec<ColumnSummary>,
    /// Empty unless the files hold several cohorts.
    pub cohorts: Vec<CohortSummary>,
    pub notes: Vec<String>,
    /// Those of the notes that could change how a result is read.
    pub cautions: Vec<String>,
    pub files: Vec<FileReport>,
}

impl Summary {
    /// The columns that divide the samples into classes as they stand.
    pub fn outcomes(&self) -> impl Iterator<Item = &ColumnSummary> {
        self.columns.iter().filter(|column| column.is_outcome)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnSummary {
    pub name: String,
    pub kind: ColumnKind,
    /// Each value and its count, in order of value; empty where there are too many to list.
    pub levels: Vec<(String, usize)>,
    pub distinct: usize,
    pub missing: usize,
    /// Present where every value is a number, so that a threshold can split it.
    pub range: Option<Range>,
    pub is_outcome: bool,
    /// Its numbers measure something, as opposed to naming classes.
    pub is_measurement: bool,
    /// It is a status, and the table has a time of follow-up too.
    pub is_timed_status: bool,
    /// Whether two cohorts seem to spell its values differently.
    pub is_spelled_differently: bool,
    /// The cohorts in which no sample has a value.
    pub absent_from: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub min: f64,
    pub median: f64,
    pub max: f64,
}

impl ColumnSummary {
    pub fn level_names(&self) -> Vec<&str> {
        self.levels.iter().map(|(level, _)| level.as_str()).collect()
    }

    /// Whether it could time a patient's follow-up.
    pub fn may_be_time(&self) -> bool {
        self.kind == ColumnKind::Date || self.kind == ColumnKind::Number && self.distinct > 2
    }

    /// Whether it has two levels, each with at least this many samples.
    pub fn is_yes_or_no(&self, fewest: usize) -> bool {
        self.distinct == 2 && self.levels.iter().all(|level| level.1 >= fewest)
    }

    fn of(column: &Column, cohort: &Cohort, names_patients: bool) -> Self {
        let levels = column.levels();
        let (distinct, present) = (levels.len(), levels.values().sum::<usize>());
        let mut numbers: Vec<f64> = column.numbers().into_iter().flatten().flatten().collect();
        numbers.sort_by(f64::total_cmp);
        let most = if numbers.is_empty() { MOST_LEVELS } else { MOST_CODES };
        let listed = levels.into_iter().filter(|_| distinct <= MOST_LEVELS);
        let cohorts = cohort.cohorts_of_files();
        let is_outcome = !names_patients
            && !is_about_the_assay(&column.name)
            && (cohorts.is_none() || column.name != FILE_COLUMN)
            && (2..=most).contains(&distinct)
            && 3 * distinct <= 2 * present;
        let mut absent = cohorts.map(Column::levels).unwrap_or_default();
        let owners = cohorts.iter().flat_map(|it| &it.values).flatten().zip(&column.values);
        owners.filter(|(_, it)| it.is_some()).for_each(|(name, _)| _ = absent.remove(&**name));
        let samples = Vec::from_iter(0..cohort.samples.len());
        Self {
            name: column.name.clone(),
            kind: column.kind(),
            is_measurement: column.is_measurement(),
            is_timed_status: cohort.is_timed_status(column),
            levels: listed.map(|(level, count)| (level.to_owned(), count)).collect(),
            distinct,
            missing: column.values.len() - present,
            range: numbers.last().map(|&max| Range {
                min: numbers[0],
                median: numbers[(present - 1) / 2].midpoint(numbers[present / 2]),
                max,
            }),
            is_spelled_differently: is_outcome
                && cohorts.is_some()
                && cohort.check_spelling(column, &samples).is_err(),
            absent_from: absent.into_keys().map(String::from).collect(),
            is_outcome,
        }
    }
}

impl Dataset {
    pub fn summary(&self) -> Summary {
        let cohort = &self.cohort;
        let patients = cohort.declared_patient_column().map(|column| &column.name);
        let describe = |it: &Column| ColumnSummary::of(it, cohort, Some(&it.name) == patients);
        let genes = parallel::times(cohort.values.nrows(), |gene| {
            cohort.values.row(gene).fold((0, 0.0), |(missing, sum), &value| {
                let measured = if value.is_finite() { value } else { 0.0 };
                (missing + usize::from(value.is_nan()), sum + f64::from(measured))
            })
        });
        let (missing, sum) =
            genes.iter().fold((0, 0.0), |all, gene| (all.0 + gene.0, all.1 + gene.1));
        let mut columns: Vec<_> = cohort.columns.iter().map(describe).collect();
        // The cohort is itself an outcome only if nothing else is, as when cases are in one file
        // and controls in another.
        let is_cohorts = |it: &ColumnSummary| Some(&it.name) == cohort.cohort_column.as_ref();
        let has_other = columns.iter().any(|it| it.is_outcome && !is_cohorts(it));
        columns.iter_mut().for_each(|it| it.is_outcome &= !(has_other && is_cohorts(it)));
        Summary {
            samples: cohort.samples.len(),
            features: cohort.features.len(),
            missing,
            sum,
            mapping: self.mapping.clone(),
            gene_sets: cohort.gene_sets.len(),
            columns,
            cohorts: self.cohorts.clone(),
            cautions: self.cautions.clone(),
            notes: self.notes.clone(),
            files: self.files.clone(),
        }
    }
}
