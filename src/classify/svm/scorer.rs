//! Cross-validated SVM for searches: one kernel matrix a subset, shared by all folds.

use super::solver::Solver;
use super::{Kernel, SEARCH_STEPS, SvmParameters, pairs, record};
use crate::classify::gram::{Gram, inverse_counts, summarise};
use crate::classify::{Score, SubsetScorer};
use crate::cohort::{Labels, Panel};

/// The samples of one inner cross-validation, with the solver that it reuses.
pub(super) struct Folds<'a> {
    labels: &'a Labels,
    folds: &'a [usize],
    solver: Solver,
}

impl<'a> Folds<'a> {
    pub(crate) fn new(labels: &'a Labels, folds: &'a [usize]) -> Self {
        Self { labels, folds, solver: Solver::new(labels.samples()) }
    }

    pub(crate) fn held_out(&self, fold: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.folds
            .iter()
            .enumerate()
            .filter(move |(_, own)| **own == fold)
            .map(|(sample, _)| sample)
    }

    /// Trains without `fold` at each of the rising `costs`, and writes the fold's samples' part of
    /// `scores[cost][sample][class]`, which must start at `f64::MAX`.
    pub fn test(&mut self, kernel: &Gram, fold: usize, costs: &[f32], scores: &mut [f64]) {
        let (samples, classes) = (self.labels.samples(), self.labels.class_count);
        let members = self.labels.classes().iter().zip(self.folds);
        let members = members.map(|(&class, &own)| (own != fold).then_some(class));
        for pair in pairs(classes) {
            self.solver.reset(members.clone(), pair);
            for (&cost, scores) in costs.iter().zip(scores.chunks_mut(samples * classes)) {
                self.solver.solve(kernel, cost, SEARCH_STEPS * samples);
                for sample in self.held_out(fold) {
                    record(&mut scores[sample * classes..], pair, self.solver.decision(sample));
                }
            }
        }
    }
}

pub(crate) struct SvmScorer<'a> {
    panel: &'a Panel,
    parameters: SvmParameters,
    folds: Folds<'a>,
    inverse_counts: Vec<f64>,
    products: Gram,
    kernel: Gram,
    scores: Vec<f64>,
}

impl<'a> SvmScorer<'a> {
    pub(crate) fn new(panel: &'a Panel, folds: &'a [usize], parameters: SvmParameters) -> Self {
        Self {
            folds: Folds::new(&panel.labels, folds),
            inverse_counts: inverse_counts(&panel.labels),
            products: Gram::new(panel.samples()),
            kernel: Gram::new(panel.samples()),
            scores: vec![0.0; panel.samples() * panel.labels.class_count],
            panel,
            parameters,
        }
    }
}

impl SubsetScorer for SvmScorer<'_> {
    fn score(&mut self, genes: &[u32]) -> Score {
        self.products.fill_lower(self.panel, genes.iter().map(|&gene| gene as usize));
        if self.parameters.kernel == Kernel::Linear {
            self.products.mirror();
        }
        let kernel = self.parameters.kernel.matrix(&self.products, &mut self.kernel);
        self.scores.fill(f64::MAX);
        for fold in 0..=self.folds.folds.iter().copied().max().unwrap_or(0) {
            self.folds.test(kernel, fold, &[self.parameters.cost], &mut self.scores);
        }
        summarise(&self.scores, &self.panel.labels, &self.inverse_counts)
    }
}
