//! A fitted pipeline as one value: its inputs, its frozen steps and its scorer.

mod continuous;
mod predictor;

pub use continuous::{Hazard, Regression};
pub use predictor::{Link, Predictor};

use crate::cohort::Feature;
use crate::prepare::{Level, QuantileReference, ReferenceGene, Scale};
use crate::stats::summary::mean;
use serde::{Deserialize, Serialize};

/// All that it takes to score a sample from its values as read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    pub genes: Vec<Gene>,
    pub preparation: FrozenSteps,
    pub predictor: Predictor,
    /// The greatest [`Self::distance`] of any training sample.
    pub farthest: f64,
}

/// One input. Its figures describe the prepared values of the training samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gene {
    #[serde(flatten)]
    pub feature: Feature,
    pub least: f32,
    pub greatest: f32,
    pub class_means: Vec<f64>,
}

/// The preparation of a sample, with whatever it learned from the training samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrozenSteps {
    pub scale: Scale,
    /// How each sample's overall level is removed, if it is.
    #[serde(default, skip_serializing_if = "Level::is_kept")]
    pub level: Level,
    /// Each step in plain words.
    pub steps: Vec<String>,
    /// What single training samples looked like; empty if they had too few features to tell.
    pub apparent_scales: Vec<Scale>,
    pub quantiles: Option<QuantileReference>,
    /// What a sample is normalised over; empty when the signature's genes suffice.
    pub reference: Vec<ReferenceGene>,
}

impl Pipeline {
    /// `genes` gives each input's feature and class means, and `samples` each training sample's
    /// prepared values of them.
    pub fn new<'a>(
        genes: impl IntoIterator<Item = (Feature, Vec<f64>)>,
        samples: impl Iterator<Item = &'a [f32]> + Clone,
        mut preparation: FrozenSteps,
        predictor: Predictor,
    ) -> Self {
        let gene = |(place, (feature, class_means))| {
            let values = samples.clone().map(move |values: &[f32]| values[place]);
            let least = values.clone().fold(f32::MAX, f32::min);
            Gene { feature, least, greatest: values.fold(f32::MIN, f32::max), class_means }
        };
        if predictor.model.is_rank_based() {
            (preparation.quantiles, preparation.reference) = (None, vec![]);
        }
        let genes = genes.into_iter().enumerate().map(gene).collect();
        let pipeline = Self { genes, preparation, predictor, farthest: 0.0 };
        let farthest = samples.map(|values| pipeline.distance(values)).fold(0.0, f64::max);
        Self { farthest, ..pipeline }
    }

    /// Prepares one sample's values of the reference, or of the genes if there is none. The file
    /// lacks the `absent` ones. A rank-based model takes the values as they are.
    pub fn prepare(&self, profile: &mut [f32], absent: &[usize]) {
        if self.predictor.model.is_rank_based() {
            return;
        }
        let FrozenSteps { scale, level, reference, quantiles, .. } = &self.preparation;
        level.transform_partial(*scale, profile, reference, absent);
        if let Some(quantiles) = quantiles {
            quantiles.apply(profile);
        }
    }

    /// From the nearest class mean: the root mean square over the measured genes, in deviations.
    pub fn distance(&self, values: &[f32]) -> f64 {
        let to_class = |class: usize| {
            let genes = self.genes.iter().zip(&self.predictor.scaling).zip(values);
            let gaps =
                genes.filter(|(_, value)| !value.is_nan()).map(|((gene, scaling), &value)| {
                    (f64::from(value) - gene.class_means[class]) / f64::from(scaling.deviation)
                });
            mean(gaps.map(|gap| gap * gap)).sqrt()
        };
        let classes = self.genes.first().map_or(0, |gene| gene.class_means.len());
        (0..classes).map(to_class).reduce(f64::min).unwrap_or(0.0)
    }
}
