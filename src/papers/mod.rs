//! The five papers. Each folder holds one's methods, settings, details, comparison and protocol.

pub mod clustering;
pub mod irda;
pub mod ml_cfs;
pub mod pafs;
pub mod pathway_ga;
mod pathway_names;
mod published;

pub use published::Published;

use crate::methods::{Recipe, Selection};
use crate::progress::{Cancelled, Task};
use crate::resample::Split;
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
    pub fn of(selection: &Selection) -> &Self {
        selection.details.as_deref().and_then(|it| it.downcast_ref()).unwrap_or(&Self::None)
    }

    /// The accuracy that a search gave its own choice; of a tree, the mean over its nodes.
    pub fn own_accuracy(&self) -> Option<f64> {
        match self {
            Self::Subsets(best) => Some(best.chosen().merit.accuracy),
            Self::Tree(tree) => Some(tree.mean_accuracy()),
            Self::Clusters(trees) => trees.iter().map(|tree| tree.accuracy).reduce(f64::max),
            _ => None,
        }
    }
}

/// The comparison that a method's paper makes, on the held-out folds, if the recipe asks for it.
#[derive(Default, PartialEq)]
pub struct PaperComparison {
    pub strategies: Option<StrategyComparison>,
    pub size_curves: Vec<SizeCurve>,
    pub average_ranks: Option<AverageRanks>,
}

impl PaperComparison {
    pub fn is_asked_for(recipe: &Recipe) -> bool {
        Strategies::of(recipe, 0).is_some()
            || FourFilters::of(recipe).is_some()
            || Contest::of(recipe).is_some()
    }

    /// Also returns the subsets scored.
    pub fn held_out(
        experiment: Experiment,
        splits: &[Split],
        recipe: &Recipe,
        task: Task,
    ) -> Result<(Self, u64), Cancelled> {
        let (mut found, mut candidates) = (Self::default(), 0);
        if let Some(strategies) = Strategies::of(recipe, experiment.samples.len()) {
            let comparison = StrategyComparison::held_out(
                experiment,
                splits,
                &strategies,
                task.named("strategies"),
            )?;
            (candidates, found.strategies) = (comparison.candidates, Some(comparison));
        }
        if let Some(filters) = FourFilters::of(recipe) {
            found.size_curves = SizeCurve::held_out(experiment, splits, &filters, task)?;
        }
        if let Some(contest) = Contest::of(recipe).filter(|_| experiment.outcome.outcomes.len() > 1)
        {
            let (ranks, scored) =
                AverageRanks::held_out(experiment, splits, &contest, task.named("ranks"))?;
            (candidates, found.average_ranks) = (scored, Some(ranks));
        }
        Ok((found, candidates))
    }
}
