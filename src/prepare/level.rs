//! Removes a sample's overall level: how deeply it was sequenced, or how much RNA was loaded.

use super::thinning::Thinning;
use super::{ReferenceGene, Scale};
use crate::cohort::Cohort;
use crate::stats::summary::{mean, quantile, ratio, spaced, variance};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

/// The level of fewer features is their signal as much as it is the amount of RNA.
pub(crate) const FEWEST_FEATURES_FOR_A_LEVEL: usize = 50;
/// Enough samples and genes to see what the level is like.
const VOTERS: usize = 40;
const INSPECTED_GENES: usize = 2_000;
/// A panel's size leaves out this share of its genes, the brightest, which would rule it.
const BRIGHTEST: f64 = 0.05;

/// A frozen step that needs only one sample. It takes the place of its scale's own transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// The scale's own transform, and no more.
    #[default]
    Kept,
    /// Logged values are shifted to this mean.
    Centred { mean: f32 },
    /// Values are brought to this size before they are logged, so that a zero stays a zero.
    Rescaled { size: f32 },
    /// Counts become the logarithm to expect, had the sample been sequenced only to this size.
    Thinned { size: f32 },
}

impl Level {
    /// Each sample's step, settled cohort by cohort. A `chosen` scale does just what it says, which
    /// for any but counts leaves the level alone.
    pub(crate) fn of_each_sample(cohort: &Cohort, chosen: Option<Scale>) -> Vec<Self> {
        let scales = Scale::of_each_sample(cohort, chosen);
        let mut levels = vec![Self::Kept; scales.len()];
        if chosen.is_none_or(|scale| scale == Scale::Counts) {
            for samples in cohort.samples_by_cohort() {
                let level = Self::suiting(cohort.values.view(), &samples, scales[samples[0]]);
                samples.iter().for_each(|&sample| levels[sample] = level);
            }
        }
        levels
    }

    /// The step of the first sample on the commonest scale, which a model keeps.
    pub(crate) fn usual(levels: &[Self], scales: &[Scale]) -> Self {
        let commonest = Scale::commonest(scales);
        scales.iter().position(|&scale| scale == commonest).map_or(Self::Kept, |it| levels[it])
    }

    /// Whether a gene's transformed value depends on the sample's other genes.
    pub(crate) fn needs_whole_profile(self, scale: Scale) -> bool {
        self != Self::Kept || scale.needs_whole_profile()
    }

    pub(crate) fn is_kept(&self) -> bool {
        *self == Self::Kept
    }

    /// The step that suits these samples, which share a scale. `values` has features in rows.
    ///
    /// No outcome takes part, and its figure is rounded so coarsely that no one sample decides it.
    fn suiting(values: ArrayView2<f32>, samples: &[usize], scale: Scale) -> Self {
        let is_open =
            matches!(scale, Scale::Counts | Scale::Abundance | Scale::Panel | Scale::AsGiven);
        if !is_open || values.nrows() < FEWEST_FEATURES_FOR_A_LEVEL {
            return Self::Kept;
        }
        let voters: Vec<usize> = spaced(samples, VOTERS).collect();
        let genes = Vec::from_iter(spaced(&Vec::from_iter(0..values.nrows()), INSPECTED_GENES));
        let profile = |&voter: &usize| genes.iter().map(|&gene| values[[gene, voter]]).collect();
        let mut profiles: Vec<Vec<f32>> = voters.iter().map(profile).collect();
        let seen: Vec<f32> =
            profiles.iter().flatten().copied().filter(|it| it.is_finite()).collect();
        let share = |test: &dyn Fn(f32) -> bool| mean(seen.iter().map(|&it| f64::from(test(it))));
        // Grades, flags and proportions are not expression.
        let is_logged = scale == Scale::AsGiven;
        if is_logged
            && (share(&|it| it.fract() != 0.0) == 0.0 || share(&|it| it.abs() > 1.0) == 0.0)
        {
            return Self::Kept;
        }
        let has_floor =
            share(&|it| it < 0.0) == 0.0 && (!is_logged || share(&|it| it == 0.0) > 0.002);
        let is_faint = |it: f32| it > 0.0 && linear(scale, it) < 12.0;
        let is_whole =
            |it: f32| (linear(scale, it) - linear(scale, it).round().max(1.0)).abs() < 0.05;
        let are_counts = scale == Scale::Counts
            || share(&|it| is_faint(it) && is_whole(it)) > 0.5 * share(&is_faint);

        profiles.iter_mut().for_each(|profile| scale.transform(profile));
        // Levels that differ no more than the genes' own noise makes them were removed before.
        if scale != Scale::Counts
            && spread_of_levels(&profiles) <= 3.0 / (genes.len() as f64).sqrt()
        {
            return Self::Kept;
        } else if !has_floor && scale != Scale::Counts {
            let mut means: Vec<f64> = profiles.iter().map(|it| mean(present(it))).collect();
            return Self::Centred { mean: quantile(&mut means, 0.5).round() as f32 };
        }
        let size_of = |&voter: &usize| {
            size(
                scale,
                &values.column(voter).iter().map(|&it| linear(scale, it)).collect::<Vec<_>>(),
            )
        };
        let mut sizes: Vec<f64> = voters.iter().map(size_of).collect();
        let size = libm::exp2(
            libm::log2(quantile(&mut sizes, if are_counts { 0.1 } else { 0.5 })).floor(),
        );
        match size as f32 {
            size if !size.is_normal() => Self::Kept,
            size if are_counts => Self::Thinned { size },
            size => Self::Rescaled { size },
        }
    }

