//! A vote among the nearest training samples, in which a rare class counts for more.

use super::gram::{Gram, inverse_counts, summarise};
use super::{Score, SubsetScorer};
use crate::cohort::Panel;
use serde::{Deserialize, Serialize};

/// Settles a tied vote for the nearest neighbour, and is too small to do more.
const NEAREST_BONUS: f64 = 1.000_001;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbours {
    pub k: usize,
    /// Each training sample's class and standardised values.
    pub samples: Vec<(usize, Vec<f32>)>,
    /// The vote of a neighbour of each class.
    pub weights: Vec<f64>,
}

impl Neighbours {
    pub(crate) fn fit(panel: &Panel, k: usize) -> Self {
        let classes = panel.labels.classes().iter().enumerate();
        let samples = classes.map(|(sample, &class)| (class, panel.sample(sample).collect()));
        Self { k, samples: samples.collect(), weights: inverse_counts(&panel.labels) }
    }

    /// Each class's share of the vote.
    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        let distance =
            |other: &[f32]| other.iter().zip(values).map(|(a, b)| (a - b) * (a - b)).sum();
        let others = self.samples.iter().map(|(class, other)| (distance(other), *class));
        let (mut nearest, mut scores) = (vec![], vec![0.0; self.weights.len()]);
        find_nearest(others, self.k, &mut nearest);
        tally(&nearest, &self.weights, &mut scores);
        scores
    }
}

/// Leaves the `k` nearest in `nearest`, in rising order of distance. The earlier wins a tie.
pub(crate) fn find_nearest(
    others: impl Iterator<Item = (f32, usize)>,
    k: usize,
    nearest: &mut Vec<(f32, usize)>,
) {
    nearest.clear();
    for other in others {
        if nearest.len() < k || nearest.last().is_some_and(|last| other.0 < last.0) {
            nearest.insert(nearest.partition_point(|near| near.0 <= other.0), other);
            nearest.truncate(k);
        }
    }
}

pub(crate) fn tally(nearest: &[(f32, usize)], weights: &[f64], scores: &mut [f64]) {
    for (class, (score, weight)) in scores.iter_mut().zip(weights).enumerate() {
        let votes = nearest.iter().filter(|near| near.1 == class).count() as f64;
        let is_nearest = nearest.first().is_some_and(|near| near.1 == class);
        *score = votes * weight * if is_nearest { NEAREST_BONUS } else { 1.0 };
    }
    let total = scores.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    scores.iter_mut().for_each(|score| *score /= total);
}

pub(crate) struct NeighbourScorer<'a> {
    panel: &'a Panel,
    folds: &'a [usize],
    k: usize,
    weights: Vec<f64>,
    products: Gram,
    nearest: Vec<(f32, usize)>,
    scores: Vec<f64>,
}

impl<'a> NeighbourScorer<'a> {
    pub(crate) fn new(panel: &'a Panel, folds: &'a [usize], k: usize) -> Self {
        Self {
            weights: inverse_counts(&panel.labels),
            products: Gram::new(panel.samples()),
            nearest: vec![],
            scores: vec![0.0; panel.samples() * panel.labels.class_count],
            panel,
            folds,
            k,
        }
    }
}

impl SubsetScorer for NeighbourScorer<'_> {
    fn score(&mut self, genes: &[u32]) -> Score {
        let labels = &self.panel.labels;
        self.products.fill(self.panel, genes.iter().map(|&gene| gene as usize));
        for (sample, scores) in self.scores.chunks_mut(labels.class_count).enumerate() {
            let others = (0..labels.samples())
                .filter(|&other| self.folds[other] != self.folds[sample])
                .map(|other| {
                    (self.products.squared_distance(sample, other), labels.classes()[other])
                });
            find_nearest(others, self.k, &mut self.nearest);
            tally(&self.nearest, &self.weights, scores);
        }
        summarise(&self.scores, labels, &self.weights)
    }
}
