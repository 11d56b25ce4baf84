//! ReliefF (Kononenko 1994): a good gene differs between near neighbours of different classes,
//! and not between those of one class.

use crate::cohort::Training;
use crate::stats::vector::sum_lanes;
use rayon::prelude::*;
use wide::f32x8;

/// Neighbours taken from each class, as in Weka.
const NEIGHBOURS: usize = 10;
/// Vectors of genes that one task weighs, so that all samples' values stay in the cache.
const BLOCK: usize = 64;

/// A weight from -1 to 1 for each candidate. A sample's own patient is never its neighbour.
pub fn relieff_weights(training: &Training) -> Vec<f32> {
    let labels = training.labels();
    let (samples, counts) = (labels.samples(), labels.counts());
    let space = Space::of(training);

    let mut pairs = vec![];
    for (sample, &own) in labels.classes.iter().enumerate() {
        let others = space.nearest_first(sample);
        for (class, &count) in counts.iter().enumerate() {
            let nearest =
                others.iter().filter(|&&other| labels.classes[other] == class).take(NEIGHBOURS);
            let share =
                if class == own { -1.0 } else { count as f32 / (samples - counts[own]) as f32 };
            let weight = share / (nearest.clone().count() * samples) as f32;
            pairs.extend(nearest.map(|&other| (sample, other, weight)));
        }
    }

    space.weigh(&pairs)
}

/// RF-ML (Spolaôr and others, 2013): two neighbours differ by the share of labels that only one has.
pub fn multi_label_relieff_weights(training: &Training) -> Vec<f32> {
    let (labels, space) = (training.labels().indicators(), Space::of(training));
    let mut pairs = vec![];
    for sample in 0..training.labels().samples() {
        for other in space.nearest_first(sample).into_iter().take(NEIGHBOURS) {
            let differing = labels.iter().filter(|label| label[sample] != label[other]).count();
            pairs.push((sample, other, differing as f32 / labels.len() as f32));
        }
    }
    let unlike: f32 = pairs.iter().map(|pair| pair.2).sum();
    let (alike, unlike) =
        ((pairs.len() as f32 - unlike).max(f32::EPSILON), unlike.max(f32::EPSILON));
    pairs.iter_mut().for_each(|(.., share)| *share = *share / unlike - (1.0 - *share) / alike);
    space.weigh(&pairs)
}

struct Space<'a> {
    training: &'a Training<'a>,
    rows: Vec<Vec<f32x8>>,
    /// From each sample to the earlier ones.
    distances: Vec<Vec<f32>>,
}

impl<'a> Space<'a> {
    fn of(training: &'a Training) -> Self {
        let rows = in_unit_range(training);
        let earlier = |i: usize| rows[..i].iter().map(|other| manhattan(&rows[i], other)).collect();
        Self { training, distances: (0..rows.len()).into_par_iter().map(earlier).collect(), rows }
    }

    /// The samples of the other patients.
    fn nearest_first(&self, sample: usize) -> Vec<usize> {
        let patients = &self.training.labels().patients;
        let distance = |other: usize| self.distances[sample.max(other)][sample.min(other)];
        let mut others: Vec<usize> = (0..patients.len()).collect();
        others.retain(|&other| patients[other] != patients[sample]);
        others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        others
    }

    /// Each candidate's weighted sum of differences within the pairs of samples.
    fn weigh(&self, pairs: &[(usize, usize, f32)]) -> Vec<f32> {
        let Self { training, rows, .. } = self;
        let mut weights = vec![f32x8::ZERO; training.candidates().len().div_ceil(8)];
        weights.par_chunks_mut(BLOCK).enumerate().for_each(|(block, weights)| {
            for &(sample, other, weight) in pairs {
                let values =
                    rows[sample][block * BLOCK..].iter().zip(&rows[other][block * BLOCK..]);
                weights
                    .iter_mut()
                    .zip(values)
                    .for_each(|(sum, (&a, &b))| *sum += (a - b).abs() * weight);
            }
        });
        weights
            .iter()
            .flat_map(|lanes| lanes.to_array())
            .take(training.candidates().len())
            .collect()
    }
}

/// Each sample's candidates, scaled so that every gene runs from 0 to 1.
fn in_unit_range(training: &Training) -> Vec<Vec<f32x8>> {
    let genes = training.candidates();
    let mut ranges = vec![(f32::MAX, f32::MIN); genes.len()];
    for profile in training.profiles() {
        for ((least, most), &gene) in ranges.iter_mut().zip(genes) {
            (*least, *most) = (least.min(profile[gene]), most.max(profile[gene]));
        }
    }
    let row = |profile: &&[f32]| {
        let scaled = |place: usize| match ranges.get(place) {
            Some(&(least, most)) if least < most => {
                (profile[genes[place]] - least) / (most - least)
            }
            _ => 0.0,
        };
        let vector =
            |start| f32x8::from(std::array::from_fn::<_, 8, _>(|lane| scaled(start + lane)));
        (0..genes.len()).step_by(8).map(vector).collect()
    };
    training.profiles().par_iter().map(row).collect()
}

fn manhattan(a: &[f32x8], b: &[f32x8]) -> f32 {
    sum_lanes(a.iter().zip(b).fold(f32x8::ZERO, |sum, (&a, &b)| sum + (a - b).abs()))
}
