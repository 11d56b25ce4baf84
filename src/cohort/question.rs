//! What the user wants to tell apart, and in whom.

use super::FollowUp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// One, or several of two classes each that are predicted with the same genes.
    pub outcomes: Vec<OutcomeColumn>,
    /// Predicts a numeric outcome as a number even if it has so few values that they could be classes.
    pub as_number: bool,
    /// Makes the outcome a status, for a treatment's outcome.
    pub follow_up: Option<FollowUp>,
    /// A sample must pass every filter.
    pub subset: Vec<SampleFilter>,
    pub patients: Patients,
    /// The column that names each sample's cohort, where the files do not make them.
    pub cohort: Option<String>,
    /// A column to check against the outcome as a batch, besides those that look like one.
    pub batch: Option<String>,
    /// Identifiers or symbols of the only genes that may be chosen. When empty, any may.
    pub candidates: Vec<String>,
}

/// A column to predict, and how classes are made of its values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OutcomeColumn {
    pub name: String,
    /// The levels to keep or merge. When empty, every level is its own class.
    pub classes: Vec<ClassRule>,
    /// Splits a numeric outcome into the values up to it and those above it.
    pub threshold: Option<f64>,
    /// Of two classes, the one that sensitivity refers to.
    pub positive: Option<String>,
}

impl OutcomeColumn {
    /// With its values as they stand.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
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
    /// Asks for this column as it stands, in every sample.
    pub fn about(column: &str) -> Self {
        Self { outcomes: vec![OutcomeColumn::named(column)], ..Self::default() }
    }

    /// The first or only outcome. It has no name until one is chosen.
    pub fn outcome(&self) -> &OutcomeColumn {
        static UNCHOSEN: OutcomeColumn =
            OutcomeColumn { name: String::new(), classes: vec![], threshold: None, positive: None };
        self.outcomes.first().unwrap_or(&UNCHOSEN)
    }

    pub fn outcome_mut(&mut self) -> &mut OutcomeColumn {
        if self.outcomes.is_empty() {
            self.outcomes.push(OutcomeColumn::default());
        }
        &mut self.outcomes[0]
    }

    pub fn has_several_outcomes(&self) -> bool {
        self.outcomes.len() > 1
    }

    pub fn outcome_names(&self) -> Vec<&str> {
        self.outcomes.iter().map(|outcome| outcome.name.as_str()).collect()
    }

    /// The genes in a typed or pasted list, however they are separated.
    pub fn gene_list(text: &str) -> Vec<String> {
        let names = text.split(['\n', '\r', '\t', ',', ';', ' ', '"', '\u{feff}']);
        names.filter(|name| !name.is_empty()).map(String::from).collect()
    }
}
