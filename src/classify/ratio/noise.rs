//! How genes are expected to vary in a new patient, who may be measured in another laboratory.

use super::Contrasts;
use crate::stats::cholesky::Cholesky;
use crate::stats::summary::{mean, quantile_by, spaced};
use crate::stats::vector::{add_each_scaled, add_scaled, precise_dot};
use ndarray::Array2;
use std::slice::ChunksExact;

/// Each gene's variance is raised by the median variance times this many samples, over the samples
/// and cohorts at hand. That favours large changes, which other patients and platforms show too.
const FLOOR_SAMPLES: f64 = 1800.0;
/// With fewer clear genes than this, there is little to choose from, and caution costs accuracy.
const AMPLE_GENES: f64 = 50.0;
/// A ratio needs this many clear genes on each side, or one side would add only noise.
const FEWEST_ON_A_SIDE: usize = 3;
/// The share of the correlations between genes that is believed.
const CORRELATION: f64 = 0.2;
/// Correlations are measured on this many samples at most, which leaves a standard error of 0.02.
const MOST_CORRELATED_SAMPLES: usize = 2000;
/// The variance allowed for a platform that stretches or squeezes all log values alike.
const STRETCH: f64 = 0.5;
/// The weight of the way in which the training cohorts' levels differ.
const BETWEEN_COHORTS: f64 = 0.15;
/// Genes that were chosen for their large changes need only a share of the floor in their weights.
const FLOOR_IN_WEIGHTS: f64 = 0.25;
/// Balancing the chosen genes' levels costs less than passing over a good gene for its level.
const LEVELS_IN_WEIGHTS: f64 = 3.0;
/// Fewer features than this, whose deviations differ tenfold, are taken to have different units.
const FEWEST_GENOME_WIDE: usize = 1000;
const MIXED_UNITS: f64 = 100.0;

/// What a whole training set says about the noise to allow for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    /// Added to every gene's variance.
    pub(crate) floor: f64,
    stretch: f64,
    between: f64,
    /// Whether the weights sum to zero, so that a shift of the whole sample cancels.
    pub(crate) is_ratio: bool,
    /// The median variance of the candidates.
    pub(crate) typical: f64,
}

impl Allowance {
    pub(crate) fn estimate(contrasts: &Contrasts) -> Self {
        let (training, cohorts) = (contrasts.training, contrasts.cohort_count());
        // Positive floats are in the order of their bits, which compare much faster.
        let bits = training.candidates().iter().map(|&gene| contrasts.variances[gene].to_bits());
        let mut variances = Vec::from_iter(bits);
        let varying = f32::MIN_POSITIVE.to_bits() + 1..=f32::INFINITY.to_bits();
        variances.retain(|bits| varying.contains(bits));
        if variances.is_empty() {
            return Self { floor: 1.0, stretch: 0.0, between: 0.0, is_ratio: false, typical: 1.0 };
        }
        let mut quantile =
            |share| f64::from(f32::from_bits(quantile_by(&mut variances, share, u32::cmp)));
        let typical = quantile(0.5);
        if contrasts.variances.len() < FEWEST_GENOME_WIDE
            && quantile(0.9) > MIXED_UNITS * quantile(0.1)
        {
            return Self { floor: 0.0, stretch: 0.0, between: 0.0, is_ratio: false, typical };
        }
        let ClearGenes { up, down, either } = ClearGenes::count(contrasts);
        let choice = (either as f64 / AMPLE_GENES).min(1.0);
        let caution = choice * choice;
        let floor = caution * typical * FLOOR_SAMPLES / (training.samples() * cohorts) as f64;
        let is_ratio = cohorts > 1 || up.min(down) >= FEWEST_ON_A_SIDE;
        let stretch = STRETCH * if cohorts > 1 { 1.0 } else { f64::from(is_ratio) * caution };
        Self { floor, stretch, between: BETWEEN_COHORTS, is_ratio, typical }
    }

    /// The same, for weighing genes that have been chosen.
    pub(super) fn for_weights(self) -> Self {
        Self {
            floor: FLOOR_IN_WEIGHTS * self.floor,
            stretch: LEVELS_IN_WEIGHTS * self.stretch,
            between: LEVELS_IN_WEIGHTS * self.between,
            ..self
        }
    }
}

/// Candidates that change by more than all but one or two would by chance.
struct ClearGenes {
    up: usize,
    down: usize,
    either: usize,
}

impl ClearGenes {
    fn count(contrasts: &Contrasts) -> Self {
        let (candidates, freedom) = (contrasts.training.candidates(), f64::from(contrasts.freedom));
        let normal = (2.0 * libm::log(candidates.len() as f64) - 4.0).max(4.0);
        // The squared t that is about as rare as that squared normal deviate.
        let bar = (freedom * libm::expm1(normal / freedom)) as f32;
        let classes = contrasts.classes();
        let genes = contrasts.variances.len();
        let (mut rises, mut falls) = (vec![false; genes], vec![false; genes]);
        for &class in &classes[usize::from(classes.len() == 2)..] {
            for ((rises, falls), (change, error)) in
                rises.iter_mut().zip(&mut falls).zip(contrasts.changes(class))
            {
                let is_clear = change * change > bar * error;
                *rises |= is_clear & (change >= 0.0);
                *falls |= is_clear & (change < 0.0);
            }
        }
        let mut clear = Self { up: 0, down: 0, either: 0 };
        for &gene in candidates.iter().filter(|&&gene| rises[gene] | falls[gene]) {
            clear.up += usize::from(rises[gene]);
            clear.down += usize::from(falls[gene]);
            clear.either += 1;
        }
        clear
    }
}

