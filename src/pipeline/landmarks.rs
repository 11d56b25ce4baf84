//! What the training samples look like, so that one from another laboratory is recognised alone.

use super::Predictor;
use crate::cohort::{Feature, Outcome, Training};
use crate::stats::summary::{mean, quantile, ratio, variance};
use serde::{Deserialize, Serialize};

/// Enough genes to know a platform by, and few enough for a model file.
const MOST_LANDMARKS: usize = 300;
/// With fewer in a file, a sample is judged by the signature's genes.
const FEWEST_LANDMARKS: usize = 30;
/// A smaller cohort shows too little of how its samples vary.
const FEWEST_SAMPLES: usize = 4;
/// A sample may lie this much farther out than nineteen in twenty training samples.
const FARTHER: f64 = 1.25;
/// Its level and its slope may be this many standard deviations from the usual.
const DEVIATIONS: f64 = 4.5;
/// Natural logs against log2 give a slope of 0.69; this much is allowed however alike the samples.
const LEAST_SLOPE_TOLERANCE: f64 = 0.1;

/// Genes spread over the platform, and how each training cohort measured them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Landmarks {
    pub features: Vec<Feature>,
    /// For each cohort, of those features.
    broad: Vec<Norm>,
    /// For each cohort, of the signature's genes.
    signature: Vec<Norm>,
}

/// How a sample differs from the cohort that it is most like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Departure {
    /// Genes that were high are low, as in Ct values.
    Reversed,
    /// Its values spread this many times as widely, as with another log base.
    Stretched(f64),
    /// All its values are higher by this much.
    Shifted(f64),
    /// Its genes sit at other levels, as on another platform.
    Pattern,
}

/// One sample's prepared values, with NaN for a gene that it lacks.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    pub landmarks: Vec<f32>,
    pub signature: Vec<f32>,
}

impl Landmarks {
    pub(crate) fn fit<Y: Outcome>(
        training: &Training<Y>,
        predictor: &Predictor,
        features: &[Feature],
    ) -> Self {
        let candidates = training.candidates();
        let landmarks = spread(candidates);
        let sighting = |&sample: &usize| {
            let values = |genes: &[usize]| {
                genes.iter().map(|&gene| training.profiles()[sample][gene]).collect()
            };
            Sighting { landmarks: values(&landmarks), signature: values(&predictor.genes) }
        };
        let cohorts = training.outcome().design().by_cohort();
        let cohorts: Vec<Vec<Sighting>> =
            cohorts.iter().map(|members| members.iter().map(sighting).collect()).collect();
        Self::from_sightings(
            landmarks.iter().map(|&gene| features[gene].clone()).collect(),
            &cohorts,
            cohorts.len() == 1 || !predictor.is_ratio(),
        )
    }

    /// Some of these features, of which nothing is known yet.
    pub(crate) fn unfitted(features: &[Feature]) -> Self {
        Self { features: spread(features), ..Self::default() }
    }

    /// Features that some cohort never measured are left out. Unless it `heeds_level`, a shift of
    /// a whole sample is no departure.
    pub(crate) fn from_sightings(
        features: Vec<Feature>,
        cohorts: &[Vec<Sighting>],
        heeds_level: bool,
    ) -> Self {
        let cohorts: Vec<_> = cohorts.iter().filter(|it| it.len() >= FEWEST_SAMPLES).collect();
        let is_seen = |&place: &usize| {
            cohorts.iter().all(|it| it.iter().any(|sample| sample.landmarks[place].is_finite()))
        };
        let mut seen: Vec<usize> = (0..features.len()).filter(is_seen).collect();
        if seen.len() < FEWEST_LANDMARKS {
            seen.clear();
        }
        let norms = |values: &dyn Fn(&Sighting) -> Vec<f32>| {
            let norm = |it: &&Vec<Sighting>| {
                Norm::fit(&Vec::from_iter(it.iter().map(values)), heeds_level)
            };
            cohorts.iter().filter_map(norm).collect()
        };
        Self {
            broad: norms(&|sample| seen.iter().map(|&place| sample.landmarks[place]).collect()),
            signature: norms(&|sample| sample.signature.clone()),
            features: seen.iter().map(|&place| features[place].clone()).collect(),
        }
    }

    /// True where nothing was recorded, as in a model of version 0.2.0.
    pub fn is_empty(&self) -> bool {
        self.signature.is_empty()
    }

    /// Whether the lists fit each other and a signature of this size.
    pub(crate) fn is_consistent(&self, genes: usize) -> bool {
        let fit = |norms: &[Norm], size: usize| {
            norms.iter().all(|norm| norm.means.len() == size && norm.deviations.len() == size)
        };
        fit(&self.broad, self.features.len()) && fit(&self.signature, genes)
    }

    /// None for a sample that could be from one of the cohorts.
    pub(crate) fn departure(&self, sample: &Sighting) -> Option<Departure> {
        let (norms, values) = match self.sees_broadly(&sample.landmarks) {
            true => (&self.broad, &sample.landmarks),
            false => (&self.signature, &sample.signature),
        };
        let judged = norms.iter().map(|norm| (norm.measure(values).distance, norm.judge(values)));
        let judged: Option<Vec<_>> = judged.map(|(far, it)| Some((far, it?))).collect();
        Some(judged?.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    /// How far a sample's values lie above those of the nearest cohort, if it has enough landmarks.
    pub fn level(&self, sample: &Sighting) -> Option<f64> {
        let levels = self.broad.iter().map(|norm| norm.measure(&sample.landmarks).level);
        levels
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))
            .filter(|_| self.sees_broadly(&sample.landmarks))
    }

