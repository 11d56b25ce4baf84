//! The papers' own evaluations, kept to reproduce their tables. They are optimistic.

use super::Details;
use super::irda::{self, SizeCurve};
use super::pathway_ga::{self, StrategyComparison};
use crate::methods::{PublishedProtocol, Recipe};
use crate::progress::{Cancelled, Stage, Task};
use crate::validate::Experiment;
use serde::{Deserialize, Serialize};

/// Never to be shown without the held-out figure beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    pub protocol: PublishedProtocol,
    pub accuracy: f64,
    /// Between resamples, if the protocol has any.
    pub deviation: Option<f64>,
    pub mean_genes: f64,
    /// Absent where genes are chosen only once.
    pub robustness: Option<f64>,
    pub strategies: Option<StrategyComparison>,
    pub size_curves: Vec<SizeCurve>,
    /// What the search found, where the figure is its own score.
    #[serde(default)]
    pub search: Details,
}

impl Published {
    /// `experiment` holds raw values. Also returns the subsets scored.
    pub(crate) fn run(
        protocol: PublishedProtocol,
        experiment: Experiment,
        recipe: &Recipe,
        task: Task,
    ) -> Result<(Self, u64), Cancelled> {
        match protocol {
            PublishedProtocol::BootstrapFolds => {
                pathway_ga::protocol::run(experiment, recipe, task)
            }
            PublishedProtocol::LeaveOneOut => Ok(irda::protocol::run(experiment, recipe, task)),
            PublishedProtocol::SearchScore => {
                let stage = Stage::begin("Running the published protocol", 1, task.watcher);
                let selection = experiment.on_all(|all| recipe.select(&all.training, task));
                stage.finish_step()?;
                let largest_class = experiment.outcome.counts().into_iter().max().unwrap_or(0);
                let without_genes = largest_class as f64 / experiment.samples.len() as f64;
                let search = Details::of(&selection).clone();
                let accuracy = search.own_accuracy().unwrap_or(without_genes);
                let plain = Self::of(protocol, accuracy, selection.genes.len() as f64);
                Ok((Self { search, ..plain }, selection.candidates))
            }
        }
    }

    pub(super) fn of(protocol: PublishedProtocol, accuracy: f64, mean_genes: f64) -> Self {
        let (size_curves, search) = (vec![], Details::None);
        Self {
            protocol,
            accuracy,
            deviation: None,
            mean_genes,
            robustness: None,
            strategies: None,
            size_curves,
            search,
        }
    }
}
