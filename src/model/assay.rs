//! What a laboratory needs of a model: its score as a formula, and the genes that support it.

use super::{Call, LockedModel};
use crate::classify::{Calibration, Model};
use crate::cohort::{Feature, Scale, Scaling};
use crate::dataset::Matcher;
use crate::measure::Measure;
use crate::pipeline::{Gene, Link};
use crate::prepare::{FEWEST_GENES_FOR_A_LEVEL, LAST_CYCLE};
use crate::stats::quantiles;
use crate::stats::summary::{mean, ratio};
use crate::study::{Results, SignatureGene, Substitute};
use serde::{Deserialize, Serialize};

/// No laboratory works through a longer formula.
const MOST_GENES: usize = 100;

/// Genes outside the model that an assay may need.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AssayGenes {
    /// For each of the signature's genes, the other gene that follows it most closely.
    pub substitutes: Vec<Option<Substitute>>,
    /// Empty if the score is a ratio of its own genes.
    pub references: Vec<Feature>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoFormula {
    #[error(
        "Only a model of two classes has a laboratory sheet. Train one for the two classes that the test must tell apart."
    )]
    OtherOutcome,
    #[error(
        "The model's classifier, {0}, is no weighted sum, so it has no formula. Train again with the default classifier."
    )]
    OtherClassifier(String),
    #[error(
        "A laboratory sheet takes from 1 to {MOST_GENES} genes with weights, and the model has {0}. Train again with another number."
    )]
    Genes(usize),
    #[error(
        "The model uses clinical variables, and a laboratory sheet has only genes. Train again without them."
    )]
    Clinical,
}

/// What is entered for a gene, and how that becomes its value in the formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    /// Ct, which is negated and, in a long formula that is no ratio, taken from the sample's mean.
    Cycles { is_centred: bool },
    /// Linear values, which become log2(x + 1).
    Linear,
    /// Values that have been through the model's preparation.
    Prepared,
}

/// The score is a weighted sum of values, which rises towards the second class.
#[derive(Clone, Debug)]
pub struct Formula {
    pub entry: Entry,
    /// One for each of the model's genes. Those of the larger sign add up to 1 or −1, so that the
    /// score is in cycles, or log2 units.
    pub weights: Vec<f64>,
    pub cutoff: f64,
    pub zone: Option<[f64; 2]>,
    /// The log odds of the second class are `intercept + slope * score`.
    pub intercept: f64,
    pub slope: f64,
    /// What would be entered for a typical sample of each class.
    pub examples: [Vec<f64>; 2],
}

