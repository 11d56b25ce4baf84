//! Penalised logistic regression of one class against the rest.

use super::Linear;
use crate::cohort::{Labels, Panel};
use crate::stats::descent::{Descent, Loss, Penalty, SMALLEST_CURVATURE};

/// The log loss, with the class and the rest counting equally.
pub struct Logistic {
    /// One for a member of the class, zero for the rest.
    targets: Vec<f32>,
    /// Half of the total for the class, half for the rest.
    importance: Vec<f32>,
}

/// Ridge regression with a standard normal prior on each standardised gene's weight.
pub(super) fn fit(panel: &Panel) -> Linear {
    let against_rest = |class: usize| {
        let mut fit = Descent::start(Logistic::new(&panel.labels, class));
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
    pub fn new(labels: &Labels, class: usize) -> Self {
        let targets: Vec<f32> = labels.classes().iter().map(|&c| f32::from(c == class)).collect();
        let members: f32 = targets.iter().sum();
        let side =
            |target: f32| if target > 0.0 { members } else { targets.len() as f32 - members };
        let importance: Vec<f32> = targets.iter().map(|&target| 0.5 / side(target)).collect();
        Self { targets, importance }
    }
}

impl Loss for Logistic {
    fn samples(&self) -> usize {
        self.targets.len()
    }

    fn linearise(&mut self, log_odds: &[f32], residuals: &mut [f32], curvature: &mut [f32]) {
        for (sample, (residual, curvature)) in residuals.iter_mut().zip(curvature).enumerate() {
            let probability = 1.0 / (1.0 + libm::expf(-log_odds[sample]));
            *residual = self.importance[sample] * (self.targets[sample] - probability);
            *curvature = self.importance[sample]
                * (probability * (1.0 - probability)).max(SMALLEST_CURVATURE);
        }
    }
}
