//! How well each gene, alone, tells one class from the rest.

use super::{contrasted_classes, in_turns};
use crate::cohort::Training;
use crate::stats::summary::best;

/// `scores[contrast][gene]`, zero or more.
pub struct Relevance(Vec<Vec<f32>>);

impl Relevance {
    pub fn of(training: &Training) -> Self {
        let moments = training.moments();
        let samples = training.profiles().len() as f32;
        let contrast = |class: usize| {
            let genes = moments.means[class].iter().zip(&moments.grand_means).zip(&moments.within);
            genes
                .map(|((mean, grand), within)| {
                    (mean - grand).abs() / (within / samples + 1e-12).sqrt()
                })
                .collect()
        };
        Self(contrasted_classes(moments.counts.len()).map(contrast).collect())
    }

    /// The best of `genes`, taking turns among the classes so that each gets its markers.
    pub fn top(&self, genes: &[usize], count: usize) -> Vec<usize> {
        self.top_with_bonus(genes, count, |_| 0.0)
    }

    /// As [`Self::top`], with each gene's relevance raised by a share of itself.
    pub fn top_with_bonus(
        &self,
        genes: &[usize],
        count: usize,
        bonus: impl Fn(usize) -> f32,
    ) -> Vec<usize> {
        let ranked =
            |scores: &Vec<f32>| best(genes, count, |gene| scores[gene] * (1.0 + bonus(gene)));
        in_turns(&self.0.iter().map(ranked).collect::<Vec<_>>(), count)
    }
}
