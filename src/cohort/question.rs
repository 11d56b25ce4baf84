//! What the user wants to tell apart, and in whom.

use super::FollowUp;
use super::FurtherOutcome;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Question {
    /// The name of a column.
    pub outcome: String,
    /// The levels to keep or merge. When empty, every level is its own class.
    pub classes: Vec<ClassRule>,
    /// Splits a numeric outcome into the values up to it and those above it.
    pub threshold: Option<f64>,
    /// Predicts a numeric outcome as a number even if it has so few values that they could be classes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub as_number: bool,
    /// Makes the outcome a status, for a treatment's outcome.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up: Option<FollowUp>,
    /// Of two classes, the one that sensitivity refers to.
    pub positive: Option<String>,
    /// More outcomes to predict with the same genes. With any, every outcome has two classes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub further: Vec<FurtherOutcome>,
    /// A sample must pass every filter.
    pub subset: Vec<SampleFilter>,
    pub patients: Patients,
    /// The column that names each sample's cohort, where the files do not make them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cohort: Option<String>,
    /// A column to check against the outcome as a batch, besides those that look like one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<String>,
    /// Identifiers or symbols of the only genes that may be chosen. When empty, any may.
    pub candidates: Vec<String>,
}

/// One class, made of one or more levels of the outcome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassRule {
    pub name: String,
    pub levels: Vec<String>,
}

/// Keeps the samples that have one of these levels, of which [`SampleFilter::BLANK`] may be one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SampleFilter {
    pub column: String,
    pub levels: Vec<String>,
}

/// How to know which samples come from one patient. Exact duplicates always count as one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Patients {
    /// Use a column whose heading says so, and the likeness of the samples.
    #[default]
    Recognised,
    Column(String),
    OnePerSample,
}

impl Question {
    /// The genes in a typed or pasted list, however they are separated.
    pub fn gene_list(text: &str) -> Vec<String> {
        let names = text.split(['\n', '\r', '\t', ',', ';', ' ', '"', '\u{feff}']);
        names.filter(|name| !name.is_empty()).map(String::from).collect()
    }
}
