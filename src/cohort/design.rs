//! Who each sample is, besides its outcome.

use super::Horizon;
use crate::stats::summary::mean;
use serde::{Deserialize, Serialize};

/// Patients and cohorts are small numbers that are equal for the samples of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub patients: Vec<usize>,
    pub cohorts: Vec<usize>,
    /// The clinical variables, each with a value or a gap for every sample. A category has one for
    /// each of its levels.
    pub covariates: Vec<Vec<Option<f32>>>,
    /// Where the classes were cut at a horizon that some patients did not reach.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub horizon: Option<Horizon>,
}

impl Design {
    /// One cohort, with no clinical variable.
    pub fn with_patients(patients: Vec<usize>) -> Self {
        Self { cohorts: vec![0; patients.len()], patients, ..Self::default() }
    }

    /// Samples that each come from another patient.
    pub fn independent(samples: usize) -> Self {
        Self::with_patients((0..samples).collect())
    }

    pub fn samples(&self) -> usize {
        self.patients.len()
    }

    pub fn subset(&self, samples: &[usize]) -> Self {
        Self {
            patients: pick(&self.patients, samples),
            cohorts: pick(&self.cohorts, samples),
            horizon: self.horizon.as_ref().map(|horizon| horizon.subset(samples)),
            covariates: self.covariates.iter().map(|values| pick(values, samples)).collect(),
        }
    }

    /// Each patient's samples.
    pub(crate) fn by_patient(&self) -> Vec<Vec<usize>> {
        members(&self.patients)
    }

    /// The samples of each cohort that has any, in the cohorts' order.
    pub(crate) fn by_cohort(&self) -> Vec<Vec<usize>> {
        members(&self.cohorts)
    }
}

/// A clinical variable with its mean in place of each gap.
pub(crate) fn filled(values: &[Option<f32>]) -> Vec<f64> {
    let centre = mean(values.iter().flatten().map(|&value| value.into()));
    values.iter().map(|value| value.map_or(centre, f64::from)).collect()
}

pub(crate) fn pick<T: Copy>(values: &[T], samples: &[usize]) -> Vec<T> {
    samples.iter().map(|&sample| values[sample]).collect()
}

/// The positions of each group that has any, in the groups' order.
pub(crate) fn members(groups: &[usize]) -> Vec<Vec<usize>> {
    let mut samples: Vec<usize> = (0..groups.len()).collect();
    samples.sort_by_key(|&sample| groups[sample]);
    samples.chunk_by(|&a, &b| groups[a] == groups[b]).map(Vec::from).collect()
}
