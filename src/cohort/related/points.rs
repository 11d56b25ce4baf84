//! The samples as points among their most variable genes.
//!
//! The transform is its own, and not the study's, so that no setting changes who is related.

use crate::stats::summary::{best, mean, quantile, spaced, variance};
use crate::stats::vector::dot;
use ndarray::ArrayView2;
use rayon::prelude::*;

const MOST_GENES: usize = 5_000;
/// A large cohort makes do with fewer genes, down to [`ENOUGH_GENES`], to stay under this.
const MOST_VALUES: usize = 10_000_000;
const ENOUGH_GENES: usize = 512;
/// The samples that decide which genes vary most, and the genes that give a sample's level.
const VOTERS: usize = 64;
const LEVEL_GENES: usize = 500;
/// Values beyond this have not been logged.
const LARGEST_LOGGED: f64 = 30.0;

/// Puts values of any scale on a logarithmic one.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Logarithm {
    /// Added first, to quieten the noise of faint values. Absent if they are logged already.
    offset: Option<f32>,
}

impl Logarithm {
    fn suiting(mut values: Vec<f32>) -> Self {
        values.retain(|&value| value > 0.0 && value.is_finite());
        let is_linear = !values.is_empty() && quantile(&mut values, 0.99) > LARGEST_LOGGED;
        Self { offset: is_linear.then(|| quantile(&mut values, 0.25) as f32) }
    }

    /// NaN for a value that is not finite.
    pub(crate) fn apply(self, value: f32) -> f32 {
        match self.offset {
            _ if !value.is_finite() => f32::NAN,
            Some(offset) => libm::log2f(value.max(0.0) + offset),
            None => value,
        }
    }
}

/// The rows that vary most among these samples, most variable first, and the scale they vary on.
pub(super) fn variable_genes(
    values: ArrayView2<f32>,
    samples: &[usize],
    most: usize,
) -> (Vec<usize>, Logarithm) {
    let voters: Vec<usize> = spaced(samples, VOTERS).collect();
    let all: Vec<usize> = (0..values.nrows()).collect();
    let of_voter = |voter: usize| spaced(&all, LEVEL_GENES).map(move |gene| values[[gene, voter]]);
    let logarithm = Logarithm::suiting(voters.iter().flat_map(|&voter| of_voter(voter)).collect());
    let level = |&voter: &usize| mean(present(of_voter(voter).map(|it| logarithm.apply(it))));
    let levels: Vec<f64> = voters.iter().map(level).collect();
    let spread = |seen: &mut Vec<f64>, gene: usize| {
        let row = values.row(gene);
        let logged = voters.iter().map(|&voter| f64::from(logarithm.apply(row[voter])));
        seen.clear();
        seen.extend(logged.zip(&levels).map(|(it, level)| it - level).filter(|it| !it.is_nan()));
        let varies = voters.iter().any(|&voter| row[voter] != row[voters[0]]);
        if varies && 2 * seen.len() > voters.len() { variance(seen) as f32 } else { 0.0 }
    };
    let spreads: Vec<f32> =
        (0..values.nrows()).into_par_iter().map_init(Vec::new, spread).collect();
    let varying: Vec<usize> = all.into_iter().filter(|&gene| spreads[gene].is_normal()).collect();
    (best(&varying, most, |gene| spreads[gene]), logarithm)
}

/// One sample's logged values of these genes, less their mean.
pub(super) fn centred(logarithm: Logarithm, values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut point: Vec<f32> = values.map(|value| logarithm.apply(value)).collect();
    let level = mean(present(point.iter().copied())) as f32;
    point.iter_mut().for_each(|value| *value -= level);
    point
}

/// Each gene's mean and standard deviation, over the points that have it.
pub(super) fn moments(points: &[Vec<f32>]) -> Vec<(f32, f32)> {
    let mut sums = vec![[0.0f64; 3]; points.first().map_or(0, Vec::len)];
    for point in points {
        for ([count, sum, squares], &value) in sums.iter_mut().zip(point) {
            if !value.is_nan() {
                let value = f64::from(value);
                (*count, *sum, *squares) = (*count + 1.0, *sum + value, *squares + value * value);
            }
        }
    }
    let of_gene = |[count, sum, squares]: [f64; 3]| {
        let mean = sum / count.max(1.0);
        (mean as f32, (squares / count.max(1.0) - mean * mean).max(0.0).sqrt() as f32)
    };
    sums.into_iter().map(of_gene).collect()
}

/// Standardises each gene. A missing value lies at the centre.
pub(super) fn standardise(point: &mut [f32], moments: impl Iterator<Item = (f32, f32)>) {
    for (value, (mean, deviation)) in point.iter_mut().zip(moments) {
        let standard = (*value - mean) / deviation;
        *value = if standard.is_finite() { standard } else { 0.0 };
    }
}

/// One point for each sample, so that the dot product of two is their correlation.
pub(super) fn points(values: ArrayView2<f32>, samples: &[usize]) -> Vec<Vec<f32>> {
    let most = (MOST_VALUES / samples.len().max(1)).clamp(ENOUGH_GENES, MOST_GENES);
    let (genes, logarithm) = variable_genes(values, samples, most);
    // Neighbouring samples are read together, since each gene's row is far from the last.
    let of_chunk = |chunk: &[usize]| {
        let mut raw = vec![vec![0.0; genes.len()]; chunk.len()];
        for (place, row) in genes.iter().map(|&gene| values.row(gene)).enumerate() {
            raw.iter_mut().zip(chunk).for_each(|(raw, &sample)| raw[place] = row[sample]);
        }
        raw.into_iter().map(|raw| centred(logarithm, raw.into_iter()))
    };
    let mut points: Vec<Vec<f32>> = samples.par_chunks(16).flat_map_iter(of_chunk).collect();
    let moments = moments(&points);
    points.par_iter_mut().for_each(|point| {
        standardise(point, moments.iter().copied());
        let length = dot(point, point).sqrt().max(f32::EPSILON);
        point.iter_mut().for_each(|value| *value /= length);
    });
    points
}

fn present(values: impl Iterator<Item = f32>) -> impl Iterator<Item = f64> {
    values.filter(|value| !value.is_nan()).map(f64::from)
}
