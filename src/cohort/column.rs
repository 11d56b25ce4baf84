//! What is known about each sample besides its expression.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One variable of the sample table, with a value or a gap for each sample of the cohort.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub values: Vec<Option<String>>,
}

impl Column {
    /// How many samples have each value.
    pub fn levels(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for value in self.values.iter().flatten() {
            *counts.entry(value.as_str()).or_default() += 1;
        }
        counts
    }

    /// The values as numbers, if every one that is present is a number.
    pub fn numbers(&self) -> Option<Vec<Option<f64>>> {
        let parse = |text: &String| text.parse().ok().filter(|number: &f64| number.is_finite());
        self.values
            .iter()
            .map(|value| value.as_ref().map_or(Some(None), |v| parse(v).map(Some)))
            .collect()
    }
}
