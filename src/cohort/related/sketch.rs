//! Recognises a model's training samples in other files, without naming them or holding their values.
//!
//! A sample leaves a digest of its values, and one bit for each of some random directions among the
//! variable genes: on which side of the cohort's mean it lies. Samples that are alike share most bits.

use super::points::{Logarithm, centred, moments, standardise, variable_genes};
use crate::cohort::{Cohort, Feature};
use crate::stats::Seed;
use crate::stats::summary::{mean, spaced};
use crate::stats::vector::dot;
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const MOST_GENES: usize = 512;
const MOST_SAMPLES: usize = 2_000;
/// So few bits for each gene cannot give its value back. With fewer genes there are only digests.
const GENES_A_BIT: usize = 3;
const FEWEST_BITS: usize = 48;
/// Likeness is claimed only within this share of the distance to the nearest other patient.
const REACH: f64 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    logarithm: Logarithm,
    /// Each gene's identifier, Entrez ID, mean and standard deviation.
    genes: Vec<(String, Option<u32>, f32, f32)>,
    /// In order of digest, which says nothing of a sample's class or place.
    samples: Vec<Trace>,
}

/// A digest, the bits, and in how many of them a sample of the same patient may differ. The words
/// are short, since JavaScript would round longer ones.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Trace(Option<[u32; 2]>, [u32; 4], u32);

impl Sketch {
    /// `patients` has one entry for each of `samples`.
    pub(crate) fn draw(cohort: &Cohort, samples: &[usize], patients: &[usize]) -> Self {
        let places: Vec<usize> = spaced(&Vec::from_iter(0..samples.len()), MOST_SAMPLES).collect();
        let samples: Vec<usize> = places.iter().map(|&place| samples[place]).collect();
        let (mut genes, logarithm) = variable_genes(cohort.values.view(), &samples, MOST_GENES);
        genes.truncate(if genes.len() < GENES_A_BIT * FEWEST_BITS { 0 } else { MOST_GENES });
        let point = |&sample: &usize| {
            centred(logarithm, genes.iter().map(|&gene| cohort.values[[gene, sample]]))
        };
        let points: Vec<Vec<f32>> = samples.par_iter().map(point).collect();
        let gene = |(&gene, (mean, deviation)): (&usize, (f32, f32))| {
            let Feature { id, entrez, .. } = cohort.features[gene].clone();
            let round =
                |it: f32| if it.is_finite() { (f64::from(it) * 1e3).round() / 1e3 } else { 0.0 };
            (id, entrez, round(mean) as f32, round(deviation) as f32)
        };
        let genes = genes.iter().zip(moments(&points)).map(gene).collect();
        let mut sketch = Self { logarithm, genes, samples: vec![] };

        let (directions, digests) = (sketch.directions(), &cohort.found().digests);
        let bits: Vec<[u32; 4]> =
            points.into_par_iter().map(|it| sketch.bits(it, &directions)).collect();
        let trace = |own: usize| {
            let others =
                (0..bits.len()).filter(|&it| patients[places[it]] != patients[places[own]]);
            let nearest = others.map(|other| distance(bits[own], bits[other])).min().unwrap_or(0);
            Trace(halves(digests[samples[own]]), bits[own], (REACH * f64::from(nearest)) as u32)
        };
        let traces = (0..bits.len()).into_par_iter().map(trace).collect();
        sketch.samples = traces;
        sketch.samples.sort_unstable();
        sketch
    }

    /// The samples of `cohort` that are training samples, or as alike as one patient's are.
    /// `row` finds a gene there by its identifier and Entrez ID.
    pub(crate) fn recognise(
        &self,
        cohort: &Cohort,
        row: impl Fn(&str, Option<u32>) -> Option<usize>,
    ) -> Vec<usize> {
        let rows: Vec<Option<usize>> = self.genes.iter().map(|gene| row(&gene.0, gene.1)).collect();
        let has_genes = 2 * rows.iter().flatten().count() > rows.len();
        let (directions, digests) = (self.directions(), cohort.digests());
        let is_known = |&sample: &usize| {
            let value =
                |row: &Option<usize>| row.map_or(f32::NAN, |row| cohort.values[[row, sample]]);
            let bits = self.bits(centred(self.logarithm, rows.iter().map(value)), &directions);
            let digest = halves(digests[sample]);
            self.samples.iter().any(|Trace(own_digest, own_bits, reach)| {
                digest.is_some() && digest == *own_digest
                    || has_genes && distance(bits, *own_bits) < *reach
            })
        };
        (0..cohort.samples.len()).into_par_iter().filter(is_known).collect()
    }

    fn directions(&self) -> Vec<Vec<f32>> {
        let mut rng = Seed::new(0).named("sketch").rng();
        let direction =
            |_| self.genes.iter().map(|_| if rng.random() { 1.0 } else { -1.0 }).collect();
        (0..(self.genes.len() / GENES_A_BIT).min(128)).map(direction).collect()
    }

    fn bits(&self, mut point: Vec<f32>, directions: &[Vec<f32>]) -> [u32; 4] {
        // A file that lacks some genes has another mean over the rest.
        let gaps = point.iter().zip(&self.genes).map(|(value, gene)| f64::from(value - gene.2));
        let shift = mean(gaps.filter(|gap| !gap.is_nan())) as f32;
        standardise(&mut point, self.genes.iter().map(|gene| (gene.2 + shift, gene.3)));
        let mut bits = [0; 4];
        for (place, direction) in directions.iter().enumerate() {
            bits[place / 32] |= u32::from(dot(&point, direction) > 0.0) << (place % 32);
        }
        bits
    }
}

fn halves(digest: Option<u64>) -> Option<[u32; 2]> {
    digest.map(|digest| [(digest >> 32) as u32, digest as u32])
}

fn distance(a: [u32; 4], b: [u32; 4]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones()).sum()
}
