//! How alike some samples are, beyond all that they share with the other samples.
//!
//! A class, a subtype or a large batch is shared with others, so it cancels, and no outcome is
//! needed. For two samples this is their partial correlation. For a group it is the correlation
//! given all the samples outside it, which does not fade as the group grows.

use crate::stats::summary::{centre_and_spread, mean};
use crate::stats::vector::{add_scaled, dot, dots};
use rayon::prelude::*;

/// Added to each sample's variance of one. It halves the likeness of copies, to about 0.5.
const RIDGE: f32 = 1.0;
/// A larger cluster is taken for a subtype, unless a column or the names say otherwise.
const LARGEST_CLUSTER: usize = 12;

pub(super) struct Likeness {
    correlations: Symmetric,
    precision: Symmetric,
    of_pairs: Symmetric,
    /// Makes up for the shrinking of every likeness where samples outnumber genes.
    gain: f32,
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
    /// The mean likeness of each member to the likest sample outside.
    pub to_outsiders: f64,
    /// Of the block that it was found in.
    pub usual: (f64, f64),
}

impl Likeness {
    /// Of at least two points, which are known afterwards by their positions here.
    pub(crate) fn among(points: &[&[f32]]) -> Self {
        let count = points.len();
        let row = |a: usize| {
            let (fours, rest) = points[..=a].as_chunks::<4>();
            let rest = rest.iter().map(|other| dot(points[a], other));
            fours.iter().flat_map(|&four| dots(points[a], four)).chain(rest).collect()
        };
        let correlations = Symmetric((0..count).into_par_iter().map(row).collect());
        // Centring the genes took 1 / count from every correlation.
        let padded =
            |a, b| 1.0 / count as f32 + if a == b { 1.0 + RIDGE } else { correlations.at(a, b) };
        let precision = Symmetric::from_fn(count, padded).inverse();
        let gain = (0.5 + 0.5 * count as f32 / points[0].len() as f32).max(1.0);
        let of_pairs = precision.correlations(-gain);
        let usual = centre_and_spread(of_pairs.of_all_pairs().map(f64::from).collect());
        Self { correlations, precision, of_pairs, gain, usual }
    }

    /// The share of all pairs that are more alike than this.
    pub(crate) fn share_above(&self, likeness: f64) -> f64 {
        mean(self.of_pairs.of_all_pairs().map(|it| f64::from(f64::from(it) > likeness)))
    }

    /// The likeness of any two members, by their positions in the group.
    pub(crate) fn within(&self, group: &[usize]) -> impl Fn(usize, usize) -> f64 + use<> {
        let part = Symmetric::from_fn(group.len(), |a, b| self.precision.at(group[a], group[b]));
        let likeness = part.inverse().correlations(self.gain);
        move |a, b| likeness.at(a, b).into()
    }

    /// The small clusters of two trees: plain correlation finds large groups best, and partial
    /// correlation finds the pairs within a subtype.
    pub fn clusters(&self) -> Vec<Cluster> {
        [&self.correlations, &self.of_pairs].into_iter().flat_map(|it| self.tree(it)).collect()
    }

    fn tree(&self, similarity: &Symmetric) -> Vec<Cluster> {
        let count = similarity.0.len();
        let mut distances: Vec<f32> = pairs(count).map(|(a, b)| -similarity.at(a, b)).collect();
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
        let outsiders: Vec<usize> =
            (0..self.of_pairs.0.len()).filter(|it| !members.contains(it)).collect();
        let likest = |&a| outsiders.iter().map(|&b| self.of_pairs.at(a, b)).fold(0.0, f32::max);
        Cluster {
            members: members.into(),
            likeness: (0..size).map(across).fold(f64::MAX, f64::min),
            within_halves: mean(within.map(|(a, b)| likeness(a, b))),
            to_outsiders: mean(members.iter().map(likest).map(f64::from)),
            usual: self.usual,
        }
    }
}

/// Each position with each later one.
pub(super) fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// A symmetric matrix, as each row up to the diagonal.
struct Symmetric(Vec<Vec<f32>>);

impl Symmetric {
    fn from_fn(count: usize, cell: impl Fn(usize, usize) -> f32) -> Self {
        Self((0..count).map(|a| (0..=a).map(|b| cell(a, b)).collect()).collect())
    }

    #[inline]
    fn at(&self, a: usize, b: usize) -> f32 {
        self.0[a.max(b)][a.min(b)]
    }

    fn of_all_pairs(&self) -> impl Iterator<Item = f32> {
        self.0.iter().flat_map(|row| &row[..row.len() - 1]).copied()
    }

    fn correlations(&self, factor: f32) -> Self {
        let scales: Vec<f32> = self.0.iter().map(|row| row[row.len() - 1].sqrt().recip()).collect();
        Self::from_fn(scales.len(), |a, b| factor * self.0[a][b] * scales[a] * scales[b])
    }

    /// By the sweep operator, which leaves the inverse negated. The ridge keeps single precision enough.
    fn inverse(mut self) -> Self {
        for place in 0..self.0.len() {
            let pivot: Vec<f32> = (0..self.0.len()).map(|it| self.at(it, place)).collect();
            let scale = pivot[place].recip();
            for (row, cell) in self.0.iter_mut().zip(&pivot) {
                add_scaled(row, -cell * scale, &pivot);
            }
            for (other, cell) in pivot.iter().enumerate() {
                self.0[other.max(place)][other.min(place)] = cell * scale;
            }
            self.0[place][place] = -scale;
        }
        self.0.iter_mut().flatten().for_each(|cell| *cell = -*cell);
        self
    }
}
