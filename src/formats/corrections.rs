//! The roles of files, rows and columns, and how a user overrules a guess about them.

use crate::cohort::Scale;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileRole {
    Expression,
    Samples,
    Annotation,
    GeneSets,
    Ignored,
}

impl FileRole {
    pub fn words(self) -> &'static str {
        match self {
            Self::Expression => "expression values",
            Self::Samples => "sample information",
            Self::Annotation => "gene annotation",
            Self::GeneSets => "gene sets",
            Self::Ignored => "not used",
        }
    }
}

/// Which way the samples of a table run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SamplesIn {
    Columns,
    Rows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RowRole {
    /// Names the columns.
    Header,
    /// Says something about each sample, such as its class.
    Label,
    Values,
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnRole {
    /// Names the rows.
    Id,
    Symbol,
    Entrez,
    /// Says something about each sample, such as its class.
    Label,
    Values,
    Ignored,
}

/// The mark between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decimal {
    Point,
    Comma,
}

/// Which comes first in a date such as `03/04/2021`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// What the user says about one file. Whatever is left unsaid is guessed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileCorrections {
    pub role: Option<FileRole>,
    /// The sheet of a workbook that holds the expression values.
    pub sheet: Option<String>,
    pub samples_in: Option<SamplesIn>,
    pub decimal: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dates: Option<DateOrder>,
    /// By line number, from 1.
    pub rows: BTreeMap<u64, RowRole>,
    /// By name, or by position written `#1`, `#2`...
    pub columns: BTreeMap<String, ColumnRole>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Corrections {
    /// By the name in the file's report. The empty name stands for the expression file.
    pub files: BTreeMap<String, FileCorrections>,
    /// Rows or columns of the expression table that describe samples and are never genes.
    pub labels: Vec<String>,
    /// Samples to leave out, by name.
    pub without: Vec<String>,
    /// By the name that the cohort's files gave it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub cohorts: BTreeMap<String, CohortCorrections>,
    /// Columns that some cohorts name differently, each with the name to give it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub same_columns: BTreeMap<String, String>,
    /// For a column, the values that some cohorts spell differently, each with the spelling to use.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub same_levels: BTreeMap<String, BTreeMap<String, String>>,
}

/// What the user says about one cohort.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CohortCorrections {
    /// Cohorts that are given one name count as one.
    pub name: Option<String>,
    /// It takes no part in the study, and so can test the finished model.
    pub held_back: bool,
    pub scale: Option<Scale>,
}

impl FileCorrections {
    /// Adds what `other` says and this does not.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.role = self.role.or(other.role);
        self.samples_in = self.samples_in.or(other.samples_in);
        self.decimal = self.decimal.or(other.decimal);
        self.dates = self.dates.or(other.dates);
        self.rows =
            other.rows.iter().chain(&self.rows).map(|(&line, &role)| (line, role)).collect();
        self.columns = other.columns.clone().into_iter().chain(self.columns.clone()).collect();
    }
}
