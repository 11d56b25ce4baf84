//! A linear model as a reader can apply it: on the prepared values, with nothing standardised.

use super::{Link, Predictor};
use crate::classify::Model;

pub struct Equation {
    pub intercept: f64,
    /// One for each input.
    pub coefficients: Vec<f64>,
}

impl Predictor {
    /// The log odds of each class after the first against the first, or the risk score, or the
    /// number. Empty for a model that is not a weighted sum.
    pub fn equations(&self) -> Vec<Equation> {
        let Model::Linear(linear) = &self.model else { return vec![] };
        let equation = |row: usize| {
            let (offset, factor) = match &self.link {
                Link::Classes(it) => {
                    (libm::log(it.priors.get(row)? / it.priors.first()?), it.slope)
                }
                Link::Survival(_) => (0.0, 1.0),
                Link::Number(it) => (it.intercept, it.slope),
                Link::Labels(_) => return None,
            };
            let weights = linear.weights[row].iter().zip(&linear.weights[0]).zip(&self.scaling);
            let coefficients: Vec<f64> = weights
                .map(|((own, first), it)| factor * (own - first) / f64::from(it.deviation))
                .collect();
            let at_means: f64 =
                coefficients.iter().zip(&self.scaling).map(|(c, it)| c * f64::from(it.mean)).sum();
            let intercept =
                offset + factor * (linear.intercepts[row] - linear.intercepts[0]) - at_means;
            Some(Equation { intercept, coefficients })
        };
        (1..linear.weights.len()).filter_map(equation).collect()
    }
}
