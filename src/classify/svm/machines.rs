//! One solver for each fold and pair of classes, kept so that a higher cost starts warm.

use super::solver::Solver;
use super::{SEARCH_STEPS, SvmParameters, pairs, record};
use crate::classify::gram::Gram;
use crate::cohort::Labels;

pub(crate) struct Machines<'a> {
    labels: &'a Labels,
    folds: &'a [usize],
    /// Fold after fold, one for each pair, with whether it can continue from its last solution.
    solvers: Vec<(Solver, bool)>,
    kernel: Gram,
    /// What `kernel` and the warm solvers were last used for.
    last: Option<SvmParameters>,
}

impl<'a> Machines<'a> {
    pub(crate) fn new(labels: &'a Labels, folds: &'a [usize], fold_count: usize) -> Self {
        let solvers = fold_count * pairs(labels.class_count).count();
        Self {
            solvers: vec![(Solver::new(labels.samples()), false); solvers],
            kernel: Gram::new(labels.samples()),
            last: None,
            labels,
            folds,
        }
    }

    /// To be called when the genes change.
    pub(crate) fn forget(&mut self) {
        self.last = None;
    }

    /// Trains without `fold`, and writes its samples' part of `scores[sample][class]`, which must
    /// start at `f64::MAX`.
    pub(crate) fn test(
        &mut self,
        products: &Gram,
        parameters: SvmParameters,
        fold: usize,
        scores: &mut [f64],
    ) {
        let SvmParameters { kernel, cost } = parameters;
        let last = self.last.replace(parameters).filter(|last| last.kernel == kernel);
        if last.is_none() {
            kernel.write_matrix(products, &mut self.kernel);
        }
        if last.is_none_or(|last| last.cost > cost) {
            self.solvers.iter_mut().for_each(|(_, is_warm)| *is_warm = false);
        }
        let (samples, classes) = (self.labels.samples(), self.labels.class_count);
        let members = self.labels.classes().iter().zip(self.folds);
        let members = members.map(|(&class, &own)| (own != fold).then_some(class));
        let solvers = &mut self.solvers[fold * pairs(classes).count()..];
        for (pair, (solver, is_warm)) in pairs(classes).zip(solvers) {
            if !std::mem::replace(is_warm, true) {
                solver.reset(members.clone(), pair);
            }
            solver.solve(&self.kernel, cost, SEARCH_STEPS * samples);
            for sample in (0..samples).filter(|&sample| self.folds[sample] == fold) {
                record(&mut scores[sample * classes..], pair, solver.decision(sample));
            }
        }
    }
}
