//! Three-level variables as bit planes. A cell of a contingency table is one AND and one
//! population count for every 64 samples.

use super::entropy::{Dependence, Entropy, Nats};
use rayon::prelude::*;
use std::ops::Sub;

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
    pub(crate) fn new(rows: &[&[f32]], labels: &[usize], lower: &[f32], upper: &[f32]) -> Self {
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
                    for (pass, samples) in samples.chunks(4).enumerate() {
                        let row = |at: usize| match samples.get(at) {
                            Some(&sample) => (&rows[sample][range.clone()], 1 << (4 * pass + at)),
                            None => (lower, 0),
                        };
                        set_bits([&mut low, &mut high], [lower, upper], std::array::from_fn(row));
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
    pub(crate) fn between(&self, a: usize, b: usize) -> Dependence {
        let mut totals = [0; 9];
        self.tables(a, b, |cells| accumulate(&mut totals, cells));
        let (first, second) = (self.relevance[a].first, self.relevance[b].first);
        Dependence { first, second, shared: first + second - self.entropy.of(totals) }
    }

    /// Two variables, taken as one, against the class.
    pub(crate) fn joint_relevance(&self, a: usize, b: usize) -> Dependence {
        let (mut totals, mut within) = ([0; 9], 0);
        self.tables(a, b, |cells| {
            within += self.entropy.of(cells);
            accumulate(&mut totals, cells);
        });
        let first = self.entropy.of(totals);
        Dependence { first, second: self.class_entropy, shared: first - within }
    }

    /// The `shared` of [`Self::joint_relevance`], for callers that ask it of very many pairs.
    ///
    /// In a small cohort the look-ups cost more than the counting. There, one number holds both
    /// classes' counts of a cell, and one look-up gives the cell's entropy.
    pub(crate) fn joint_information(&self) -> impl Fn(usize, usize) -> Nats + Sync {
        const SHIFT: usize = 7;
        const CELLS: usize = 1 << (2 * SHIFT);
        let both = |first: u32, second: u32| first as usize | (second as usize) << SHIFT;
        let small = match self.classes[..] {
            [(first, 1), (second, 1)] => {
                let mut entropies: Box<[Nats; CELLS]> = vec![0; CELLS].try_into().expect("it fits");
                for (a, b) in (0..=first).flat_map(|a| (0..=second).map(move |b| (a, b))) {
                    entropies[both(a, b)] = self.entropy.of([a, b]);
                }
                Some((entropies, both(first, second)))
            }
            _ => None,
        };
        let (words, margins) = (self.words.as_chunks::<2>().0, self.margins.as_chunks::<2>().0);
        move |a, b| {
            let Some((entropies, size)) = &small else { return self.joint_relevance(a, b).shared };
            let ([a0, a1], [b0, b1]) = (words[a], words[b]);
            let corner = |i: usize, j: usize| {
                both((a0[i] & b0[j]).count_ones(), (a1[i] & b1[j]).count_ones())
            };
            let margin = |of: usize, side: usize| both(margins[of][0][side], margins[of][1][side]);
            let cells = table(
                *size,
                [corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)],
                [margin(a, 0), margin(a, 1), margin(b, 0), margin(b, 1)],
            );
            self.class_entropy - cells.into_iter().map(|cell| entropies[cell % CELLS]).sum::<Nats>()
        }
    }

    /// Each class's 3 x 3 table.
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
            visit(table(size, corners, [a_low, a_high, b_low, b_high]));
        }
    }
}

/// Four corners are counted, and the margins give the rest.
#[inline(always)]
fn table<T: Copy + Sub<Output = T>>(size: T, corners: [T; 4], margins: [T; 4]) -> [T; 9] {
    let ([ll, lh, hl, hh], [a_low, a_high, b_low, b_high]) = (corners, margins);
    let (lm, hm, ml, mh) = (a_low - ll - lh, a_high - hl - hh, b_low - ll - hl, b_high - lh - hh);
    [ll, lm, lh, ml, size - a_low - a_high - ml - mh, mh, hl, hm, hh]
}

/// Four rows a pass, each with its bit, quarter the loads and stores.
fn set_bits(planes: [&mut [u32]; 2], cuts: [&[f32]; 2], rows: [(&[f32], u32); 4]) {
    let ([low, high], size) = (planes, cuts[0].len());
    let (low, high, lower, upper) =
        (&mut low[..size], &mut high[..size], cuts[0], &cuts[1][..size]);
    let [(a, a_bit), (b, b_bit), (c, c_bit), (d, d_bit)] = rows;
    let (a, b, c, d) = (&a[..size], &b[..size], &c[..size], &d[..size]);
    for i in 0..size {
        for (value, bit) in [(a[i], a_bit), (b[i], b_bit), (c[i], c_bit), (d[i], d_bit)] {
            low[i] |= if value < lower[i] { bit } else { 0 };
            high[i] |= if value > upper[i] { bit } else { 0 };
        }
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
        fn bit_planes_agree_with_counting(samples in (2usize..4).prop_flat_map(|classes| prop::collection::vec((0u8..3, 0u8..3, 0..classes), 1..300))) {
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
            prop_assert_eq!(planes.joint_information()(0, 1), planes.joint_relevance(0, 1).shared);
            prop_assert!(samples.iter().enumerate().all(|(i, s)| planes.level(1, i) == s.1));
        }
    }
}
