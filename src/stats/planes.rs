//! Three-level variables as bit planes. A cell of a contingency table is one AND and one
//! population count for every 64 samples.

use super::entropy::{Dependence, Entropy, Nats};
use rayon::prelude::*;

/// Variables binned together, so that their bits stay in the first-level cache.
const BLOCK: usize = 1024;

/// Which of 64 samples are low, and which are high. The rest are in the middle.
type Word = [u64; 2];

/// Samples are grouped by class and each class starts a new word, so no table needs a class mask.
pub struct Planes {
    /// Variable after variable, `width` words each.
    words: Vec<Word>,
    width: usize,
    /// Variable after variable, each class's low and high count.
    margins: Vec<[u32; 2]>,
    /// Each class's number of samples and of words.
    classes: Vec<(u32, usize)>,
    /// Each sample's bit among a variable's words.
    places: Vec<usize>,
    entropy: Entropy,
    class_entropy: Nats,
    /// Each variable against the class.
    relevance: Vec<Dependence>,
}

impl Planes {
    /// `rows[sample][variable]` is low below `lower[variable]` and high above `upper[variable]`.
    pub fn new(rows: &[&[f32]], labels: &[usize], lower: &[f32], upper: &[f32]) -> Self {
        let mut members = vec![vec![]; labels.iter().max().map_or(1, |last| last + 1)];
        labels.iter().enumerate().for_each(|(sample, &class)| members[class].push(sample));
        let groups: Vec<&[usize]> = members.iter().flat_map(|samples| samples.chunks(64)).collect();
        let mut places = vec![0; labels.len()];
        for (word, group) in groups.iter().enumerate() {
            group.iter().enumerate().for_each(|(bit, &sample)| places[sample] = 64 * word + bit);
        }
        let width = groups.len().max(1);
        let mut words = vec![[0; 2]; lower.len() * width];
        words.par_chunks_mut(BLOCK * width).enumerate().for_each(|(block, words)| {
            let range = block * BLOCK..block * BLOCK + words.len() / width;
            let (lower, upper) = (&lower[range.clone()], &upper[range.clone()]);
            for (word, group) in groups.iter().enumerate() {
                // Half words, because SIMD compares floats in lanes of 32 bits.
                for (half, samples) in group.chunks(32).enumerate() {
                    let (mut low, mut high) = ([0u32; BLOCK], [0u32; BLOCK]);
                    for (bit, &sample) in samples.iter().enumerate() {
                        let values = &rows[sample][range.clone()];
                        set_bits(&mut low, 1 << bit, values, lower);
                        set_bits(&mut high, 1 << bit, upper, values);
                    }
                    for ((words, low), high) in words.chunks_mut(width).zip(low).zip(high) {
                        words[word][0] |= u64::from(low) << (32 * half);
                        words[word][1] |= u64::from(high) << (32 * half);
                    }
                }
            }
        });

        let classes: Vec<_> =
            members.iter().map(|m| (m.len() as u32, m.len().div_ceil(64))).collect();
        let entropy = Entropy::new(labels.len());
        let class_entropy = entropy.of(classes.iter().map(|&(size, _)| size));
        let mut margins = Vec::with_capacity(lower.len() * classes.len());
        let mut relevance = Vec::with_capacity(lower.len());
        for mut words in words.chunks(width).map(<[Word]>::iter) {
            let (mut totals, mut within) = ([0; 3], 0);
            for &(size, length) in &classes {
                let add = |[low, high]: [u32; 2], w: &Word| {
                    [low + w[0].count_ones(), high + w[1].count_ones()]
                };
                let [low, high] = words.by_ref().take(length).fold([0; 2], add);
                let cells = [low, size - low - high, high];
                margins.push([low, high]);
                within += entropy.of(cells);
                accumulate(&mut totals, cells);
            }
            let first = entropy.of(totals);
            relevance.push(Dependence { first, second: class_entropy, shared: first - within });
        }
        Self { words, width, margins, classes, places, entropy, class_entropy, relevance }
    }

    pub fn variables(&self) -> usize {
        self.relevance.len()
    }

    /// 0, 1 or 2.
    pub fn level(&self, variable: usize, sample: usize) -> u8 {
        let place = self.places[sample];
        let word = self.words[variable * self.width + place / 64];
        let [low, high] = word.map(|plane| (plane >> (place % 64)) as u8 & 1);
        1 - low + high
    }

