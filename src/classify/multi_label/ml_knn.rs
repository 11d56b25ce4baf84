//! ML-kNN (Zhang and Zhou, 2007): Bayes' rule on how many of a sample's neighbours have a label.

use crate::classify::knn::find_nearest;
use crate::cohort::Panel;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const NEIGHBOURS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MlKnn {
    /// The training samples' standardised values, by gene.
    values: Vec<Vec<f32>>,
    /// Which training samples have each label.
    labels: Vec<Vec<bool>>,
    /// For each label, the evidence when none, one, and up to all of the neighbours have it.
    evidence: Vec<Vec<f64>>,
}

impl MlKnn {
    /// The paper's ten, or a quarter of a small cohort. Were they as many as a class has patients,
    /// a new patient would get a count of votes that no training patient could have had.
    pub(crate) fn neighbours(panel: &Panel) -> usize {
        (panel.labels.design.by_patient().len() / 4).clamp(1, NEIGHBOURS)
    }

    /// A sample's own patient is never its neighbour, as a new patient's could not be.
    pub(crate) fn fit(panel: &Panel) -> Self {
        let mut model = Self::voting(panel);
        let patients = &panel.labels.design.patients;
        let neighbours = |distances: &mut Vec<f32>, sample: usize| {
            let is_other = |other: usize| patients[other] != patients[sample];
            model.nearest(panel.sample(sample), is_other, distances)
        };
        let neighbours: Vec<_> =
            (0..panel.samples()).into_par_iter().map_init(Vec::new, neighbours).collect();
        for (label, evidence) in model.labels.iter().zip(&mut model.evidence) {
            // Laplace smoothing.
            let mut counts = [vec![1.0; evidence.len()], vec![1.0; evidence.len()]];
            for (&has, nearest) in label.iter().zip(&neighbours) {
                counts[usize::from(has)][votes(label, nearest)] += 1.0;
            }
            let share =
                |has: usize, votes: usize| counts[has][votes] / counts[has].iter().sum::<f64>();
            *evidence = (0..evidence.len())
                .map(|votes| libm::log(share(1, votes) / share(0, votes)))
                .collect();
        }
        model
    }

    /// Binary relevance with plain nearest neighbours: a label is as probable as it is common
    /// among them, with one imagined neighbour who has it at its base rate.
    pub(crate) fn voting(panel: &Panel) -> Self {
        let (labels, neighbours) = (panel.labels.indicators(), Self::neighbours(panel));
        let evidence = |label: &Vec<bool>| {
            let members = label.iter().filter(|&&has| has).count();
            let rate = (members + 1) as f64 / (label.len() + 2) as f64;
            let of_votes = |votes: usize| {
                let (with, without) = (votes as f64, (neighbours - votes) as f64);
                libm::log((1.0 + with / rate) / (1.0 + without / (1.0 - rate)))
            };
            (0..=neighbours).map(of_votes).collect()
        };
        Self {
            values: (0..panel.genes()).map(|gene| panel.gene(gene).into()).collect(),
            evidence: labels.iter().map(evidence).collect(),
            labels,
        }
    }

    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        let nearest = self.nearest(values.iter().copied(), |_| true, &mut vec![]);
        let labels = self.labels.iter().zip(&self.evidence);
        labels.map(|(label, evidence)| evidence[votes(label, &nearest)]).collect()
    }

    pub fn samples(&self) -> usize {
        self.labels.first().map_or(0, Vec::len)
    }

    pub fn has_shape(&self, genes: usize, labels: usize) -> bool {
        let lengths = self.values.iter().map(Vec::len).chain(self.labels.iter().map(Vec::len));
        [self.values.len(), self.labels.len(), self.evidence.len()] == [genes, labels, labels]
            && lengths.into_iter().all(|length| length == self.samples())
            && self.evidence.iter().all(|it| it.len() > 1 && it.len() == self.evidence[0].len())
    }

    /// Squared distances with their samples; the earlier wins a tie. `distances` is scratch.
    fn nearest(
        &self,
        values: impl Iterator<Item = f32>,
        allowed: impl Fn(usize) -> bool,
        distances: &mut Vec<f32>,
    ) -> Vec<(f32, usize)> {
        distances.clear();
        distances.resize(self.samples(), 0.0);
        for (gene, value) in self.values.iter().zip(values) {
            distances.iter_mut().zip(gene).for_each(|(sum, x)| *sum += (x - value) * (x - value));
        }
        let neighbours = self.evidence.first().map_or(1, |evidence| evidence.len() - 1);
        let others = distances.iter().copied().zip(0..);
        let mut nearest = Vec::with_capacity(neighbours + 1);
        find_nearest(
            others.filter(|it| it.0.is_finite() && allowed(it.1)),
            neighbours,
            &mut nearest,
        );
        nearest
    }
}

fn votes(label: &[bool], nearest: &[(f32, usize)]) -> usize {
    nearest.iter().filter(|near| label[near.1]).count()
}
