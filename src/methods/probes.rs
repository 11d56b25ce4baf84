//! Several probes of one gene take one place in a signature, whatever the method.

use crate::cohort::{Feature, Outcome, Training};
use crate::stats::sets::repeats;
use std::sync::Arc;

/// For each feature, the first feature with its gene symbol. Empty if no gene has two.
#[derive(Clone, Debug, Default)]
pub(crate) struct Probes(Arc<[u32]>);

impl Probes {
    pub(crate) fn of(features: &[Feature]) -> Self {
        let groups = repeats(features.iter().map(|feature| feature.symbol.as_deref()));
        let mut genes: Vec<u32> =
            (0..if groups.is_empty() { 0 } else { features.len() as u32 }).collect();
        for group in groups {
            group.iter().for_each(|&probe| genes[probe] = group[0] as u32);
        }
        Self(genes.into())
    }

    /// The same samples, with only that probe of each gene on offer which best separates their classes.
    pub(crate) fn best_of_each<'a, Y: Outcome>(
        &self,
        training: &Training<'a, Y>,
    ) -> Training<'a, Y> {
        if self.0.is_empty() {
            return training.clone();
        }
        let moments = training.moments();
        let mut best = vec![(f32::MIN, u32::MAX); self.0.len()];
        for &probe in training.candidates() {
            let (separation, best) =
                (moments.between[probe] / moments.within[probe], &mut best[self.0[probe] as usize]);
            if separation > best.0 || best.1 == u32::MAX {
                *best = (separation, probe as u32);
            }
        }
        let mut offered = training.candidates().to_vec();
        offered.retain(|&probe| best[self.0[probe] as usize].1 == probe as u32);
        training.clone().with_candidates(offered)
    }

    /// Keeps the first probe of each gene, for a method whose gene trees were grown on them all.
    pub(crate) fn drop_repeats(&self, probes: &mut Vec<usize>) {
        let mut seen = rustc_hash::FxHashSet::default();
        probes.retain(|&probe| self.0.get(probe).is_none_or(|gene| seen.insert(gene)));
    }
}
