//! All that a method may learn from.

use super::{ClassMoments, Labels, Outcome, Panel, Scaling, pick};
use std::sync::{Arc, OnceLock};

/// The prepared training samples, with no missing value. It holds no reference to any other
/// sample, so a method that is given nothing else cannot leak.
///
/// A gene is a position in a profile, which is also its position among the cohort's features.
#[derive(Clone, Debug)]
pub struct Training<'a, Y = Labels> {
    profiles: Vec<&'a [f32]>,
    outcome: Y,
    candidates: Arc<[usize]>,
    /// Shared by the views of the same samples.
    moments: Arc<OnceLock<ClassMoments>>,
}

impl<'a, Y: Outcome> Training<'a, Y> {
    /// Every gene starts as a candidate.
    pub fn new(profiles: Vec<&'a [f32]>, outcome: Y) -> Self {
        let candidates = (0..profiles.first().map_or(0, |profile| profile.len())).collect();
        Self::among(profiles, outcome, candidates)
    }

    /// `candidates` must be in rising order.
    pub(crate) fn among(profiles: Vec<&'a [f32]>, outcome: Y, candidates: Arc<[usize]>) -> Self {
        Self { profiles, outcome, candidates, moments: Arc::default() }
    }

    /// `candidates` must be in rising order.
    pub(crate) fn with_candidates(self, candidates: Vec<usize>) -> Self {
        Self { candidates: candidates.into(), ..self }
    }

    /// One profile a sample.
    pub fn profiles(&self) -> &[&'a [f32]] {
        &self.profiles
    }

    pub fn outcome(&self) -> &Y {
        &self.outcome
    }

    /// The genes that may be chosen, in rising order.
    pub fn candidates(&self) -> &[usize] {
        &self.candidates
    }

    /// By class, or by stratum where the outcome is of another kind.
    pub fn moments(&self) -> &ClassMoments {
        self.moments.get_or_init(|| ClassMoments::compute(&self.profiles, &self.outcome.strata()))
    }

    /// The same view, where its moments may be known already.
    pub(crate) fn with_moments(self, known: Option<ClassMoments>) -> Self {
        Self { moments: known.map_or(self.moments, |known| Arc::new(known.into())), ..self }
    }

    /// Some of the samples, for inner folds and subsamples. A class may end up empty.
    pub fn subset(&self, samples: &[usize]) -> Self {
        Self::among(
            pick(&self.profiles, samples),
            self.outcome.subset(samples),
            self.candidates.clone(),
        )
    }

    pub(crate) fn scaling(&self, gene: usize) -> Scaling {
        let moments = self.moments();
        let deviation = moments.deviation(gene);
        let deviation = if deviation > 0.0 { deviation } else { 1.0 };
        Scaling { mean: moments.grand_means[gene], deviation }
    }

    /// A standardised copy of some genes.
    pub fn panel(&self, genes: &[usize]) -> Panel<Y> {
        let scaling: Vec<Scaling> = genes.iter().map(|&gene| self.scaling(gene)).collect();
        let mut values = Vec::with_capacity(genes.len() * self.profiles.len());
        for (&gene, scaling) in genes.iter().zip(&scaling) {
            values.extend(self.profiles.iter().map(|profile| scaling.apply(profile[gene])));
        }
        Panel { values, scaling, labels: self.outcome.clone() }
    }

    /// The same samples and candidates, with other values.
    pub(crate) fn with_profiles<'b>(&self, profiles: Vec<&'b [f32]>) -> Training<'b, Y> {
        Training::among(profiles, self.outcome.clone(), self.candidates.clone())
    }

    /// The same samples with their strata for classes, for what only describes the genes.
    pub(crate) fn by_stratum(&self) -> Training<'a> {
        Training {
            profiles: self.profiles.clone(),
            outcome: self.outcome.strata().into_owned(),
            candidates: self.candidates.clone(),
            moments: self.moments.clone(),
        }
    }
}

impl Training<'_> {
    pub fn labels(&self) -> &Labels {
        &self.outcome
    }
}
