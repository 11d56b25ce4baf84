//! The user's list of candidate genes, matched to features.

use super::StudyError;
use crate::cohort::{Feature, UserGeneSet};
use crate::knowledge::{self, Source};
use std::collections::BTreeSet;

pub struct Candidates {
    /// The features that may be chosen: all of them for an empty list.
    pub features: Vec<usize>,
    /// The listed genes that the data lack.
    pub unmatched: Vec<String>,
}

pub(crate) fn candidates(
    names: &[String],
    features: &[Feature],
    source: &dyn Source,
) -> Result<Candidates, StudyError> {
    if names.is_empty() {
        return Ok(Candidates { features: (0..features.len()).collect(), unmatched: vec![] });
    }
    let names: BTreeSet<&String> = names.iter().collect();
    let alone = |&name: &&String| UserGeneSet {
        name: name.clone(),
        description: String::new(),
        members: vec![name.clone()],
    };
    let sets: Vec<_> = names.iter().map(alone).collect();
    let matched = knowledge::pathways(knowledge::OWN_COLLECTION, features, &sets, source)?;
    if matched.is_empty() {
        let example = features.last().map(|feature| feature.id.clone()).unwrap_or_default();
        return Err(StudyError::NoCandidates { example });
    }
    let found: BTreeSet<&String> = matched.iter().map(|set| &set.id).collect();
    let allowed: BTreeSet<usize> = matched.iter().flat_map(|set| &set.features).copied().collect();
    Ok(Candidates {
        features: allowed.into_iter().collect(),
        unmatched: names.difference(&found).map(|&name| name.clone()).collect(),
    })
}
