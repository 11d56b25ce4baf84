//! Selection by clustering (Castellanos-Garzón and Ramos 2015): a few genes from each cluster.

mod forest;
mod memory;

pub use forest::{Forest, Grown, Linkage};
pub(crate) use forest::{most_variable, points};
pub(crate) use memory::{MEMORY_BUDGET, memory_needed};

use crate::cohort::Training;
use crate::stats::hierarchy::Tree;
use crate::stats::summary::best;
use std::ops::RangeInclusive;

/// The numbers of clusters among which a cut is sought.
pub(crate) const AUTOMATIC_CUTS: RangeInclusive<usize> = 10..=100;

/// The local maxima of a silhouette curve that starts at two clusters; failing any, its best level.
pub(crate) fn promising_cuts(silhouettes: &[f32]) -> Vec<usize> {
    let width = |cut: usize| silhouettes.get(cut - 2).copied().unwrap_or(f32::INFINITY);
    let levels = silhouettes.len() + 1;
    let cuts: Vec<usize> = AUTOMATIC_CUTS.take_while(|&cut| cut <= levels).collect();
    let is_peak = |&cut: &usize| width(cut) > width(cut - 1) && width(cut) >= width(cut + 1);
    let peaks: Vec<usize> = cuts.iter().copied().filter(is_peak).collect();
    match (peaks.is_empty(), cuts.is_empty()) {
        (false, _) => peaks,
        (true, false) => best(&cuts, 1, width),
        (true, true) => vec![levels],
    }
}

/// How many genes a cluster gives.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    /// A cluster of up to this size gives only its most variable gene.
    pub(crate) small: usize,
    /// A larger one gives this many markers of each class.
    pub(crate) markers: usize,
}

/// The paper's two filters, over the genes of a forest.
pub(crate) struct Filters<'a> {
    genes: &'a [usize],
    deviations: Vec<f32>,
    /// For each class against the rest: the difference of means over the sum of deviations.
    signal_to_noise: Vec<Vec<f32>>,
}

impl<'a> Filters<'a> {
    pub(crate) fn new(training: &Training, genes: &'a [usize]) -> Self {
        let labels = training.labels();
        let ratios = |class: usize| {
            let (own, rest): (Vec<_>, Vec<_>) =
                (0..labels.samples()).partition(|&sample| labels.classes()[sample] == class);
            if own.is_empty() || rest.is_empty() {
                return None;
            }
            let (own, rest) = (training.subset(&own), training.subset(&rest));
            let (own, rest) = (own.moments(), rest.moments());
            let ratio = |&gene: &usize| {
                let noise = own.deviation(gene) + rest.deviation(gene) + f32::MIN_POSITIVE;
                (own.grand_means[gene] - rest.grand_means[gene]) / noise
            };
            Some(genes.iter().map(ratio).collect())
        };
        Self {
            genes,
            deviations: genes.iter().map(|&gene| training.moments().deviation(gene)).collect(),
            signal_to_noise: (0..labels.class_count).filter_map(ratios).collect(),
        }
    }

    /// At most `most` genes from a cut, with the classes taking turns at their strongest.
    pub(crate) fn pick(
        &self,
        tree: &Tree,
        clusters: usize,
        quota: Quota,
        most: usize,
    ) -> Vec<usize> {
        let mut kept = vec![];
        for cluster in tree.clusters(clusters) {
            let members = &tree.order[cluster];
            if members.len() <= quota.small {
                kept.extend(best(members, 1, |point| self.deviations[point]));
                continue;
            }
            for ratios in &self.signal_to_noise {
                kept.extend(best(members, quota.markers, |point| ratios[point]));
            }
        }
        let ranked = |ratios: &Vec<f32>| best(&kept, kept.len(), |point| ratios[point]);
        let lists: Vec<_> = self.signal_to_noise.iter().map(ranked).collect();
        super::in_turns(&lists, most).into_iter().map(|point| self.genes[point]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cohort::Labels;

    #[test]
    fn cuts_are_the_peaks_within_the_range() {
        let mut falling: Vec<f32> = (2..=101).map(|cut| 1.0 / cut as f32).collect();
        assert_eq!(promising_cuts(&falling), [10]);
        [5, 30, 100].into_iter().for_each(|cut| falling[cut - 2] = 0.9);
        assert_eq!(promising_cuts(&falling), [30, 100]);
        assert_eq!(promising_cuts(&falling[..3]), [4]);
        assert_eq!(promising_cuts(&[]), [1]);
    }

    #[test]
    fn a_small_cluster_gives_its_most_variable_gene_and_a_large_one_its_markers() {
        let profiles = [
            [0.0, 9.0, 5.0, 0.0, 1.0],
            [0.1, -9.0, 5.1, 1.0, 3.0],
            [1.0, 9.0, 1.0, 4.0, 2.0],
            [1.1, -8.0, 1.1, 5.0, 4.0],
        ];
        let labels = Labels::independent(vec![0, 0, 1, 1], 2);
        let training = Training::new(profiles.iter().map(|it| &it[..]).collect(), labels);
        let tree = Tree { order: (0..5).collect(), borders: vec![2, 1, 3, 4], heights: vec![] };
        let filters = Filters::new(&training, training.candidates());
        assert_eq!(filters.pick(&tree, 2, Quota { small: 2, markers: 1 }, 9), [2, 3, 1]);
    }
}
