//! Running a method on the time to an event, or on a number.

use super::{Fit, Recipe, Selection};
use crate::classify::Classifier;
use crate::cohort::{Continuous, OutcomeKind, Training};
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::resample::{Split, cross_validation};
use crate::select::continuous::plain_weights;
use crate::stats::parallel;

/// How the genes of a risk score or of a predicted number are weighted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weighting {
    Ridge,
    Cox,
    ScoreTests,
}

impl Weighting {
    /// For survival, a method whose classifier is a regression gets Cox regression.
    pub(crate) fn new(kind: OutcomeKind, like: Classifier) -> Self {
        match (kind, like) {
            (OutcomeKind::Survival, Classifier::Logistic) => Self::Cox,
            (OutcomeKind::Survival, _) => Self::ScoreTests,
            _ => Self::Ridge,
        }
    }
}

/// The part of a method that takes such an outcome.
pub trait ContinuousSelector: Send + Sync {
    /// The training view has at least one candidate.
    fn select(&self, training: &Training<Continuous>, recipe: &Recipe, task: Task) -> Selection;

    /// As [`Selector::describe`](super::Selector::describe).
    fn describe(&self, recipe: &Recipe, kind: OutcomeKind) -> String;
}

/// A function from a training view and a size to genes.
pub(super) struct Counterpart {
    /// For survival, and for a number.
    pub descriptions: [String; 2],
    pub select: Box<Ranker>,
}

type Ranker = dyn Fn(&Training<Continuous>, usize) -> Vec<usize> + Send + Sync;

impl ContinuousSelector for Counterpart {
    fn select(&self, training: &Training<Continuous>, recipe: &Recipe, _: Task) -> Selection {
        Selection::ranked((self.select)(training, recipe.size()), recipe)
    }

    fn describe(&self, _: &Recipe, kind: OutcomeKind) -> String {
        self.descriptions[usize::from(kind == OutcomeKind::Number)].clone()
    }
}

impl Predictor {
    /// Not yet calibrated on unseen samples.
    pub(crate) fn fit_continuous(
        training: &Training<Continuous>,
        genes: &[usize],
        like: Classifier,
    ) -> Self {
        let weighting = Weighting::new(training.outcome().response.kind(), like);
        if weighting != Weighting::ScoreTests || genes.is_empty() {
            return Self::regressed(training, genes);
        }
        let panel = training.panel(genes);
        let per_unit = plain_weights(training, genes).into_iter().zip(&panel.scaling);
        Self::weighted(
            &panel,
            genes,
            per_unit.map(|(weight, it)| weight * f64::from(it.deviation)).collect(),
        )
    }
}

impl Recipe<'_> {
    /// What its method does with an outcome of this kind.
    pub(crate) fn description(&self, kind: OutcomeKind) -> String {
        match self.selector.continuous().filter(|_| !kind.is_classes()) {
            Some(selector) => selector.describe(self, kind),
            None => format!("{} {}", self.selector.describe(self), self.classifier.describe()),
        }
    }

    /// The name of what weights its genes for an outcome of this kind.
    pub(crate) fn model_name(&self, kind: OutcomeKind) -> &'static str {
        match Weighting::new(kind, self.classifier) {
            _ if kind.is_classes() => self.classifier_name(),
            Weighting::Ridge => "Ridge regression",
            Weighting::Cox => "Ridge Cox regression",
            Weighting::ScoreTests => "Score-test weights",
        }
    }

    /// Several probes of one gene take one place: where a second is chosen, the search runs again
    /// with only the first of each chosen gene's probes on offer.
    fn select_continuous(&self, training: &Training<Continuous>, task: Task) -> Selection {
        let Some(selector) =
            self.selector.continuous().filter(|_| !training.candidates().is_empty())
        else {
            return Selection::ranked(vec![], self);
        };
        let selection = selector.select(training, self, task);
        let is_repeat = |probe: &usize| {
            let symbol = &self.features[*probe].symbol;
            let first = selection.genes.iter().find(|&&it| self.features[it].symbol == *symbol);
            symbol.is_some() && first.is_some_and(|first| first != probe)
        };
        if !selection.genes.iter().any(is_repeat) {
            return selection;
        }
        let offered = training.candidates().iter().copied().filter(|it| !is_repeat(it)).collect();
        self.select_continuous(&training.clone().with_candidates(offered), task)
    }

    /// Enough to rank samples.
    pub(crate) fn fit_continuous_uncalibrated(
        &self,
        training: &Training<Continuous>,
        task: Task,
    ) -> Fit {
        let selection = self.select_continuous(training, task);
        task.watcher.note_selection();
        let predictor = Predictor::fit_continuous(training, &selection.genes, selection.classifier);
        Fit { selection, predictor }
    }

    /// Calibrates on inner folds that each repeat the selection, since genes flatter the samples
    /// that they were chosen on.
    pub(crate) fn fit_continuous(&self, training: &Training<Continuous>, task: Task) -> Fit {
        let mut fit = self.fit_continuous_uncalibrated(training, task);
        let task = task.named("calibration");
        let folds =
            self.calibration_folds(training.outcome().response.kind(), training.profiles().len());
        let splits = cross_validation(training.outcome(), folds, 1, task.seed);
        let inner = |split: &Split| {
            self.fit_continuous_uncalibrated(&training.subset(&split.train), task.at(split.fold))
        };
        let mut unseen = vec![0.0; training.profiles().len()];
        for (split, inner) in splits.iter().zip(parallel::map(&splits, inner)) {
            for &sample in &split.test {
                unseen[sample] = inner.predictor.scores(training.profiles()[sample])[1];
            }
            fit.selection.candidates += inner.selection.candidates;
        }
        fit.predictor.calibrate_continuous(training.outcome(), &unseen);
        fit
    }
}
