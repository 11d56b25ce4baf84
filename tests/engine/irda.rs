//! iRDA and FCBF against plain, slow versions, and iRDA on a gene that matters only in a pair.

use crate::filters::training;
use fewgenes::select::information::{BIN_WIDTH, Binned, Irda, fcbf};
use fewgenes::select::relevance::Relevance;
use fewgenes::stats::Seed;
use rand::RngExt;

/// Nearly normal values, and classes that take turns.
pub fn noise(
    samples: usize,
    genes: usize,
    classes: usize,
    seed: u64,
) -> (Vec<Vec<f32>>, Vec<usize>) {
    let mut rng = Seed::new(seed).rng();
    let mut value = || (0..12).map(|_| rng.random::<f32>()).sum::<f32>() - 6.0;
    let values = (0..samples).map(|_| (0..genes).map(|_| value()).collect()).collect();
    (values, (0..samples).map(|sample| sample % classes).collect())
}

/// Each gene's levels, with the class as a last column.
struct Plain(Vec<Vec<usize>>);

impl Plain {
    fn class(&self) -> usize {
        self.0.len() - 1
    }

    fn entropy(&self, columns: &[usize]) -> f64 {
        let row = |sample: usize| columns.iter().map(|&c| self.0[c][sample]).collect::<Vec<_>>();
        let mut rows: Vec<_> = (0..self.0[0].len()).map(row).collect();
        rows.sort();
        let shares = rows.chunk_by(|a, b| a == b).map(|run| run.len() as f64 / rows.len() as f64);
        shares.map(|share| -share * share.ln()).sum()
    }

    /// Rounded, so that exact ties stay ties.
    fn uncertainty(&self, genes: &[usize], other: usize) -> f64 {
        let apart = self.entropy(genes) + self.entropy(&[other]);
        (2e10 * (apart - self.entropy(&[genes, &[other]].concat())) / apart).round() / 1e10
    }

    fn relevance(&self, genes: &[usize]) -> f64 {
        self.uncertainty(genes, self.class())
    }

    fn ranked(&self) -> Vec<usize> {
        let mut genes: Vec<usize> = (0..self.class()).collect();
        genes.sort_by(|&a, &b| self.relevance(&[b]).total_cmp(&self.relevance(&[a])));
        genes
    }

    fn backward(&self, mut subset: Vec<usize>) -> Option<Vec<usize>> {
        let doubt = |given: &[usize]| {
            self.entropy(&[given, &[self.class()]].concat()) - self.entropy(given)
        };
        let seed = subset[0];
        for place in (0..subset.len()).rev() {
            let rest = [&subset[..place], &subset[place + 1..]].concat();
            if doubt(&rest) - doubt(&subset) < 1e-9 {
                subset = rest;
            }
        }
        subset.contains(&seed).then_some(subset)
    }

    /// The relevance groups are tested on their own, and given here.
    fn irda(&self, group_ends: &[usize]) -> Vec<Vec<usize>> {
        let ranked = self.ranked();
        let pairs = (0..ranked.len()).flat_map(|i| (i + 1..ranked.len()).map(move |j| (i, j)));
        let pairs = pairs.map(|(i, j)| [ranked[i], ranked[j]]).filter(|&[a, b]| {
            self.relevance(&[a, b]) > self.relevance(&[a])
                && self.uncertainty(&[a], b) < self.relevance(&[b])
        });
        let successes: Vec<f64> = pairs.take(100).map(|pair| self.relevance(&pair)).collect();
        let threshold = successes.iter().sum::<f64>() / successes.len() as f64;
        let mut first = vec![];
        for i in 0..group_ends[0] {
            let mut subset = ranked[i..group_ends[3]].to_vec();
            subset.retain(|&gene| {
                gene == ranked[i] || self.relevance(&[ranked[i], gene]) > threshold
            });
            first.extend(self.backward(subset));
        }
        let mut second = first.clone();
        for subset in &mut second {
            let seed = subset[0];
            subset.extend(
                first.iter().filter(|other| other[1..].contains(&seed)).map(|other| other[0]),
            );
            subset[1..].sort_by_key(|gene| ranked.iter().position(|other| other == gene));
        }
        second
            .into_iter()
            .filter_map(|subset| self.backward(subset))
            .filter(|s| s.len() > 1)
            .collect()
    }

    fn fcbf(&self) -> Vec<usize> {
        let (mut remaining, mut chosen) = (self.ranked(), vec![]);
        remaining.retain(|&gene| self.relevance(&[gene]) > 0.0);
        while !remaining.is_empty() {
            let best = remaining.remove(0);
            remaining.retain(|&gene| self.uncertainty(&[best], gene) < self.relevance(&[gene]));
            chosen.push(best);
        }
        chosen
    }
}

#[test]
fn irda_and_fcbf_agree_with_plain_versions() {
    let mut subsets = 0;
    for seed in 0..12 {
        let (mut values, classes) = noise(30 + 10 * seed, 60, 2 + seed % 2, seed as u64);
        for (profile, &class) in values.iter_mut().zip(&classes) {
            profile[..20].iter_mut().for_each(|value| *value += 0.7 * class as f32);
        }
        if seed % 3 == 0 {
            // Twins of different classes, whom no subset can tell apart.
            values[1] = values[0].clone();
        }
        let training = training(&values, &classes);
        let binned = Binned::new(&training, BIN_WIDTH);
        let levels =
            |gene| (0..classes.len()).map(|s| binned.planes.level(gene, s).into()).collect();
        let plain = Plain((0..60).map(levels).chain([classes.clone()]).collect());
        let irda = Irda::run(&binned, usize::MAX);
        assert_eq!(Irda::run(&binned, 3).genes, irda.genes[..irda.genes.len().min(3)]);
        assert_eq!(irda.subsets, plain.irda(&irda.group_ends), "seed {seed}");
        assert_eq!(fcbf(&binned, 60), plain.fcbf(), "seed {seed}");
        subsets += irda.subsets.len();
    }
    assert!(subsets > 20, "{subsets}");
}

#[test]
fn irda_finds_a_weak_gene_that_informs_beside_a_strong_one() {
    const WEAK: usize = 10;
    let mut recovered = 0;
    for seed in 0..10 {
        let (mut values, classes) = noise(400, 300, 2, seed);
        for (profile, &class) in values.iter_mut().zip(&classes) {
            // Ten strong genes rise with the class and with a subtype, which the weak gene marks.
            let subtype = f32::from(profile[WEAK] + 0.6 * class as f32 > 0.3);
            let strong = class as f32 + subtype;
            profile[..WEAK].iter_mut().for_each(|value| *value = strong + 0.1 * *value);
            profile[WEAK] = subtype + 0.1 * profile[WEAK];
        }
        let training = training(&values, &classes);
        assert!(!Relevance::measure(&training).top(training.candidates(), 8).contains(&WEAK));
        let paired = Irda::run(&Binned::new(&training, BIN_WIDTH), 8).genes;
        recovered += usize::from(paired.contains(&WEAK));
    }
    assert!(recovered >= 8, "{recovered} of 10");
}
