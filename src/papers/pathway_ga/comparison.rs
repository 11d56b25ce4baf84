//! The pathway paper's study: its strategies side by side on identical splits.

use super::protocol::in_bootstrap_folds;
use super::strategies::{Strategies, Strategy, StrategyRun};
use crate::cohort::{Feature, Training};
use crate::measure::{Stability, selection_frequencies};
use crate::progress::{Cancelled, Stage, Task};
use crate::resample::Split;
use crate::stats::significance::{BlockAnova, bonferroni, corrected_resampled_t};
use crate::stats::summary::{argmax, mean, ratio, variance};
use crate::validate::Experiment;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const SHOWN_GENES: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StrategyComparison {
    /// The first is the plain GA.
    pub strategies: Vec<StrategyResult>,
    /// Each pathway that guided a run, whatever its place among the chosen.
    #[serde(default)]
    pub pathways: Vec<PathwayResult>,
    /// The two-way ANOVA of the published protocol. Held-out folds overlap, so they have none.
    pub anova_p_value: Option<f64>,
    /// Subsets scored.
    pub candidates: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StrategyResult {
    pub strategy: Strategy,
    pub name: String,
    /// The ID and name of the pathway that guided it most often. Held out, each fold picks its own.
    pub pathway: Option<(String, String)>,
    /// The share of runs that this pathway guided.
    pub pathway_runs: f64,
    /// The share of selected genes that were in their run's pathway.
    pub share_in_pathway: Option<f64>,
    pub accuracy: f64,
    /// Between repeats or resamples.
    pub deviation: f64,
    pub stability: Stability,
    /// Against the plain GA, with Bonferroni's correction: an ANOVA contrast under the published
    /// protocol, and the corrected resampled t-test held out.
    pub p_value: Option<f64>,
    /// The most selected, first.
    pub genes: Vec<GeneShare>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathwayResult {
    pub id: String,
    /// The share of folds that chose it, and its mean accuracy in those.
    pub folds: f64,
    pub accuracy: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GeneShare {
    pub feature: Feature,
    pub frequency: f64,
    pub membership: Membership,
    /// The class with the highest mean.
    pub highest_in: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Membership {
    ThisPathway,
    AnotherChosen,
    None,
}

/// By repeat, fold and strategy.
type Runs = Vec<Vec<Vec<StrategyRun>>>;

impl StrategyComparison {
    /// Each fold ranks and chooses the pathways from its own training samples.
    pub(crate) fn held_out(
        experiment: Experiment,
        splits: &[Split],
        strategies: &Strategies,
        task: Task,
    ) -> Result<Self, Cancelled> {
        let stage = Stage::begin("Comparing the strategies", splits.len(), task.watcher);
        let mut folds = experiment
            .in_folds(splits, &stage, task, |fold, task| strategies.run(fold, task))?
            .into_iter();
        let repeats = splits.chunk_by(|a, b| a.repeat == b.repeat);
        let runs: Runs =
            repeats.map(|repeat| folds.by_ref().take(repeat.len()).collect()).collect();
        let test_share =
            mean(splits.iter().map(|split| split.test.len() as f64 / split.train.len() as f64));
        let test = |strategy: usize| {
            let gains: Vec<f64> = runs
                .iter()
                .flatten()
                .map(|fold| fold[strategy].accuracy - fold[0].accuracy)
                .collect();
            corrected_resampled_t(&gains, test_share)
        };
        Ok(experiment.on_all(|all| summarise(strategies, &runs, &all.training, test)))
    }

    /// The pathways are chosen once, on all samples, as in the paper.
    pub(crate) fn published(
        experiment: Experiment,
        mut strategies: Strategies,
        task: Task,
    ) -> Result<Self, Cancelled> {
        experiment.on_all(|all| {
            strategies.guide.named = strategies.chosen(&all.training, task);
            let stage = "Comparing the strategies as published";
            let runs = in_bootstrap_folds(experiment, stage, task, |fold, task| {
                strategies.run(fold, task)
            })?;
            let table: Vec<Vec<f64>> =
                (0..strategies.list.len()).map(|s| repeat_accuracies(&runs, s)).collect();
            let anova = BlockAnova::of(&table);
            let compared = summarise(&strategies, &runs, &all.training, |s| anova.contrast(s, 0));
            Ok(Self { anova_p_value: Some(anova.p_value()), ..compared })
        })
    }
}

fn repeat_accuracies(runs: &Runs, strategy: usize) -> Vec<f64> {
    runs.iter().map(|folds| mean(folds.iter().map(|fold| fold[strategy].accuracy))).collect()
}

fn summarise(
    strategies: &Strategies,
    runs: &Runs,
    all: &Training,
    test: impl Fn(usize) -> f64,
) -> StrategyComparison {
    let (pathways, count) = (&strategies.guide.pathways, strategies.list.len());
    let holds =
        |pathway: usize, gene: &usize| pathways[pathway].features.binary_search(gene).is_ok();
    let runs_of = |strategy: usize| runs.iter().flatten().map(move |fold| &fold[strategy]);
    let usual_pathway = |strategy: usize| {
        let guides: Vec<&[usize]> = runs_of(strategy).map(|run| run.pathway.as_slice()).collect();
        selection_frequencies(&guides).first().copied()
    };
    let usual: Vec<Option<(usize, f64)>> = (0..count).map(usual_pathway).collect();

    let result = |(index, (strategy, name)): (usize, &(Strategy, String))| {
        let lists: Vec<&[usize]> =
            runs_of(index).map(|run| run.selection.genes.as_slice()).collect();
        let inside = |run: &StrategyRun| {
            run.selection.genes.iter().filter(|g| run.pathway.is_some_and(|p| holds(p, g))).count()
        };
        let (inside, selected) = (
            runs_of(index).map(inside).sum::<usize>(),
            lists.iter().map(|list| list.len()).sum::<usize>(),
        );
        let gene_share = |(gene, frequency): (usize, f64)| {
            let member = |usual: &Option<(usize, f64)>| {
                usual.is_some_and(|(pathway, _)| holds(pathway, &gene))
            };
            let membership = match (member(&usual[index]), usual.iter().any(member)) {
                (true, _) => Membership::ThisPathway,
                (false, true) => Membership::AnotherChosen,
                (false, false) => Membership::None,
            };
            let means: Vec<f64> =
                all.moments().means.iter().map(|means| means[gene].into()).collect();
            GeneShare {
                feature: strategies.recipe.features[gene].clone(),
                frequency,
                membership,
                highest_in: argmax(&means),
            }
        };
        let accuracies = repeat_accuracies(runs, index);
        StrategyResult {
            strategy: strategy.clone(),
            name: name.clone(),
            pathway: usual[index]
                .map(|(pathway, _)| (pathways[pathway].id.clone(), pathways[pathway].name.clone())),
            pathway_runs: usual[index].map_or(0.0, |(_, share)| share),
            share_in_pathway: usual[index].map(|_| ratio(inside as f64, selected as f64)),
            deviation: variance(&accuracies).sqrt(),
            accuracy: mean(accuracies),
            stability: Stability::of(&lists, all.candidates().len()),
            p_value: (index > 0).then(|| bonferroni(test(index), count - 1)),
            genes: selection_frequencies(&lists)
                .into_iter()
                .take(SHOWN_GENES)
                .map(gene_share)
                .collect(),
        }
    };
    let mut guided = BTreeMap::<usize, Vec<f64>>::new();
    for run in runs.iter().flatten().flatten() {
        if let Some(pathway) = run.pathway {
            guided.entry(pathway).or_default().push(run.accuracy);
        }
    }
    let of_pathway = |(pathway, accuracies): (usize, Vec<f64>)| PathwayResult {
        id: pathways[pathway].id.clone(),
        folds: accuracies.len() as f64 / runs_of(0).count() as f64,
        accuracy: mean(accuracies),
    };
    StrategyComparison {
        pathways: guided.into_iter().map(of_pathway).collect(),
        strategies: strategies.list.iter().enumerate().map(result).collect(),
        anova_p_value: None,
        candidates: runs.iter().flatten().flatten().map(|run| run.selection.candidates).sum(),
    }
}
