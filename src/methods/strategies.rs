//! The strategies that the pathway paper compares, all run on one training view.

use super::{METHODS, Method, Recipe, Selection, ga, pathway_ga};
use crate::cohort::Training;
use crate::progress::Task;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Filters that keep one gene for every eight samples, or as few as they need.
const BASELINES: [&str; 3] = ["consistency", "info-gain", "relieff"];
const SAMPLES_A_BASELINE_GENE: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// On all features: the reference for the significance tests.
    Plain,
    Filtered,
    /// Guided by the pathway in this place among the chosen, from zero.
    Pathway(usize),
    /// The ID of a filter method.
    Baseline(String),
}

pub struct StrategyRun {
    pub selection: Selection,
    /// The guiding pathway's position in the recipe's guide.
    pub pathway: Option<usize>,
}

pub struct Strategies<'a> {
    pub recipe: Recipe<'a>,
    pub list: Vec<Strategy>,
    baseline_genes: usize,
}

impl<'a> Strategies<'a> {
    /// None unless the recipe asks for the comparison.
    pub fn of(recipe: &Recipe<'a>, samples: usize) -> Option<Self> {
        pathway_ga::STRATEGIES.value::<bool>(&recipe.settings).then(|| {
            let mut list = vec![Strategy::Plain, Strategy::Filtered];
            list.extend((0..recipe.guide.places()).map(Strategy::Pathway));
            list.extend(
                BASELINES
                    .iter()
                    .filter_map(|id| baseline(id))
                    .map(|m| Strategy::Baseline(m.id.into())),
            );
            Self {
                recipe: recipe.clone(),
                list,
                baseline_genes: (samples / SAMPLES_A_BASELINE_GENE).max(1),
            }
        })
    }

    /// The positions in the guide of the pathways that this view would choose.
    pub fn chosen(&self, training: &Training, task: Task) -> Vec<usize> {
        let (guide, filtered) = (&self.recipe.guide, self.recipe.guide.filter(training));
        let ranked =
            guide.rank(&filtered, self.recipe.classifier.tuned(&filtered, task.seed), task);
        guide.choose(&ranked).iter().map(|pathway| pathway.index).collect()
    }

    /// One run for each of `list`.
    pub fn run(&self, training: &Training, task: Task) -> Vec<StrategyRun> {
        let (recipe, filtered) = (&self.recipe, self.recipe.guide.filter(training));
        let classifier = recipe.classifier.tuned(&filtered, task.seed);
        let ranked = recipe.guide.rank(&filtered, classifier, task);
        let chosen = recipe.guide.choose(&ranked);
        let run = |(index, strategy): (usize, &Strategy)| {
            let task = task.named("strategy").at(index);
            let pathway =
                if let Strategy::Pathway(place) = strategy { chosen.get(*place) } else { None };
            let selection = match strategy {
                Strategy::Plain => (ga::GA.select)(training, recipe, task),
                Strategy::Filtered | Strategy::Pathway(_) => ga::evolve(
                    &filtered,
                    pathway.map_or(&[], |p| &p.genes),
                    classifier,
                    recipe,
                    task,
                ),
                Strategy::Baseline(id) => {
                    let mut filter = recipe.clone();
                    filter.method = baseline(id).unwrap_or(recipe.method);
                    filter.genes = Some(self.baseline_genes);
                    filter.select(training, task)
                }
            };
            StrategyRun { selection, pathway: pathway.map(|pathway| pathway.index) }
        };
        self.list.par_iter().enumerate().map(run).collect()
    }
}

impl Strategy {
    pub fn name(&self) -> String {
        match self {
            Self::Plain => "GA on all genes".into(),
            Self::Filtered => "Pathway filter + GA".into(),
            Self::Pathway(place) => format!("Filter + GA + pathway {}", place + 1),
            Self::Baseline(id) => baseline(id).map_or(id.as_str(), |method| method.name).into(),
        }
    }
}

fn baseline(id: &str) -> Option<&'static Method> {
    METHODS.iter().copied().find(|method| method.id == id)
}
