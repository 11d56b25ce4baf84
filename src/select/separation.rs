//! Forward selection of the genes that would best separate the classes in another laboratory.
//!
//! Each step adds the gene that most lowers a bound on error, summed over pairs of classes. A pair
//! that is already well apart adds almost nothing, so no easy class takes every place.

use crate::classify::ratio::{Allowance, Contrasts, Mix, Noise, shrunk};
use crate::stats::summary::best;
use crate::stats::vector::decay;
use std::array::from_fn;
use wide::f32x8;

/// Each class offers this many of its best genes in each direction.
const NOMINEES: usize = 30;
/// More classes than this share the same places, since each gene is weighed for every pair of them.
const FULLY_HEARD_CLASSES: usize = 10;
/// A pair's bound is `exp(-distance² / EASING)`. Bhattacharyya's has 8, but these distances were
/// measured on the samples that chose the genes.
const EASING: f64 = 16.0;
/// In a ratio, a shift of the whole sample has this many times a typical gene's noise: so much
/// that only differences between genes count.
const SHIFT: f64 = 1e6;

/// Up to `count` candidates, best first.
pub(crate) fn forward(contrasts: &Contrasts, allowance: Allowance, count: usize) -> Vec<usize> {
    let classes = contrasts.classes().len().max(FULLY_HEARD_CLASSES);
    let each = (NOMINEES.max(count) * FULLY_HEARD_CLASSES).div_ceil(classes);
    let pool = nominees(contrasts, allowance, each);
    let mut search = Search::new(contrasts, &pool, allowance);
    let step = |_| {
        let place = search.best();
        search.take(place);
        pool[place]
    };
    (0..count.min(pool.len())).map(step).collect()
}

fn nominees(contrasts: &Contrasts, allowance: Allowance, count: usize) -> Vec<usize> {
    let (classes, candidates) = (contrasts.classes(), contrasts.training.candidates());
    let floor = allowance.floor as f32;
    let mut pool = vec![];
    for &class in &classes[usize::from(classes.len() == 2)..] {
        let merit = |(change, variance): (f32, &f32)| change * change.abs() / (variance + floor);
        let changes = contrasts.changes(class).map(shrunk);
        let merits: Vec<f32> = changes.zip(&contrasts.variances).map(merit).collect();
        pool.extend(best(candidates, count, |gene| merits[gene]));
        pool.extend(best(candidates, count, |gene| -merits[gene]));
    }
    pool.sort_unstable();
    pool.dedup();
    pool
}

/// The pool, with what the taken genes explain removed.
///
/// Genes covary only through the sources of [`Noise`], so a step costs no more for the number of
/// genes that have been taken.
struct Search {
    noise: Noise,
    /// By class, then gene: the change from the first class.
    gaps: Vec<Vec<f64>>,
    /// By gene. The first gene is judged alone, where no ratio exists yet.
    variances: Vec<f64>,
    taken: Vec<bool>,
    /// The columns of the Cholesky factor so far.
    factor: Vec<Vec<f64>>,
    /// Each column of the factor as a mix of the sources.
    mixes: Vec<Mix>,
    /// Each pair of classes, with its squared Mahalanobis distance on the taken genes.
    pairs: Vec<(usize, usize, f64)>,
    easing: f64,
}

impl Search {
    fn new(contrasts: &Contrasts, pool: &[usize], allowance: Allowance) -> Self {
        let classes = contrasts.classes();
        let gaps = |&class: &usize| {
            let gap = |&g: &usize| {
                contrasts.shrunk_change(class, g) - contrasts.shrunk_change(classes[0], g)
            };
            pool.iter().map(gap).collect()
        };
        let Allowance { floor, typical, is_ratio, .. } = allowance;
        Self {
            noise: Noise::estimate(contrasts, pool, allowance)
                .with_shift(f64::from(is_ratio) * SHIFT * typical),
            gaps: classes.iter().map(gaps).collect(),
            variances: pool.iter().map(|&g| f64::from(contrasts.variances[g]) + floor).collect(),
            taken: vec![false; pool.len()],
            factor: vec![],
            mixes: vec![],
            pairs: (0..classes.len()).flat_map(|a| (0..a).map(move |b| (a, b, 0.0))).collect(),
            easing: EASING * typical / (typical + floor),
        }
    }

