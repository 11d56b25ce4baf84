//! Decides which samples of one cohort are alike enough to count as one patient.

use super::blocks::blocks;
use super::groupings::Grouping;
use super::likeness::{Cluster, Likeness, pairs};
use super::points::points;
use crate::stats::sets::DisjointSets;
use crate::stats::summary::{mean, spaced};
use ndarray::ArrayView2;
use rayon::prelude::*;
use std::collections::BTreeSet;

const FEWEST_SAMPLES: usize = 6;
/// A hinted grouping can be tested on a few genes, but a search among all pairs takes more, and
/// up to 50 where the pairs are many.
const FEWEST_GENES_TO_TEST: usize = 5;
const FEWEST_GENES_TO_SEARCH: usize = 20;
/// Strangers in public cohorts rarely reach this likeness.
const STRANGERS_LIMIT: f64 = 0.17;
/// Unless nearly all samples have a partner, the bar falls only for groups this far above it.
const CLEAR_MARGIN: f64 = 1.7;
/// Where samples are too many for one block, a grouping is tested on about this many.
const TESTED_SAMPLES: usize = 160;

pub(super) struct Evidence {
    points: Vec<Vec<f32>>,
    /// Of all samples, if they fit in one block.
    whole: Option<Likeness>,
    clusters: Vec<Cluster>,
}

/// The likeness of some pairs of samples.
pub(super) struct Pairs {
    /// Two samples, and how far their likeness is above the usual.
    pub excess: Vec<(usize, usize, f64)>,
    deviation: f64,
    group_size: f64,
}

impl Evidence {
    /// A sample is known afterwards by its position in `samples`. None if they are too few to judge.
    pub fn gather(values: ArrayView2<f32>, samples: &[usize]) -> Option<Self> {
        let points = (samples.len() >= FEWEST_SAMPLES).then(|| points(values, samples))?;
        let genes = Some(points[0].len()).filter(|&genes| genes >= FEWEST_GENES_TO_TEST)?;
        let blocks = blocks(&points);
        let search = |block: &Vec<usize>| {
            let likeness = likeness_among(&points, block);
            let mut clusters = if genes >= (block.len() / 4).clamp(FEWEST_GENES_TO_SEARCH, 50) {
                likeness.clusters()
            } else {
                vec![]
            };
            let members = clusters.iter_mut().flat_map(|cluster| &mut cluster.members);
            members.for_each(|member| *member = block[*member]);
            ((block.len() == points.len()).then_some(likeness), clusters)
        };
        let (mut wholes, clusters): (Vec<_>, Vec<_>) = blocks.par_iter().map(search).unzip();
        Some(Self { whole: wholes.pop().flatten(), clusters: clusters.concat(), points })
    }

    /// The groups that likeness alone adds to those that are `known`.
    ///
    /// A few missed pairs cannot make a signal, but many can. So the bar falls as the share of the
    /// samples that clear it rises, and the lowest bar that its own share supports is taken.
    pub fn alike(&self, known: &DisjointSets) -> Vec<Vec<usize>> {
        let count = self.points.len();
        // The likest of a sample's strangers is about this many deviations above the median.
        let by_chance = (2.0 * libm::log(count as f64)).sqrt();
        let is_new = |it: &&Cluster| {
            it.members.iter().any(|&m| known.first(m) != known.first(it.members[0]))
        };
        let new: Vec<&Cluster> = self.clusters.iter().filter(is_new).collect();
        let clearing = |share: f64| {
            let bar = |cluster: &Cluster| {
                let (median, deviation) = cluster.usual;
                let bar = (STRANGERS_LIMIT * (1.0 - 0.6 * share * share))
                    .max(median + (by_chance + 2.5 - 2.0 * share) * deviation);
                // Among samples that are mostly single, a large cluster is more often a subtype.
                if cluster.members.len() > 4 && share < 0.5 { 1.5 * bar } else { bar }
            };
            // Two patients of one subtype are far less alike than the samples of either.
            let is_even =
                |it: &Cluster| it.likeness > (0.6 * it.within_halves).min(1.25 * STRANGERS_LIMIT);
            let clear = new.iter().filter(|it| it.likeness > bar(it) && is_even(it));
            let joined = BTreeSet::from_iter(clear.clone().flat_map(|it| &it.members)).len();
            // Strangers who were handled together only just clear a bar, wherever it is set.
            let stands_out = mean(clear.clone().map(|it| it.likeness / bar(it))) > CLEAR_MARGIN;
            let is_supported = joined as f64 >= share * count as f64
                && (stands_out || !(0.05..0.85).contains(&share));
            is_supported.then(|| clear.map(|it| it.members.clone()).collect())
        };
        (0..10).rev().find_map(|tenths| clearing(f64::from(tenths) / 10.0)).unwrap_or_default()
    }

