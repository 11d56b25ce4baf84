//! The samples as points in the space of the most variable genes, and its principal components.

use super::GENES_A_RUN;
use crate::stats::summary::best;
use crate::stats::vector::{add_scaled, dot};
use crate::stats::{Seed, parallel};
use rand::RngExt;
use std::ops::Range;

const MOST_GENES: usize = 2_000;
const MOST_ITERATIONS: usize = 200;
/// Enough samples to find the directions, onto which all are then projected.
const MOST_SAMPLES: usize = 2_000;

pub struct Cloud {
    /// Centred, with the most variable gene first. A missing value lies at the centre.
    pub points: Vec<Vec<f32>>,
}

/// The first two principal components.
pub(crate) struct Components {
    pub(crate) genes: usize,
    /// For each sample.
    pub(crate) scores: Vec<(f64, f64)>,
    /// Of the variance.
    pub(crate) shares: [f64; 2],
}

impl Cloud {
    pub(crate) fn of(profiles: &[&[f32]]) -> Self {
        let genes = profiles.first().map_or(0, |profile| profile.len());
        let moments = parallel::runs(genes, GENES_A_RUN, |genes| moments(profiles, genes)).concat();
        let varying: Vec<usize> = (0..genes).filter(|&gene| moments[gene].1.is_normal()).collect();
        let chosen = best(&varying, MOST_GENES, |gene| moments[gene].1);
        let point = |profile: &&[f32]| {
            let centred = chosen.iter().map(|&gene| profile[gene] - moments[gene].0);
            centred.map(|value| if value.is_nan() { 0.0 } else { value }).collect()
        };
        Self { points: parallel::map(profiles, point) }
    }

    pub fn genes(&self) -> usize {
        self.points.first().map_or(0, Vec::len)
    }

    pub(crate) fn components(&self) -> Option<Components> {
        let total: f64 = self.points.iter().map(|point| f64::from(dot(point, point))).sum();
        if self.points.len() < 3 || self.genes() < 2 || !total.is_normal() {
            return None;
        }
        let first = self.direction(None);
        let second = self.direction(Some(&first));
        let score = |point: &Vec<f32>| (dot(point, &first).into(), dot(point, &second).into());
        let scores: Vec<(f64, f64)> = self.points.iter().map(score).collect();
        let squares = scores.iter().fold([0.0; 2], |[a, b], (x, y)| [a + x * x, b + y * y]);
        Some(Components { genes: self.genes(), scores, shares: squares.map(|sum| sum / total) })
    }

    /// By power iteration, which never forms a matrix of samples by samples.
    fn direction(&self, across: Option<&[f32]>) -> Vec<f32> {
        let mut rng = Seed::new(0).named("components").rng();
        let mut direction: Vec<f32> =
            (0..self.genes()).map(|_| rng.random::<f32>() - 0.5).collect();
        let mut next = direction.clone();
        for iteration in 0..MOST_ITERATIONS {
            next.fill(0.0);
            self.points
                .iter()
                .step_by(self.points.len().div_ceil(MOST_SAMPLES))
                .for_each(|point| add_scaled(&mut next, dot(point, &direction), point));
            // Twice, because what one pass leaves by rounding is all there is when the points lie on a line.
            for across in across.into_iter().chain(across) {
                let along = dot(&next, across);
                add_scaled(&mut next, -along, across);
            }
            let length = next.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
            if !length.is_normal() {
                return vec![0.0; self.genes()];
            }
            next.iter_mut().for_each(|value| *value = (f64::from(*value) / length) as f32);
            std::mem::swap(&mut direction, &mut next);
            if iteration > 5
                && direction.iter().zip(&next).map(|(a, b)| (a - b) * (a - b)).sum::<f32>() < 1e-8
            {
                break;
            }
        }
        direction
    }
}

/// Welford's mean and sum of squares, which is exactly zero for a constant gene. Gaps are skipped.
fn moments(profiles: &[&[f32]], genes: Range<usize>) -> Vec<(f32, f32)> {
    let [mut counts, mut means, mut squares] = [0.0f32; 3].map(|zero| vec![zero; genes.len()]);
    for profile in profiles {
        let sums = counts.iter_mut().zip(&mut means).zip(&mut squares);
        for (((count, mean), squares), &value) in sums.zip(&profile[genes.clone()]) {
            let (value, weight) = if value.is_nan() { (*mean, 0.0) } else { (value, 1.0) };
            let step = value - *mean;
            *count += weight;
            *mean += step / if *count > 0.0 { *count } else { 1.0 };
            *squares += step * (value - *mean);
        }
    }
    means.into_iter().zip(squares).collect()
}
