//! Cuts a large cohort into blocks that keep near neighbours together, so that the cubic work of
//! [`Likeness`](super::likeness::Likeness) grows only in step with the number of samples.

use crate::stats::sets::{DisjointSets, repeats};
use rayon::prelude::*;

const BLOCK: usize = 320;
/// Neighbours travel in bundles of at most this many.
const BUNDLE: usize = 24;
const NEIGHBOURS: usize = 3;
/// The search reads 64 genes a word, and takes fewer words where there are more pairs.
const MOST_WORDS_COMPARED: u64 = 200_000_000;
const FEWEST_WORDS: u64 = 8;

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

/// Each point with the earlier points that lie on its side of the mean in most genes, nearest
/// pairs first. This alone visits every pair, at a few instructions each.
fn nearest_pairs(points: &[Vec<f32>]) -> Vec<(u32, usize, usize)> {
    let pairs = (points.len() as u64).pow(2) / 2;
    let words = (MOST_WORDS_COMPARED / pairs).max(FEWEST_WORDS) as usize;
    let words = words.min(points[0].len().div_ceil(64));
    let word = |genes: &[f32]| genes.iter().fold(0u64, |word, &it| word << 1 | u64::from(it > 0.0));
    let signs: Vec<u64> =
        points.iter().flat_map(|it| it.chunks(64).take(words).map(word)).collect();
    let nearest = |(point, own): (usize, &[u64])| {
        let mut nearest = [(u32::MAX, point, point); NEIGHBOURS];
        for (other, others) in signs.chunks_exact(words).take(point).enumerate() {
            let distance = own.iter().zip(others).map(|(a, b)| (a ^ b).count_ones()).sum();
            if distance < nearest[NEIGHBOURS - 1].0 {
                nearest[NEIGHBOURS - 1] = (distance, other, point);
                nearest.sort_unstable();
            }
        }
        nearest
    };
    let mut pairs: Vec<_> = signs.par_chunks(words).enumerate().flat_map_iter(nearest).collect();
    pairs.sort_unstable();
    pairs
}