    /// The pairs that a grouping would join.
    pub fn pairs(&self, Grouping { groups, .. }: &Grouping) -> Pairs {
        let group_size = mean(groups.iter().map(|group| group.len() as f64));
        let measure =
            |likeness: &Likeness, groups: &[&Vec<usize>], place: &dyn Fn(usize) -> usize| {
                let mut excess = vec![];
                for group in groups {
                    let within =
                        likeness.within(&group.iter().map(|&it| place(it)).collect::<Vec<_>>());
                    let pair = |(a, b)| (group[a], group[b], within(a, b) - likeness.usual.0);
                    excess.extend(pairs(group.len()).map(pair));
                }
                Pairs { excess, deviation: likeness.usual.1, group_size }
            };
        if let Some(whole) = &self.whole {
            return measure(whole, &groups.iter().collect::<Vec<_>>(), &|sample| sample);
        }
        let (places, most) = (Vec::from_iter(0..groups.len()), TESTED_SAMPLES as f64 / group_size);
        let tested: Vec<_> = spaced(&places, most as usize).map(|place| &groups[place]).collect();
        let mut block = BTreeSet::from_iter(tested.iter().copied().flatten().copied());
        block.extend(spaced(&Vec::from_iter(0..self.points.len()), TESTED_SAMPLES / 2));
        let block = Vec::from_iter(block);
        let place = |sample: usize| block.partition_point(|&other| other < sample);
        measure(&likeness_among(&self.points, &block), &tested, &place)
    }
}

impl Pairs {
    /// The mean excess, in standard errors.
    pub fn strength(&self) -> f64 {
        self.in_errors(mean(self.excess.iter().map(|pair| pair.2)), self.excess.len())
    }

    fn in_errors(&self, excess: f64, pairs: usize) -> f64 {
        excess * (pairs as f64).sqrt() / self.deviation.max(f64::EPSILON)
    }

    /// Whether to join them, given the samples that are `joined` and those that are also `alike`.
    ///
    /// Only the other pairs are tested: a patient's samples share an age, which says nothing of two
    /// patients who share one. If most pairs are plainly alike, the rest have the benefit of the doubt.
    pub fn are_related(&self, joined: &DisjointSets, alike: &DisjointSets) -> bool {
        let apart = |sets: &DisjointSets| -> Vec<_> {
            self.excess.iter().filter(|(a, b, _)| sets.first(*a) != sets.first(*b)).collect()
        };
        let (new, open) = (apart(joined).len(), apart(alike));
        let distinct = BTreeSet::from_iter(open.iter().map(|&&(a, b, _)| {
            (alike.first(a).min(alike.first(b)), alike.first(a).max(alike.first(b)))
        }));
        let excess = mean(open.iter().map(|pair| pair.2));
        let errors = if 2 * open.len() <= new { 2.0 } else { 4.0 };
        // Large groups that are only slightly alike are batches.
        let is_marked = excess >= 0.03 + 0.012 * (self.group_size - 2.0);
        new > 0
            && (open.is_empty() || is_marked && self.in_errors(excess, distinct.len()) >= errors)
    }
}

fn likeness_among(points: &[Vec<f32>], samples: &[usize]) -> Likeness {
    Likeness::among(&samples.iter().map(|&sample| &points[sample][..]).collect::<Vec<_>>())
}
