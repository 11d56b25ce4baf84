//! Hierarchical clustering of points by Euclidean distance.

mod distances;
mod divisive;
mod silhouette;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use distances::Square;

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

/// A dendrogram, from the root down. Every cluster is a run of `order`, and the first `k - 1`
/// splits leave `k` clusters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    /// The points, as the leaves lie.
    pub order: Vec<usize>,
    /// Where each split parts `order`.
    pub borders: Vec<usize>,
    pub heights: Vec<f32>,
}

/// One split as it is drawn: where each of its two branches lies across the leaves, and the split
/// in which that branch ends, if any.
pub type Fork = [(f64, Option<usize>); 2];

impl Tree {
    /// Average linkage (AGNES).
    pub fn average(square: &Square) -> Self {
        Self::merged(square, kodama::Method::Average)
    }

    /// A split may be higher than its parent.
    pub(crate) fn centroid(square: &Square) -> Self {
        Self::merged(square, kodama::Method::Centroid)
    }

    fn merged(square: &Square, method: kodama::Method) -> Self {
        // A merge reads the earlier points' distances down a column, which misses the cache. With
        // the points that merge soonest listed first, few earlier ones are left.
        let (count, points) = (square.count, square.by_remoteness());
        // On expression data this is twice as fast as the nearest-neighbour chain of `linkage`.
        let merges = kodama::generic(&mut square.pairs(&points), count, method);
        let mut tree = Self { order: vec![0; count], borders: vec![], heights: vec![] };
        // Labels below `count` are places in `points`, and the others are merges.
        let mut starts = vec![0; count + merges.len()];
        for (merge, step) in merges.steps().iter().enumerate().rev() {
            let mut branches = [step.cluster1, step.cluster2];
            if step.cluster2 < count && points[step.cluster2] < points[step.cluster1] {
                branches.reverse();
            }
            let start = starts[count + merge];
            let border = start + merges.cluster_size(branches[0]);
            (starts[branches[0]], starts[branches[1]]) = (start, border);
            tree.borders.push(border);
            // Rounding can leave the root of a negative number between equal centroids.
            tree.heights.push(step.dissimilarity.max(0.0));
        }
        points.iter().zip(starts).for_each(|(&point, start)| tree.order[start] = point);
        tree
    }

    /// The runs of `order` that a cut into `count` clusters leaves, or into single points.
    pub fn clusters(&self, count: usize) -> Vec<Range<usize>> {
        let mut edges = vec![0, self.order.len()];
        edges.extend(self.borders.iter().take(count.saturating_sub(1)));
        edges.sort_unstable();
        edges.windows(2).map(|edge| edge[0]..edge[1]).collect()
    }

    /// The start, border and end of the run that each split parts.
    fn spans(&self) -> impl Iterator<Item = [usize; 3]> {
        let mut edges = BTreeSet::new();
        self.borders.iter().map(move |&border| {
            let start = edges.range(..border).next_back().map_or(0, |&edge| edge);
            let end = edges.range(border..).next().map_or(self.order.len(), |&edge| edge);
            edges.insert(border);
            [start, border, end]
        })
    }

    /// The splits above a cut into `count` clusters, each of which is drawn one unit wide.
    pub fn forks(&self, count: usize) -> Vec<Fork> {
        let mut branches = vec![(0.0, None); self.order.len() + 1];
        for (place, cluster) in self.clusters(count).into_iter().enumerate() {
            branches[cluster.start].0 = place as f64 + 0.5;
        }
        let spans: Vec<_> = self.spans().take(count.saturating_sub(1)).collect();
        let mut forks = vec![Fork::default(); spans.len()];
        for (split, &[start, border, _]) in spans.iter().enumerate().rev() {
            forks[split] = [branches[start], branches[border]];
            branches[start] = (branches[start].0.midpoint(branches[border].0), Some(split));
        }
        forks
    }

    /// Whether a tree read from a file has each of `count` points once, and parts them all.
    pub(crate) fn is_whole(&self, count: usize) -> bool {
        let holds = |list: &[usize], all: Range<usize>| {
            list.len() == all.len() && BTreeSet::from_iter(list.iter().copied()).into_iter().eq(all)
        };
        holds(&self.order, 0..count)
            && holds(&self.borders, 1..count)
            && self.heights.len() == self.borders.len()
    }
}
