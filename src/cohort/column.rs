//! What is known about each sample besides its expression.

use super::Cohort;
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// One variable of the sample table, with a value or a gap for each sample of the cohort.
///
/// The reader has settled the spelling: a column of numbers holds only plain numbers, such as
/// `1266.5`, and a column of dates only ones like `2021-03-15`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub values: Vec<Option<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnKind {
    Number,
    Date,
    Category,
    /// Names a sample or a patient, or is free text, and so describes no group.
    Identifier,
}

impl Column {
    /// Every column that any of these cohorts has, for the samples of them all.
    pub(crate) fn all_stacked<'c>(cohorts: impl Iterator<Item = &'c Cohort> + Clone) -> Vec<Self> {
        let mut seen = BTreeSet::new();
        let names = cohorts.clone().flat_map(|it| &it.columns).map(|it| &it.name);
        names
            .filter(|name| seen.insert(*name))
            .map(|name| Self::stacked(name, cohorts.clone()))
            .collect()
    }

    /// The column of this name in each cohort, end to end, with gaps for a cohort that lacks it.
    pub(crate) fn stacked<'c>(name: &str, cohorts: impl Iterator<Item = &'c Cohort>) -> Self {
        let own = |cohort: &Cohort| match cohort.columns.iter().find(|column| column.name == name) {
            Some(column) => column.values.clone(),
            None => vec![None; cohort.samples.len()],
        };
        Self { name: name.into(), values: cohorts.flat_map(own).collect() }
    }

    /// How many samples have each value.
    pub fn levels(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for value in self.values.iter().flatten() {
            *counts.entry(value.as_str()).or_default() += 1;
        }
        counts
    }

    pub fn kind(&self) -> ColumnKind {
        let levels = self.levels();
        let mostly_distinct = 3 * levels.len() > 2 * levels.values().sum::<usize>();
        if self.days().is_some() {
            ColumnKind::Date
        } else if levels.len() > 2 && is_named_as_identifier(&self.name) {
            ColumnKind::Identifier
        } else if self.numbers().is_some() {
            ColumnKind::Number
        } else if mostly_distinct && levels.len() > 2 {
            ColumnKind::Identifier
        } else {
            ColumnKind::Category
        }
    }

    /// The values as numbers, if every one that is present is a number.
    pub(crate) fn numbers(&self) -> Option<Vec<Option<f64>>> {
        self.parsed(|text| text.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    /// The values as days since a fixed day, if every one that is present is a date.
    pub(crate) fn days(&self) -> Option<Vec<Option<f64>>> {
        self.parsed(|text| {
            let (year, rest) = text.split_once('-').filter(|_| text.len() == 10)?;
            let (month, day) = rest.split_once('-').filter(|_| year.len() == 4)?;
            let date =
                NaiveDate::from_ymd_opt(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?);
            Some(date?.num_days_from_ce().into())
        })
    }

    fn parsed(&self, parse: impl Fn(&str) -> Option<f64>) -> Option<Vec<Option<f64>>> {
        self.values
            .iter()
            .map(|value| value.as_ref().map_or(Some(None), |v| parse(v).map(Some)))
            .collect()
    }
}

/// The words of a name or a level in lower case, so that `ScanDate` and `scan_date` are alike.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if previous.is_lowercase() && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
        previous = c;
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Whether any word of a name is in a list whose words have spaces between them.
pub(crate) fn mentions(name: &str, list: &str) -> bool {
    words_of(name).iter().any(|word| list.split(' ').any(|known| known == word))
}

pub(crate) fn is_named_as_identifier(name: &str) -> bool {
    let last = words_of(name).pop().unwrap_or_default();
    mentions(&last, "id identifier barcode uuid mrn accession")
}
