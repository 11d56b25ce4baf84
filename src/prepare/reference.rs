//! The genes that a sample was normalised over, frozen so that a new sample is treated alike.

use super::scale::INTENSITY_FLOOR;
use super::{Profiles, Scale, ct};
use crate::cohort::Feature;
use crate::stats::parallel;
use crate::stats::summary::{mean, ratio};
use serde::{Deserialize, Serialize};

/// One training feature: its identifier, its Entrez ID and its mean transformed value.
///
/// A tuple, because a model may list 60,000 of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReferenceGene(pub String, pub Option<u32>, pub f32);

impl Profiles {
    /// Empty when each gene's prepared value depends on that gene alone.
    pub(crate) fn reference_genes(
        &self,
        samples: &[usize],
        features: &[Feature],
    ) -> Vec<ReferenceGene> {
        if !self.level().needs_whole_profile(self.scale()) && !self.preparation.quantile {
            return vec![];
        }
        let totals = parallel::runs(features.len(), 4096, |genes| {
            let (mut sums, mut counts) = (vec![0.0; genes.len()], vec![0.0; genes.len()]);
            for row in samples.iter().map(|&sample| &self.row(sample)[genes.clone()]) {
                for ((sum, count), &value) in sums.iter_mut().zip(&mut counts).zip(row) {
                    *sum += f64::from(if value.is_nan() { 0.0 } else { value });
                    *count += if value.is_nan() { 0.0 } else { 1.0 };
                }
            }
            sums.into_iter().zip(counts)
        });
        let gene = |(feature, (sum, count)): (&Feature, (f64, f64))| {
            let level = (ratio(sum, count) * 1000.0).round() / 1000.0;
            ReferenceGene(feature.id.clone(), feature.entrez, level as f32)
        };
        features.iter().zip(totals.into_iter().flatten()).map(gene).collect()
    }
}

impl Scale {
    /// Transforms a new sample whose file lacks the `absent` reference genes.
    ///
    /// They are given their usual level, scaled to this sample, since leaving them out would move
    /// its library size or its mean, and with it every other gene.
    pub(crate) fn transform_partial(
        self,
        profile: &mut [f32],
        reference: &[ReferenceGene],
        absent: &[usize],
    ) {
        let level = |gene: usize| f64::from(reference[gene].2);
        self.fill_non_detects(profile);
        if self == Self::Ct {
            let detected = (0..profile.len()).filter(|&gene| ct::is_detected(profile[gene]));
            let offset = mean(detected.map(|gene| f64::from(profile[gene]) + level(gene)));
            absent.iter().for_each(|&gene| profile[gene] = (offset - level(gene)) as f32);
        } else if !absent.is_empty() && self.needs_whole_profile() {
            let usual = |gene| libm::exp2(level(gene)) - f64::from(self == Self::Counts);
            let present = (0..profile.len()).filter(|&gene| !profile[gene].is_nan());
            let factor = if self == Self::Counts {
                let measured = present.clone().map(|gene| f64::from(profile[gene]));
                ratio(measured.sum(), present.map(usual).sum())
            } else {
                let logged = |gene: usize| libm::log2(profile[gene].max(INTENSITY_FLOOR).into());
                libm::exp2(mean(present.map(|gene| logged(gene) - level(gene))))
            };
            absent.iter().for_each(|&gene| profile[gene] = (factor * usual(gene)) as f32);
        }
        self.transform(profile);
        if !self.needs_whole_profile() {
            absent.iter().for_each(|&gene| profile[gene] = reference[gene].2);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_without_the_brightest_genes_gives_the_others_the_same_values() {
        for scale in [Scale::Counts, Scale::Intensities] {
            let mut whole = [20.0, 300.0, 45.0, 9000.0, 70_000.0];
            let mut partial = [60.0, 900.0, 135.0, f32::NAN, f32::NAN];
            scale.transform(&mut whole);
            let reference = whole.map(|level| ReferenceGene(String::new(), None, level));
            scale.transform_partial(&mut partial, &reference, &[3, 4]);
            assert!(partial.iter().zip(whole).all(|(a, b)| (a - b).abs() < 1e-3), "{partial:?}");
        }
    }
}