/// The covariance of some genes in a new patient. Each gene has a variance of its own, and loads on
/// sources that all share: the training samples' residuals, and the ways in which laboratories differ.
pub(crate) struct Noise {
    own: Vec<f64>,
    /// Sample after sample, one for each gene.
    residuals: Vec<f32>,
    /// What turns a residual into a loading.
    residual_weight: f64,
    /// By source, then gene.
    laboratories: Vec<Vec<f64>>,
    /// By gene: its level over the cohorts.
    pub levels: Vec<f64>,
}

/// A weighted sum of the sources of [`Noise`].
pub(crate) struct Mix {
    /// In the unit of the residuals.
    patients: Vec<f32>,
    /// A shift of the whole sample is so large that it cancels only in double precision.
    laboratories: Vec<f64>,
}

impl Noise {
    pub(crate) fn estimate(contrasts: &Contrasts, genes: &[usize], allowance: Allowance) -> Self {
        let (shares, classes) = (contrasts.shares(), contrasts.classes());
        let level = |&gene: &usize| contrasts.levels(gene).zip(&shares).map(|(l, s)| l * s).sum();
        let levels: Vec<f64> = genes.iter().map(level).collect();
        let between = allowance.between;
        let loadings = |(&gene, level): (&usize, &f64)| {
            // A score that is zero for the levels midway between the classes keeps its threshold
            // when all values are stretched.
            let midway = level + mean(classes.iter().map(|&c| contrasts.shrunk_change(c, gene)));
            let cohorts = contrasts.levels(gene).zip(&shares);
            let departures = cohorts.map(|(own, share)| (between * share).sqrt() * (own - level));
            Vec::from_iter(departures.chain([allowance.stretch.sqrt() * midway]))
        };
        let loadings = Vec::from_iter(genes.iter().zip(&levels).map(loadings));
        let own = |&gene: &usize| {
            (1.0 - CORRELATION) * f64::from(contrasts.variances[gene]) + allowance.floor
        };
        let all = Vec::from_iter(0..contrasts.training.samples());
        let samples = Vec::from_iter(spaced(&all, MOST_CORRELATED_SAMPLES));
        let freedom = f64::from(contrasts.freedom) * (samples.len() as f64 / all.len() as f64);
        Self {
            own: genes.iter().map(own).collect(),
            residuals: contrasts.residuals(&samples, genes),
            residual_weight: (CORRELATION / freedom).sqrt(),
            laboratories: (0..=shares.len())
                .map(|source| loadings.iter().map(|gene| gene[source]).collect())
                .collect(),
            levels,
        }
    }

    /// Adds a shift of the whole sample, with this variance, as one more source.
    pub(crate) fn with_shift(mut self, variance: f64) -> Self {
        self.laboratories.push(vec![variance.sqrt(); self.own.len()]);
        self
    }

    /// Of one place in the list of genes, on each source.
    fn loadings(&self, place: usize) -> Vec<f64> {
        let mut loadings = Vec::with_capacity(self.patients().len() + self.laboratories.len());
        loadings.extend(self.patients().map(|row| self.residual_weight * f64::from(row[place])));
        loadings.extend(self.laboratories.iter().map(|row| row[place]));
        loadings
    }

