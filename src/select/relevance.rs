//! How well each gene, alone, tells one class from the rest.

use super::{contrasted_classes, in_turns};
use crate::cohort::{ClassMoments, Training};
use crate::stats::summary::best;

/// A large change counts only if its effect size is at least this share of the best.
const CLEAR_SHARE: f32 = 0.4;

pub struct Relevance<'a> {
    moments: &'a ClassMoments,
    /// For each contrasted class: every gene's change in units of its within-class spread.
    effects: Vec<(usize, Vec<f32>)>,
}

impl<'a> Relevance<'a> {
    pub fn of(training: &'a Training) -> Self {
        let moments = training.moments();
        let spreads = moments.pooled_deviations.as_slice();
        let effects = |class: usize| {
            let genes = moments.means[class].iter().zip(&moments.grand_means).zip(spreads);
            (class, genes.map(|((mean, grand), spread)| (mean - grand).abs() / spread).collect())
        };
        Self { moments, effects: contrasted_classes(moments.counts.len()).map(effects).collect() }
    }

    /// Each contrasted class's best `count` of `genes`, by effect size.
    pub fn leaders(&self, genes: &[usize], count: usize) -> Vec<Vec<usize>> {
        self.effects.iter().map(|(_, effects)| best(genes, count, |gene| effects[gene])).collect()
    }

    /// The best of `genes`, taking turns among the classes so that each gets its markers.
    pub fn top(&self, genes: &[usize], count: usize) -> Vec<usize> {
        in_turns(&self.leaders(genes, count), count)
    }

    /// As [`Self::top`], with each gene's effect size raised by a share of itself.
    pub fn top_with_bonus(
        &self,
        genes: &[usize],
        count: usize,
        bonus: impl Fn(usize) -> f32,
    ) -> Vec<usize> {
        let ranked = |(_, effects): &(usize, Vec<f32>)| {
            best(genes, count, |gene| effects[gene] * (1.0 + bonus(gene)))
        };
        in_turns(&self.effects.iter().map(ranked).collect::<Vec<_>>(), count)
    }

    /// The genes that change most, among those that clearly change. The order of fold changes
    /// depends less on the patients than that of effect sizes, as it estimates no variance.
    pub fn largest_changes(&self, genes: &[usize], count: usize) -> Vec<usize> {
        let ranked = |(class, effects): &(usize, Vec<f32>)| {
            let strongest = best(genes, 1, |gene| effects[gene]);
            let bar = strongest.first().map_or(0.0, |&gene| CLEAR_SHARE * effects[gene]);
            let clear: Vec<usize> =
                genes.iter().copied().filter(|&gene| effects[gene] >= bar).collect();
            best(&clear, count, |gene| {
                (self.moments.means[*class][gene] - self.moments.grand_means[gene]).abs()
            })
        };
        in_turns(&self.effects.iter().map(ranked).collect::<Vec<_>>(), count)
    }
}
