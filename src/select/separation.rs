//! Forward selection for the pairs of classes that are still confused.
//!
//! Each step adds the gene that most lowers the Bhattacharyya bound on error, summed over pairs of
//! classes. A pair that is already well apart adds almost nothing, so no easy class takes every place.

use crate::cohort::Training;
use crate::stats::summary::argmax;
use crate::stats::vector::{add_scaled, dot};

/// With no more samples than this, correlations between genes are too noisy to select on.
const SAMPLES_TO_TRUST_CORRELATION: f32 = 300.0;
/// A gap of this many standard errors counts half, or a tiny class's luck would win the places.
const HALVED_AT: f32 = 4.0;

/// Adds genes of the pool to `start`, which is part of it, until there are `count` in all.
/// Returns the added genes, in order.
pub fn extend(training: &Training, pool: &[usize], start: &[usize], count: usize) -> Vec<usize> {
    let mut search = Search::new(training, pool);
    pool.iter()
        .enumerate()
        .filter(|(_, gene)| start.contains(gene))
        .for_each(|(place, _)| search.take(place));
    let step = |_| {
        let place = argmax(&search.merits());
        search.take(place);
        pool[place]
    };
    (start.len()..count.min(pool.len())).map(step).collect()
}

/// The pool in units of within-class spread, with what the taken genes explain removed.
struct Search {
    /// By gene: its deviations from the class means, scaled so that products are shrunk correlations.
    residuals: Vec<Vec<f32>>,
    /// By pair of classes, then gene.
    gaps: Vec<Vec<f32>>,
    /// By gene; zero once it is taken.
    variances: Vec<f32>,
    /// The columns of the Cholesky factor so far.
    factor: Vec<Vec<f32>>,
    /// By pair: the squared Mahalanobis distance on the taken genes.
    distances: Vec<f64>,
}

impl Search {
    fn new(training: &Training, pool: &[usize]) -> Self {
        let (moments, classes) = (training.moments(), training.labels().classes());
        let samples = classes.len() as f32;
        let spread = |gene: usize| moments.pooled_deviations[gene];
        let trust = ((1.0 - SAMPLES_TO_TRUST_CORRELATION / samples).max(0.0) / samples).sqrt();
        let residuals = |&gene: &usize| {
            let scale = trust / spread(gene);
            let members = training.profiles().iter().zip(classes).take_while(|_| trust > 0.0);
            members
                .map(|(profile, &class)| scale * (profile[gene] - moments.means[class][gene]))
                .collect()
        };
        let present: Vec<usize> =
            (0..moments.counts.len()).filter(|&class| moments.counts[class] > 0).collect();
        let pairs = present
            .iter()
            .flat_map(|&a| present.iter().take_while(move |&&b| b < a).map(move |&b| (a, b)));
        let gaps = |(a, b): (usize, usize)| {
            let noise = 1.0 / moments.counts[a] as f32 + 1.0 / moments.counts[b] as f32;
            let gap =
                |&gene: &usize| (moments.means[a][gene] - moments.means[b][gene]) / spread(gene);
            let discounted =
                |gap: f32| gap * gap * gap / (gap * gap + HALVED_AT * HALVED_AT * noise);
            pool.iter().map(gap).map(discounted).collect()
        };
        let gaps: Vec<Vec<f32>> = pairs.map(gaps).collect();
        Self {
            residuals: pool.iter().map(residuals).collect(),
            distances: vec![0.0; gaps.len()],
            gaps,
            variances: vec![1.0; pool.len()],
            factor: vec![],
        }
    }

    /// For each gene, minus the summed error bound if it were taken next.
    fn merits(&self) -> Vec<f64> {
        // Measuring from the closest pair keeps the bounds from all rounding to zero.
        let closest = self.distances.iter().copied().fold(f64::MAX, f64::min);
        let merit = |(place, &variance): (usize, &f32)| {
            let bound = |(gaps, distance): (&Vec<f32>, &f64)| {
                libm::exp(
                    (closest - distance - f64::from(gaps[place] * gaps[place] / variance)) / 8.0,
                )
            };
            if variance > 0.0 {
                -self.gaps.iter().zip(&self.distances).map(bound).sum::<f64>()
            } else {
                f64::MIN
            }
        };
        self.variances.iter().enumerate().map(merit).collect()
    }

    fn take(&mut self, place: usize) {
        let mut column: Vec<f32> =
            self.residuals.iter().map(|other| dot(other, &self.residuals[place])).collect();
        self.factor.iter().for_each(|earlier| add_scaled(&mut column, -earlier[place], earlier));
        let deviation = self.variances[place].sqrt();
        column.iter_mut().for_each(|cell| *cell /= deviation);
        for (gaps, distance) in self.gaps.iter_mut().zip(&mut self.distances) {
            let gap = gaps[place] / deviation;
            *distance += f64::from(gap * gap);
            add_scaled(gaps, -gap, &column);
        }
        self.variances
            .iter_mut()
            .zip(&column)
            .for_each(|(variance, cell)| *variance -= cell * cell);
        self.variances[place] = 0.0;
        self.factor.push(column);
    }
}
