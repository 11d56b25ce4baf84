//! How chromosomes are made. A chromosome lists its active genes in rising order, and has at
//! least one.

use crate::stats::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

/// How often a flip favours the pathway, rather than picking any gene.
const PATHWAY_PREFERENCE: f64 = 0.5;
/// Random subsets all classify about as badly, so if their sizes differed, the penalty on size
/// would pick the smallest as parents and throw away most of the genes that were drawn.
const FIRST_GENES: usize = 30;

/// The genes that a search may use, numbered from zero, and those of them in its pathway.
pub struct GenePool {
    is_in_pathway: Vec<bool>,
    pathway: Vec<u32>,
}

impl GenePool {
    /// `pathway` is in rising order, and empty for an unguided search.
    pub fn new(genes: &[usize], pathway: &[usize]) -> Self {
        let is_in_pathway: Vec<bool> =
            genes.iter().map(|gene| pathway.binary_search(gene).is_ok()).collect();
        let pathway =
            (0..genes.len() as u32).filter(|&gene| is_in_pathway[gene as usize]).collect();
        Self { is_in_pathway, pathway }
    }

    pub fn size(&self) -> usize {
        self.is_in_pathway.len()
    }

    pub(crate) fn pathway_size(&self) -> usize {
        self.pathway.len()
    }

    pub(crate) fn is_in_pathway(&self, gene: u32) -> bool {
        self.is_in_pathway[gene as usize]
    }

    /// A member of the first generation.
    pub(super) fn random(&self, most: usize, child: &mut Vec<u32>, rng: &mut Rng) {
        child.clear();
        child.extend((0..most.min(FIRST_GENES)).map(|_| self.draw(rng)));
        child.sort_unstable();
        child.dedup();
    }

    /// Flips between one bit and as many as are active.
    pub(super) fn mutate(&self, parent: &[u32], most: usize, child: &mut Vec<u32>, rng: &mut Rng) {
        child.clear();
        child.extend_from_slice(parent);
        for _ in 0..rng.random_range(1..=parent.len()) {
            if child.len() > 1 && rng.random() {
                child.remove(self.victim(child, rng));
                continue;
            }
            let gene = self.draw(rng);
            if !child.contains(&gene) {
                if child.len() == most {
                    child.remove(self.victim(child, rng));
                }
                child.insert(child.partition_point(|&other| other < gene), gene);
            }
        }
    }

    fn favours_pathway(&self, rng: &mut Rng) -> bool {
        !self.pathway.is_empty() && rng.random_bool(PATHWAY_PREFERENCE)
    }

    /// A gene to switch on.
    fn draw(&self, rng: &mut Rng) -> u32 {
        if self.favours_pathway(rng) {
            self.pathway[rng.random_range(0..self.pathway.len())]
        } else {
            rng.random_range(0..self.size() as u32)
        }
    }

    /// The place in a chromosome of a gene to switch off.
    fn victim(&self, genes: &[u32], rng: &mut Rng) -> usize {
        let any = rng.random_range(0..genes.len());
        if !self.favours_pathway(rng) {
            return any;
        }
        (any..genes.len())
            .chain(0..any)
            .find(|&place| !self.is_in_pathway(genes[place]))
            .unwrap_or(any)
    }
}

/// Scattered crossover: each bit comes from either parent, so shared genes always pass on.
pub(super) fn cross(
    mother: &[u32],
    father: &[u32],
    most: usize,
    child: &mut Vec<u32>,
    rng: &mut Rng,
) {
    child.clear();
    let (mut i, mut j) = (0, 0);
    while i < mother.len() || j < father.len() {
        let next = |genes: &[u32], place: usize| genes.get(place).copied().unwrap_or(u32::MAX);
        let (a, b) = (next(mother, i), next(father, j));
        // Pushing and then truncating spares the processor a branch that it cannot predict.
        let kept = child.len() + usize::from((a == b) | rng.random::<bool>());
        child.push(a.min(b));
        child.truncate(kept);
        i += usize::from(a <= b);
        j += usize::from(b <= a);
    }
    while child.len() > most {
        child.remove(rng.random_range(0..child.len()));
    }
    if child.is_empty() {
        child.extend(mother.choose(rng));
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::stats::Seed;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn every_chromosome_is_valid(size in 1usize..40, most in 1usize..40, guided in 0usize..5, seed: u64) {
            let genes: Vec<usize> = (0..size).collect();
            let (pool, most) = (GenePool::new(&genes, &genes[..guided.min(size)]), most.min(size));
            let (mut mother, mut father, mut child, mut mutant) = (vec![], vec![], vec![], vec![]);
            let rng = &mut Seed::new(seed).rng();
            pool.random(most, &mut mother, rng);
            pool.random(most, &mut father, rng);
            cross(&mother, &father, most, &mut child, rng);
            pool.mutate(&child, most, &mut mutant, rng);
            prop_assert!(child.iter().all(|gene| mother.contains(gene) || father.contains(gene)));
            for genes in [mother, father, child, mutant] {
                prop_assert!((1..=most).contains(&genes.len()));
                prop_assert!(genes.is_sorted_by(|a, b| a < b) && genes.iter().all(|&g| (g as usize) < size));
            }
        }
    }
}
