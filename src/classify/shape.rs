//! What a fitted classifier holds, for those who save it or read it from a file.

use super::{Kernel, Linear, Model};

impl Model {
    /// Whether it only compares a sample's genes with each other, and so needs no common scale.
    pub(crate) fn is_rank_based(&self) -> bool {
        match self {
            Self::Tree(tree) => tree.nodes.iter().all(|node| node.model.is_rank_based()),
            Self::Apart { models } => models.iter().any(Self::is_rank_based),
            _ => matches!(self, Self::Pairs(_)),
        }
    }

    /// How many training samples' values it keeps.
    pub fn kept_samples(&self) -> usize {
        match self {
            Self::Linear(_) | Self::Pairs(_) | Self::Forest(_) | Self::BpMll(_) => 0,
            // Nodes may keep the same samples, so this is the most that the tree keeps.
            Self::Tree(tree) => tree.nodes.iter().map(|node| node.model.kept_samples()).sum(),
            Self::Svm(svm) if svm.kernel == Kernel::Linear => 0,
            Self::Svm(svm) => svm.vectors.len(),
            Self::Neighbours(neighbours) => neighbours.samples.len(),
            Self::MlKnn(model) => model.samples(),
            Self::Together { model } => model.kept_samples(),
            Self::Apart { models } => models.iter().map(Self::kept_samples).max().unwrap_or(0),
        }
    }

    /// Whether it takes this many genes and scores this many classes, over all its outcomes.
    pub fn has_shape(&self, genes: usize, classes: usize) -> bool {
        let fits = |linear: &Linear, inputs: usize| {
            let lengths = [linear.weights.len(), linear.intercepts.len()];
            lengths == [classes; 2] && linear.weights.iter().all(|weights| weights.len() == inputs)
        };
        match self {
            Self::Linear(linear) => fits(linear, genes),
            Self::Forest(forest) => forest.has_shape(genes, classes),
            Self::Tree(tree) => tree.has_shape(genes, classes),
            Self::MlKnn(model) => model.has_shape(genes, classes),
            Self::BpMll(network) => network.has_shape(genes, classes),
            Self::Together { model } => {
                classes.is_multiple_of(2) && model.has_shape(genes, classes / 2)
            }
            Self::Apart { models } => {
                2 * models.len() == classes && models.iter().all(|model| model.has_shape(genes, 2))
            }
            Self::Pairs(model) => {
                fits(&model.votes, model.pairs.len())
                    && model.pairs.iter().flatten().all(|&gene| gene < genes)
            }
            Self::Svm(svm) => {
                svm.classes == classes
                    && 2 * svm.duels.len() + classes == classes * classes
                    && svm.vectors.iter().all(|vector| vector.len() == genes)
                    && svm.duels.iter().all(|duel| duel.coefficients.len() == svm.vectors.len())
            }
            Self::Neighbours(model) => {
                (1..=model.samples.len()).contains(&model.k)
                    && model.weights.len() == classes
                    && model
                        .samples
                        .iter()
                        .all(|(class, values)| *class < classes && values.len() == genes)
            }
        }
    }
}
