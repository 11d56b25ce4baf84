//! Running a method on the time to an event, or on a number.

use super::{Recipe, Selection};
use crate::classify::Classifier;
use crate::cohort::{Continuous, OutcomeKind, Training};
use crate::progress::Task;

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
    pub(crate) fn select_continuous(
        &self,
        training: &Training<Continuous>,
        task: Task,
    ) -> Selection {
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
}
