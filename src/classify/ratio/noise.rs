//! How genes are expected to vary in a new patient, who may be measured in another laboratory.

use super::Contrasts;
use crate::stats::summary::{mean, quantile};
use crate::stats::vector::dot;

/// Each gene's variance is raised by the median variance times this many samples, over the samples
/// and cohorts at hand. That favours large changes, which other patients and platforms show too.
const FLOOR_SAMPLES: f64 = 1800.0;
/// With fewer clear genes than this, there is little to choose from, and caution costs accuracy.
const AMPLE_GENES: f64 = 50.0;
/// A ratio needs this many clear genes on each side, or one side would add only noise.
const FEWEST_ON_A_SIDE: usize = 3;
/// The share of the correlations between genes that is believed.
const CORRELATION: f64 = 0.2;
/// The variance allowed for a platform that stretches or squeezes all log values alike.
const STRETCH: f64 = 0.5;
/// The weight of the way in which the training cohorts' levels differ.
const BETWEEN_COHORTS: f64 = 0.15;
/// Fewer features than this, whose deviations differ tenfold, are taken to have different units.
const FEWEST_GENOME_WIDE: usize = 1000;
const MIXED_UNITS: f64 = 100.0;

/// What a whole training set says about the noise to allow for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    /// Added to every gene's variance.
    pub(crate) floor: f64,
    stretch: f64,
    /// Whether the weights sum to zero, so that a shift of the whole sample cancels.
    pub(crate) is_ratio: bool,
    /// The median variance of the candidates.
    pub(crate) typical: f64,
}

impl Allowance {
    pub(crate) fn estimate(contrasts: &Contrasts) -> Self {
        let (training, cohorts) = (contrasts.training, contrasts.cohort_count());
        let mut variances: Vec<f32> =
            training.candidates().iter().map(|&gene| contrasts.variances[gene]).collect();
        variances.retain(|&variance| variance > f32::MIN_POSITIVE);
        if variances.is_empty() {
            return Self { floor: 1.0, stretch: 0.0, is_ratio: false, typical: 1.0 };
        }
        let typical = quantile(&mut variances, 0.5);
        if contrasts.variances.len() < FEWEST_GENOME_WIDE
            && quantile(&mut variances, 0.9) > MIXED_UNITS * quantile(&mut variances, 0.1)
        {
            return Self { floor: 0.0, stretch: 0.0, is_ratio: false, typical };
        }
        let ClearGenes { up, down, either } = ClearGenes::count(contrasts);
        let choice = (either as f64 / AMPLE_GENES).min(1.0);
        let caution = choice * choice;
        let floor =
            caution * typical * FLOOR_SAMPLES / (training.profiles().len() * cohorts) as f64;
        let is_ratio = cohorts > 1 || up.min(down) >= FEWEST_ON_A_SIDE;
        let stretch = STRETCH * if cohorts > 1 { 1.0 } else { f64::from(is_ratio) * caution };
        Self { floor, stretch, is_ratio, typical }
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
        let mut sides = vec![0u8; contrasts.variances.len()];
        for &class in &classes[usize::from(classes.len() == 2)..] {
            for (side, (change, error)) in sides.iter_mut().zip(contrasts.changes(class)) {
                *side |= u8::from(change * change > bar * error) << u8::from(change < 0.0);
            }
        }
        let count = |mask: u8| candidates.iter().filter(|&&gene| sides[gene] & mask != 0).count();
        Self { up: count(1), down: count(2), either: count(3) }
    }
}

/// The covariance of some genes in a new patient, apart from a shift of the whole sample.
pub(crate) struct Noise {
    /// By gene: the variance that it shares with no other.
    own: Vec<f64>,
    /// By gene: its residuals, and its loadings on the ways in which laboratories differ.
    residuals: Vec<Vec<f32>>,
    loadings: Vec<Vec<f64>>,
    residual_weight: f64,
    /// By gene: its level over the cohorts.
    pub levels: Vec<f64>,
}

impl Noise {
    pub fn estimate(contrasts: &Contrasts, genes: &[usize], allowance: Allowance) -> Self {
        let (shares, classes) = (contrasts.shares(), contrasts.classes());
        let level = |&gene: &usize| contrasts.levels(gene).zip(&shares).map(|(l, s)| l * s).sum();
        let levels: Vec<f64> = genes.iter().map(level).collect();
        let between = f64::from(allowance.is_ratio) * BETWEEN_COHORTS;
        let loadings = |(&gene, level): (&usize, &f64)| {
            // A score that is zero for the levels midway between the classes keeps its threshold
            // when all values are stretched.
            let midway = level + mean(classes.iter().map(|&c| contrasts.shrunk_change(c, gene)));
            let cohorts = contrasts.levels(gene).zip(&shares);
            let departures = cohorts.map(|(own, share)| (between * share).sqrt() * (own - level));
            departures.chain([allowance.stretch.sqrt() * midway]).collect()
        };
        let own = |&gene: &usize| {
            (1.0 - CORRELATION) * f64::from(contrasts.variances[gene]) + allowance.floor
        };
        Self {
            own: genes.iter().map(own).collect(),
            residuals: genes.iter().map(|&gene| contrasts.residuals(gene)).collect(),
            loadings: genes.iter().zip(&levels).map(loadings).collect(),
            residual_weight: CORRELATION / f64::from(contrasts.freedom),
            levels,
        }
    }

    /// Of two places in the list of genes.
    pub fn covariance(&self, a: usize, b: usize) -> f64 {
        let shared: f64 = self.loadings[a].iter().zip(&self.loadings[b]).map(|(a, b)| a * b).sum();
        let patients =
            self.residual_weight * f64::from(dot(&self.residuals[a], &self.residuals[b]));
        shared + patients + if a == b { self.own[a] } else { 0.0 }
    }
}