    /// Transforms one sample's profile. Missing values stay missing.
    pub fn transform(self, scale: Scale, profile: &mut [f32]) {
        match self {
            Self::Kept => scale.transform(profile),
            Self::Centred { mean: wanted } => {
                scale.transform(profile);
                let shift = wanted - mean(present(profile)) as f32;
                profile.iter_mut().for_each(|value| *value += shift);
            }
            Self::Rescaled { size: wanted } | Self::Thinned { size: wanted } => {
                scale.fill_non_detects(profile);
                profile.iter_mut().for_each(|value| *value = linear(scale, *value));
                let share = ratio(wanted.into(), size(scale, profile));
                let unit = if scale == Scale::Counts { 1e6 / f64::from(wanted) } else { 1.0 };
                let thinning = match self {
                    Self::Thinned { .. } => Thinning::new(share, unit),
                    _ => Thinning::plain(share),
                };
                profile.iter_mut().for_each(|value| *value = thinning.expected_log(*value));
            }
        }
    }

    /// Transforms a new sample whose file lacks the `absent` reference genes, as
    /// [`Scale::transform_partial`] does.
    pub(crate) fn transform_partial(
        self,
        scale: Scale,
        profile: &mut [f32],
        reference: &[ReferenceGene],
        absent: &[usize],
    ) {
        if self == Self::Kept {
            return scale.transform_partial(profile, reference, absent);
        }
        scale.fill_non_detects(profile);
        let measured: Vec<usize> = (0..profile.len()).filter(|&it| !profile[it].is_nan()).collect();
        let usual = |gene: usize| reference.get(gene).map_or(0.0, |gene| f64::from(gene.2));
        if let Self::Centred { .. } = self {
            scale.transform(profile);
            let shift = mean(measured.iter().map(|&gene| f64::from(profile[gene]) - usual(gene)));
            absent.iter().for_each(|&gene| profile[gene] = (usual(gene) + shift) as f32);
            return self.transform(Scale::AsGiven, profile);
        }
        let usual = |gene: usize| libm::exp2(usual(gene)) - 1.0;
        let total = measured.iter().map(|&gene| f64::from(linear(scale, profile[gene]))).sum();
        let factor = ratio(total, measured.iter().map(|&gene| usual(gene)).sum());
        for &gene in absent {
            let value = factor * usual(gene);
            profile[gene] =
                if scale == Scale::AsGiven { libm::log2(value + 1.0) } else { value } as f32;
        }
        self.transform(scale, profile);
    }

