//! A method with its settings read: the part of a recipe that chooses genes.

use super::continuous::Counterpart;
use super::{ContinuousSelector, Recipe, RecipeError, Selection};
use crate::classify::Classifier;
use crate::cohort::{Cohort, Continuous, Training};
use crate::knowledge::Source;
use crate::progress::Task;
use std::any::Any;

pub trait Selector: Any + Send + Sync {
    /// The training view has at least one candidate.
    fn select(&self, training: &Training, recipe: &Recipe, task: Task) -> Selection;

    /// What [`Self::select`] does with these settings, for the methods section of a manuscript.
    fn describe(&self, recipe: &Recipe) -> String;

    /// Its counterpart for the time to an event and for a number, if it has one.
    fn continuous(&self) -> Option<&dyn ContinuousSelector> {
        None
    }

    /// What the user fixed by hand that a fold would otherwise have chosen, as a sentence's subject.
    fn fixed_by_hand(&self) -> Option<&'static str> {
        None
    }

    /// Loads the knowledge that it needs, from the cohort's features and gene sets alone.
    fn load(&mut self, _: &Cohort, _: &dyn Source) -> Result<(), RecipeError> {
        Ok(())
    }

    /// The ID of the gene-set collection that guides it.
    fn collection(&self) -> Option<&'static str> {
        None
    }

    /// Whether the search itself picks a number of nearest neighbours.
    fn searches_neighbours(&self, _: Classifier) -> bool {
        false
    }

    /// Refuses work that could not finish. `fits` counts the training sets.
    fn check_cost(&self, _genes: usize, _samples: usize, _fits: usize) -> Result<(), RecipeError> {
        Ok(())
    }

    /// Itself with its gene trees grown once, to serve any labelling of these samples and any
    /// subset of them. None if it needs no trees, or has them.
    fn with_trees(&self, _: &Training, _: Task) -> Option<Box<dyn Selector>> {
        None
    }
}

/// A selector that is only a description and a function.
pub(crate) fn plain(
    description: impl Into<String>,
    select: impl Fn(&Training, &Recipe, Task) -> Selection + Send + Sync + 'static,
) -> Box<Plain> {
    Box::new(Plain { description: description.into(), select: Box::new(select), counterpart: None })
}

/// One that only ranks genes, and keeps as many as it is asked for.
pub(crate) fn ranker(
    description: impl Into<String>,
    rank: impl Fn(&Training, usize) -> Vec<usize> + Send + Sync + 'static,
) -> Box<Plain> {
    plain(description, move |view, recipe, _| Selection::ranked(rank(view, recipe.size()), recipe))
}

pub(crate) struct Plain {
    description: String,
    select: Box<Select>,
    counterpart: Option<Counterpart>,
}

type Select = dyn Fn(&Training, &Recipe, Task) -> Selection + Send + Sync;

impl Plain {
    pub(super) fn also_continuous(
        mut self: Box<Self>,
        descriptions: [String; 2],
        select: impl Fn(&Training<Continuous>, usize) -> Vec<usize> + Send + Sync + 'static,
    ) -> Box<Self> {
        self.counterpart = Some(Counterpart { descriptions, select: Box::new(select) });
        self
    }
}

impl Selector for Plain {
    fn select(&self, training: &Training, recipe: &Recipe, task: Task) -> Selection {
        (self.select)(training, recipe, task)
    }

    fn describe(&self, _: &Recipe) -> String {
        self.description.clone()
    }

    fn continuous(&self) -> Option<&dyn ContinuousSelector> {
        Some(self.counterpart.as_ref()?)
    }
}
