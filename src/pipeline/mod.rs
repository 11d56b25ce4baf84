//! A fitted pipeline as one value: its inputs, its frozen steps and its scorer.

mod clinical;
mod continuous;
mod equation;
mod fixed;
mod landmarks;
mod predictor;

pub use continuous::{Hazard, Regression};
pub use equation::Equation;
pub use fixed::{FixedSignature, SignatureError, WeightedGene};
pub use landmarks::{Departure, Landmarks, Sighting};
pub use predictor::{Link, Predictor};

use crate::cohort::{Cohort, Covariate, Feature};
use crate::prepare::{Level, Profiles, QuantileReference, ReferenceGene, Scale};
use crate::stats::parallel;
use crate::stats::summary::mean;
use serde::{Deserialize, Serialize};

/// All that it takes to score a sample from its values as read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    pub genes: Vec<Gene>,
    /// The inputs after the genes, if it has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clinical: Vec<Covariate>,
    pub preparation: FrozenSteps,
    pub predictor: Predictor,
    /// The greatest [`Self::distance`] of any training sample.
    pub farthest: f64,
    #[serde(default)]
    pub landmarks: Landmarks,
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
    /// The scales of training cohorts that had another.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_scales: Vec<Scale>,
    /// Each step in plain words.
    pub steps: Vec<String>,
    /// What single training samples looked like; empty if they had too few features to tell.
    pub apparent_scales: Vec<Scale>,
    pub quantiles: Option<QuantileReference>,
    /// What a sample is normalised over; empty when the signature's genes suffice.
    pub reference: Vec<ReferenceGene>,
}

impl FrozenSteps {
    /// The steps of `profiles` that need only one sample, as these samples of the cohort show them.
    pub(crate) fn learn(
        profiles: &Profiles,
        cohort: &Cohort,
        samples: &[usize],
        steps: Vec<String>,
    ) -> Self {
        let scale = profiles.scale();
        let apparent =
            parallel::map(samples, |&sample| Scale::apparent(cohort.values.view(), sample));
        let is_other = |other: &Scale| {
            *other != scale && samples.iter().any(|&it| profiles.scales()[it] == *other)
        };
        Self {
            scale,
            level: profiles.level(),
            other_scales: Scale::ALL.into_iter().filter(is_other).collect(),
            steps,
            apparent_scales: Scale::ALL
                .into_iter()
                .filter(|it| apparent.contains(&Some(*it)))
                .collect(),
            quantiles: None,
            reference: profiles.reference_genes(samples, &cohort.features),
        }
    }

    /// Whether some training cohort was on this scale.
    pub(crate) fn has_scale(&self, scale: Scale) -> bool {
        scale == self.scale || self.other_scales.contains(&scale)
    }
}

impl Pipeline {
    /// `genes` gives each input's feature and class means, and `samples` each training sample's
    /// prepared values of them.
    pub(crate) fn new<'a>(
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
        let pipeline = Self {
            genes,
            preparation,
            predictor,
            clinical: vec![],
            farthest: 0.0,
            landmarks: Landmarks::default(),
        };
        let farthest = samples.map(|values| pipeline.distance(values)).fold(0.0, f64::max);
        Self { farthest, ..pipeline }
    }

    /// Whether its score depends on features besides its genes. In a ratio, the level that they
    /// would set cancels.
    pub(crate) fn needs_whole_profile(&self) -> bool {
        let FrozenSteps { reference, quantiles, .. } = &self.preparation;
        reference.len() > self.genes.len() && (quantiles.is_some() || !self.predictor.is_ratio())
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
    pub(crate) fn distance(&self, values: &[f32]) -> f64 {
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
