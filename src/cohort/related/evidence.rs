//! Decides which samples of one cohort are alike enough to count as one patient.

use super::blocks::blocks;
use super::likeness::{Cluster, Likeness, pairs};
use super::points::points;
use crate::stats::sets::DisjointSets;
use crate::stats::summary::{mean, spaced, variance};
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
/// A lone patient's samples are this many times as alike as they are to the likest outsider.
const ISOLATION: f64 = 2.5;
/// Where this share of the samples are repeats, the rest probably are too.
const NEARLY_ALL: f64 = 0.8;
/// Such a sample joins its likest at this many deviations above the usual, as strangers often would.
const DOUBTFUL: f64 = 2.0;
/// A pair that shares a value stands out at this many deviations above the usual.
const MARKED: f64 = 3.0;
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
    /// For each group, each two samples and how far their likeness is above the usual.
    excess: Vec<Vec<(usize, usize, f64)>>,
    deviation: f64,
    /// The share of all pairs that stand out.
    marked: f64,
    group_size: f64,
}

impl Evidence {
    /// A sample is known afterwards by its position in `samples`. None if they are too few to judge.
    pub(crate) fn gather(values: ArrayView2<f32>, samples: &[usize]) -> Option<Self> {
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
    /// A few missed pairs cannot make a signal, but many can. So the bars fall as the share of the
    /// samples that clear them rises, and the lowest that their own share supports are taken.
    pub(crate) fn alike(&self, known: &DisjointSets) -> Vec<Vec<usize>> {
        let count = self.points.len();
        // The likest of a sample's strangers is about this many deviations above the median.
        let by_chance = (2.0 * libm::log(count as f64)).sqrt();
        let is_new = |it: &&Cluster| {
            it.members.iter().any(|&m| known.first(m) != known.first(it.members[0]))
        };
        let new: Vec<&Cluster> = self.clusters.iter().filter(is_new).collect();
        let beyond_strangers = |Cluster { usual: (median, deviation), .. }: &Cluster,
                                share: f64| {
            median + (by_chance + 2.5 - (2.0 + 1.75 * share) * share) * deviation
        };
        // Two patients of one subtype are far less alike than the samples of either.
        let is_even = |it: &Cluster| {
            let plain = beyond_strangers(it, 0.0).max(1.25 * STRANGERS_LIMIT);
            it.likeness > plain.min(0.6 * it.within_halves)
        };
        let clearing = |share: f64| {
            let isolation = 1.0 + (ISOLATION - 1.0) * (1.0 - share) * (1.0 - share);
            let bar = |cluster: &Cluster| {
                let bar = (STRANGERS_LIMIT * (1.0 - 0.6 * share * share))
                    .max(beyond_strangers(cluster, share));
                // Among samples that are mostly single, a large cluster is more often a subtype.
                let bar = if cluster.members.len() > 3 && share < 0.3 { 1.5 * bar } else { bar };
                // Likeness ends at a patient's last sample, but tails off in a subtype or a batch.
                bar.max(isolation * cluster.to_outsiders)
            };
            let clear = new.iter().filter(|it| it.likeness > bar(it) && is_even(it));
            let joined = BTreeSet::from_iter(clear.clone().flat_map(|it| &it.members));
            let largest = clear.clone().map(|it| it.members.len()).max().unwrap_or(0);
            let is_left_over = |it: &&&Cluster| {
                let is_single =
                    |&member: &usize| !joined.contains(&member) && known.size(member) == 1;
                share >= NEARLY_ALL
                    && it.members.len() <= largest
                    && it.members.iter().any(is_single)
                    && it.likeness > it.usual.0 + DOUBTFUL * it.usual.1
            };
            let groups = clear.chain(new.iter().filter(is_left_over)).map(|it| it.members.clone());
            (joined.len() as f64 >= share * count as f64).then(|| groups.collect())
        };
        (0..10).rev().find_map(|tenths| clearing(f64::from(tenths) / 10.0)).unwrap_or_default()
    }

    /// The pairs that a grouping would join.
    pub(crate) fn pairs(&self, groups: &[Vec<usize>]) -> Pairs {
        let group_size = mean(groups.iter().map(|group| group.len() as f64));
        let measure = |likeness: &Likeness,
                       groups: &[&Vec<usize>],
                       place: &dyn Fn(usize) -> usize| {
            let (median, deviation) = likeness.usual;
            let of_group = |group: &&Vec<usize>| {
                let within = likeness.within(&Vec::from_iter(group.iter().map(|&it| place(it))));
                let pair = |(a, b)| (group[a], group[b], within(a, b) - median);
                pairs(group.len()).map(pair).collect()
            };
            let marked = likeness.share_above(median + MARKED * deviation);
            Pairs { excess: groups.iter().map(of_group).collect(), deviation, marked, group_size }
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
    pub(crate) fn strength(&self) -> f64 {
        let all = self.excess.iter().flatten();
        self.in_errors(mean(all.clone().map(|pair| pair.2)), all.count())
    }

    fn in_errors(&self, excess: f64, pairs: usize) -> f64 {
        excess * (pairs as f64).sqrt() / self.deviation.max(f64::EPSILON)
    }

    /// The pairs of each group that are not in one set already.
    fn apart(&self, sets: &DisjointSets) -> Vec<Vec<(usize, usize, f64)>> {
        let mut groups = self.excess.clone();
        groups.iter_mut().for_each(|it| it.retain(|&(a, b, _)| sets.first(a) != sets.first(b)));
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Whether to join them, given the samples that are `joined` and those that are also `alike`.
    ///
    /// Only the other pairs are tested: a patient's samples share an age, which says nothing of two
    /// patients who share one. If most pairs are plainly alike, the rest have the benefit of the doubt.
    pub(crate) fn are_related(&self, joined: &DisjointSets, alike: &DisjointSets) -> bool {
        let (new, groups) = (self.apart(joined).concat().len(), self.apart(alike));
        let open = groups.concat();
        let distinct = BTreeSet::from_iter(open.iter().map(|&(a, b, _)| {
            (alike.first(a).min(alike.first(b)), alike.first(a).max(alike.first(b)))
        }));
        let excess = mean(open.iter().map(|pair| pair.2));
        let errors = self.in_errors(excess, distinct.len());
        // A name holds for all its groups, while a few alike groups can carry a trait or a coincidence.
        let means = Vec::from_iter(groups.iter().map(|it| mean(it.iter().map(|pair| pair.2))));
        let is_general = mean(means.clone()) > 3.0 * (variance(&means) / means.len() as f64).sqrt();
        let is_shown =
            if 2 * open.len() <= new { errors >= 2.0 } else { errors >= 4.0 && is_general };
        // Large groups that are only slightly alike are batches.
        let is_marked = excess >= 0.03 + 0.012 * (self.group_size - 2.0);
        new > 0 && (open.is_empty() || is_marked && is_shown)
    }

    /// The pairs that stand out, if they are five times as many as chance would give. Strangers
    /// share an age too, but few of them are also alike.
    pub(crate) fn standing_out(&self, alike: &DisjointSets) -> Vec<Vec<usize>> {
        let open = self.apart(alike).concat();
        let marked = open.iter().filter(|pair| pair.2 > MARKED * self.deviation);
        let pairs: Vec<_> = marked.map(|&(a, b, _)| vec![a, b]).collect();
        let by_chance = (self.marked * open.len() as f64).max(1.0);
        if pairs.len() as f64 >= 5.0 * by_chance { pairs } else { vec![] }
    }
}

fn likeness_among(points: &[Vec<f32>], samples: &[usize]) -> Likeness {
    Likeness::among(&samples.iter().map(|&sample| &points[sample][..]).collect::<Vec<_>>())
}
