//! Classifiers. Each treats the classes as equally likely, so that a rare one is not ignored.

mod calibration;
mod class_tree;
mod cutoff;
mod description;
mod fold_lanes;
mod forest;
mod gram;
mod knn;
mod lda;
mod lda_scorer;
mod linear;
mod logistic;
mod multi_label;
mod pairs;
pub(crate) mod ratio;
mod shape;
mod svm;
mod validator;

pub use calibration::Calibration;
pub use class_tree::{ClassNode, ClassTree};
pub use cutoff::{Aim, Cutoff};
pub use forest::Forest;
pub use knn::Neighbours;
pub use linear::Linear;
pub use logistic::Logistic;
pub use multi_label::{BpMll, MlKnn};
pub use pairs::Pairs;
pub use ratio::Allowance;
pub use svm::{Kernel, Kernels, Svm, SvmParameters};
pub use validator::{Merit, TenFolds, Validator};

use crate::cohort::{Panel, Scaling, Training};
use crate::resample::assign_folds;
use crate::stats::Seed;
use crate::stats::summary::best;
use knn::NeighbourScorer;
use lda_scorer::LdaScorer;
use serde::{Deserialize, Serialize};
use svm::SvmScorer;

/// Folds of the cross-validation that scores a subset of genes inside a search.
pub(crate) const INNER_FOLDS: usize = 5;

/// Before a search, parameters are tuned on this many of the most relevant genes.
const TUNING_GENES: usize = 10;

/// A classifier as the user picks it.
pub struct ClassifierChoice {
    pub id: &'static str,
    pub name: &'static str,
    pub advice: &'static str,
    pub classifier: Classifier,
}

