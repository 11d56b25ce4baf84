//! The strategies that the pathway paper compares, all run on one fold.

use super::ga::Ga;
use super::{Guide, PathwayGa};
use crate::cohort::Training;
use crate::measure::Confusion;
use crate::methods::{Method, Recipe, Selection, filters};
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::stats::parallel;
use crate::validate::Fold;
use serde::{Deserialize, Serialize};

/// Filters that keep one gene for every eight samples, or as few as they need.
static BASELINES: [&Method; 3] = [&filters::CONSISTENCY, &filters::INFO_GAIN, &filters::RELIEFF];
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

pub(crate) struct StrategyRun {
    pub(crate) selection: Selection,
    /// The guiding pathway's position in the recipe's guide.
    pub(crate) pathway: Option<usize>,
    /// In the samples that the fold holds out.
    pub(crate) accuracy: f64,
}

pub(crate) struct Strategies<'a> {
    pub(crate) recipe: &'a Recipe<'a>,
    pub(crate) guide: Guide,
    /// Each with its name. The searches come first, and then the baselines.
    pub(crate) list: Vec<(Strategy, String)>,
    ga: &'a Ga,
    baselines: [Recipe<'a>; 3],
}

impl<'a> Strategies<'a> {
    /// None unless the recipe asks for the comparison.
    pub(crate) fn of(recipe: &'a Recipe<'a>, samples: usize) -> Option<Self> {
        let PathwayGa { guide, ga, .. } =
            recipe.selector_as::<PathwayGa>().filter(|it| it.compares_strategies)?;
        let mut list = vec![
            (Strategy::Plain, "GA on all genes".into()),
            (Strategy::Filtered, "Pathway filter + GA".into()),
        ];
        let guided =
            |place| (Strategy::Pathway(place), format!("Filter + GA + pathway {}", place + 1));
        list.extend((0..guide.places()).map(guided));
        list.extend(BASELINES.map(|it| (Strategy::Baseline(it.id.into()), it.name.into())));
        let genes = (samples / SAMPLES_A_BASELINE_GENE).max(1);
        let baselines = BASELINES.map(|method| recipe.with_method(method, genes));
        Some(Self { recipe, guide: guide.clone(), list, ga, baselines })
    }

    /// The positions in the guide of the pathways that this view would choose.
    pub(crate) fn chosen(&self, training: &Training, task: Task) -> Vec<usize> {
        let (guide, filtered) = (&self.guide, self.guide.filter(training));
        let ranked =
            guide.rank(&filtered, self.recipe.classifier.tuned(&filtered, task.seed), task);
        guide.choose(&ranked).iter().map(|pathway| pathway.index).collect()
    }

    /// One run for each of `list`.
    pub(crate) fn run(&self, fold: &Fold, task: Task) -> Vec<StrategyRun> {
        let (Self { recipe, ga, .. }, training, seed) = (self, &fold.training, task.seed);
        let filtered = self.guide.filter(training);
        let classifier = recipe.classifier.tuned(&filtered, seed);
        let ranked = self.guide.rank(&filtered, classifier, task);
        let chosen = self.guide.choose(&ranked);
        parallel::times(self.list.len(), |index| {
            let (strategy, task) = (&self.list[index].0, task.named("strategy").at(index));
            let pathway =
                if let Strategy::Pathway(place) = strategy { chosen.get(*place) } else { None };
            let selection = match strategy {
                Strategy::Plain => {
                    let classifier = recipe.classifier.tuned(training, task.seed);
                    ga.evolve(training, &[], classifier, recipe, task)
                }
                Strategy::Filtered | Strategy::Pathway(_) => {
                    let genes = pathway.map_or(&[][..], |it| &it.genes);
                    ga.evolve(&filtered, genes, classifier, recipe, task)
                }
                Strategy::Baseline(_) => {
                    self.baselines[index + BASELINES.len() - self.list.len()].select(training, task)
                }
            };
            let predictor = Predictor::fit(training, &selection.genes, selection.classifier, seed);
            let calls = Confusion::of(&fold.predict(&predictor), training.labels().class_count);
            let pathway = pathway.map(|pathway| pathway.index);
            StrategyRun { selection, pathway, accuracy: calls.accuracy() }
        })
    }
}
