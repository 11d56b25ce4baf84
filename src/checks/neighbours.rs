//! Samples that are too near one another, or too far from all. Distances here are squared.

use super::cloud::{Cloud, Components};
use crate::stats::summary::centre_and_spread;
use crate::stats::vector::{dot, sum_lanes};
use rayon::prelude::*;
use wide::f32x8;

/// The usual distance to the nearest sample is measured from this many.
const PROBES: usize = 60;
/// Twins are nearer than this share of it, which is a third as far apart.
const TWIN_SHARE: f64 = 0.1;
/// An outlier is further than this multiple of it from every sample, and as far again from the centre as is usual.
const OUTLIER_MULTIPLE: f64 = 2.0;

pub struct Among<'a> {
    cloud: &'a Cloud,
    samples: Vec<usize>,
    usual_nearest: f64,
}

impl<'a> Among<'a> {
    pub fn new(cloud: &'a Cloud, samples: Vec<usize>) -> Self {
        let mut among = Self { cloud, samples, usual_nearest: 0.0 };
        let probes = among.samples.par_iter().step_by(among.samples.len().div_ceil(PROBES).max(1));
        // The second nearest, so that a study in which every sample has a twin still shows them.
        among.usual_nearest =
            centre_and_spread(probes.map(|&sample| among.nearest(sample)[1]).collect()).0;
        among
    }

    /// Gives up past `bound`, which the most variable genes, being first, soon reach.
    fn distance(&self, a: usize, b: usize, bound: f64) -> f64 {
        const BLOCK: usize = 64;
        let mut sum = 0.0;
        for (a, b) in self.cloud.points[a].chunks(BLOCK).zip(self.cloud.points[b].chunks(BLOCK)) {
            let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
            let gaps = a.iter().zip(b).map(|(&a, &b)| f32x8::from(a) - f32x8::from(b));
            let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| (a - b) * (a - b)).sum();
            sum += f64::from(sum_lanes(gaps.fold(f32x8::ZERO, |sum, gap| sum + gap * gap)) + rest);
            if sum > bound {
                break;
            }
        }
        sum
    }

    /// The distances to the two nearest samples.
    fn nearest(&self, sample: usize) -> [f64; 2] {
        let others = self.samples.iter().filter(|&&other| other != sample);
        others.fold([f64::INFINITY; 2], |[first, second], &other| {
            let distance = self.distance(sample, other, second);
            [first.min(distance), second.min(first.max(distance))]
        })
    }

    /// Twins are near on each component too, so only a window along the first is searched.
    pub fn twins(&self, components: &Components) -> Vec<(usize, usize)> {
        let bound = TWIN_SHARE * self.usual_nearest;
        if !bound.is_normal() {
            return Vec::new();
        }
        let (scores, reach) = (&components.scores, bound.sqrt());
        let mut order = self.samples.clone();
        order.sort_by(|&a, &b| scores[a].0.total_cmp(&scores[b].0));
        let twin = |(at, &a): (usize, &usize)| {
            let window =
                order[at + 1..].iter().take_while(|&&b| scores[b].0 - scores[a].0 <= reach);
            let mut near = window.filter(|&&b| (scores[b].1 - scores[a].1).abs() <= reach);
            near.find(|&&b| self.distance(a, b, bound) < bound).map(|&b| (a.min(b), a.max(b)))
        };
        let mut twins: Vec<_> = order.par_iter().enumerate().filter_map(twin).collect();
        twins.sort_unstable();
        twins
    }

    /// A small class is far from the centre too, but its samples have each other.
    pub fn outliers(&self) -> Vec<usize> {
        let from_centre =
            |sample: usize| f64::from(dot(&self.cloud.points[sample], &self.cloud.points[sample]));
        let (usual, spread) =
            centre_and_spread(self.samples.iter().map(|&sample| from_centre(sample)).collect());
        let far = (usual + 5.0 * spread).max(2.0 * usual);
        let is_outlier = |&sample: &usize| {
            from_centre(sample) > far
                && self.nearest(sample)[1] > OUTLIER_MULTIPLE * self.usual_nearest
        };
        self.samples.par_iter().copied().filter(is_outlier).collect()
    }
}
