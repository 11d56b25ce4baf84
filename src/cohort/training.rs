//! All that a method may learn from.

use super::{ClassMoments, Labels, Outcome, Panel, Scaling, pick};
use std::sync::{Arc, OnceLock};

/// The prepared training samples, in which a missing value reads as the mean of its gene. It holds
/// no reference to any other sample, so a method that is given nothing else cannot leak.
///
/// A gene is a position in a profile, which is also its position among the cohort's features.
#[derive(Clone, Debug)]
pub struct Training<'a, Y = Labels> {
    profiles: Vec<&'a [f32]>,
    outcome: Y,
    candidates: Arc<[usize]>,
    /// Shared by the views of the same samples.
    moments: Arc<OnceLock<ClassMoments>>,
    /// Where profiles have gaps. Most fits read only a few genes, and are spared these copies.
    filled: Option<Arc<OnceLock<Filled>>>,
}

type Rows<'a> = Vec<&'a [f32]>;

self_cell::self_cell!(
    struct Filled {
        owner: Vec<Vec<f32>>,
        #[covariant]
        dependent: Rows,
    }
    impl {Debug}
);

impl<'a, Y: Outcome> Training<'a, Y> {
    /// Every gene starts as a candidate.
    pub fn new(profiles: Vec<&'a [f32]>, outcome: Y) -> Self {
        let candidates = (0..profiles.first().map_or(0, |profile| profile.len())).collect();
        Self::among(profiles, outcome, candidates)
    }

    /// `candidates` must be in rising order.
    pub(crate) fn among(profiles: Vec<&'a [f32]>, outcome: Y, candidates: Arc<[usize]>) -> Self {
        Self { profiles, outcome, candidates, moments: Arc::default(), filled: None }
    }

    /// The view of a fold, whose profiles may have gaps, and whose moments may be known already.
    pub(crate) fn allowing_gaps(self, known: Option<ClassMoments>) -> Self {
        let view = self.with_moments(known);
        Self { filled: (!view.moments().present.is_empty()).then(Arc::default), ..view }
    }

    /// `candidates` must be in rising order.
    pub(crate) fn with_candidates(self, candidates: Vec<usize>) -> Self {
        Self { candidates: candidates.into(), ..self }
    }

    pub(crate) fn samples(&self) -> usize {
        self.profiles.len()
    }

    /// One profile a sample.
    pub fn profiles(&self) -> &[&[f32]] {
        let fill = || {
            let means = &self.moments().grand_means;
            let copy =
                |row: &&[f32]| row.iter().zip(means).map(|(&it, &mean)| or(it, mean)).collect();
            let copies = self.profiles.iter().map(copy).collect();
            Filled::new(copies, |copies| copies.iter().map(Vec::as_slice).collect())
        };
        self.filled.as_ref().map_or(&self.profiles, |it| it.get_or_init(fill).borrow_dependent())
    }

    /// Some genes of one sample.
    pub(crate) fn values(&self, sample: usize, genes: &[usize]) -> impl Iterator<Item = f32> {
        let (profile, means) = (self.profiles[sample], &self.moments().grand_means[..]);
        genes.iter().map(move |&gene| or(profile[gene], means[gene]))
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
    pub fn subset(&self, samples: &[usize]) -> Training<'_, Y> {
        Training::among(
            pick(self.profiles(), samples),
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
            values.extend(self.profiles.iter().map(|it| scaling.apply(or(it[gene], scaling.mean))));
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
            filled: self.filled.clone(),
        }
    }
}

impl Training<'_> {
    pub fn labels(&self) -> &Labels {
        &self.outcome
    }
}

#[inline]
fn or(value: f32, mean: f32) -> f32 {
    if value.is_nan() { mean } else { value }
}
