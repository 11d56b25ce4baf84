//! How well each gene, alone, tells one class from the rest.

use super::{contrasted_classes, in_turns};
use crate::cohort::Training;
use crate::stats::summary::best;

pub struct Relevance {
    /// For each contrasted class: every gene's change in units of its within-class spread. An
    /// outcome without classes has one list, of the sizes of its moderated score tests.
    pub(super) effects: Vec<Vec<f32>>,
}

impl Relevance {
    pub fn measure(training: &Training) -> Self {
        let moments = training.moments();
        let spreads = moments.pooled_deviations.as_slice();
        let effects = |class: usize| {
            let genes = moments.means[class].iter().zip(&moments.grand_means).zip(spreads);
            genes.map(|((mean, grand), spread)| (mean - grand).abs() / spread).collect()
        };
        Self { effects: contrasted_classes(moments.counts.len()).map(effects).collect() }
    }

    /// The best of `genes`, taking turns among the classes so that each gets its markers.
    pub fn top(&self, genes: &[usize], count: usize) -> Vec<usize> {
        self.top_with_bonus(genes, count, |_| 0.0)
    }

    /// As [`Self::top`], with each gene's effect size raised by a share of itself.
    pub(crate) fn top_with_bonus(
        &self,
        genes: &[usize],
        count: usize,
        bonus: impl Fn(usize) -> f32,
    ) -> Vec<usize> {
        let ranked =
            |effects: &Vec<f32>| best(genes, count, |gene| effects[gene] * (1.0 + bonus(gene)));
        in_turns(&self.effects.iter().map(ranked).collect::<Vec<_>>(), count)
    }
}