    fn patients(&self) -> ChunksExact<'_, f32> {
        self.residuals.chunks_exact(self.own.len().max(1))
    }

    pub(crate) fn variances(&self) -> Vec<f64> {
        let mut variances = self.own.clone();
        for row in self.patients() {
            let loadings = row.iter().map(|&it| self.residual_weight * f64::from(it));
            variances.iter_mut().zip(loadings).for_each(|(sum, it)| *sum += it * it);
        }
        for row in &self.laboratories {
            variances.iter_mut().zip(row).for_each(|(sum, it)| *sum += it * it);
        }
        variances
    }

    /// One gene's loadings plus a share of each earlier mix, all over `deviation`.
    pub(crate) fn mix(&self, place: usize, shares: &[f64], earlier: &[Mix], deviation: f64) -> Mix {
        let mut patients = Vec::from_iter(self.patients().map(|row| row[place]));
        let rows = Vec::from_iter(earlier.iter().map(|mix| &mix.patients[..]));
        add_each_scaled(&mut patients, &Vec::from_iter(shares.iter().map(|&it| it as f32)), &rows);
        patients.iter_mut().for_each(|part| *part /= deviation as f32);
        let laboratory = |(source, row): (usize, &Vec<f64>)| {
            let parts = earlier.iter().zip(shares).map(|(mix, it)| it * mix.laboratories[source]);
            parts.fold(row[place], |sum, part| sum + part) / deviation
        };
        Mix {
            patients,
            laboratories: self.laboratories.iter().enumerate().map(laboratory).collect(),
        }
    }

    /// Each gene's covariance with a mix of the sources.
    pub(crate) fn covariances_with(&self, mix: &Mix) -> Vec<f64> {
        let mut sums = vec![0.0; self.own.len()];
        add_each_scaled(&mut sums, &mix.patients, &Vec::from_iter(self.patients()));
        let weight = self.residual_weight * self.residual_weight;
        let mut sums = Vec::from_iter(sums.into_iter().map(|sum| weight * f64::from(sum)));
        for (row, &part) in self.laboratories.iter().zip(&mix.laboratories) {
            add_scaled(&mut sums, part, row);
        }
        sums
    }

    /// Multiplies by the inverse of the covariance. Where genes outnumber the sources it works
    /// among the sources, by Woodbury's identity.
    pub(crate) fn solver(&self) -> impl Fn(Vec<f64>) -> Vec<f64> {
        let scales = Vec::from_iter(self.own.iter().map(|own| 1.0 / own.sqrt()));
        let scaled = |(place, scale): (usize, &f64)| {
            self.loadings(place).into_iter().map(|it| it * scale).collect()
        };
        let genes: Vec<Vec<f64>> = scales.iter().enumerate().map(scaled).collect();
        let count = self.patients().len() + self.laboratories.len();
        let source = |source: usize| Vec::from_iter(genes.iter().map(|gene| gene[source]));
        let sources = (genes.len() > count).then(|| Vec::from_iter((0..count).map(source)));
        let vectors = sources.as_ref().unwrap_or(&genes);
        let factor =
            Cholesky::decompose(Array2::from_shape_fn((vectors.len(), vectors.len()), |(a, b)| {
                if b <= a { f64::from(a == b) + precise_dot(&vectors[a], &vectors[b]) } else { 0.0 }
            }));
        move |mut values| {
            values.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
            match &sources {
                None => values = factor.solve(values),
                Some(sources) => {
                    let mix =
                        factor.solve(sources.iter().map(|it| precise_dot(it, &values)).collect());
                    values
                        .iter_mut()
                        .zip(&genes)
                        .for_each(|(value, gene)| *value -= precise_dot(gene, &mix));
                }
            }
            values.iter().zip(&scales).map(|(value, scale)| value * scale).collect()
        }
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::cohort::{Labels, Training};
    use crate::stats::Seed;
    use rand::RngExt;

    #[test]
    fn some_of_a_large_cohorts_samples_give_its_covariances() {
        let (rng, samples) = (&mut Seed::new(1).rng(), 3 * MOST_CORRELATED_SAMPLES);
        // Each gene has a variance of 2/3, of which they share half.
        let mut draw = || rng.random_range(-1.0..1.0f32);
        let rows = Vec::from_iter(
            (0..samples)
                .map(|_| (draw(), [draw(), draw()]))
                .map(|(shared, own)| own.map(|it| it + shared)),
        );
        let labels = Labels::independent((0..samples).map(|it| it % 2).collect(), 2);
        let training = Training::new(rows.iter().map(|row| &row[..]).collect(), labels);
        let allowance =
            Allowance { floor: 0.0, stretch: 0.0, between: 0.0, is_ratio: false, typical: 1.0 };
        let noise = Noise::estimate(&Contrasts::estimate(&training), &[0, 1], allowance);
        assert_eq!(noise.patients().len(), MOST_CORRELATED_SAMPLES);
        assert!((noise.variances()[0] - 2.0 / 3.0).abs() < 0.03);
        assert!(
            (noise.covariances_with(&noise.mix(0, &[], &[], 1.0))[1] / CORRELATION - 1.0 / 3.0)
                .abs()
                < 0.04
        );
    }

    #[test]
    fn the_solver_undoes_the_covariance_with_few_genes_and_with_many() {
        let rng = &mut Seed::new(1).rng();
        for genes in [1, 5, 8, 40] {
            let mut draw = || Vec::from_iter((0..genes).map(|_| rng.random_range(0.1..2.0f64)));
            let noise = Noise {
                own: draw(),
                residuals: (0..6)
                    .flat_map(|_| draw().into_iter().map(|it| it as f32 - 1.0))
                    .collect(),
                residual_weight: 0.3,
                laboratories: vec![draw()],
                levels: vec![],
            };
            let wanted = draw();
            let solved = noise.solver()(wanted.clone());
            for (gene, wanted) in wanted.into_iter().enumerate() {
                let shared = noise.covariances_with(&noise.mix(gene, &[], &[], 1.0));
                assert!((noise.variances()[gene] - noise.own[gene] - shared[gene]).abs() < 1e-5);
                let found = precise_dot(&shared, &solved) + noise.own[gene] * solved[gene];
                assert!((found - wanted).abs() < 1e-4, "{found} is not {wanted}");
            }
        }
    }
}
