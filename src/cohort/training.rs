//! All that a method may learn from.

use super::{ClassMoments, Panel, Scaling};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// Who each sample is: its class and its patient, both as small numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    pub class_count: usize,
    pub classes: Vec<usize>,
    /// With several outcomes, the classes of each after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further: Vec<Vec<usize>>,
    pub patients: Vec<usize>,
}

impl Labels {
    /// Labels of samples that each come from another patient.
    pub fn independent(classes: Vec<usize>, class_count: usize) -> Self {
        Self { class_count, patients: (0..classes.len()).collect(), classes, further: vec![] }
    }

    pub fn samples(&self) -> usize {
        self.classes.len()
    }

    /// Samples in each class.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.class_count];
        self.classes.iter().for_each(|&class| counts[class] += 1);
        counts
    }

    /// Each patient's samples.
    pub fn by_patient(&self) -> Vec<Vec<usize>> {
        let mut samples: Vec<usize> = (0..self.samples()).collect();
        samples.sort_by_key(|&sample| self.patients[sample]);
        samples.chunk_by(|&a, &b| self.patients[a] == self.patients[b]).map(Vec::from).collect()
    }

    pub fn subset(&self, samples: &[usize]) -> Self {
        let pick = |values: &[usize]| samples.iter().map(|&sample| values[sample]).collect();
        let further = self.further.iter().map(|classes| pick(classes)).collect();
        Self { classes: pick(&self.classes), further, patients: pick(&self.patients), ..*self }
    }
}

/// The prepared training samples, with no missing value. It holds no reference to any other
/// sample, so a method that is given nothing else cannot leak.
///
/// A gene is a position in a profile, which is also its position among the cohort's features.
#[derive(Clone, Debug)]
pub struct Training<'a> {
    profiles: Vec<&'a [f32]>,
    labels: Labels,
    candidates: Arc<[usize]>,
    moments: OnceLock<ClassMoments>,
}

impl<'a> Training<'a> {
    /// Every gene starts as a candidate.
    pub fn new(profiles: Vec<&'a [f32]>, labels: Labels) -> Self {
        let candidates = (0..profiles.first().map_or(0, |profile| profile.len())).collect();
        Self { profiles, labels, candidates, moments: OnceLock::new() }
    }

    /// `candidates` must be in rising order.
    pub fn with_candidates(self, candidates: Vec<usize>) -> Self {
        Self { candidates: candidates.into(), ..self }
    }

    /// One profile a sample.
    pub fn profiles(&self) -> &[&'a [f32]] {
        &self.profiles
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The genes that may be chosen, in rising order.
    pub fn candidates(&self) -> &[usize] {
        &self.candidates
    }

    pub fn moments(&self) -> &ClassMoments {
        let Labels { classes, class_count, .. } = &self.labels;
        self.moments.get_or_init(|| ClassMoments::of(&self.profiles, classes, *class_count))
    }

    /// Some of the samples, for inner folds and subsamples. A class may end up empty.
    pub fn subset(&self, samples: &[usize]) -> Self {
        Self {
            profiles: samples.iter().map(|&sample| self.profiles[sample]).collect(),
            labels: self.labels.subset(samples),
            candidates: self.candidates.clone(),
            moments: OnceLock::new(),
        }
    }

    pub fn scaling(&self, gene: usize) -> Scaling {
        let moments = self.moments();
        let deviation = moments.deviation(gene);
        let deviation = if deviation > 0.0 { deviation } else { 1.0 };
        Scaling { mean: moments.grand_means[gene], deviation }
    }

    /// A standardised copy of some genes.
    pub fn panel(&self, genes: &[usize]) -> Panel {
        let scaling: Vec<Scaling> = genes.iter().map(|&gene| self.scaling(gene)).collect();
        let mut values = Vec::with_capacity(genes.len() * self.profiles.len());
        for (&gene, scaling) in genes.iter().zip(&scaling) {
            values.extend(self.profiles.iter().map(|profile| scaling.apply(profile[gene])));
        }
        Panel { values, scaling, labels: self.labels.clone() }
    }
}