    /// Whether samples that may each pass alone lie, on average, apart from every cohort.
    pub(crate) fn has_drifted(&self, samples: &[&Sighting]) -> bool {
        let average = |gene: usize| {
            let values = samples.iter().map(|sample| f64::from(sample.landmarks[gene]));
            let values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
            (values.iter().sum::<f64>() / values.len() as f64) as f32
        };
        let centre: Vec<f32> = (0..self.features.len()).map(average).collect();
        // Chance moves a mean by about its standard error, and a different mix of patients a little.
        let is_apart = |norm: &Norm| {
            let error = (1.0 / samples.len() as f64 + 1.0 / norm.samples as f64).sqrt();
            norm.measure(&centre).distance > 0.3 + 1.5 * error
        };
        samples.len() >= 10 && self.sees_broadly(&centre) && self.broad.iter().all(is_apart)
    }

    fn sees_broadly(&self, values: &[f32]) -> bool {
        !self.broad.is_empty()
            && values.iter().filter(|it| it.is_finite()).count() >= FEWEST_LANDMARKS
    }
}

fn spread<T: Clone>(all: &[T]) -> Vec<T> {
    all.iter().step_by(all.len().div_ceil(MOST_LANDMARKS).max(1)).cloned().collect()
}

/// Some genes in one cohort, and how far its own samples stray.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Norm {
    samples: usize,
    means: Vec<f32>,
    deviations: Vec<f32>,
    /// The greatest distance, and the tolerances of the level and the slope.
    distance: f64,
    level: Option<f64>,
    /// Absent where the genes sit at much the same level, as z-scores do.
    slope: Option<f64>,
}

/// A sample against a cohort's means.
struct Measures {
    /// The median gap, in the genes' deviations.
    distance: f64,
    /// The mean gap.
    level: f64,
    /// Of the sample's values on the means.
    slope: f64,
    /// The share of the genes that has a value.
    coverage: f64,
}

impl Norm {
    fn fit(profiles: &[Vec<f32>], heeds_level: bool) -> Option<Self> {
        let moments = |gene: usize| {
            let values = profiles.iter().map(|profile| f64::from(profile[gene]));
            let values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
            (mean(values.iter().copied()), variance(&values))
        };
        let (means, variances): (Vec<f64>, Vec<f64>) = (0..profiles[0].len()).map(moments).unzip();
        let mut varying: Vec<f64> = variances.iter().copied().filter(|&it| it > 0.0).collect();
        varying.first()?;
        let (typical, count) = (quantile(&mut varying, 0.5), profiles.len() as f64);
        // A gene that happened to be steady must not make every new sample look odd.
        let prior = (4.0 / count).clamp(0.1, 0.5);
        let deviation = |own: &f64| ((1.0 - prior) * own + prior * typical).sqrt() as f32;
        let mut norm = Self {
            samples: profiles.len(),
            means: means.iter().map(|&mean| mean as f32).collect(),
            deviations: variances.iter().map(deviation).collect(),
            distance: 0.0,
            level: heeds_level.then_some(0.0),
            slope: None,
        };
        let own: Vec<Measures> = profiles.iter().map(|profile| norm.measure(profile)).collect();
        let each = |measure: fn(&Measures) -> f64| Vec::from_iter(own.iter().map(measure));
        // New samples stray farther than those that set the means, and few samples show little.
        let unseen = 1.0 + 4.0 / count;
        let tolerance = |measure| DEVIATIONS * unseen * variance(&each(measure)).sqrt();
        norm.distance = FARTHER * unseen * quantile(&mut each(|it| it.distance), 0.95);
        norm.level = heeds_level.then(|| tolerance(|it| it.level).max(typical.sqrt() / 2.0));
        norm.slope = (variance(&means) > typical)
            .then(|| tolerance(|it| it.slope).max(LEAST_SLOPE_TOLERANCE));
        Some(norm)
    }

    fn measure(&self, values: &[f32]) -> Measures {
        let genes = values.iter().zip(&self.means).zip(&self.deviations);
        let genes = genes.filter(|((value, _), _)| value.is_finite());
        let pairs =
            genes.clone().map(|((&value, &usual), _)| (f64::from(value - usual), f64::from(usual)));
        let (level, centre) =
            (mean(pairs.clone().map(|it| it.0)), mean(pairs.clone().map(|it| it.1)));
        let along = pairs.clone().map(|(gap, usual)| gap * (usual - centre)).sum();
        let spread = pairs.map(|(_, usual)| (usual - centre) * (usual - centre)).sum();
        let shift = if self.level.is_some() { 0.0 } else { level as f32 };
        let mut gaps: Vec<f32> =
            genes.map(|((value, usual), sd)| (value - usual - shift).abs() / sd).collect();
        Measures {
            distance: if gaps.is_empty() { 0.0 } else { quantile(&mut gaps, 0.5) },
            level,
            slope: 1.0 + ratio(along, spread),
            coverage: ratio(gaps.len() as f64, values.len() as f64),
        }
    }

    fn judge(&self, values: &[f32]) -> Option<Departure> {
        let Measures { distance, level, slope, coverage } = self.measure(values);
        let exceeds = |gap: f64, tolerance: f64| gap.abs() * coverage.sqrt() > tolerance;
        if self.slope.is_some_and(|tolerance| exceeds(slope - 1.0, tolerance)) {
            Some(if slope < -0.3 { Departure::Reversed } else { Departure::Stretched(slope) })
        } else if self.level.is_some_and(|tolerance| exceeds(level, tolerance)) {
            Some(Departure::Shifted(level))
        } else {
            (distance > self.distance).then_some(Departure::Pattern)
        }
    }
}
