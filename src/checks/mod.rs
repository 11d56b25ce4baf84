//! What is worth knowing about the data before a run. Nothing here feeds a model.

mod cloud;
mod gaps;
mod observations;
mod outliers;
mod record;
mod review;
mod technical;
#[cfg(test)]
mod tests;

pub use observations::Observation;
pub(crate) use observations::{FEW_PATIENTS, SPARSE};
pub use record::{BatchCounts, CheckedSample, Record, Remark, SampleGroup};
pub(crate) use technical::Factor;
pub use technical::{Association, Technical};

use crate::cohort::{Cohort, NON_DETECT};
use crate::prepare::{Profiles, Scale};
use crate::stats::parallel;
use crate::stats::summary::{centre_and_spread, quantile};
use cloud::{Cloud, Components};
use ndarray::Array1;

/// The share of a sample's values below each point of its distribution.
const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
/// Enough values to draw a sample's distribution.
const DRAWN_VALUES: usize = 5_000;
/// With fewer genes or samples, samples differ or agree too much by chance to be judged.
const FEWEST_GENES: usize = 50;
const FEWEST_SAMPLES: usize = 6;
/// One task of the pool, in a pass over the whole matrix.
const GENES_A_RUN: usize = 2048;

/// All that does not depend on the outcome. A sample is its position in the cohort.
pub struct Checks {
    scale: Scale,
    /// For each sample.
    missing: Vec<usize>,
    /// Genes with a gap in more than half of the samples.
    sparse_genes: usize,
    constant_genes: usize,
    /// Each sample's `QUANTILES` after its own transform, unless it has no value.
    distributions: Vec<Option<[f64; 5]>>,
    components: Option<Components>,
    /// Absent where the data are too small to tell.
    oddities: Option<Oddities>,
    /// The depth, the missing values and the zeros.
    measured: Vec<Factor>,
}

struct Oddities {
    outliers: Vec<usize>,
    shifted: Vec<usize>,
}

impl Checks {
    pub(crate) fn of_prepared(cohort: &Cohort, profiles: &Profiles) -> Self {
        let samples = cohort.samples.len();
        let genes = parallel::times(cohort.values.nrows(), |gene| {
            let gene = cohort.values.row(gene);
            let mut present = gene.iter().filter(|value| !value.is_nan());
            let first = present.next();
            let is_constant =
                samples > 1 && first.is_some() && present.all(|value| Some(value) == first);
            (
                is_constant,
                2 * gene.fold(0, |gaps, value| gaps + usize::from(value.is_nan())) > samples,
            )
        });
        let constant_genes = genes.iter().filter(|(is_constant, _)| *is_constant).count();
        let sparse_genes = genes.iter().filter(|(_, is_sparse)| *is_sparse).count();
        let missing = count_by_sample(cohort, f32::is_nan);
        let zeros = count_by_sample(cohort, |value| (value == 0.0) | (value == NON_DETECT));
        let rows: Vec<&[f32]> = (0..samples).map(|sample| profiles.row(sample)).collect();
        let distributions = parallel::map(&rows, |row| distribution(row));
        let cloud = Cloud::of(&rows);
        let components = cloud.components();
        let is_judged =
            components.is_some() && cloud.genes() >= FEWEST_GENES && samples >= FEWEST_SAMPLES;
        let oddities = is_judged.then(|| {
            // A copy is reported as one, and a sample full of gaps only seems average.
            let mut is_whole: Vec<bool> =
                missing.iter().map(|gaps| 2 * gaps < cohort.features.len()).collect();
            cohort
                .copies()
                .iter()
                .flat_map(|group| &group[1..])
                .for_each(|&it| is_whole[it] = false);
            let whole: Vec<usize> = (0..samples).filter(|&sample| is_whole[sample]).collect();
            Oddities {
                outliers: outliers::outliers(&cloud, &whole),
                shifted: shifted(&distributions),
            }
        });
        Self {
            scale: profiles.scale(),
            measured: Factor::measured(cohort, profiles.scales(), &missing, &zeros),
            missing,
            sparse_genes,
            constant_genes,
            distributions,
            components,
            oddities,
        }
    }
}

fn count_by_sample(cohort: &Cohort, test: impl Fn(f32) -> bool + Sync) -> Vec<usize> {
    let values = &cohort.values;
    let runs = parallel::runs(values.nrows(), GENES_A_RUN, |genes| {
        let mut counts = Array1::<u32>::zeros(values.ncols());
        for gene in genes {
            counts
                .zip_mut_with(&values.row(gene), |count, &value| *count += u32::from(test(value)));
        }
        counts
    });
    (0..values.ncols()).map(|sample| runs.iter().map(|run| run[sample] as usize).sum()).collect()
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
