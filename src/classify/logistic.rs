//! Penalised logistic regression of one class against the rest, by coordinate descent on a
//! reweighted least-squares problem (Friedman, Hastie and Tibshirani 2010).

use super::Linear;
use crate::cohort::{Labels, Panel};
use crate::stats::vector::{add_scaled, dot};

const MOST_REWEIGHTINGS: usize = 50;
const MOST_SWEEPS: usize = 500;
/// A step that lowers the loss by less than this is convergence.
const TOLERANCE: f32 = 1e-9;
const SMALLEST_CURVATURE: f32 = 1e-5;

/// `lasso * |w| + ridge * w² / 2`, added to the mean loss for each gene.
#[derive(Clone, Copy, Debug)]
pub struct Penalty {
    pub lasso: f32,
    pub ridge: f32,
}

/// A fit that can be continued with another penalty and more genes.
pub struct Logistic {
    pub intercept: f32,
    pub weights: Vec<f32>,
    /// One for a member of the class, zero for the rest.
    targets: Vec<f32>,
    /// Half of the total for the class, half for the rest.
    importance: Vec<f32>,
    log_odds: Vec<f32>,
    residuals: Vec<f32>,
}

/// Ridge regression with a standard normal prior on each standardised gene's weight.
pub(super) fn fit(panel: &Panel) -> Linear {
    let against_rest = |class: usize| {
        let mut fit = Logistic::start(&panel.labels, class);
        // Of two classes, the second's log odds say everything.
        if class > 0 || panel.labels.class_count > 2 {
            fit.descend(&panel.values, Penalty { lasso: 0.0, ridge: 1.0 / panel.samples() as f32 });
        }
        fit.weights.resize(panel.genes(), 0.0);
        (fit.weights.into_iter().map(f64::from).collect(), f64::from(fit.intercept))
    };
    let (weights, intercepts) = (0..panel.labels.class_count).map(against_rest).unzip();
    Linear { weights, intercepts }
}

impl Logistic {
    pub fn start(labels: &Labels, class: usize) -> Self {
        let targets: Vec<f32> = labels.classes().iter().map(|&c| f32::from(c == class)).collect();
        let members: f32 = targets.iter().sum();
        let side =
            |target: f32| if target > 0.0 { members } else { targets.len() as f32 - members };
        let importance: Vec<f32> = targets.iter().map(|&target| 0.5 / side(target)).collect();
        let residuals = targets.iter().zip(&importance).map(|(t, w)| w * (t - 0.5)).collect();
        let log_odds = vec![0.0; targets.len()];
        Self { intercept: 0.0, weights: vec![], targets, importance, log_odds, residuals }
    }

    /// A gene's inner product with these is how steeply the loss falls along its weight.
    pub fn residuals(&self) -> &[f32] {
        &self.residuals
    }

    /// `values` are standardised, gene after gene: those of the last call first, then any new ones.
    pub fn descend(&mut self, values: &[f32], penalty: Penalty) {
        let samples = self.targets.len();
        self.weights.resize(values.len() / samples, 0.0);
        let (mut curvature, mut bent) = (vec![0.0; samples], vec![0.0; values.len()]);
        let mut steepness = vec![0.0; self.weights.len()];
        for _ in 0..MOST_REWEIGHTINGS {
            for (sample, curvature) in curvature.iter_mut().enumerate() {
                let probability = 1.0 / (1.0 + libm::expf(-self.log_odds[sample]));
                self.residuals[sample] =
                    self.importance[sample] * (self.targets[sample] - probability);
                *curvature = self.importance[sample]
                    * (probability * (1.0 - probability)).max(SMALLEST_CURVATURE);
            }
            for ((gene, bent), steepness) in
                values.chunks(samples).zip(bent.chunks_mut(samples)).zip(&mut steepness)
            {
                bent.iter_mut().zip(gene).zip(&curvature).for_each(|((bent, x), c)| *bent = x * c);
                *steepness = dot(gene, bent);
            }
            let mut sweep = || self.sweep(values, &curvature, &bent, &steepness, penalty);
            if (0..MOST_SWEEPS).take_while(|_| sweep() > TOLERANCE).count() == 0 {
                break;
            }
            self.log_odds.fill(self.intercept);
            for (gene, &weight) in
                values.chunks(samples).zip(&self.weights).filter(|(_, w)| **w != 0.0)
            {
                add_scaled(&mut self.log_odds, weight, gene);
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
        let genes = values.chunks(samples).zip(bent.chunks(samples)).zip(steepness);
        for (((gene, bent), &steepness), weight) in genes.zip(&mut self.weights) {
            let pull = dot(gene, &self.residuals) + steepness * *weight;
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
