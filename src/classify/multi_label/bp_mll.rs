//! BP-MLL (Zhang and Zhou, 2006): a network with one hidden layer, trained to rank the labels
//! that a sample has above those that it lacks.

use crate::cohort::Panel;
use crate::stats::summary::mean;
use crate::stats::vector::{add_scaled, dot};
use crate::stats::{Rng, Seed};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

const HIDDEN_UNITS: usize = 8;
const EPOCHS: usize = 30;
const LEARNING_RATE: f32 = 0.05;
/// The share of each weight that an epoch takes away.
const DECAY: f32 = 0.05;
/// Keeps the evidence finite where the outputs separate the training samples perfectly.
const LEAST_VARIANCE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BpMll {
    hidden: Layer,
    output: Layer,
    /// For each label, the output that is no evidence either way, and the evidence a unit adds.
    links: Vec<(f64, f64)>,
}

/// Each unit's bias and weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Layer(Vec<(f32, Vec<f32>)>);

impl Layer {
    fn random(inputs: usize, units: usize, rng: &mut Rng) -> Self {
        let mut weight = |_| (rng.random::<f32>() - 0.5) / (inputs as f32).sqrt();
        Self((0..units).map(|_| (0.0, (0..inputs).map(&mut weight).collect())).collect())
    }

    fn forward(&self, inputs: &[f32], outputs: &mut Vec<f32>) {
        outputs.clear();
        outputs
            .extend(self.0.iter().map(|(bias, weights)| libm::tanhf(bias + dot(weights, inputs))));
    }

    /// `slopes` are those of the loss in each unit's output. Those in the inputs are added to
    /// `below`, which may be empty.
    fn descend(&mut self, inputs: &[f32], outputs: &[f32], slopes: &[f32], below: &mut [f32]) {
        for (((bias, weights), output), slope) in self.0.iter_mut().zip(outputs).zip(slopes) {
            let slope = slope * (1.0 - output * output);
            add_scaled(below, slope, weights);
            add_scaled(weights, -LEARNING_RATE * slope, inputs);
            *bias -= LEARNING_RATE * slope;
        }
    }

    fn has_shape(&self, inputs: usize, units: usize) -> bool {
        self.0.len() == units && self.0.iter().all(|(_, weights)| weights.len() == inputs)
    }
}

impl BpMll {
    pub(crate) fn fit(panel: &Panel, seed: Seed) -> Self {
        let (labels, rng) = (panel.labels.indicators(), &mut seed.named("network").rng());
        let example = |sample: usize| -> (Vec<f32>, Vec<bool>) {
            (panel.sample(sample).collect(), labels.iter().map(|label| label[sample]).collect())
        };
        let mut examples: Vec<_> = (0..panel.samples()).map(example).collect();
        let mut model = Self {
            hidden: Layer::random(panel.genes(), HIDDEN_UNITS, rng),
            output: Layer::random(HIDDEN_UNITS, labels.len(), rng),
            links: vec![(0.0, 1.0); labels.len()],
        };
        let (mut hidden, mut outputs, mut slopes) = (vec![], vec![], vec![0.0; labels.len()]);
        for _ in 0..EPOCHS {
            let units = model.hidden.0.iter_mut().chain(&mut model.output.0);
            units.flat_map(|(_, weights)| weights).for_each(|weight| *weight *= 1.0 - DECAY);
            examples.shuffle(rng);
            for (values, has) in &examples {
                model.hidden.forward(values, &mut hidden);
                model.output.forward(&hidden, &mut outputs);
                write_slopes(&outputs, has, &mut slopes);
                let mut below = [0.0; HIDDEN_UNITS];
                model.output.descend(&hidden, &outputs, &slopes, &mut below);
                model.hidden.descend(values, &hidden, &below, &mut []);
            }
        }
        let outputs: Vec<_> = examples.iter().map(|(values, _)| model.scores(values)).collect();
        for (label, own) in model.links.iter_mut().enumerate() {
            *own = link(outputs.iter().zip(&examples).map(|(o, (_, has))| (o[label], has[label])));
        }
        model
    }

    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        let (mut hidden, mut outputs) = (vec![], vec![]);
        self.hidden.forward(values, &mut hidden);
        self.output.forward(&hidden, &mut outputs);
        let linked = outputs.into_iter().zip(&self.links);
        linked.map(|(output, (middle, slope))| slope * (f64::from(output) - middle)).collect()
    }

    pub fn has_shape(&self, genes: usize, labels: usize) -> bool {
        self.hidden.has_shape(genes, HIDDEN_UNITS)
            && self.output.has_shape(HIDDEN_UNITS, labels)
            && self.links.len() == labels
    }
}

/// The loss is the mean of `exp(lacked - had)` over pairs of outputs. A constant zero joins both
/// sides, so that a sample with every label, or none, teaches something too. The sum over pairs
/// is a product of two sums, which makes it linear in the labels.
fn write_slopes(outputs: &[f32], has: &[bool], slopes: &mut [f32]) {
    let (mut sums, mut counts) = ([1.0; 2], [1.0; 2]);
    for ((slope, &output), &has) in slopes.iter_mut().zip(outputs).zip(has) {
        *slope = libm::expf(if has { -output } else { output });
        sums[usize::from(has)] += *slope;
        counts[usize::from(has)] += 1.0;
    }
    let pairs = counts[0] * counts[1] - 1.0;
    for (slope, &has) in slopes.iter_mut().zip(has) {
        *slope *= if has { -sums[0] } else { sums[1] } / pairs;
    }
}

/// A linear discriminant on one output.
fn link(outputs: impl Iterator<Item = (f64, bool)> + Clone) -> (f64, f64) {
    let means =
        [false, true].map(|side| mean(outputs.clone().filter(|o| o.1 == side).map(|o| o.0)));
    let gaps = outputs.map(|(output, has)| output - means[usize::from(has)]);
    let variance = mean(gaps.map(|gap| gap * gap)).max(LEAST_VARIANCE);
    ((means[0] + means[1]) / 2.0, (means[1] - means[0]) / variance)
}

#[cfg(test)]
mod tests {
    use super::write_slopes;

    #[test]
    fn slopes_are_those_of_the_loss_over_pairs() {
        let outputs = [0.3, -0.7, 0.1, 0.9];
        for pattern in 0..16 {
            let has: [bool; 4] = std::array::from_fn(|label| pattern >> label & 1 == 1);
            let loss = |moved: usize, step: f64| {
                let output = |l: usize| f64::from(outputs[l]) + if l == moved { step } else { 0.0 };
                let side =
                    |side: bool| (0..4).filter(move |&l| has[l] == side).map(output).chain([0.0]);
                let terms: Vec<f64> = side(true)
                    .flat_map(|had| side(false).map(move |lacked| (lacked - had).exp()))
                    .collect();
                terms.iter().sum::<f64>() / (terms.len() - 1) as f64
            };
            let mut slopes = [0.0; 4];
            write_slopes(&outputs, &has, &mut slopes);
            for (label, slope) in slopes.into_iter().enumerate() {
                let expected = (loss(label, 1e-5) - loss(label, -1e-5)) / 2e-5;
                assert!((f64::from(slope) - expected).abs() < 1e-5, "{has:?}");
            }
        }
    }
}
