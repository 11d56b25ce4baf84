//! Describing the genes that were chosen.

use crate::cohort::{Feature, Training};
use crate::stats::parallel;
use crate::stats::summary::{argmax, best};
use crate::stats::vector::{add_each_scaled, add_scaled};
use serde::{Deserialize, Serialize};

const SUBSTITUTES: usize = 3;
const WEAKEST_SUBSTITUTE: f32 = 0.6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignatureGene {
    #[serde(flatten)]
    pub feature: Feature,
    /// The share of held-out folds that chose it too; absent until they have run.
    pub frequency: Option<f64>,
    /// Of the prepared values.
    pub class_means: Vec<f64>,
    pub highest_in: usize,
    /// What one standard deviation of it adds to a risk score or to a predicted number. There,
    /// `highest_in` is one if this is positive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// The genes outside the signature that follow it most closely, within cohorts.
    #[serde(rename = "stand_ins")]
    pub substitutes: Vec<Substitute>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Substitute {
    pub feature: Feature,
    pub correlation: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrequentGene {
    pub feature: Feature,
    pub frequency: f64,
    pub in_signature: bool,
}

pub(super) fn describe(
    training: &Training,
    genes: &[usize],
    features: &[Feature],
) -> Vec<SignatureGene> {
    let moments = training.moments();
    // Genes that merely sit at like levels on each platform do not follow one another.
    let cohorts = training.labels().design.by_cohort();
    let cohorts: Vec<Training> = cohorts.iter().map(|samples| training.subset(samples)).collect();
    let spread = |gene: usize| {
        let each = cohorts.iter().map(Training::moments);
        each.map(|it| it.within[gene] + it.between[gene]).sum::<f32>().sqrt()
    };
    let spreads: Vec<f32> = (0..features.len()).map(spread).collect();
    let others: Vec<usize> =
        training.candidates().iter().copied().filter(|gene| !genes.contains(gene)).collect();
    let describe = |&gene: &usize| {
        let mut products = vec![0.0; features.len()];
        for cohort in &cohorts {
            let (means, profiles) = (&cohort.moments().grand_means, cohort.profiles());
            let own = Vec::from_iter(profiles.iter().map(|profile| profile[gene] - means[gene]));
            add_each_scaled(&mut products, &own, profiles);
            add_scaled(&mut products, -own.iter().sum::<f32>(), means);
        }
        let correlation = |other: usize| match spreads[gene] * spreads[other] {
            0.0 => 0.0,
            both => (products[other] / both).clamp(-1.0, 1.0),
        };
        let closest = best(&others, SUBSTITUTES, |other| correlation(other).abs()).into_iter();
        let substitutes = closest
            .filter(|&other| correlation(other).abs() >= WEAKEST_SUBSTITUTE)
            .map(|other| Substitute {
                feature: features[other].clone(),
                correlation: correlation(other).into(),
            });
        let class_means: Vec<f64> = moments.means.iter().map(|means| means[gene].into()).collect();
        SignatureGene {
            feature: features[gene].clone(),
            frequency: None,
            weight: None,
            highest_in: argmax(&class_means),
            class_means,
            substitutes: substitutes.collect(),
        }
    };
    parallel::map(genes, describe)
}
