//! Fayyad and Irani's discretisation: cut a gene wherever the information gained pays for
//! describing the cut. As in Weka's filters, that price counts only cuts between distinct values.

use crate::cohort::Training;
use crate::stats::entropy::{Entropy, NAT, Nats};
use crate::stats::keyed::Keyed;
use rayon::prelude::*;

pub(crate) struct Intervals {
    cuts: Vec<f32>,
    /// In bits.
    pub(crate) gain: f32,
    pub(crate) gain_ratio: f32,
}

/// One task's tables and scratch.
struct Cutter<'a> {
    entropy: &'a Entropy,
    left: Vec<u32>,
    right: Vec<u32>,
    cuts: Vec<f32>,
    /// Over the finished intervals: the class's entropy within them, and n ln n of their sizes.
    within: Nats,
    sizes: Nats,
}

impl Intervals {
    pub(crate) fn of_candidates(training: &Training) -> Vec<Self> {
        let labels = training.labels();
        let entropy = Entropy::new(labels.samples());
        let class_entropy = entropy.of(labels.counts().into_iter().map(|count| count as u32));
        let scratch = || {
            let counts = vec![0; labels.class_count];
            let (left, right) = (counts.clone(), counts);
            (vec![], Cutter { entropy: &entropy, left, right, cuts: vec![], within: 0, sizes: 0 })
        };
        let discretise = |(sorted, cutter): &mut (Vec<Keyed>, Cutter), &gene: &usize| {
            let samples = training.profiles().iter().zip(labels.classes());
            sorted.clear();
            sorted.extend(samples.map(|(profile, &class)| Keyed::new(profile[gene], class)));
            sorted.sort_unstable();
            (cutter.within, cutter.sizes) = (0, 0);
            cutter.cut(sorted);
            let gain = (class_entropy - cutter.within) as f64;
            let own = entropy.n_ln_n(sorted.len() as u32) - cutter.sizes;
            Self {
                cuts: std::mem::take(&mut cutter.cuts),
                gain: (gain / NAT / sorted.len() as f64 / std::f64::consts::LN_2) as f32,
                gain_ratio: (gain / own.max(1) as f64) as f32,
            }
        };
        training.candidates().par_iter().with_min_len(256).map_init(scratch, discretise).collect()
    }

    pub(crate) fn level(&self, value: f32) -> u8 {
        u8::try_from(self.cuts.partition_point(|&cut| cut < value)).unwrap_or(u8::MAX)
    }
}

impl Cutter<'_> {
    /// Each sample is a value with its class.
    fn cut(&mut self, sorted: &[Keyed]) {
        let entropy = self.entropy;
        self.left.fill(0);
        tally(&mut self.right, sorted);
        let whole = entropy.of(self.right.iter().copied());
        let (mut least, mut best, mut choices) = (whole, 0, 0);
        // The sum of n ln n over the class counts on both sides.
        let mut cells = entropy.n_ln_n(sorted.len() as u32) - whole;
        for (size, pair) in (1..).zip(sorted.windows(2)) {
            let (left, right) = (&mut self.left[pair[0].item()], &mut self.right[pair[0].item()]);
            cells -= entropy.n_ln_n(*left) + entropy.n_ln_n(*right);
            (*left, *right) = (*left + 1, *right - 1);
            cells += entropy.n_ln_n(*left) + entropy.n_ln_n(*right);
            if pair[0].value() < pair[1].value() {
                choices += 1;
                let remaining =
                    entropy.n_ln_n(size) + entropy.n_ln_n(sorted.len() as u32 - size) - cells;
                if remaining < least {
                    (least, best) = (remaining, size as usize);
                }
            }
        }
        let (below, above) = sorted.split_at(best);
        if best > 0 && (whole - least) as f64 / NAT > self.price(sorted, below, above, choices) {
            self.cut(below);
            self.cuts.push(below[best - 1].value());
            self.cut(above);
        } else {
            self.within += whole;
            self.sizes += entropy.n_ln_n(sorted.len() as u32);
        }
    }

    /// The length in nats of describing a cut.
    fn price(&mut self, whole: &[Keyed], below: &[Keyed], above: &[Keyed], choices: u32) -> f64 {
        let [whole, below, above] = [whole, below, above].map(|samples| {
            tally(&mut self.left, samples);
            let classes = self.left.iter().filter(|&&count| count > 0).count();
            let entropy = self.entropy.of(self.left.iter().copied()) as f64 / NAT;
            (classes, classes as f64 * entropy / samples.len() as f64)
        });
        let labellings = (0..whole.0).fold(1.0, |power, _| 3.0 * power) - 2.0;
        libm::log(f64::from(choices) * labellings) - (whole.1 - below.1 - above.1)
    }
}

fn tally(counts: &mut [u32], samples: &[Keyed]) {
    counts.fill(0);
    samples.iter().for_each(|sample| counts[sample.item()] += 1);
}
