//! The classifier parameters that PAFS searches together with the genes.

use crate::classify::{Classifier, Kernel, Kernels, Merit, SvmParameters, Validator};
use serde::{Deserialize, Serialize};

/// The thesis's grid. As in LIBSVM, a gamma of zero means one over the number of genes.
const GAMMAS: [f32; 9] = [0.0, 0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0];
const COSTS: [f32; 8] = [1.0, 2.0, 4.0, 8.0, 16.0, 64.0, 128.0, 256.0];
/// A quick sweep raises the cost until this many in a row have not helped.
const PATIENCE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Parameters {
    Rbf {
        gamma: f32,
        cost: f32,
    },
    Neighbours {
        k: usize,
    },
    /// The search did not tune the classifier.
    Fixed,
}

#[derive(Clone, Copy, Debug)]
pub struct Space {
    /// An RBF SVM and nearest neighbours are tuned. Any other is used as it is.
    pub classifier: Classifier,
    /// Whether nearest neighbours compete with `classifier`, which wins ties.
    pub also_neighbours: bool,
    /// Without it, each classifier has its first parameters.
    pub grid: bool,
}

/// How much of the grid a subset is tried on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    FirstParameters,
    /// Every gamma at the lowest cost, then rising costs at the best gamma.
    Sweep,
    WholeGrid,
}

impl Space {
    /// Whether [`Self::classifier`] gets its parameters from the thesis's grid.
    pub(crate) fn tunes(classifier: Classifier) -> bool {
        matches!(classifier, Classifier::SvmGrid(Kernels::Rbf) | Classifier::Neighbours(_))
    }

    pub fn with(&self, parameters: Parameters, genes: usize) -> Classifier {
        match parameters {
            Parameters::Rbf { gamma, cost } => {
                // This program's kernels divide the squared distance by the number of genes.
                let gamma = if gamma == 0.0 { 1.0 } else { gamma * genes as f32 };
                Classifier::Svm(SvmParameters { kernel: Kernel::Rbf { gamma }, cost })
            }
            Parameters::Neighbours { k } => Classifier::Neighbours(k),
            Parameters::Fixed => self.classifier,
        }
    }

    /// The best parameters for the validator's genes, unless none reaches an MCC of `bar`.
    pub(crate) fn best(
        &self,
        validator: &mut Validator,
        effort: Effort,
        bar: f64,
    ) -> Option<(Parameters, Merit)> {
        let effort = if self.grid { effort } else { Effort::FirstParameters };
        let most_k =
            if effort == Effort::FirstParameters { 1 } else { validator.most_neighbours() };
        let mut contest = Contest { space: self, validator, bar, leader: None };
        let is_neighbours = matches!(self.classifier, Classifier::Neighbours(_));
        if self.classifier == Classifier::SvmGrid(Kernels::Rbf) {
            contest.enter_machines(effort);
        } else if !is_neighbours {
            contest.enter(Parameters::Fixed);
        }
        if is_neighbours || self.also_neighbours {
            for k in 1..=most_k {
                contest.enter(Parameters::Neighbours { k });
            }
        }
        contest.leader
    }
}

/// The earlier entry wins a tie.
struct Contest<'a, 'b> {
    space: &'a Space,
    validator: &'a mut Validator<'b>,
    bar: f64,
    leader: Option<(Parameters, Merit)>,
}

impl Contest<'_, '_> {
    /// Whether these parameters took the lead.
    fn enter(&mut self, parameters: Parameters) -> bool {
        let leading = self.leader.map(|(_, merit)| merit);
        if leading.is_some_and(Merit::is_perfect) {
            return false;
        }
        let bar = leading.map_or(self.bar, |merit| merit.mcc.next_up());
        let classifier = self.space.with(parameters, self.validator.genes());
        let merit = self.validator.test_against(classifier, bar).filter(|merit| merit.mcc >= bar);
        self.leader = merit.map(|merit| (parameters, merit)).or(self.leader);
        merit.is_some()
    }

    /// Costs rise within each gamma, so that one kernel matrix and warm solvers serve them all.
    fn enter_machines(&mut self, effort: Effort) {
        let (gammas, costs) = match effort {
            Effort::FirstParameters => (&GAMMAS[..1], &COSTS[..1]),
            Effort::Sweep => (&GAMMAS[..], &COSTS[..1]),
            Effort::WholeGrid => (&GAMMAS[..], &COSTS[..]),
        };
        let genes = self.validator.genes() as f32;
        for &gamma in gammas.iter().filter(|&&gamma| gamma * genes != 1.0) {
            for &cost in costs {
                self.enter(Parameters::Rbf { gamma, cost });
            }
        }
        if let (Effort::Sweep, Some((Parameters::Rbf { gamma, .. }, _))) = (effort, self.leader) {
            let mut idle = 0;
            for &cost in &COSTS[1..] {
                idle = if self.enter(Parameters::Rbf { gamma, cost }) { 0 } else { idle + 1 };
                if idle == PATIENCE {
                    break;
                }
            }
        }
    }
}