    /// One variable against the class.
    pub fn relevance(&self, variable: usize) -> Dependence {
        self.relevance[variable]
    }

    /// One variable against another.
    pub fn between(&self, a: usize, b: usize) -> Dependence {
        let mut totals = [0; 9];
        self.tables(a, b, |cells| accumulate(&mut totals, cells));
        let (first, second) = (self.relevance[a].first, self.relevance[b].first);
        Dependence { first, second, shared: first + second - self.entropy.of(totals) }
    }

    /// Two variables, taken as one, against the class.
    pub fn joint_relevance(&self, a: usize, b: usize) -> Dependence {
        let (mut totals, mut within) = ([0; 9], 0);
        self.tables(a, b, |cells| {
            within += self.entropy.of(cells);
            accumulate(&mut totals, cells);
        });
        let first = self.entropy.of(totals);
        Dependence { first, second: self.class_entropy, shared: first - within }
    }

    /// Each class's 3 x 3 table. Four corners are counted, and the margins give the rest.
    #[inline(always)]
    fn tables(&self, a: usize, b: usize, mut visit: impl FnMut([u32; 9])) {
        let words = |variable: usize| &self.words[variable * self.width..][..self.width];
        let margins = |variable: usize| &self.margins[variable * self.classes.len()..];
        let mut pairs = words(a).iter().zip(words(b));
        let classes = self.classes.iter().zip(margins(a)).zip(margins(b));
        for ((&(size, length), &[a_low, a_high]), &[b_low, b_high]) in classes {
            let mut corners = [0; 4];
            for (a, b) in pairs.by_ref().take(length) {
                let both = [a[0] & b[0], a[0] & b[1], a[1] & b[0], a[1] & b[1]];
                accumulate(&mut corners, both.map(u64::count_ones));
            }
            let [ll, lh, hl, hh] = corners;
            let (lm, hm, ml, mh) =
                (a_low - ll - lh, a_high - hl - hh, b_low - ll - hl, b_high - lh - hh);
            visit([ll, lm, lh, ml, size - a_low - a_high - ml - mh, mh, hl, hm, hh]);
        }
    }
}

#[inline]
fn set_bits(planes: &mut [u32], bit: u32, smaller: &[f32], larger: &[f32]) {
    for ((plane, smaller), larger) in planes.iter_mut().zip(smaller).zip(larger) {
        *plane |= if smaller < larger { bit } else { 0 };
    }
}

#[inline(always)]
fn accumulate<const N: usize>(totals: &mut [u32; N], counts: [u32; N]) {
    totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::stats::entropy::NAT;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn entropy<T: Ord>(values: impl Iterator<Item = T>) -> f64 {
        let mut values: Vec<T> = values.collect();
        values.sort();
        let counts = values.chunk_by(|a, b| a == b).map(|run| run.len() as f64);
        counts.map(|count| -count * (count / values.len() as f64).ln()).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn bit_planes_agree_with_counting(samples in prop::collection::vec((0u8..3, 0u8..3, 0usize..3), 1..300)) {
            let rows: Vec<[f32; 2]> = samples.iter().map(|s| [s.0.into(), s.1.into()]).collect();
            let rows: Vec<&[f32]> = rows.iter().map(|row| &row[..]).collect();
            let labels: Vec<usize> = samples.iter().map(|s| s.2).collect();
            let planes = Planes::new(&rows, &labels, &[1.0; 2], &[1.0; 2]);
            let h = |a: u8, b: u8, c: usize| entropy(samples.iter().map(|s| (a * s.0, b * s.1, c * s.2)));
            for (found, first, second, both) in [
                (planes.relevance(1), h(0, 1, 0), h(0, 0, 1), h(0, 1, 1)),
                (planes.between(0, 1), h(1, 0, 0), h(0, 1, 0), h(1, 1, 0)),
                (planes.joint_relevance(0, 1), h(1, 1, 0), h(0, 0, 1), h(1, 1, 1)),
            ] {
                prop_assert!((found.first as f64 / NAT - first).abs() < 1e-6);
                prop_assert!((found.second as f64 / NAT - second).abs() < 1e-6);
                prop_assert!((found.shared as f64 / NAT - (first + second - both)).abs() < 1e-6);
            }
            prop_assert!(samples.iter().enumerate().all(|(i, s)| planes.level(1, i) == s.1));
        }
    }
}
