//! Selectors that read each gene as low, middle or high, and weigh the information in pairs.

mod greedy;
mod irda;

pub use greedy::{cmim, fcbf, jmi, mrmr};
pub use irda::Irda;

use crate::cohort::Training;
use crate::stats::planes::Planes;

/// Half the width of the middle bin, in standard deviations (Ding and Peng 2005).
pub const BIN_WIDTH: f32 = 0.5;

/// The training samples in three bins a gene.
pub struct Binned<'a> {
    pub planes: Planes,
    pub candidates: &'a [usize],
    classes: &'a [usize],
}

impl<'a> Binned<'a> {
    /// Cuts each gene at its mean plus and minus `width` standard deviations.
    pub fn new(training: &'a Training, width: f32) -> Self {
        let moments = training.moments();
        let cuts = |width: f32| -> Vec<f32> {
            let means = moments.grand_means.iter().enumerate();
            means.map(|(gene, mean)| mean + width * moments.deviation(gene)).collect()
        };
        let classes = training.labels().classes();
        let planes = Planes::new(training.profiles(), classes, &cuts(-width), &cuts(width));
        Self { planes, candidates: training.candidates(), classes }
    }

    /// A gene's symmetrical uncertainty with the class.
    pub fn relevance(&self, gene: usize) -> f64 {
        self.planes.relevance(gene).symmetrical_uncertainty()
    }

    /// The same for two genes taken as one.
    pub(crate) fn joint_relevance(&self, a: usize, b: usize) -> f64 {
        self.planes.joint_relevance(a, b).symmetrical_uncertainty()
    }

    /// The candidates with their relevance, most relevant first.
    fn ranked(&self) -> Vec<(usize, f64)> {
        let mut ranked: Vec<_> =
            self.candidates.iter().map(|&gene| (gene, self.relevance(gene))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// Whether two genes share at least as much with each other as the second has with the class.
    fn is_redundant(&self, stronger: usize, (weaker, relevance): (usize, f64)) -> bool {
        self.planes.between(stronger, weaker).symmetrical_uncertainty() >= relevance
    }
}
