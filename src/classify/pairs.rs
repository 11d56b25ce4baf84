//! Top-scoring pairs: a vote on which gene of each pair is the higher within one sample.
//!
//! Pairs are chosen as by Tan and others (2005). Their plain majority is replaced by a naive Bayes
//! vote, which serves any number of classes and gives fewer tied scores.

use super::Linear;
use crate::cohort::{Panel, Scaling};
use crate::stats::summary::{mean, ratio};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairs {
    /// Positions among the model's genes.
    pub pairs: Vec<[usize; 2]>,
    /// Weighs each pair's order: 1 if its first gene is higher, -1 if lower, and 0 if neither.
    pub votes: Linear,
}

impl Pairs {
    pub fn fit(panel: &Panel) -> Self {
        let orders = Orders::of(panel);
        let pairs = orders.best(panel.genes() / 2);
        let class = |class: usize| {
            let halved_logs = |&pair: &[usize; 2]| {
                // Laplace's rule of succession keeps one pair from being certain.
                let size = orders.sizes[class] as f64;
                let above = (size * (1.0 + orders.mean(pair, class)) / 2.0 + 1.0) / (size + 2.0);
                (libm::log(above) / 2.0, libm::log(1.0 - above) / 2.0)
            };
            let logs = pairs.iter().map(halved_logs);
            let weights = logs.clone().map(|(above, below)| above - below).collect();
            (weights, logs.map(|(above, below)| above + below).sum::<f64>())
        };
        let (weights, intercepts) = (0..orders.sizes.len()).map(class).unzip();
        Self { pairs, votes: Linear { weights, intercepts } }
    }

    /// At most `count` pairs of a panel's positions that share no gene, best first.
    pub(crate) fn choose(panel: &Panel, count: usize) -> Vec<[usize; 2]> {
        Orders::of(panel).best(count)
    }

    /// `values` are not standardised. A pair with a missing value abstains.
    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        let order = |&[a, b]: &[usize; 2]| {
            f32::from(values[a] > values[b]) - f32::from(values[a] < values[b])
        };
        self.votes.scores(&self.pairs.iter().map(order).collect::<Vec<_>>())
    }
}

/// A panel with its standardisation undone, and its samples sorted by class.
struct Orders {
    /// `values[gene][class][sample]`
    values: Vec<Vec<Vec<f32>>>,
    /// `means[gene][class]`
    means: Vec<Vec<f64>>,
    /// How far undoing the standardisation may have moved each gene's values.
    rounding: Vec<f32>,
    sizes: Vec<usize>,
}

impl Orders {
    fn of(panel: &Panel) -> Self {
        let by_class = |(gene, scaling): (usize, &Scaling)| {
            let mut values = vec![vec![]; panel.labels.class_count];
            for (&class, value) in panel.labels.classes().iter().zip(panel.gene(gene)) {
                values[class].push(value * scaling.deviation + scaling.mean);
            }
            values
        };
        let values: Vec<Vec<Vec<f32>>> = panel.scaling.iter().enumerate().map(by_class).collect();
        let class_mean = |values: &Vec<f32>| mean(values.iter().map(|&value| value.into()));
        Self {
            means: values.iter().map(|gene| gene.iter().map(class_mean).collect()).collect(),
            rounding: panel.scaling.iter().map(|s| 1e-6 * (s.mean.abs() + s.deviation)).collect(),
            sizes: panel.labels.counts(),
            values,
        }
    }

    /// The mean order of a pair in one class, from -1 to 1.
    fn mean(&self, [a, b]: [usize; 2], class: usize) -> f64 {
        let tie = self.rounding[a] + self.rounding[b];
        let differences =
            self.values[a][class].iter().zip(&self.values[b][class]).map(|(a, b)| a - b);
        let sum: i32 = differences.map(|gap| i32::from(gap > tie) - i32::from(gap < -tie)).sum();
        ratio(sum.into(), self.sizes[class] as f64)
    }

    /// The classes take turns to pick the pair whose order best sets them apart from the rest.
    /// Of equally good pairs, the one whose gap changes most wins.
    fn best(&self, count: usize) -> Vec<[usize; 2]> {
        let (genes, classes) = (self.values.len(), self.sizes.len());
        let pairs: Vec<[usize; 2]> =
            (0..genes).flat_map(|a| (a + 1..genes).map(move |b| [a, b])).collect();
        let orders: Vec<f64> = pairs
            .iter()
            .flat_map(|&pair| (0..classes).map(move |class| self.mean(pair, class)))
            .collect();
        let (mut chosen, mut used) = (vec![], vec![false; genes]);
        for class in (0..classes).cycle().take(count) {
            let contrast =
                |of: &dyn Fn(usize) -> f64| (of(class) - mean((0..classes).map(of))).abs();
            let mut best = None;
            for (&[a, b], orders) in pairs.iter().zip(orders.chunks(classes)) {
                // As f32, so that scores that are equal but for rounding count as a tie.
                let score = contrast(&|class| orders[class]) as f32;
                if used[a] || used[b] || best.is_some_and(|((best, _), _)| score < best) {
                    continue;
                }
                let merit = (score, contrast(&|class| self.means[a][class] - self.means[b][class]));
                if best.is_none_or(|(best, _)| merit > best) {
                    best = Some((merit, [a, b]));
                }
            }
            let Some((_, [a, b])) = best else { break };
            (used[a], used[b]) = (true, true);
            chosen.push([a, b]);
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cohort::{Labels, Training};

    fn fit(profiles: &[[f32; 4]], classes: Vec<usize>) -> Pairs {
        let profiles = profiles.iter().map(|profile| &profile[..]).collect();
        Pairs::fit(&Training::new(profiles, Labels::independent(classes, 2)).panel(&[0, 1, 2, 3]))
    }

    #[test]
    fn the_pair_that_flips_wins_and_its_vote_ignores_the_scale() {
        let profiles =
            [[50., 1., 90., 2.], [70., 8., 99., 9.], [55., 3., 95., 2.], [75., 9., 91., 7.]];
        let model = fit(&profiles, vec![0, 0, 1, 1]);
        assert_eq!(model.pairs, [[1, 3], [0, 2]]);
        // Two of two, smoothed to three in four, against one in four.
        let scores = model.scores(&profiles[2]);
        assert!((scores[1] - scores[0] - libm::log(3.0)).abs() < 1e-12);
        assert_eq!(model.scores(&profiles[2].map(libm::logf)), scores);
        let abstained = model.scores(&[55., f32::NAN, 95., 2.]);
        assert_eq!(abstained[0], abstained[1]);
    }

    #[test]
    fn equal_values_stay_tied_through_standardisation() {
        let profiles =
            [[0.1, 0.1, 0., 0.], [0.1, 0.1, 0., 0.], [7.3, 0.1, 0., 0.], [11.9, 0.7, 0., 0.]];
        let model = fit(&profiles, vec![0, 0, 1, 1]);
        assert_eq!((model.pairs[0], model.votes.weights[0][0]), ([0, 1], 0.0));
    }
}
