//! The silhouette width (Rousseeuw 1987) at every level of a tree, for the price of one.

use super::{Square, Tree};

impl Tree {
    /// The mean width with two clusters, with three, and so on up to `most`.
    ///
    /// One part of a split cluster is at least as near to a point as the whole was, so the point's
    /// nearest cluster is either the old one or one of the two parts.
    pub(crate) fn silhouettes(&self, square: &Square, most: usize) -> Vec<f32> {
        let spans: Vec<_> = self.spans().take(most.saturating_sub(1)).collect();
        let (mut totals, mut sums) = (vec![0.0; spans.len()], vec![0.0; self.order.len() + 1]);
        for (place, &point) in self.order.iter().enumerate() {
            let (row, mut running) = (square.row(point), 0.0);
            for (sum, &other) in sums[1..].iter_mut().zip(&self.order) {
                running += f64::from(row[other]);
                *sum = running;
            }
            let (mut own, mut nearest) = (0.0, f64::INFINITY);
            'levels: for (total, &[start, border, end]) in totals.iter_mut().zip(&spans) {
                for part in [start..border, border..end] {
                    let sum = sums[part.end] - sums[part.start];
                    if !part.contains(&place) {
                        nearest = nearest.min(sum / part.len() as f64);
                    } else if part.len() > 1 {
                        own = sum / (part.len() - 1) as f64;
                    } else {
                        // A point on its own has a width of zero, from here down.
                        break 'levels;
                    }
                }
                *total += (nearest - own) / nearest.max(own).max(f64::MIN_POSITIVE);
            }
        }
        totals.into_iter().map(|total| (total / self.order.len() as f64) as f32).collect()
    }
}
