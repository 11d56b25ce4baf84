//! What a method is, and the methods that belong to no paper of their own.

mod continuous;
pub(crate) mod filters;
mod probes;
mod recipe;
pub(crate) mod recommended;
pub(crate) mod regression;
mod selector;
mod settings;
pub(crate) mod tsp;

pub use continuous::ContinuousSelector;
pub(crate) use continuous::Weighting;
pub use recipe::{Fit, MOST_GENES, Recipe, RecipeError, Request};
pub(crate) use recipe::{MOST_PAIRED_SAMPLES, find};
pub use selector::Selector;
pub(crate) use selector::{plain, ranker};
pub(crate) use settings::items;
pub use settings::{Form, SettingCard, SettingKind, Settings};

use crate::classify::{Classifier, Model};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::sync::Arc;

/// The size of a signature, unless the user or the method says otherwise.
pub(crate) const USUAL_GENES: usize = 10;

/// For the searches that cross-validate a classifier on every subset.
pub(crate) const SEARCH_CALIBRATION_FOLDS: usize = 2;

pub struct Method {
    pub id: &'static str,
    pub name: &'static str,
    /// One line on when to use it.
    pub advice: &'static str,
    /// The ID of its default classifier.
    pub classifier: &'static str,
    pub traits: &'static [Trait],
    /// How many inner folds repeat the selection to calibrate probabilities. Searches use fewer.
    pub calibration_folds: usize,
    pub published: Option<PublishedProtocol>,
    /// Reads the method's settings, which also declares them.
    pub configure: fn(&mut Form) -> Box<dyn Selector>,
}

/// What the rest of the program must know of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// Its costliest step ignores the outcome: see [`Selector::with_trees`].
    GrowsTrees,
    /// The method picker shows it at once: it is a default, or the method of one of the papers.
    Featured,
    TakesSeveralOutcomes,
    /// It compares every sample with every other, which limits their number.
    PairsSamples,
}

impl Method {
    pub fn settings(&self) -> Vec<SettingCard> {
        let mut form = Form::default();
        (self.configure)(&mut form);
        form.cards
    }

    /// Whether it predicts the time to an event, and numbers.
    pub fn takes_continuous(&self) -> bool {
        (self.configure)(&mut Form::default()).continuous().is_some()
    }

    pub(crate) fn takes_several_outcomes(&self) -> bool {
        self.traits.contains(&Trait::TakesSeveralOutcomes)
    }
}

/// How a method's paper evaluated it. Each is optimistic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PublishedProtocol {
    /// Raw values; 50 bootstrap resamples, each split in 5 folds.
    BootstrapFolds,
    /// Raw values; genes chosen on all samples, then leave-one-out 3-NN.
    LeaveOneOut,
    /// Raw values; the best ten-fold score that the search itself saw, as in PAFS and clustering.
    SearchScore,
}

/// What a method chose from one training view.
#[derive(Clone, Debug)]
pub struct Selection {
    /// Best first, so that a shorter panel is a prefix.
    pub genes: Vec<usize>,
    /// The recipe's classifier, with any parameters that the method tuned.
    pub classifier: Classifier,
    /// From a method that fits its own, on `genes` as the training view standardises them.
    pub model: Option<Model>,
    /// Subsets scored, cache hits included.
    pub candidates: u64,
    /// What its own views show. The module that made it knows its type.
    pub details: Option<Arc<dyn Any + Send + Sync>>,
}

impl Selection {
    /// The result of a method that scores no subsets and has no view of its own.
    pub(crate) fn ranked(genes: Vec<usize>, recipe: &Recipe) -> Self {
        Self { genes, classifier: recipe.classifier, model: None, candidates: 0, details: None }
    }

    pub(crate) fn with_details(self, details: impl Any + Send + Sync) -> Self {
        Self { details: Some(Arc::new(details)), ..self }
    }
}