pub const CLASSIFIERS: &[ClassifierChoice] = &[
    ClassifierChoice {
        id: "ratio-lda",
        name: "Ratio LDA",
        advice: "Weighs genes that rise against genes that fall, so that the score holds up in another laboratory.",
        classifier: Classifier::RatioLda(None),
    },
    ClassifierChoice {
        id: "shrinkage-lda",
        name: "Shrinkage LDA",
        advice: "A weighted sum of genes that stays steady with few patients.",
        classifier: Classifier::ShrinkageLda,
    },
    ClassifierChoice {
        id: "lda",
        name: "LDA",
        advice: "The classical linear discriminant; needs many more patients than genes.",
        classifier: Classifier::Lda,
    },
    ClassifierChoice {
        id: "logistic",
        name: "Penalised logistic regression",
        advice: "A weighted sum of genes that does not assume bell-shaped values.",
        classifier: Classifier::Logistic,
    },
    ClassifierChoice {
        id: "svm",
        name: "SVM, any kernel",
        advice: "Tries four kernels in each fold, which is slow. The model may keep some patients' values.",
        classifier: Classifier::SvmGrid(Kernels::All),
    },
    ClassifierChoice {
        id: "svm-linear",
        name: "Linear SVM",
        advice: "A weighted sum of genes that leaves the widest gap between classes.",
        classifier: Classifier::SvmGrid(Kernels::Linear),
    },
    ClassifierChoice {
        id: "svm-polynomial",
        name: "Polynomial SVM",
        advice: "Allows for products of genes. The model keeps some patients' values.",
        classifier: Classifier::SvmGrid(Kernels::Polynomial),
    },
    ClassifierChoice {
        id: "svm-rbf",
        name: "RBF SVM",
        advice: "Draws smooth, curved boundaries. The model keeps some patients' values.",
        classifier: Classifier::SvmGrid(Kernels::Rbf),
    },
    ClassifierChoice {
        id: "svm-sigmoid",
        name: "Sigmoid SVM",
        advice: "The fourth kernel of the pathway paper; seldom the best. The model keeps some patients' values.",
        classifier: Classifier::SvmGrid(Kernels::Sigmoid),
    },
    ClassifierChoice {
        id: "knn",
        name: "3 nearest neighbours",
        advice: "Calls a patient after the three most alike. The model keeps every patient's values.",
        classifier: Classifier::THREE_NEIGHBOURS,
    },
    ClassifierChoice {
        id: "forest",
        name: "Random forest",
        advice: "A vote of 100 decision trees, which allows for thresholds and interactions.",
        classifier: Classifier::Forest,
    },
    ClassifierChoice {
        id: "pairs",
        name: "Vote of gene pairs",
        advice: "Asks only which gene of each pair is higher, so new samples need no common scale.",
        classifier: Classifier::Pairs,
    },
    ClassifierChoice {
        id: "ml-knn",
        name: "ML-kNN",
        advice: "Weighs how many of the ten most alike patients have each outcome. The model keeps every patient's values.",
        classifier: Classifier::MlKnn,
    },
    ClassifierChoice {
        id: "bp-mll",
        name: "BP-MLL",
        advice: "A small neural network that learns several outcomes together. Needs many patients.",
        classifier: Classifier::BpMll,
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Classifier {
    Lda,
    ShrinkageLda,
    /// With the noise to allow for, once a whole training set has shown it.
    RatioLda(Option<Allowance>),
    Logistic,
    /// An SVM whose parameters a grid search has yet to fix.
    SvmGrid(Kernels),
    Svm(SvmParameters),
    /// With this many neighbours.
    Neighbours(usize),
    Pairs,
    Forest,
    MlKnn,
    BpMll,
}

/// How badly a subset of genes predicts in inner cross-validation. Both figures run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The share of samples called wrongly.
    pub error: f32,
    /// A smooth, class-balanced error that also tells apart subsets with equal `error`.
    pub loss: f32,
}

/// Scores subsets of one panel on fixed folds. It allocates nothing once warm.
pub trait SubsetScorer {
    /// `genes` are distinct positions in the panel; at least one.
    fn score(&mut self, genes: &[u32]) -> Score;
}

/// Each training sample's inner fold.
pub fn inner_folds(training: &Training, seed: Seed) -> Vec<usize> {
    assign_folds(training.labels(), INNER_FOLDS, &mut seed.named("inner folds").rng())
}

impl Classifier {
    pub const THREE_NEIGHBOURS: Self = Self::Neighbours(3);

    /// Whether it fits a [`Model::Linear`].
    pub(crate) fn is_linear(self) -> bool {
        matches!(self, Self::Lda | Self::ShrinkageLda | Self::RatioLda(..) | Self::Logistic)
    }

    /// Fixes any free parameters on the training samples, before a search that will use them.
    pub(crate) fn tuned(self, training: &Training, seed: Seed) -> Self {
        let Self::SvmGrid(_) = self else { return self };
        let moments = training.moments();
        let explained =
            |gene: usize| moments.between[gene] / (moments.between[gene] + moments.within[gene]);
        self.tuned_on(training, &best(training.candidates(), TUNING_GENES, explained), seed)
    }

    /// Fixes any parameters that are still free, for these genes.
    pub(crate) fn tuned_on(self, training: &Training, genes: &[usize], seed: Seed) -> Self {
        match self {
            // Each of several outcomes is tuned when it is fitted.
            Self::SvmGrid(kernels)
                if !genes.is_empty() && training.labels().outcomes.len() == 1 =>
            {
                Self::Svm(kernels.tune(&training.panel(genes), seed))
            }
            Self::RatioLda(None) if training.labels().outcomes.len() == 1 => {
                Self::RatioLda(Some(Allowance::estimate(&ratio::Contrasts::estimate(training))))
            }
            _ => self,
        }
    }

    /// The panel has at least one gene.
    pub fn fit(self, panel: &Panel, seed: Seed) -> Model {
        match self {
            Self::Lda => Model::Linear(lda::fit(panel, 0.0)),
            Self::ShrinkageLda => Model::Linear(lda::fit(panel, lda::shrinkage(panel.samples()))),
            Self::RatioLda(allowance) => Model::Linear(ratio::fit(panel, allowance)),
            Self::Logistic => Model::Linear(logistic::fit(panel)),
            Self::SvmGrid(kernels) => kernels.tune(panel, seed).fit(panel),
            Self::Svm(parameters) => parameters.fit(panel),
            Self::Neighbours(k) => Model::Neighbours(Neighbours::fit(panel, k)),
            Self::Pairs => Model::Pairs(Pairs::fit(panel)),
            Self::Forest => Model::Forest(Forest::fit(panel, seed)),
            Self::MlKnn => Model::MlKnn(MlKnn::fit(panel)),
            Self::BpMll => Model::BpMll(BpMll::fit(panel, seed)),
        }
    }

    /// Shrinkage LDA stands in, inside a search, for the classifiers that have no closed form.
    pub(crate) fn scores_as_shrinkage_lda(self) -> bool {
        matches!(
            self,
            Self::ShrinkageLda
                | Self::RatioLda(_)
                | Self::Logistic
                | Self::Pairs
                | Self::Forest
                | Self::BpMll
        )
    }

    /// `folds` come from [`inner_folds`].
    pub fn scorer<'a>(self, panel: &'a Panel, folds: &'a [usize]) -> Box<dyn SubsetScorer + 'a> {
        match self {
            Self::Lda => Box::new(LdaScorer::new(panel, folds, lda_scorer::PLAIN_RIDGE)),
            Self::SvmGrid(kernels) => Box::new(SvmScorer::new(panel, folds, kernels.first())),
            Self::Svm(parameters) => Box::new(SvmScorer::new(panel, folds, parameters)),
            Self::Neighbours(k) => Box::new(NeighbourScorer::new(panel, folds, k)),
            Self::MlKnn => Box::new(NeighbourScorer::new(panel, folds, MlKnn::neighbours(panel))),
            _ => Box::new(LdaScorer::new(panel, folds, lda_scorer::SHRUNK_RIDGE)),
        }
    }

    /// Scores all of a panel's genes together, even if they outnumber the samples.
    pub fn score_whole(self, panel: &Panel, folds: &[usize]) -> Score {
        if self == Self::Lda || self.scores_as_shrinkage_lda() {
            return lda_scorer::score_whole(panel, folds);
        }
        self.scorer(panel, folds).score(&(0..panel.genes() as u32).collect::<Vec<_>>())
    }
}

/// A fitted classifier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Model {
    Linear(Linear),
    Svm(Svm),
    Neighbours(Neighbours),
    Pairs(Pairs),
    Forest(Forest),
    Tree(ClassTree),
    MlKnn(MlKnn),
    BpMll(BpMll),
    /// Of several outcomes, from one model that gives the evidence for each positive class.
    Together {
        model: Box<Model>,
    },
    /// Of several outcomes, from a model for each.
    Apart {
        models: Vec<Model>,
    },
}

