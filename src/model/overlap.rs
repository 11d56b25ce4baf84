//! Whether “new” patients are the ones that a model was trained on.

use super::{LockedModel, ScoredSample};
use crate::cohort::Cohort;
use crate::dataset::Matcher;

pub(super) struct Overlap {
    /// At least half of the samples are training patients', so that no validation is left.
    pub is_most: bool,
    /// Otherwise, those that are.
    pub left_out: Vec<usize>,
}

impl LockedModel {
    pub(super) fn overlap(&self, cohort: &Cohort) -> Overlap {
        let matcher = Matcher::new(&cohort.features);
        let row = |id: &str, entrez| matcher.rows(id, None, entrez).first().copied();
        let known = self.sketch.as_ref().map(|it| it.recognise(cohort, row)).unwrap_or_default();
        let is_most = 2 * known.len() >= cohort.samples.len();
        Overlap { is_most, left_out: if is_most { vec![] } else { known } }
    }
}

impl Overlap {
    /// The samples, with no call for those that a validation must leave out.
    pub(crate) fn unseen(&self, samples: &[ScoredSample]) -> Vec<ScoredSample> {
        let mut samples = samples.to_vec();
        self.left_out.iter().for_each(|&sample| samples[sample].calls.clear());
        samples
    }

    pub(crate) fn note(&self, cohort: &Cohort) -> Option<String> {
        let names: Vec<&str> =
            self.left_out.iter().map(|&it| cohort.samples[it].as_str()).collect();
        let lead =
            "These samples seem to come from training patients, so a validation leaves them out";
        (!names.is_empty()).then(|| format!("{lead}: {}.", names.join(", ")))
    }
}