    /// What is done to values on this scale, in plain words.
    pub(super) fn step(self, scale: Scale) -> &'static str {
        match (self, scale) {
            (Self::Kept, _) => scale.step(),
            (Self::Centred { .. }, Scale::AsGiven) => {
                "Each sample's values are shifted to one mean, which removes its overall level."
            }
            (Self::Centred { .. }, _) => {
                "Values are logged, log2(x + 1), and each sample is shifted to one mean, which removes its overall level."
            }
            (Self::Rescaled { .. }, Scale::AsGiven) => {
                "Values are taken for log2(x + 1), and each sample's x is scaled to one total, which removes its overall level."
            }
            (Self::Rescaled { .. }, _) => {
                "Each sample is scaled to one total, which removes its overall level, and logged: log2(x + 1)."
            }
            (Self::Thinned { .. }, Scale::Counts) => {
                "Counts become log2(counts per million + 1), as expected had every sample been sequenced to one depth."
            }
            (Self::Thinned { .. }, Scale::AsGiven) => {
                "Values are logged counts, and become the log2(count + 1) expected had every sample been sequenced to one depth."
            }
            (Self::Thinned { .. }, _) => {
                "Counts become the log2(count + 1) expected had every sample been measured to one depth."
            }
        }
    }
}

/// Each sample's overall level, from logged profiles: how far above its usual value the median
/// gene lies. Unlike a mean, this hardly moves with the few genes that carry a signal.
pub(crate) fn levels(profiles: &[Vec<f32>]) -> Vec<f64> {
    let genes = profiles.first().map_or(0, Vec::len);
    let of_gene = |gene: usize| profiles.iter().map(move |it| it[gene]).filter(|it| it.is_finite());
    // A gene that is often zero cannot follow the level down.
    let is_clear =
        |&gene: &usize| of_gene(gene).filter(|&it| it == 0.0).count() <= profiles.len() / 10;
    let usual = |gene: usize| (gene, mean(of_gene(gene).map(f64::from)));
    let usual: Vec<(usize, f64)> = (0..genes).filter(is_clear).map(usual).collect();
    let level = |profile: &Vec<f32>| {
        let gaps = usual.iter().map(|&(gene, usual)| f64::from(profile[gene]) - usual);
        let mut gaps: Vec<f64> = gaps.filter(|gap| gap.is_finite()).collect();
        if gaps.len() < genes.div_ceil(20).max(1) {
            mean(present(profile))
        } else {
            quantile(&mut gaps, 0.5)
        }
    };
    profiles.iter().map(level).collect()
}

/// How far the levels lie apart, in standard deviations of a typical gene.
pub(crate) fn spread_of_levels(profiles: &[Vec<f32>]) -> f64 {
    let of_gene =
        |gene: usize| present(&Vec::from_iter(profiles.iter().map(|it| it[gene]))).collect();
    let noise = mean((0..profiles[0].len()).map(of_gene).map(|it: Vec<f64>| variance(&it))).sqrt();
    let mut levels = levels(profiles);
    // Nine tenths of a normal distribution lie within 3.3 deviations.
    ratio(quantile(&mut levels, 0.95) - quantile(&mut levels, 0.05), 3.3 * noise)
}

fn linear(scale: Scale, value: f32) -> f32 {
    if scale == Scale::AsGiven { libm::exp2f(value) - 1.0 } else { value }
}

/// The library size of counts, and otherwise the total of all but the brightest genes.
fn size(scale: Scale, linear: &[f32]) -> f64 {
    let mut values: Vec<f64> =
        if scale == Scale::Counts { vec![] } else { present(linear).collect() };
    let cap = if values.is_empty() { 0.0 } else { quantile(&mut values, 1.0 - BRIGHTEST) };
    // Among a few reads a gene, the cap would move in steps and not with the depth.
    let cap = if cap < 30.0 { f64::MAX } else { cap };
    present(linear).map(|value| value.min(cap)).sum()
}

fn present(profile: &[f32]) -> impl Iterator<Item = f64> + '_ {
    profile.iter().filter(|value| value.is_finite()).map(|&value| value.into())
}
