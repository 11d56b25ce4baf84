//! How alike some samples are, beyond all that they share with the other samples.
//!
//! A class, a subtype or a large batch is shared with others, so it cancels, and no outcome is
//! needed. For two samples this is their partial correlation. For a group it is the correlation
//! given all the samples outside it, which does not fade as the group grows.

use crate::stats::summary::{centre_and_spread, mean};
use crate::stats::vector::{add_scaled, dot};
use rayon::prelude::*;

/// Added to each sample's variance of one. It halves the likeness of copies, to about 0.5.
const RIDGE: f32 = 1.0;
/// A larger cluster is taken for a subtype, unless a column or the names say otherwise.
const LARGEST_CLUSTER: usize = 12;

pub(super) struct Likeness {
    correlations: Square,
    precision: Square,
    /// Makes up for the shrinking of every likeness where samples outnumber genes.
    gain: f64,
    /// The median and the robust deviation of the likeness of two samples.
    pub usual: (f64, f64),
}

/// Samples that are nearer to each other than to the rest.
#[derive(Clone, Debug)]
pub(super) struct Cluster {
    pub members: Vec<usize>,
    /// Of its loosest member to the other of its two halves.
    pub likeness: f64,
    /// The mean likeness within its halves; zero for a pair.
    pub within_halves: f64,
    /// Of the block that it was found in.
    pub usual: (f64, f64),
}

impl Likeness {
    /// Of at least two points, which are known afterwards by their positions here.
    pub fn among(points: &[&[f32]]) -> Self {
        let count = points.len();
        let row = |a: usize| (0..a).map(|b| dot(points[a], points[b])).collect();
        let lower: Vec<Vec<f32>> = (0..count).into_par_iter().map(row).collect();
        let correlations =
            Square::from_fn(count, |a, b| if a == b { 1.0 } else { lower[a.max(b)][a.min(b)] });
        // Centring the genes took 1 / count from every correlation.
        let padded = |a: usize, b: usize| {
            correlations.0[a][b] + 1.0 / count as f32 + if a == b { RIDGE } else { 0.0 }
        };
        let precision = Square::from_fn(count, padded).inverse();
        let gain = (0.5 + 0.5 * count as f64 / points[0].len() as f64).max(1.0);
        let mut likeness = Self { correlations, precision, gain, usual: (0.0, 0.0) };
        likeness.usual =
            centre_and_spread(pairs(count).map(|(a, b)| likeness.of_pair(a, b)).collect());
        likeness
    }

    fn of_pair(&self, a: usize, b: usize) -> f64 {
        -self.gain * self.precision.correlation(a, b)
    }

    /// The likeness of any two members, by their positions in the group.
    pub fn within(&self, group: &[usize]) -> impl Fn(usize, usize) -> f64 + use<> {
        let part = Square::from_fn(group.len(), |a, b| self.precision.0[group[a]][group[b]]);
        let (covariance, gain) = (part.inverse(), self.gain);
        move |a, b| gain * covariance.correlation(a, b)
    }

    /// The small clusters of two trees: plain correlation finds large groups best, and partial
    /// correlation finds the pairs within a subtype.
    pub fn clusters(&self) -> Vec<Cluster> {
        let mut clusters = self.tree(|a, b| self.correlations.correlation(a, b));
        clusters.extend(self.tree(|a, b| self.of_pair(a, b)));
        clusters
    }

    fn tree(&self, similarity: impl Fn(usize, usize) -> f64) -> Vec<Cluster> {
        let count = self.precision.0.len();
        let mut distances: Vec<f32> = pairs(count).map(|(a, b)| -similarity(a, b) as f32).collect();
        let merges = kodama::generic(&mut distances, count, kodama::Method::Average);
        let mut members: Vec<Vec<usize>> = (0..count).map(|sample| vec![sample]).collect();
        let mut clusters = vec![];
        for step in merges.steps() {
            let mut both = std::mem::take(&mut members[step.cluster1]);
            let border = both.len();
            both.append(&mut members[step.cluster2]);
            if both.len() <= LARGEST_CLUSTER.min(count / 3) {
                clusters.push(self.cluster(&both, border));
            }
            members.push(both);
        }
        clusters
    }

    fn cluster(&self, members: &[usize], border: usize) -> Cluster {
        let (likeness, size) = (self.within(members), members.len());
        let are_parted = |a: usize, b: usize| (a < border) != (b < border);
        let across = |a| mean((0..size).filter(|&b| are_parted(a, b)).map(|b| likeness(a, b)));
        let within = pairs(size).filter(|&(a, b)| !are_parted(a, b));
        Cluster {
            members: members.into(),
            likeness: (0..size).map(across).fold(f64::MAX, f64::min),
            within_halves: mean(within.map(|(a, b)| likeness(a, b))),
            usual: self.usual,
        }
    }
}

/// Each position with each later one.
pub(super) fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// A positive definite matrix, row by row.
struct Square(Vec<Vec<f32>>);

impl Square {
    fn from_fn(count: usize, cell: impl Fn(usize, usize) -> f32) -> Self {
        Self((0..count).map(|a| (0..count).map(|b| cell(a, b)).collect()).collect())
    }

    fn correlation(&self, a: usize, b: usize) -> f64 {
        (self.0[a][b] / (self.0[a][a] * self.0[b][b]).sqrt()).into()
    }

    /// Gauss-Jordan elimination in place. The ridge keeps single precision enough.
    fn inverse(mut self) -> Self {
        for place in 0..self.0.len() {
            let mut pivot = std::mem::take(&mut self.0[place]);
            let scale = 1.0 / std::mem::replace(&mut pivot[place], 1.0);
            pivot.iter_mut().for_each(|cell| *cell *= scale);
            for row in self.0.iter_mut().filter(|row| !row.is_empty()) {
                let factor = std::mem::take(&mut row[place]);
                add_scaled(row, -factor, &pivot);
            }
            self.0[place] = pivot;
        }
        self
    }
}
