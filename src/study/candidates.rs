//! The user's list of candidate genes, matched to features.

use super::StudyError;
use crate::cohort::{Feature, UserGeneSet};
use crate::knowledge::{self, Source};

/// The features that may be chosen: all of them for an empty list.
pub fn candidates(
    names: &[String],
    features: &[Feature],
    source: &dyn Source,
) -> Result<Vec<usize>, StudyError> {
    if names.is_empty() {
        return Ok((0..features.len()).collect());
    }
    let list =
        UserGeneSet { name: String::new(), description: String::new(), members: names.into() };
    let matched = knowledge::pathways(knowledge::OWN_COLLECTION, features, &[list], source)?.pop();
    let example = features.last().map(|feature| feature.id.clone()).unwrap_or_default();
    matched.map(|set| set.features).ok_or(StudyError::NoCandidates { example })
}
