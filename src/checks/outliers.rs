//! Samples that are far from all the others. Distances here are squared.

use super::cloud::Cloud;
use crate::stats::parallel;
use crate::stats::summary::{centre_and_spread, spaced};
use crate::stats::vector::dot;

/// The usual distance to the nearest samples is measured from this many.
const PROBES: usize = 60;
/// Neighbours are sought among this many samples, and as many of those far from the centre.
const SEARCHED: usize = 1_000;
/// An outlier is further than this multiple of the usual distance from its neighbours.
const OUTLIER_MULTIPLE: f64 = 2.0;

/// A small class is far from the centre too, but its samples have each other.
pub(super) fn outliers(cloud: &Cloud, samples: &[usize]) -> Vec<usize> {
    let from_centre: Vec<f64> = cloud.points.iter().map(|point| dot(point, point).into()).collect();
    let (usual, spread) = centre_and_spread(samples.iter().map(|&it| from_centre[it]).collect());
    let is_far = |&sample: &usize| from_centre[sample] > (usual + 5.0 * spread).max(2.0 * usual);
    let (far, near): (Vec<usize>, Vec<usize>) = samples.iter().copied().partition(is_far);
    let searched: Vec<usize> = spaced(&near, SEARCHED).chain(spaced(&far, SEARCHED)).collect();
    // The second nearest, so that two odd samples do not vouch for each other.
    let to_neighbours = |sample: usize| {
        let others = searched.iter().filter(|&&other| other != sample);
        let nearest = others.fold([f64::INFINITY; 2], |[first, second], &other| {
            let product = f64::from(dot(&cloud.points[sample], &cloud.points[other]));
            let distance = from_centre[sample] + from_centre[other] - 2.0 * product;
            [first.min(distance), second.min(first.max(distance))]
        });
        nearest[1]
    };
    if far.is_empty() {
        return far;
    }
    let probes: Vec<usize> = spaced(samples, PROBES).collect();
    let usual = centre_and_spread(parallel::map(&probes, |&it| to_neighbours(it))).0;
    let outlier =
        |&sample: &usize| (to_neighbours(sample) > OUTLIER_MULTIPLE * usual).then_some(sample);
    parallel::map(&far, outlier).into_iter().flatten().collect()
}
