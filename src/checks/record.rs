//! What the checks found, in a form that a saved study can keep. No part of it points into another.

use super::Observation;
use crate::prepare::Scale;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub remarks: Vec<Observation>,
    pub scale: Scale,
    /// How many genes the map of the samples rests on, and each axis's share of their variance.
    pub axes: Option<(usize, [f64; 2])>,
    /// The column that the samples are grouped by.
    pub grouping: Option<String>,
    pub groups: Vec<SampleGroup>,
    /// The outcome's classes, and for each batch that is confounded with it, their samples in each.
    pub classes: Vec<String>,
    pub confounded: Vec<BatchCounts>,
}

/// What one check found, in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// A few words, such as "Outliers".
    pub topic: String,
    pub text: String,
    /// Whether the user should look at it.
    pub caution: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleGroup {
    /// Absent for the samples that belong to none.
    pub name: Option<String>,
    pub samples: Vec<CheckedSample>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckedSample {
    /// May be empty.
    pub name: String,
    /// In the file, from one.
    pub number: u32,
    /// On the map.
    pub place: Option<(f64, f64)>,
    /// At each of `QUANTILES`.
    pub distribution: Option<[f64; 5]>,
    pub is_outlier: bool,
    pub is_shifted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchCounts {
    pub column: String,
    pub counts: Vec<(String, Vec<usize>)>,
}

impl Record {
    /// A report is passed around, so it names only the samples that a check singles out.
    pub(crate) fn without_ordinary_names(mut self) -> Self {
        let samples = self.groups.iter_mut().flat_map(|group| &mut group.samples);
        samples.filter(|it| !it.is_outlier && !it.is_shifted).for_each(|it| it.name.clear());
        self
    }

    /// Deals the samples into named groups, given each one's position in the file.
    pub(crate) fn group_by(
        &mut self,
        column: &str,
        names: &[String],
        group: impl Fn(usize) -> Option<usize>,
    ) {
        let mut samples: Vec<_> = self.groups.drain(..).flat_map(|it| it.samples).collect();
        samples.sort_by_key(|sample| sample.number);
        let all = names.iter().cloned().map(Some).chain([None]);
        self.groups = all.map(|name| SampleGroup { name, samples: vec![] }).collect();
        for (place, sample) in samples.into_iter().enumerate() {
            self.groups[group(place).unwrap_or(names.len())].samples.push(sample);
        }
        self.grouping = Some(column.into());
    }
}
