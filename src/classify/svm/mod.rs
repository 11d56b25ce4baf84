//! Support vector machines with class-balanced costs, one class against one.

mod grid;
mod machines;
mod scorer;
mod solver;

pub use grid::Kernels;
pub(crate) use machines::Machines;
pub(crate) use scorer::SvmScorer;

use super::gram::Gram;
use super::{Linear, Model};
use crate::cohort::Panel;
use crate::stats::vector::{add_scaled, dot};
use serde::{Deserialize, Serialize};
use solver::Solver;

/// Solver steps allowed for each sample, in a final fit and inside a search. Only badly
/// conditioned kernels reach them.
const FIT_STEPS: usize = 1000;
const SEARCH_STEPS: usize = 10;

/// LIBSVM's kernels, on inner products and squared distances divided by the number of genes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Kernel {
    Linear,
    Polynomial { gamma: f32, offset: f32, degree: u8 },
    Rbf { gamma: f32 },
    Sigmoid { gamma: f32, offset: f32 },
}

impl Kernel {
    #[inline]
    fn apply(self, product: f32, squared_distance: f32) -> f32 {
        match self {
            Self::Linear => product,
            Self::Polynomial { gamma, offset, degree } => {
                (0..degree).fold(1.0, |power, _| power * (gamma * product + offset))
            }
            Self::Rbf { gamma } => libm::expf(-gamma * squared_distance),
            Self::Sigmoid { gamma, offset } => libm::tanhf(gamma * product + offset),
        }
    }

    /// The kernel matrix of `products`, written to `scratch` unless it is `products` itself.
    fn matrix<'a>(self, products: &'a Gram, scratch: &'a mut Gram) -> &'a Gram {
        if self == Self::Linear {
            return products;
        }
        self.write_matrix(products, scratch);
        scratch
    }

    fn write_matrix(self, products: &Gram, matrix: &mut Gram) {
        match self {
            Self::Rbf { gamma } => matrix.decay_from(products, gamma),
            _ => matrix.map_from(products, |product, distance| self.apply(product, distance)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SvmParameters {
    pub kernel: Kernel,
    pub cost: f32,
}

/// The machine for one pair of classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duel {
    /// One for each of the model's vectors.
    pub coefficients: Vec<f32>,
    pub bias: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    pub kernel: Kernel,
    pub classes: usize,
    /// The support vectors or, with the linear kernel, each duel's weights.
    pub vectors: Vec<Vec<f32>>,
    /// In the order 0 against 1, 0 against 2, ..., 1 against 2, ...
    pub duels: Vec<Duel>,
}

fn pairs(classes: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| [first, second]))
}

/// A class scores its worst duel, so one that wins them all is the only one above zero.
fn record(scores: &mut [f64], [first, second]: [usize; 2], decision: f64) {
    scores[first] = scores[first].min(decision);
    scores[second] = scores[second].min(-decision);
}

impl SvmParameters {
    pub fn fit(self, panel: &Panel) -> Model {
        let (samples, classes) = (panel.samples(), panel.labels.class_count);
        let (products, mut scratch) = (Gram::compute(panel), Gram::new(samples));
        let matrix = self.kernel.matrix(&products, &mut scratch);
        let mut solver = Solver::new(samples);
        let duel = |pair| {
            solver.reset(panel.labels.classes().iter().copied().map(Some), pair);
            solver.solve(matrix, self.cost, FIT_STEPS * samples);
            Duel { coefficients: solver.coefficients()[..samples].into(), bias: solver.bias() }
        };
        let duels = pairs(classes).map(duel).collect();
        let vectors = (0..samples).map(|sample| panel.sample(sample).collect()).collect();
        let svm = Svm { kernel: self.kernel, classes, vectors, duels };
        match self.kernel {
            Kernel::Linear => svm.into_weights(panel.genes()),
            _ => Model::Svm(svm.keep_support_vectors()),
        }
    }
}

impl Svm {
    fn keep_support_vectors(mut self) -> Self {
        let supports =
            |&sample: &usize| self.duels.iter().any(|duel| duel.coefficients[sample] != 0.0);
        let kept: Vec<usize> = (0..self.vectors.len()).filter(supports).collect();
        self.vectors =
            kept.iter().map(|&sample| std::mem::take(&mut self.vectors[sample])).collect();
        for duel in &mut self.duels {
            duel.coefficients = kept.iter().map(|&sample| duel.coefficients[sample]).collect();
        }
        self
    }

    /// A linear machine needs no training sample, only a weight for each gene.
    fn into_weights(mut self, genes: usize) -> Model {
        let count = self.duels.len();
        let collapse = |(place, duel): (usize, &mut Duel)| {
            let mut weights = vec![0.0; genes];
            for (&coefficient, vector) in duel.coefficients.iter().zip(&self.vectors) {
                add_scaled(&mut weights, coefficient, vector);
            }
            duel.coefficients = (0..count).map(|other| f32::from(other == place)).collect();
            weights
        };
        self.vectors = self.duels.iter_mut().enumerate().map(collapse).collect();
        let ([weights], [duel]) = (&self.vectors[..], &self.duels[..]) else {
            return Model::Svm(self);
        };
        let signed =
            |sign: f64| weights.iter().map(|&w| sign * f64::from(w) / genes as f64).collect();
        let bias = f64::from(duel.bias);
        Model::Linear(Linear {
            weights: vec![signed(1.0), signed(-1.0)],
            intercepts: vec![bias, -bias],
        })
    }

    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        let similarity = |vector: &Vec<f32>| {
            let distance: f32 = vector.iter().zip(values).map(|(a, b)| (a - b) * (a - b)).sum();
            let genes = values.len() as f32;
            f64::from(self.kernel.apply(dot(vector, values) / genes, distance / genes))
        };
        let similarities: Vec<f64> = self.vectors.iter().map(similarity).collect();
        let mut scores = vec![f64::MAX; self.classes];
        for (pair, duel) in pairs(self.classes).zip(&self.duels) {
            let terms = duel.coefficients.iter().zip(&similarities).map(|(&c, s)| f64::from(c) * s);
            record(&mut scores, pair, terms.sum::<f64>() + f64::from(duel.bias));
        }
        scores
    }
}
