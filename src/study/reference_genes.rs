//! Genes for an assay to measure a signature against, when its own genes do not make a ratio.

use crate::classify::Model;
use crate::cohort::{Feature, Training};
use crate::pipeline::Predictor;
use crate::stats::summary::{best, quantile};

const REFERENCE_GENES: usize = 3;

/// The steadiest of the well-expressed candidates whose classes differ no more than by chance.
pub(super) fn choose(
    training: &Training,
    predictor: &Predictor,
    features: &[Feature],
) -> Vec<Feature> {
    let (moments, candidates) = (training.moments(), training.candidates());
    if !matches!(predictor.model, Model::Linear(_))
        || predictor.genes.is_empty()
        || predictor.is_ratio()
    {
        return vec![];
    }
    let median =
        quantile(&mut Vec::from_iter(candidates.iter().map(|&it| moments.grand_means[it])), 0.5);
    let by_chance = (training.labels().class_count - 1) as f32 / (training.samples() - 1) as f32;
    let is_suitable = |&gene: &usize| {
        let (between, within) = (moments.between[gene], moments.within[gene]);
        within > 0.0
            && between <= by_chance * (between + within)
            && f64::from(moments.grand_means[gene]) >= median
            && predictor.genes.iter().all(|&own| features[own].name() != features[gene].name())
    };
    let suitable: Vec<usize> = candidates.iter().copied().filter(is_suitable).collect();
    let mut chosen: Vec<Feature> = vec![];
    for gene in best(&suitable, 10 * REFERENCE_GENES, |gene| -moments.deviation(gene)) {
        if chosen.len() < REFERENCE_GENES
            && chosen.iter().all(|it| it.name() != features[gene].name())
        {
            chosen.push(features[gene].clone());
        }
    }
    chosen
}