impl AssayGenes {
    pub(super) fn of(results: &Results) -> Self {
        let substitute = |gene: &SignatureGene| {
            let is_other =
                |it: &&Substitute| it.correlation > 0.0 && it.feature.name() != gene.feature.name();
            gene.substitutes.iter().find(is_other).cloned()
        };
        Self {
            substitutes: results.signature.iter().map(substitute).collect(),
            references: results.reference_genes.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl LockedModel {
    /// Whether a call's score lies in the indeterminate zone, so that its class is only the nearer.
    pub fn is_indeterminate(&self, call: &Call) -> bool {
        let calibration = self.pipeline.predictor.calibrations().first();
        calibration.is_some_and(|it| it.is_indeterminate(&call.probabilities))
    }

    /// The model with each gene measured against the mean of those reference genes that are among
    /// `measured`, which makes it a ratio. None if it needs none, or none was measured.
    pub(crate) fn against_references(&self, measured: &[Feature]) -> Option<Self> {
        let matcher = Matcher::new(measured);
        let references = self.assay.references.iter().filter(|it| !matcher.rows_of(it).is_empty());
        let references: Vec<&Feature> = references.collect();
        if references.is_empty() || self.pipeline.predictor.is_ratio() {
            return None;
        }
        let mut model = self.clone();
        let (genes, predictor) = (&mut model.pipeline.genes, &mut model.pipeline.predictor);
        let Model::Linear(linear) = &mut predictor.model else { return None };
        for weights in &mut linear.weights {
            let each =
                weights.iter().zip(&predictor.scaling).map(|(w, it)| w / f64::from(it.deviation));
            let share = -each.sum::<f64>() / references.len() as f64;
            weights.extend(references.iter().map(|_| share));
        }
        for feature in references {
            predictor.genes.push(genes.len());
            predictor.scaling.push(Scaling { mean: 0.0, deviation: 1.0 });
            let class_means = vec![0.0; linear.weights.len()];
            genes.push(Gene { feature: feature.clone(), least: 0.0, greatest: 0.0, class_means });
        }
        Some(model)
    }

    pub fn formula(&self) -> Result<Formula, NoFormula> {
        let (pipeline, predictor) = (&self.pipeline, &self.pipeline.predictor);
        let (Link::Classes(calibration @ Calibration { priors, .. }), 2) =
            (&predictor.link, self.class_names().len())
        else {
            return Err(NoFormula::OtherOutcome);
        };
        let Model::Linear(linear) = &predictor.model else {
            return Err(NoFormula::OtherClassifier(self.method.classifier.clone()));
        };
        if predictor.scaling.len() > pipeline.genes.len() {
            return Err(NoFormula::Clinical);
        }
        let weight = |(gene, scaling): (usize, &Scaling)| {
            (linear.weights[1][gene] - linear.weights[0][gene]) / f64::from(scaling.deviation)
        };
        let weights: Vec<f64> = predictor.scaling.iter().enumerate().map(weight).collect();
        let side = |sign: f64| weights.iter().map(|it| (sign * it).max(0.0)).sum::<f64>();
        let unit = side(1.0).max(side(-1.0));
        if unit == 0.0 || weights.len() > MOST_GENES {
            return Err(NoFormula::Genes(weights.len()));
        }
        let entry = self.entry();
        // The formula's value of a gene is its prepared value less this.
        let origin = if entry == (Entry::Cycles { is_centred: false }) { LAST_CYCLE } else { 0.0 };
        let margin_at_zero = linear.intercepts[1] - linear.intercepts[0]
            + weights
                .iter()
                .zip(&predictor.scaling)
                .map(|(w, it)| w * (f64::from(origin) - f64::from(it.mean)))
                .sum::<f64>();
        let score_at = |margin: f64| (margin - margin_at_zero) / unit;
        Ok(Formula {
            entry,
            weights: weights.iter().map(|weight| weight / unit).collect(),
            cutoff: score_at(calibration.margin()),
            zone: calibration.zone().map(|zone| zone.map(score_at)),
            intercept: libm::log(priors[1] / priors[0]) + calibration.slope * margin_at_zero,
            slope: calibration.slope * unit,
            examples: [0, 1].map(|class| self.example(class, entry)),
        })
    }

    fn entry(&self) -> Entry {
        let (pipeline, steps) = (&self.pipeline, &self.pipeline.preparation);
        match steps.scale {
            _ if pipeline.needs_whole_profile() || steps.quantiles.is_some() => Entry::Prepared,
            Scale::Ct => Entry::Cycles {
                is_centred: pipeline.genes.len() >= FEWEST_GENES_FOR_A_LEVEL
                    && !pipeline.predictor.is_ratio(),
            },
            Scale::Panel | Scale::Abundance if steps.level.is_kept() => Entry::Linear,
            _ => Entry::Prepared,
        }
    }

    fn example(&self, class: usize, entry: Entry) -> Vec<f64> {
        /// A sample's mean Ct, where the model has kept only the differences from it.
        const USUAL_CYCLE: f64 = 25.0;
        let is_centred = self.pipeline.preparation.reference.len() >= FEWEST_GENES_FOR_A_LEVEL;
        let entered = |gene: &Gene| match (entry, gene.class_means[class]) {
            (Entry::Cycles { .. }, value) if is_centred => USUAL_CYCLE - value,
            (Entry::Cycles { .. }, value) => f64::from(LAST_CYCLE) - value,
            (Entry::Linear, value) => libm::exp2(value) - 1.0,
            (Entry::Prepared, value) => value,
        };
        self.pipeline.genes.iter().map(|gene| (100.0 * entered(gene)).round() / 100.0).collect()
    }

    /// The distance between the classes' mean scores, in standard deviations within a class: as the
    /// held-out AUC implies or, if there is none, as the local samples showed.
    pub fn separation(&self) -> Option<f64> {
        let held_out = self.performance.as_ref().map(|it| it[Measure::Auc].estimate.min(0.99));
        let implied =
            held_out.map(|auc| std::f64::consts::SQRT_2 * quantiles::normal(auc.max(0.5)));
        implied.or_else(|| Some(self.local.as_ref()?.threshold?.separation)).filter(|&it| it > 0.0)
    }
}

impl Formula {
    /// Of entries that are all numbers, and no non-detect.
    pub fn score(&self, entries: &[f64]) -> f64 {
        let value = |entry: f64| match self.entry {
            Entry::Cycles { is_centred: true } => mean(entries.iter().copied()) - entry,
            Entry::Cycles { is_centred: false } => -entry,
            Entry::Linear => libm::log2(entry.abs() + 1.0).copysign(entry),
            Entry::Prepared => entry,
        };
        self.weights.iter().zip(entries).map(|(weight, &entry)| weight * value(entry)).sum()
    }

    /// The share of calls that change when each gene gets independent noise of this standard
    /// deviation, if the classes are equally common and their scores are normal.
    pub fn calls_changed_by(&self, noise: f64, separation: f64) -> f64 {
        let centres = self.examples.each_ref().map(|entries| self.score(entries));
        let deviation = (centres[1] - centres[0]).abs() / separation;
        let jitter = noise * self.weights.iter().map(|it| it * it).sum::<f64>().sqrt();
        let steps = (-2000..=2000).map(|step| f64::from(step) / 400.0);
        let density = |z: f64| libm::exp(-z * z / 2.0);
        let changed = |centre: f64| {
            let crossing =
                |z: f64| upper_tail((centre + z * deviation - self.cutoff).abs() / jitter);
            ratio(
                steps.clone().map(|z| density(z) * crossing(z)).sum(),
                steps.clone().map(density).sum(),
            )
        };
        mean(centres.map(changed))
    }
}

/// The local samples of each class with which a threshold midway between their means costs, on
/// average, less than one point of balanced accuracy.
pub(crate) fn samples_to_calibrate(separation: f64) -> usize {
    const FEWEST: usize = 5;
    let errors = |spread: f64| upper_tail(separation / 2.0 / spread.sqrt());
    let is_enough = |&each: &usize| errors(1.0 + 0.5 / each as f64) - errors(1.0) < 0.01;
    (FEWEST..100).find(is_enough).unwrap_or(FEWEST)
}

fn upper_tail(z: f64) -> f64 {
    libm::erfc(z / std::f64::consts::SQRT_2) / 2.0
}
