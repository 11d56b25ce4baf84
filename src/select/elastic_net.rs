//! The elastic net: relax a penalty until enough genes have entered a regression.

use super::{contrasted_classes, in_turns};
use crate::classify::Logistic;
use crate::cohort::{Outcome, Training};
use crate::stats::descent::{Descent, Loss, Penalty};
use crate::stats::summary::best;
use crate::stats::vector::{add_each_scaled, add_scaled};

/// 100 steps from the penalty that admits no gene down to a hundredth of it.
const STEPS: usize = 100;
const STEP: f32 = 0.954_548_5;

/// `lasso_share` of the penalty drops genes; the rest keeps correlated ones together.
pub fn select(training: &Training, count: usize, lasso_share: f32) -> Vec<usize> {
    let classes = contrasted_classes(training.labels().class_count);
    let lists = classes.map(|class| {
        Path::start(training, Logistic::new(training.labels(), class), lasso_share).until(count)
    });
    in_turns(&lists.collect::<Vec<_>>(), count)
}

/// The fits of one loss under a falling penalty.
pub struct Path<'a, Y, L> {
    training: &'a Training<'a, Y>,
    fit: Descent<L>,
    lasso_share: f32,
    lasso: f32,
    steps: usize,
    /// The genes that the solver sees, and their standardised values.
    working: Vec<usize>,
    values: Vec<f32>,
    /// By gene: the reciprocal of its spread while it waits outside the working set, else zero.
    waiting: Vec<f32>,
    /// By gene: how steeply the loss would fall if it entered.
    slopes: Vec<f32>,
}

impl<'a, Y: Outcome, L: Loss> Path<'a, Y, L> {
    pub fn start(training: &'a Training<'a, Y>, loss: L, lasso_share: f32) -> Self {
        let mut waiting = vec![0.0; training.moments().within.len()];
        training
            .candidates()
            .iter()
            .for_each(|&gene| waiting[gene] = 1.0 / training.scaling(gene).deviation);
        let (fit, slopes) = (Descent::start(loss), vec![0.0; waiting.len()]);
        let mut path = Self {
            training,
            fit,
            lasso_share,
            lasso: 0.0,
            steps: 1,
            working: vec![],
            values: vec![],
            waiting,
            slopes,
        };
        path.measure_slopes();
        path.lasso = path.slopes.iter().copied().fold(0.0, f32::max);
        path
    }

    /// Advances until at least `count` genes are in the model. Returns them all, heaviest first.
    pub(crate) fn until(mut self, count: usize) -> Vec<usize> {
        while self.weights().count() < count && self.advance() {}
        let mut weights: Vec<(usize, f32)> = self.weights().collect();
        weights.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        weights.into_iter().map(|(gene, _)| gene).collect()
    }

    /// glmnet's lambda.
    pub fn penalty(&self) -> f32 {
        self.lasso / self.lasso_share
    }

    /// The genes in the model, with their weights.
    pub fn weights(&self) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.working
            .iter()
            .copied()
            .zip(self.fit.weights.iter().copied())
            .filter(|(_, weight)| *weight != 0.0)
    }

    /// Lowers the penalty by one step; false at the end of the path.
    pub fn advance(&mut self) -> bool {
        if self.steps == STEPS || self.lasso == 0.0 {
            return false;
        }
        self.steps += 1;
        let previous = self.lasso;
        self.lasso *= STEP;
        // Tibshirani's strong rule guesses who enters; the slopes afterwards catch any it missed.
        self.admit(2.0 * self.lasso - previous);
        loop {
            let penalty = Penalty { lasso: self.lasso, ridge: self.penalty() - self.lasso };
            self.fit.descend(&self.values, penalty);
            self.measure_slopes();
            if !self.admit(self.lasso) {
                return true;
            }
        }
    }

    fn admit(&mut self, bar: f32) -> bool {
        const RUN: usize = 32;
        // Few genes are steep, and a run with none is passed over in SIMD.
        let has_steep = |run: &[f32]| run.iter().fold(false, |found, &it| found | (it > bar));
        let mut steep = vec![];
        for (run, slopes) in self.slopes.chunks(RUN).enumerate().filter(|it| has_steep(it.1)) {
            steep.extend((RUN * run..).zip(slopes).filter(|it| *it.1 > bar).map(|it| it.0));
        }
        let entering = best(&steep, steep.len(), |gene| self.slopes[gene]);
        entering.iter().for_each(|&gene| self.waiting[gene] = 0.0);
        self.values.extend(self.training.panel(&entering).values);
        self.working.extend(&entering);
        !entering.is_empty()
    }

    fn measure_slopes(&mut self) {
        let residuals = self.fit.residuals();
        self.slopes.fill(0.0);
        add_each_scaled(&mut self.slopes, residuals, self.training.profiles());
        add_scaled(
            &mut self.slopes,
            -residuals.iter().sum::<f32>(),
            &self.training.moments().grand_means,
        );
        for (slope, &scale) in self.slopes.iter_mut().zip(&self.waiting) {
            *slope = if scale > 0.0 { slope.abs() * scale } else { 0.0 };
        }
    }
}
