//! The trees of a training view's genes. They do not depend on its classes.

use super::memory::{Reservation, memory_needed};
use crate::cohort::Training;
use crate::progress::Task;
use crate::stats::hierarchy::{Square, Tree};
use crate::stats::summary::{best, mean};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Linkage {
    Agnes,
    Diana,
    Eisen,
}

impl Linkage {
    pub const ALL: [Self; 3] = [Self::Agnes, Self::Diana, Self::Eisen];

    pub fn id(self) -> &'static str {
        ["agnes", "diana", "eisen"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["AGNES", "DIANA", "Eisen"][self as usize]
    }
}

/// The `most` candidates that vary most, in rising order.
pub(crate) fn most_variable(training: &Training, most: usize) -> Vec<usize> {
    let mut genes = best(training.candidates(), most, |g| training.moments().deviation(g));
    genes.sort_unstable();
    genes
}

/// Genes as points, one after another, with one coordinate a sample. The matrix is standardised as
/// a whole, so genes keep their levels.
pub(crate) fn points(training: &Training, genes: &[usize]) -> Vec<f32> {
    let across = |&gene: &usize| training.profiles().iter().map(move |profile| profile[gene]);
    let mut values: Vec<f32> = genes.iter().flat_map(across).collect();
    let centre = mean(values.iter().map(|&value| f64::from(value)));
    let gap = |value: f32| f64::from(value) - centre;
    let spread = mean(values.iter().map(|&value| gap(value) * gap(value))).sqrt();
    let spread = spread.max(f64::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value = (gap(*value) / spread) as f32);
    values
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grown {
    pub linkage: Linkage,
    pub tree: Tree,
    /// With two clusters, with three, and so on.
    pub silhouettes: Vec<f32>,
}

pub struct Forest {
    /// The gene that each point of the trees stands for.
    pub genes: Vec<usize>,
    /// Fewer than asked for, if cancelled.
    pub trees: Vec<Grown>,
}

impl Forest {
    /// Silhouettes go down to `levels` clusters.
    pub fn grow(
        training: &Training,
        genes: Vec<usize>,
        linkages: &[Linkage],
        levels: usize,
        task: Task,
    ) -> Self {
        let samples = training.samples();
        let _reservation = Reservation::wait_for(memory_needed(genes.len(), samples));
        if task.is_cancelled() || genes.is_empty() {
            return Self { genes, trees: vec![] };
        }
        let square = Square::measure(&points(training, &genes), samples);
        let grow = |&linkage: &Linkage| {
            let tree = match linkage {
                Linkage::Agnes => Tree::average(&square),
                Linkage::Diana => Tree::divisive(&square),
                Linkage::Eisen => Tree::centroid(&square),
            };
            Grown { linkage, silhouettes: tree.silhouettes(&square, levels), tree }
        };
        let trees = linkages.iter().take_while(|_| !task.is_cancelled()).map(grow).collect();
        Self { genes, trees }
    }
}
