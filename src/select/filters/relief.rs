//! ReliefF (Kononenko 1994): a good gene differs between near neighbours of different classes,
//! and not between those of one class.

use crate::cohort::Training;
use crate::stats::parallel;
use crate::stats::vector::sum_lanes;
use rayon::prelude::*;
use wide::f32x8;

/// Neighbours taken from each class, as in Weka.
const NEIGHBOURS: usize = 10;
/// Groups of genes that one task weighs, so that all samples' values stay in the cache.
const BLOCK: usize = 32;
/// Samples whose distances one task measures, so that each other sample is fetched once for all.
const BAND: usize = 8;

/// Sixteen genes: as many as leave their running sums in registers.
type Group = [f32x8; 2];

/// A weight from -1 to 1 for each candidate. A sample's own patient is never its neighbour.
pub fn relieff_weights(training: &Training) -> Vec<f32> {
    let labels = training.labels();
    let (samples, counts) = (labels.samples(), labels.counts());
    let space = Space::of(training);

    let mut pairs = vec![];
    for (sample, &own) in labels.classes().iter().enumerate() {
        let others = space.nearest_first(sample);
        for (class, &count) in counts.iter().enumerate() {
            let nearest =
                others.iter().filter(|&&other| labels.classes()[other] == class).take(NEIGHBOURS);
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
    rows: Vec<Vec<Group>>,
    /// From each sample to the earlier ones, at least.
    distances: Vec<Vec<f32>>,
}

impl<'a> Space<'a> {
    fn of(training: &'a Training) -> Self {
        let rows = in_unit_range(training);
        let mut distances = vec![vec![]; rows.len()];
        let bands = distances.par_chunks_mut(BAND).zip(rows.par_chunks(BAND));
        bands.enumerate().with_max_len(1).for_each(|(band, (distances, own))| {
            for others in rows[..band * BAND + own.len()].chunks(2) {
                for (distances, own) in distances.chunks_mut(2).zip(own.chunks(2)) {
                    let found = manhattan(own, others);
                    distances.iter_mut().zip(found).for_each(|(list, found)| list.extend(found));
                }
            }
        });
        Self { training, rows, distances }
    }

    /// The samples of the other patients.
    fn nearest_first(&self, sample: usize) -> Vec<usize> {
        let patients = &self.training.labels().design.patients;
        let distance = |other: usize| self.distances[sample.max(other)][sample.min(other)];
        let mut others: Vec<usize> = (0..patients.len()).collect();
        others.retain(|&other| patients[other] != patients[sample]);
        others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        others
    }

    /// Each candidate's weighted sum of differences within the pairs of samples.
    fn weigh(&self, pairs: &[(usize, usize, f32)]) -> Vec<f32> {
        let Self { training, rows, .. } = self;
        let mut weights = vec![Group::default(); training.candidates().len().div_ceil(16)];
        weights.par_chunks_mut(BLOCK).enumerate().for_each(|(block, weights)| {
            let gap = gap();
            let mut neighbours = Vec::with_capacity(NEIGHBOURS * training.labels().class_count);
            let part = |sample: usize| &rows[sample][block * BLOCK..];
            for pairs in pairs.chunk_by(|a, b| a.0 == b.0) {
                neighbours.clear();
                neighbours.extend(pairs.iter().map(|pair| (part(pair.1), f32x8::splat(pair.2))));
                for (place, (sums, &[a, b])) in weights.iter_mut().zip(part(pairs[0].0)).enumerate()
                {
                    *sums = neighbours.iter().fold(*sums, |[first, second], &(other, weight)| {
                        let [c, d] = other[place];
                        [first + gap(a, c) * weight, second + gap(b, d) * weight]
                    });
                }
            }
        });
        let weights = weights.as_flattened().iter().flat_map(|lanes| lanes.to_array());
        weights.take(training.candidates().len()).collect()
    }
}

/// Each sample's candidates, scaled so that every gene runs from 0 to 1.
fn in_unit_range(training: &Training) -> Vec<Vec<Group>> {
    let group = |profile: &[f32], genes: &[usize]| -> Group {
        let values: [f32; 16] = match genes {
            &[first, .., last] if last == first + 15 && genes.len() == 16 => {
                profile[first..=last].try_into().expect("they are sixteen")
            }
            _ => std::array::from_fn(|lane| genes.get(lane).map_or(0.0, |&gene| profile[gene])),
        };
        let (halves, _) = values.as_chunks::<8>();
        [halves[0].into(), halves[1].into()]
    };
    let gather = |profile: &&[f32]| -> Vec<Group> {
        training.candidates().chunks(16).map(|genes| group(profile, genes)).collect()
    };
    let mut rows = parallel::map(training.profiles(), gather);
    let mut ranges = vec![(f32x8::splat(f32::MAX), f32x8::splat(f32::MIN)); 2 * rows[0].len()];
    for row in &rows {
        for ((least, most), &values) in ranges.iter_mut().zip(row.as_flattened()) {
            (*least, *most) = (least.fast_min(values), most.fast_max(values));
        }
    }
    rows.par_iter_mut().for_each(|row| {
        for (values, &(least, most)) in row.as_flattened_mut().iter_mut().zip(&ranges) {
            *values = least.simd_lt(most) & ((*values - least) / (most - least));
        }
    });
    rows
}

/// From each of one or two samples to each of one or two others; a lone one counts twice. Four at
/// once share their loads, and keep the processor's adders busy.
fn manhattan(own: &[Vec<Group>], others: &[Vec<Group>]) -> [[f32; 2]; 2] {
    let [a, b, c, d] = [&own[0], &own[own.len() - 1], &others[0], &others[others.len() - 1]]
        .map(|row| row.as_flattened());
    let gap = gap();
    let [mut ac, mut ad, mut bc, mut bd] = [f32x8::ZERO; 4];
    for ((&a, &b), (&c, &d)) in a.iter().zip(b).zip(c.iter().zip(d)) {
        ac += gap(a, c);
        ad += gap(a, d);
        bc += gap(b, c);
        bd += gap(b, d);
    }
    [[ac, ad], [bc, bd]].map(|sums| sums.map(sum_lanes))
}

/// The absolute difference. Browsers fetch the mask of `abs` anew each time; this one stays in a register.
#[inline(always)]
fn gap() -> impl Fn(f32x8, f32x8) -> f32x8 {
    let unsigned = f32x8::splat(std::hint::black_box(f32::from_bits(u32::MAX >> 1)));
    move |a, b| (a - b) & unsigned
}
