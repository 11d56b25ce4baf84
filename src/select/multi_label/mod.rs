//! Choosing one set of genes for several labels at once.

mod cfs;

pub use cfs::{Climb, Knowledge, Merit, Search};

use crate::cohort::Training;
use crate::stats::sets::distinct;
use crate::stats::summary::{best, mean, ratio};
use crate::stats::vector::add_scaled;

/// Pearson's correlation of every gene with every label.
pub struct Correlations {
    /// `values[label][gene]`
    pub values: Vec<Vec<f32>>,
    /// Each label's mean mutual information with the others.
    shared: Vec<f64>,
}

impl Correlations {
    pub fn measure(training: &Training) -> Self {
        let labels = training.labels().indicators();
        let shared = |own: usize| {
            let others = (0..labels.len()).filter(|&other| other != own);
            mean(others.map(|other| mutual_information(&labels[own], &labels[other])))
        };
        Self {
            values: labels.iter().map(|label| correlate(training, label)).collect(),
            shared: (0..labels.len()).map(shared).collect(),
        }
    }

    /// Each gene's weighted mean correlation with the labels.
    pub fn relevance(&self, merit: Merit) -> Vec<f32> {
        let total: f64 = self.shared.iter().sum();
        let weight = |&shared: &f64| match merit {
            Merit::Shared if total > 0.0 => shared,
            Merit::Distinct if total > 0.0 => total - shared,
            _ => 1.0,
        };
        let weights: Vec<f64> = self.shared.iter().map(weight).collect();
        let mut relevance = vec![0.0; self.values[0].len()];
        for (values, weight) in self.values.iter().zip(&weights) {
            let share = (weight / weights.iter().sum::<f64>()) as f32;
            relevance.iter_mut().zip(values).for_each(|(sum, &r)| *sum += share * merit.counted(r));
        }
        relevance
    }

    /// The `size` genes of greatest mean absolute correlation, best first.
    pub(crate) fn pool(&self, eligible: &[usize], size: usize) -> Vec<usize> {
        let relevance = self.relevance(Merit::Absolute);
        best(eligible, size, |gene| relevance[gene])
    }

    /// What single-label CFS chooses for any of the labels, in rising order.
    pub(crate) fn union(&self, search: &Search) -> Climb {
        let own = |values: &Vec<f32>| {
            let relevance: Vec<f32> = values.iter().map(|r| r.abs()).collect();
            search.climb(&relevance, Merit::Absolute, Knowledge::None)
        };
        let mut union = Climb::default();
        for climb in self.values.iter().map(own) {
            union.genes.extend(climb.genes);
            union.candidates += climb.candidates;
        }
        Climb { genes: distinct(union.genes), ..union }
    }
}

/// Sums only the members' profiles, which are few for a rare label.
fn correlate(training: &Training, label: &[bool]) -> Vec<f32> {
    let moments = training.moments();
    let mut sums = vec![0.0; moments.grand_means.len()];
    for (profile, _) in training.profiles().iter().zip(label).filter(|(_, has)| **has) {
        add_scaled(&mut sums, 1.0, profile);
        add_scaled(&mut sums, -1.0, &moments.grand_means);
    }
    let members = label.iter().filter(|&&has| has).count() as f64;
    let label_squares = members * (1.0 - members / label.len() as f64);
    for (gene, sum) in sums.iter_mut().enumerate() {
        let squares = f64::from(moments.within[gene] + moments.between[gene]);
        *sum = ratio(f64::from(*sum), (squares * label_squares).sqrt()).clamp(-1.0, 1.0) as f32;
    }
    sums
}

fn mutual_information(first: &[bool], second: &[bool]) -> f64 {
    let mut counts = [[0.0; 2]; 2];
    first.iter().zip(second).for_each(|(&a, &b)| counts[usize::from(a)][usize::from(b)] += 1.0);
    let total = first.len() as f64;
    let term = |(a, b): (usize, usize)| {
        let expected = (counts[a][0] + counts[a][1]) * (counts[0][b] + counts[1][b]) / total;
        if counts[a][b] > 0.0 { counts[a][b] * libm::log(counts[a][b] / expected) } else { 0.0 }
    };
    ([(0, 0), (0, 1), (1, 0), (1, 1)].map(term).iter().sum::<f64>() / total).max(0.0)
}
