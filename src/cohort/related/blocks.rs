//! Cuts a large cohort into blocks that keep near neighbours together, so that the cubic work of
//! [`Likeness`](super::likeness::Likeness) grows only in step with the number of samples.

use crate::stats::Seed;
use crate::stats::sets::{DisjointSets, repeats};
use rand::RngExt;
use rayon::prelude::*;

const BLOCK: usize = 320;
/// Neighbours travel in bundles of at most this many.
const BUNDLE: usize = 24;
const NEIGHBOURS: usize = 3;
/// The search reads the genes in strips of this many, and takes fewer where there are more pairs.
const STRIP: usize = 256;
const MOST_STRIPS_COMPARED: u64 = 50_000_000;
const FEWEST_STRIPS: u64 = 2;
/// Where it is cheaper than visiting every pair, the points are sorted this many times by the signs
/// of a few random genes, and each meets only those within a window before it.
const SORTS: usize = 128;
const WINDOW: usize = 32;

/// For each gene, whether a point is above the mean.
type Strip = [u64; STRIP / 64];

pub(super) fn blocks(points: &[Vec<f32>]) -> Vec<Vec<usize>> {
    let count = points.len();
    if count <= BLOCK {
        return vec![(0..count).collect()];
    }
    let mut bundles = DisjointSets::new(count);
    for (_, a, b) in nearest_pairs(points) {
        if bundles.size(a) + bundles.size(b) <= BUNDLE {
            bundles.join(&[a, b]);
        }
    }
    let mut order: Vec<usize> = (0..count).collect();
    let firsts = bundles.firsts();
    order.sort_by_key(|&sample| firsts[sample]);
    let (size, mut blocks, mut before) = (count.div_ceil(count.div_ceil(BLOCK)), vec![0; count], 0);
    for bundle in order.chunk_by(|&a, &b| firsts[a] == firsts[b]) {
        bundle.iter().for_each(|&sample| blocks[sample] = before / size);
        before += bundle.len();
    }
    repeats(blocks.into_iter().map(Some))
}

/// Each point with the earlier points that lie on its side of the mean in most genes, nearest first.
fn nearest_pairs(points: &[Vec<f32>]) -> Vec<(u32, usize, usize)> {
    let pairs = (points.len() as u64).pow(2) / 2;
    let strips = (MOST_STRIPS_COMPARED / pairs).max(FEWEST_STRIPS) as usize;
    let strips = strips.min(points[0].len().div_ceil(STRIP));
    let signs = |strip: usize| -> Vec<Strip> {
        let of_point = |point: &Vec<f32>| {
            let mut words = [0; STRIP / 64];
            for (gene, &value) in point[strip * STRIP..].iter().take(STRIP).enumerate() {
                words[gene / 64] |= u64::from(value > 0.0) << (gene % 64);
            }
            words
        };
        points.iter().map(of_point).collect()
    };
    let signs: Vec<Vec<Strip>> = (0..strips).map(signs).collect();
    // Unrelated points differ in half of their signs, so most are turned away by the first strip.
    let too_far = (0.47 * points[0].len().min(STRIP) as f64) as u32;
    let (sorts, window) =
        if points.len() / 2 > SORTS * WINDOW { (SORTS, WINDOW) } else { (1, points.len()) };
    let mut nearest = Vec::from_iter((0..points.len()).map(|it| [(u32::MAX, it, it); NEIGHBOURS]));
    let mut rng = Seed::new(0).named("blocks").rng();
    for _ in 0..sorts {
        let genes = [(); 16]
            .map(|()| rng.random_range(0..points[0].len().min(strips * STRIP) as u32) as usize);
        let sign = |point: usize, gene: usize| {
            signs[gene / STRIP][point][gene % STRIP / 64] >> (gene % 64) & 1
        };
        nearest.sort_by_cached_key(|it| {
            genes.iter().fold(0, |key, &gene| key << 1 | sign(it[0].2, gene))
        });
        let order = Vec::from_iter(nearest.iter().map(|it| (it[0].2, signs[0][it[0].2])));
        nearest.par_iter_mut().enumerate().for_each(|(place, nearest)| {
            let (point, own) = order[place];
            for &(other, others) in &order[place.saturating_sub(window)..place] {
                if differences(own, others) < too_far {
                    let distance =
                        signs.iter().map(|strip| differences(strip[point], strip[other])).sum();
                    let pair = (distance, other, point);
                    if distance < nearest[NEIGHBOURS - 1].0 && !nearest.contains(&pair) {
                        nearest[NEIGHBOURS - 1] = pair;
                        nearest.sort_unstable();
                    }
                }
            }
        });
    }
    let mut pairs = nearest.concat();
    pairs.sort_unstable();
    pairs
}

#[inline]
fn differences(a: Strip, b: Strip) -> u32 {
    let word = |place: usize| (a[place] ^ b[place]).count_ones();
    word(0) + word(1) + word(2) + word(3)
}
