//! Forward selection of the genes that would best separate the classes in another laboratory.
//!
//! Each step adds the gene that most lowers a bound on error, summed over pairs of classes. A pair
//! that is already well apart adds almost nothing, so no easy class takes every place.

use crate::classify::ratio::{Allowance, Contrasts, Noise, shrunk};
use crate::stats::summary::best;

/// Each class offers this many of its best genes in each direction.
const NOMINEES: usize = 30;
/// A pair's bound is `exp(-distance² / EASING)`. Bhattacharyya's has 8, but these distances were
/// measured on the samples that chose the genes.
const EASING: f64 = 16.0;
/// In a ratio, a shift of the whole sample has this many times a typical gene's noise: so much
/// that only differences between genes count.
const SHIFT: f64 = 1e6;

/// Up to `count` candidates, best first. Of the probes that `same_gene` joins, a second is taken
/// only when no other gene is left.
pub(crate) fn forward(
    contrasts: &Contrasts,
    allowance: Allowance,
    count: usize,
    same_gene: impl Fn(usize, usize) -> bool,
) -> Vec<usize> {
    let pool = nominees(contrasts, allowance, NOMINEES.max(count));
    let mut search = Search::new(contrasts, &pool, allowance);
    let (mut open, mut chosen): (Vec<usize>, Vec<usize>) = ((0..pool.len()).collect(), vec![]);
    let mut repeats = vec![false; pool.len()];
    while chosen.len() < count {
        let bounds = open.iter().map(|&place| (repeats[place], search.bound(place), place));
        let least = bounds.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let Some((.., place)) = least else { break };
        search.take(place);
        chosen.push(pool[place]);
        open.retain(|&other| other != place);
        open.iter().for_each(|&other| repeats[other] |= same_gene(pool[other], pool[place]));
    }
    chosen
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
struct Search {
    noise: Noise,
    shift: f64,
    /// By pair of classes, then gene.
    gaps: Vec<Vec<f64>>,
    /// By gene. The first gene is judged alone, where no ratio exists yet.
    variances: Vec<f64>,
    /// The columns of the Cholesky factor so far.
    factor: Vec<Vec<f64>>,
    /// By pair: the squared Mahalanobis distance on the taken genes.
    distances: Vec<f64>,
    easing: f64,
}

impl Search {
    fn new(contrasts: &Contrasts, pool: &[usize], allowance: Allowance) -> Self {
        let classes = contrasts.classes();
        let pairs = classes
            .iter()
            .flat_map(|&a| classes.iter().take_while(move |&&b| b < a).map(move |&b| (a, b)));
        let gaps = |(a, b): (usize, usize)| {
            let gap = |&g: &usize| contrasts.shrunk_change(a, g) - contrasts.shrunk_change(b, g);
            pool.iter().map(gap).collect()
        };
        let gaps: Vec<Vec<f64>> = pairs.map(gaps).collect();
        let Allowance { floor, typical, is_ratio, .. } = allowance;
        Self {
            noise: Noise::estimate(contrasts, pool, allowance),
            shift: f64::from(is_ratio) * SHIFT * typical,
            distances: vec![0.0; gaps.len()],
            gaps,
            variances: pool.iter().map(|&g| f64::from(contrasts.variances[g]) + floor).collect(),
            factor: vec![],
            easing: EASING * typical / (typical + floor),
        }
    }

    /// The log of the summed error bound, if this gene were taken next.
    fn bound(&self, place: usize) -> f64 {
        let exponents = self.gaps.iter().zip(&self.distances).map(|(gaps, distance)| {
            -(distance + gaps[place] * gaps[place] / self.variances[place]) / self.easing
        });
        let largest = exponents.clone().fold(f64::MIN, f64::max);
        match self.gaps.len() {
            1 => largest,
            _ => largest + libm::log(exponents.map(|each| libm::exp(each - largest)).sum()),
        }
    }

    fn take(&mut self, place: usize) {
        let covariance = |a: usize, b: usize| self.noise.covariance(a, b) + self.shift;
        let places = 0..self.variances.len();
        if self.factor.is_empty() {
            self.variances = places.clone().map(|other| covariance(other, other)).collect();
        }
        let deviation = self.variances[place].sqrt();
        let cell = |other: usize| {
            let explained: f64 = self.factor.iter().map(|c| c[other] * c[place]).sum();
            (covariance(other, place) - explained) / deviation
        };
        let column: Vec<f64> = places.map(cell).collect();
        for (gaps, distance) in self.gaps.iter_mut().zip(&mut self.distances) {
            let gap = gaps[place] / deviation;
            *distance += gap * gap;
            gaps.iter_mut().zip(&column).for_each(|(other, cell)| *other -= gap * cell);
        }
        for (variance, cell) in self.variances.iter_mut().zip(&column) {
            *variance = (*variance - cell * cell).max(f64::MIN_POSITIVE);
        }
        self.factor.push(column);
    }
}