impl Model {
    /// [`Self::scores`] from each gene's value before standardisation.
    pub fn scores_of(&self, values: impl Iterator<Item = f32>, scaling: &[Scaling]) -> Vec<f64> {
        let is_raw = self.is_rank_based();
        let input =
            |(value, scaling): (f32, &Scaling)| if is_raw { value } else { scaling.apply(value) };
        self.scores(&values.zip(scaling).map(input).collect::<Vec<_>>())
    }

    /// The evidence for each class, of which the highest wins. `values` are standardised unless
    /// the model is rank-based. Several outcomes follow one another, each with its two classes.
    pub fn scores(&self, values: &[f32]) -> Vec<f64> {
        match self {
            Self::Linear(linear) => linear.scores(values),
            Self::Svm(svm) => svm.scores(values),
            Self::Neighbours(neighbours) => neighbours.scores(values),
            Self::Pairs(pairs) => pairs.scores(values),
            Self::Forest(forest) => forest.scores(values),
            Self::Tree(tree) => tree.scores(values),
            Self::MlKnn(model) => model.scores(values),
            Self::BpMll(network) => network.scores(values),
            Self::Together { model } => {
                model.scores(values).into_iter().flat_map(|score| [0.0, score]).collect()
            }
            Self::Apart { models } => {
                models.iter().flat_map(|model| model.scores(values)).collect()
            }
        }
    }
}
