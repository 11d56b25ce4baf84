//! What is worth knowing about the data before a run. Nothing here feeds a model.

mod batches;
mod cloud;
mod neighbours;
mod record;
#[cfg(test)]
mod tests;

pub use batches::Batch;
pub use cloud::Components;
pub use record::{BatchCounts, CheckedSample, Record, Remark, SampleGroup};

use crate::cohort::Cohort;
use crate::prepare::{Preparation, Profiles, Scale};
use crate::stats::summary::{centre_and_spread, quantile};
use cloud::Cloud;
use rayon::prelude::*;

/// The share of a sample's values below each point of its distribution.
const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
/// A sample is sparse when it lacks more than this share of its values.
pub const SPARSE: f64 = 0.2;
/// Enough values to draw a sample's distribution.
const DRAWN_VALUES: usize = 5_000;
/// With fewer genes or samples, samples differ or agree too much by chance to be judged.
const FEWEST_GENES: usize = 50;
const FEWEST_SAMPLES: usize = 6;

/// All that does not depend on the outcome. A sample is its position in the cohort.
#[derive(Clone, Debug)]
pub struct Checks {
    pub scale: Scale,
    /// For each sample.
    pub missing: Vec<usize>,
    /// Genes with a gap in more than half of the samples.
    pub sparse_genes: usize,
    pub constant_genes: usize,
    /// Each sample's `QUANTILES` after its own transform, unless it has no value.
    pub distributions: Vec<Option<[f64; 5]>>,
    /// Each exact copy, after the sample that it copies.
    pub copies: Vec<(usize, usize)>,
    pub components: Option<Components>,
    /// Absent where the data are too small to tell.
    pub oddities: Option<Oddities>,
}

#[derive(Clone, Debug)]
pub struct Oddities {
    /// Samples far more alike than others are, though not equal.
    pub twins: Vec<(usize, usize)>,
    /// Samples far from all the others.
    pub outliers: Vec<usize>,
    /// Samples whose values as a whole are at another level or spread.
    pub shifted: Vec<usize>,
}

impl Checks {
    pub fn of(cohort: &Cohort, scale: Option<Scale>) -> Self {
        let samples = cohort.samples.len();
        let (mut missing, mut sparse_genes, mut constant_genes) = (vec![0; samples], 0, 0);
        for gene in cohort.values.rows() {
            let mut present = gene.iter().filter(|value| !value.is_nan());
            let first = present.next();
            constant_genes += usize::from(
                samples > 1 && first.is_some() && present.all(|value| Some(value) == first),
            );
            let mut gaps = 0;
            for (count, value) in missing.iter_mut().zip(gene) {
                *count += usize::from(value.is_nan());
                gaps += usize::from(value.is_nan());
            }
            sparse_genes += usize::from(2 * gaps > samples);
        }
        let mut firsts = crate::stats::sets::DisjointSets::new(samples);
        firsts.join_each(cohort.copies());
        let firsts = firsts.firsts();
        let profiles = Profiles::of(cohort, Preparation { scale, ..Preparation::default() });
        let rows: Vec<&[f32]> = (0..samples).map(|sample| profiles.row(sample)).collect();
        let distributions: Vec<_> = rows.par_iter().map(|row| distribution(row)).collect();
        let cloud = Cloud::of(&rows);
        let components = cloud.components();
        let judged = cloud.genes() >= FEWEST_GENES && samples >= FEWEST_SAMPLES;
        let oddities = components.as_ref().filter(|_| judged).map(|components| {
            // A copy is reported as one, and a sample full of gaps only seems average.
            let whole = |&sample: &usize| {
                firsts[sample] == sample && 2 * missing[sample] < cohort.features.len()
            };
            let among = neighbours::Among::new(&cloud, (0..samples).filter(whole).collect());
            Oddities {
                twins: among.twins(components),
                outliers: among.outliers(),
                shifted: shifted(&distributions),
            }
        });
        let copies =
            firsts.into_iter().zip(0..).filter(|(first, sample)| first != sample).collect();
        Self {
            scale: profiles.scale(),
            missing,
            sparse_genes,
            constant_genes,
            distributions,
            copies,
            components,
            oddities,
        }
    }
}

fn distribution(profile: &[f32]) -> Option<[f64; 5]> {
    let spaced = profile.iter().step_by(profile.len().div_ceil(DRAWN_VALUES).max(1));
    let mut values: Vec<f32> = spaced.copied().filter(|value| !value.is_nan()).collect();
    (!values.is_empty()).then(|| QUANTILES.map(|share| quantile(&mut values, share)))
}

/// Far in two senses: for how much samples differ, and for how much a sample's genes do.
fn shifted(distributions: &[Option<[f64; 5]>]) -> Vec<usize> {
    let typical = [0, 2, 4].map(|at| {
        (at, centre_and_spread(distributions.iter().flatten().map(|points| points[at]).collect()))
    });
    let range = typical[2].1.0 - typical[0].1.0;
    let is_shifted = |points: [f64; 5]| {
        typical.iter().any(|&(at, (centre, spread))| {
            (points[at] - centre).abs() > (6.0 * spread).max(0.5 * range)
        })
    };
    (0..distributions.len())
        .filter(|&sample| distributions[sample].is_some_and(is_shifted))
        .collect()
}
