//! The grid search of Luque-Baena et al. (2014), by inner cross-validation.

use super::scorer::Folds;
use super::{Kernel, SvmParameters};
use crate::classify::INNER_FOLDS;
use crate::classify::gram::{Gram, inverse_counts};
use crate::cohort::Panel;
use crate::resample::{assign_folds, share};
use crate::stats::Seed;
use crate::stats::summary::margin;

const COSTS: [f32; 8] = [1.0, 3.0, 5.0, 7.0, 9.0, 10.0, 12.0, 15.0];
/// The first setting wins a tie, so moderate values come before extreme ones.
const GAMMAS: [f32; 12] = [0.4, 0.2, 0.6, 0.15, 0.8, 0.1, 1.0, 2.0, 3.0, 5.0, 0.005, 0.001];
const OFFSETS: [f32; 3] = [1.0, 0.0, 2.0];
const DEGREES: [u8; 5] = [2, 1, 3, 4, 5];
/// A larger training set is tuned on about this many of its samples.
const MOST_SAMPLES: usize = 200;

/// The kernels that a grid search may choose from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernels {
    All,
    Linear,
    Polynomial,
    Rbf,
    Sigmoid,
}

impl Kernels {
    fn grid(self) -> Vec<Kernel> {
        let shapes = OFFSETS.into_iter().flat_map(|offset| GAMMAS.map(|gamma| (gamma, offset)));
        let polynomials = |degree| {
            shapes.clone().map(move |(gamma, offset)| Kernel::Polynomial { gamma, offset, degree })
        };
        match self {
            Self::All => {
                [Self::Linear, Self::Rbf, Self::Polynomial, Self::Sigmoid].map(Self::grid).concat()
            }
            Self::Linear => vec![Kernel::Linear],
            Self::Polynomial => DEGREES.into_iter().flat_map(polynomials).collect(),
            Self::Rbf => GAMMAS.map(|gamma| Kernel::Rbf { gamma }).into(),
            Self::Sigmoid => {
                shapes.map(|(gamma, offset)| Kernel::Sigmoid { gamma, offset }).collect()
            }
        }
    }

    /// The setting that is kept unless another does better.
    pub fn first(self) -> SvmParameters {
        SvmParameters { kernel: self.grid()[0], cost: COSTS[0] }
    }

    /// The setting with the least class-balanced error on this panel.
    pub fn tune(self, panel: &Panel, seed: Seed) -> SvmParameters {
        let panel = &thinned(panel, seed);
        let labels = &panel.labels;
        let assigned = assign_folds(labels, INNER_FOLDS, &mut seed.named("grid folds").rng());
        let mut folds = Folds::new(labels, &assigned);
        let (products, mut scratch) = (Gram::compute(panel), Gram::new(panel.samples()));
        // Whole numbers, so that equal errors tie exactly.
        let penalties: Vec<u64> =
            inverse_counts(labels).iter().map(|w| (w * 1e12) as u64).collect();
        let classes = labels.class_count;
        let mut scores = vec![0.0; COSTS.len() * panel.samples() * classes];

        let (mut best, mut least) = (self.first(), u64::MAX);
        for kernel in self.grid() {
            if least == 0 {
                break;
            }
            let matrix = kernel.matrix(&products, &mut scratch);
            let mut errors = [0; COSTS.len()];
            scores.fill(f64::MAX);
            for fold in 0..INNER_FOLDS {
                // Errors only grow, so a setting is dropped as soon as it cannot win.
                let Some(last) = errors.iter().rposition(|&error| error < least) else { break };
                folds.test(matrix, fold, &COSTS[..=last], &mut scores);
                let by_cost = scores.chunks(panel.samples() * classes);
                for (error, scores) in errors[..=last].iter_mut().zip(by_cost) {
                    for sample in folds.held_out(fold) {
                        let truth = labels.classes()[sample];
                        if margin(&scores[sample * classes..][..classes], truth) <= 0.0 {
                            *error += penalties[truth];
                        }
                    }
                }
            }
            for (cost, error) in COSTS.into_iter().zip(errors) {
                if error < least {
                    (best, least) = (SvmParameters { kernel, cost }, error);
                }
            }
        }
        best
    }
}

fn thinned(panel: &Panel, seed: Seed) -> Panel {
    let kept = share(&panel.labels, MOST_SAMPLES, &mut seed.named("grid samples").rng());
    panel.part(&(0..panel.genes()).collect::<Vec<_>>(), &kept)
}
