//! Penalised regression by coordinate descent on a reweighted least-squares problem (Friedman,
//! Hastie and Tibshirani 2010), for any smooth loss.

use super::vector::{add_scaled, dot};

const MOST_REWEIGHTINGS: usize = 200;
const MOST_SWEEPS: usize = 500;
/// A step that lowers the loss by less than this is convergence.
const TOLERANCE: f32 = 1e-9;
/// Keeps a sample that is already fitted perfectly from inviting an endless step.
pub(crate) const SMALLEST_CURVATURE: f32 = 1e-5;

/// A mean loss, as a function of each sample's linear score.
pub trait Loss {
    /// Sweeps on one linearisation end once they gain less than this share of what the first did.
    const ENOUGH_GAIN: f32 = 0.0;

    fn samples(&self) -> usize;

    /// Writes minus the first derivative along each score, and the second derivative.
    fn linearise(&mut self, scores: &[f32], residuals: &mut [f32], curvature: &mut [f32]);
}

/// `lasso * |w| + ridge * w² / 2`, added to the mean loss for each column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Penalty {
    pub(crate) lasso: f32,
    pub(crate) ridge: f32,
}

/// A fit that can be continued with another penalty and more columns.
pub(crate) struct Descent<L> {
    pub(crate) intercept: f32,
    pub(crate) weights: Vec<f32>,
    loss: L,
    scores: Vec<f32>,
    residuals: Vec<f32>,
}

impl<L: Loss> Descent<L> {
    pub(crate) fn start(mut loss: L) -> Self {
        let scores = vec![0.0; loss.samples()];
        let mut residuals = scores.clone();
        loss.linearise(&scores, &mut residuals, &mut scores.clone());
        Self { intercept: 0.0, weights: vec![], loss, scores, residuals }
    }

    /// A column's inner product with these is how steeply the loss falls along its weight.
    pub(crate) fn residuals(&self) -> &[f32] {
        &self.residuals
    }

    /// `values` are standardised, column after column: those of the last call first, then any new ones.
    pub(crate) fn descend(&mut self, values: &[f32], penalty: Penalty) {
        let samples = self.scores.len();
        self.weights.resize(values.len() / samples, 0.0);
        let (mut curvature, mut bent) = (vec![0.0; samples], vec![0.0; values.len()]);
        let mut steepness = vec![0.0; self.weights.len()];
        for _ in 0..MOST_REWEIGHTINGS {
            self.loss.linearise(&self.scores, &mut self.residuals, &mut curvature);
            for ((column, bent), steepness) in
                values.chunks(samples).zip(bent.chunks_mut(samples)).zip(&mut steepness)
            {
                bent.iter_mut()
                    .zip(column)
                    .zip(&curvature)
                    .for_each(|((bent, x), c)| *bent = x * c);
                *steepness = dot(column, bent);
            }
            let mut sweep = || self.sweep(values, &curvature, &bent, &steepness, penalty);
            let first = sweep();
            if first <= TOLERANCE {
                break;
            }
            let enough = TOLERANCE.max(L::ENOUGH_GAIN * first);
            (1..MOST_SWEEPS).find(|_| sweep() <= enough);
            self.scores.fill(self.intercept);
            for (column, &weight) in
                values.chunks(samples).zip(&self.weights).filter(|(_, w)| **w != 0.0)
            {
                add_scaled(&mut self.scores, weight, column);
            }
        }
    }

    /// Updates each weight once, and returns the largest fall in the loss.
    fn sweep(
        &mut self,
        values: &[f32],
        curvature: &[f32],
        bent: &[f32],
        steepness: &[f32],
        penalty: Penalty,
    ) -> f32 {
        let samples = curvature.len();
        let total_curvature: f32 = curvature.iter().sum();
        let step = self.residuals.iter().sum::<f32>() / total_curvature;
        self.intercept += step;
        add_scaled(&mut self.residuals, -step, curvature);
        let mut largest = total_curvature * step * step;
        let columns = values.chunks(samples).zip(bent.chunks(samples)).zip(steepness);
        for (((column, bent), &steepness), weight) in columns.zip(&mut self.weights) {
            let pull = dot(column, &self.residuals) + steepness * *weight;
            let updated =
                (pull.abs() - penalty.lasso).max(0.0).copysign(pull) / (steepness + penalty.ridge);
            let step = updated - *weight;
            if step != 0.0 {
                *weight = updated;
                add_scaled(&mut self.residuals, -step, bent);
                largest = largest.max(steepness * step * step);
            }
        }
        largest
    }
}