    /// The open gene that would leave the least summed error bound; the first on a tie.
    fn best(&self) -> usize {
        let merits: Vec<f64> = match &self.gaps[..] {
            [_, gaps] => gaps.iter().zip(&self.variances).map(|(gap, it)| gap * gap / it).collect(),
            _ => self.merits_over_pairs(),
        };
        let mut best = (self.taken.iter().position(|taken| !taken).unwrap_or(0), f64::MIN);
        for (place, merit) in merits.into_iter().enumerate() {
            if merit > best.1 && !self.taken[place] {
                best = (place, merit);
            }
        }
        best.0
    }

    /// Minus the log of the summed bound for each gene, eight genes at a time.
    fn merits_over_pairs(&self) -> Vec<f64> {
        let closest = self.pairs.iter().fold(f64::MAX, |least, pair| least.min(pair.2));
        let leads =
            Vec::from_iter(self.pairs.iter().map(|pair| ((pair.2 - closest) / self.easing) as f32));
        let (mut merits, mut gaps) = (vec![], vec![]);
        let mut exponents = vec![f32x8::splat(f32::MAX); self.pairs.len().next_multiple_of(3)];
        for (block, variances) in self.variances.chunks(8).enumerate() {
            let scales: [f64; 8] = from_fn(|lane| {
                variances.get(lane).map_or(0.0, |it| 1.0 / (it * self.easing).sqrt())
            });
            // The limit keeps a square finite for a gene that hardly varies within a class.
            let scaled = |gaps: &[f64], lane: usize| {
                gaps.get(8 * block + lane)
                    .map_or(0.0, |gap| (gap * scales[lane]).clamp(-1e9, 1e9) as f32)
            };
            gaps.clear();
            gaps.extend(
                self.gaps
                    .iter()
                    .map(|gaps| f32x8::from(from_fn::<_, 8, _>(|lane| scaled(gaps, lane)))),
            );
            let mut least = f32x8::splat(f32::MAX);
            for ((exponent, &(a, b, _)), &lead) in exponents.iter_mut().zip(&self.pairs).zip(&leads)
            {
                *exponent = (gaps[a] - gaps[b]) * (gaps[a] - gaps[b]) + lead;
                least = least.fast_min(*exponent);
            }
            let sum = exponents.as_chunks::<3>().0.iter().fold(f32x8::ZERO, |sum, three| {
                let [a, b, c] = decay(three.map(|exponent| exponent - least));
                sum + (a + b + c)
            });
            let lanes = least.to_array().into_iter().zip(sum.to_array()).take(variances.len());
            merits.extend(lanes.map(|(least, sum)| f64::from(least) - libm::log(sum.into())));
        }
        merits
    }

    fn take(&mut self, place: usize) {
        if self.factor.is_empty() {
            self.variances = self.noise.variances();
        }
        let deviation = self.variances[place].sqrt();
        let shares = Vec::from_iter(self.factor.iter().map(|column| -column[place]));
        let mix = self.noise.mix(place, &shares, &self.mixes, deviation);
        let column = self.noise.covariances_with(&mix);
        self.mixes.push(mix);
        let own = Vec::from_iter(self.gaps.iter().map(|gaps| gaps[place] / deviation));
        for (a, b, distance) in &mut self.pairs {
            *distance += (own[*a] - own[*b]) * (own[*a] - own[*b]);
        }
        for (gaps, gap) in self.gaps.iter_mut().zip(own).skip(1) {
            gaps.iter_mut().zip(&column).for_each(|(other, cell)| *other -= gap * cell);
        }
        for (variance, cell) in self.variances.iter_mut().zip(&column) {
            *variance = (*variance - cell * cell).max(f64::MIN_POSITIVE);
        }
        self.taken[place] = true;
        self.factor.push(column);
    }
}
