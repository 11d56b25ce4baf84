//! The five papers. Each folder holds one's methods, settings, details, comparison and protocol.

pub mod clustering;
pub(crate) mod irda;
pub(crate) mod ml_cfs;
pub mod pafs;
pub(crate) mod pathway_ga;
mod pathway_names;
mod published;

pub use published::Published;

use crate::methods::{Recipe, Selection};
use crate::progress::{Cancelled, Task};
use crate::resample::Splitter;
use crate::validate::Experiment;
use irda::{FourFilters, SizeCurve};
use ml_cfs::{AverageRanks, Contest};
use pathway_ga::{Strategies, StrategyComparison};
use serde::{Deserialize, Serialize};

/// What a method's own views show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Details {
    #[default]
    None,
    Pathways(pathway_ga::PathwayTable),
    Clusters(Vec<clustering::TreeResult>),
    Irda(irda::IrdaDetails),
    Subsets(pafs::BestSubsets),
    Tree(pafs::TreeDetails),
    Cfs(ml_cfs::CfsDetails),
}

impl Details {
    pub(crate) fn of(selection: &Selection) -> &Self {
        selection.details.as_deref().and_then(|it| it.downcast_ref()).unwrap_or(&Self::None)
    }

    /// The accuracy that a search gave its own choice; of a tree, the mean over its nodes.
    pub(crate) fn own_accuracy(&self) -> Option<f64> {
        match self {
            Self::Subsets(best) => Some(best.chosen().merit.accuracy),
            Self::Tree(tree) => Some(tree.mean_accuracy()),
            Self::Clusters(trees) => trees.iter().map(|tree| tree.accuracy).reduce(f64::max),
            _ => None,
        }
    }
}

/// What a method's paper adds to a study. The comparisons are made on the held-out folds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PaperFindings {
    /// Of the fit on all samples.
    pub details: Details,
    /// The pathway paper's strategies.
    pub strategies: Option<StrategyComparison>,
    /// The iRDA paper's four filters.
    pub size_curves: Vec<SizeCurve>,
    /// The ML-CFS paper's selectors, with several outcomes.
    pub average_ranks: Option<AverageRanks>,
    pub published: Option<Published>,
}

/// Whether a recipe asks for the comparison that its method's paper makes.
pub(crate) fn asks_to_compare(recipe: &Recipe) -> bool {
    Strategies::of(recipe, 0).is_some()
        || FourFilters::of(recipe).is_some()
        || Contest::of(recipe).is_some()
}

impl PaperFindings {
    /// Makes that comparison, if any, and returns the number of subsets scored.
    pub(crate) fn compare(
        &mut self,
        experiment: Experiment,
        splitter: Splitter,
        recipe: &Recipe,
        task: Task,
    ) -> Result<u64, Cancelled> {
        let mut candidates = 0;
        if let Some(strategies) = Strategies::of(recipe, experiment.samples.len()) {
            let task = task.named("strategies");
            let comparison =
                StrategyComparison::held_out(experiment, &splitter.all(), &strategies, task)?;
            (candidates, self.strategies) = (comparison.candidates, Some(comparison));
        }
        if let Some(filters) = FourFilters::of(recipe) {
            self.size_curves = SizeCurve::held_out(experiment, &splitter.all(), &filters, task)?;
        }
        if let Some(contest) = Contest::of(recipe).filter(|_| experiment.outcome.outcomes.len() > 1)
        {
            let (ranks, scored) =
                AverageRanks::held_out(experiment, &splitter.all(), &contest, task.named("ranks"))?;
            (candidates, self.average_ranks) = (scored, Some(ranks));
        }
        Ok(candidates)
    }
}
