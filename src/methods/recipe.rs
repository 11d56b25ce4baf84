//! A method with everything that the user chose for it, checked and ready to run on any fold.

use super::probes::Probes;
use super::{Form, Method, Selection, Selector, Settings, Trait, USUAL_GENES};
use crate::classify::{Aim, CLASSIFIERS, Calibration, Classifier, ClassifierChoice};
use crate::cohort::{Cohort, Feature, OutcomeKind, Training};
use crate::knowledge::{KnowledgeError, Source};
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::resample::{Split, cross_validation};
use crate::stats::parallel;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::sync::Arc;

/// The largest signature that can be asked for.
pub const MOST_GENES: usize = 500;
/// Calibration uses about this many samples over all its folds at most: in a large cohort, a model
/// on two thirds of the samples is already like the one on all.
const CALIBRATION_SAMPLES: usize = 2000;
const MOST_CONTINUOUS_CALIBRATION_FOLDS: usize = 5;
/// Keeps a table of all pairs of samples within 100 MB.
pub(crate) const MOST_PAIRED_SAMPLES: usize = 5000;

/// A method as the user asks for it. What is absent takes its default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub method: Option<String>,
    pub classifier: Option<String>,
    /// A cap on the signature's size.
    pub genes: Option<usize>,
    /// Whether to keep fewer genes than that, where fewer do as well.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub smallest_panel: bool,
    pub settings: Settings,
}

#[derive(Debug, thiserror::Error)]
pub enum RecipeError {
    #[error("There is no {kind} “{name}”. {}.", if known.is_empty() { "This method has none".into() } else { format!("Choose from: {}", known.join(", ")) })]
    Unknown { kind: &'static str, name: String, known: Vec<String> },
    #[error("The setting “{key}” is “{value}”, but must be {expected}.")]
    BadSetting { key: String, value: String, expected: String },
    #[error("A signature has from 1 to {MOST_GENES} genes, not {0}.")]
    Genes(usize),
    #[error(
        "A vote of gene pairs needs at least 2 genes. Allow more, or choose another classifier."
    )]
    NoPair,
    #[error(
        "{method} needs genes that belong to a pathway, and no feature here is in {collection}. \
         Add an annotation file that gives each feature's gene symbol or Entrez ID, or choose a \
         method that needs no pathways, such as Recommended."
    )]
    NoKnownGenes { method: &'static str, collection: &'static str },
    #[error(
        "No pathway of {collection} with a measured gene has the ID or name “{name}”. Copy one from the pathway table, or leave the field empty."
    )]
    NoPathway { name: String, collection: &'static str },
    /// A whole message, which names the setting that would make the work fit.
    #[error("{0}")]
    TooCostly(String),
    #[error(transparent)]
    Knowledge(#[from] KnowledgeError),
}

#[derive(Clone)]
pub struct Recipe<'a> {
    pub method: &'static Method,
    pub classifier: Classifier,
    /// The user's cap on the signature's size.
    pub genes: Option<usize>,
    pub smallest_panel: bool,
    /// What the threshold between two classes is set for.
    pub aim: Aim,
    pub selector: Arc<dyn Selector>,
    /// For naming genes in a method's details.
    pub features: &'a [Feature],
    pub(crate) probes: Probes,
    settings: Settings,
    choice: &'static ClassifierChoice,
}

/// A recipe's result on one training view.
pub struct Fit {
    pub selection: Selection,
    pub predictor: Predictor,
}

impl<'a> Recipe<'a> {
    pub(crate) fn new(
        method: &'static Method,
        request: &Request,
        cohort: &'a Cohort,
        source: &dyn Source,
    ) -> Result<Self, RecipeError> {
        let choice = find(
            "classifier",
            CLASSIFIERS,
            |c| c.id,
            request.classifier.as_deref().unwrap_or(method.classifier),
        )?;
        if let Some(genes) = request.genes.filter(|genes| !(1..=MOST_GENES).contains(genes)) {
            return Err(RecipeError::Genes(genes));
        }
        if choice.classifier == Classifier::Pairs && request.genes == Some(1) {
            return Err(RecipeError::NoPair);
        }
        let mut form = Form::new(&request.settings);
        let mut selector = (method.configure)(&mut form);
        let settings = form.finish()?;
        selector.load(cohort, source)?;
        Ok(Self {
            method,
            classifier: choice.classifier,
            genes: request.genes,
            smallest_panel: request.smallest_panel,
            aim: Aim::default(),
            selector: selector.into(),
            features: &cohort.features,
            probes: Probes::of(&cohort.features),
            settings,
            choice,
        })
    }

    /// The same classifier behind another method, at that method's defaults.
    pub(crate) fn with_method(&self, method: &'static Method, genes: usize) -> Self {
        let selector = (method.configure)(&mut Form::default()).into();
        Self { method, selector, genes: Some(genes), settings: Settings::new(), ..self.clone() }
    }

    pub(crate) fn aiming_at(self, aim: Aim) -> Self {
        Self { aim, ..self }
    }

    pub(crate) fn selector_as<S: Selector>(&self) -> Option<&S> {
        (&*self.selector as &dyn Any).downcast_ref()
    }

    /// See [`Selector::with_trees`].
    pub(crate) fn with_trees(&self, training: &Training, task: Task) -> Option<Self> {
        Some(Self { selector: self.selector.with_trees(training, task)?.into(), ..self.clone() })
    }

    /// The request with its method, classifier and every setting spelled out.
    pub fn request(&self) -> Request {
        Request {
            method: Some(self.method.id.into()),
            classifier: Some(self.choice.id.into()),
            genes: self.genes,
            smallest_panel: self.smallest_panel,
            settings: self.settings.clone(),
        }
    }

    /// Each setting that is not at its default, as `key=value`.
    pub(crate) fn changed_settings(&self) -> impl Iterator<Item = String> {
        self.method.settings().into_iter().filter_map(|card| {
            let value = self.settings.get(&card.key).filter(|&value| *value != card.default)?;
            Some(format!("{}={value}", card.key))
        })
    }

    pub(crate) fn classifier_name(&self) -> &'static str {
        match self.classifier {
            Classifier::Neighbours(_) if self.selector.searches_neighbours(self.classifier) => {
                "Nearest neighbours"
            }
            _ => self.choice.name,
        }
    }

    /// The name of its method or classifier, if that needs a table of all pairs of samples.
    pub(crate) fn pairwise_part(&self) -> Option<&'static str> {
        match self.classifier {
            Classifier::SvmGrid(_) | Classifier::Neighbours(_) | Classifier::MlKnn => {
                Some(self.choice.name)
            }
            _ if self.selector.searches_neighbours(self.classifier) => Some(self.method.name),
            _ => self.method.traits.contains(&Trait::PairsSamples).then_some(self.method.name),
        }
    }

    /// How many genes a ranking method keeps.
    pub fn size(&self) -> usize {
        self.genes.unwrap_or(USUAL_GENES)
    }

    pub fn select(&self, training: &Training, task: Task) -> Selection {
        if training.candidates().is_empty() {
            return Selection::ranked(vec![], self);
        }
        let mut selection = self.selector.select(&self.probes.best_of_each(training), self, task);
        if selection.model.is_none() {
            self.probes.drop_repeats(&mut selection.genes);
        }
        let classifier = selection.classifier.tuned_on(training, &selection.genes, task.seed);
        task.watcher.note_selection();
        Selection { classifier, ..selection }
    }

    /// Enough to call classes and rank samples, at a fraction of the cost of [`Self::fit`].
    pub fn fit_uncalibrated(&self, training: &Training, task: Task) -> Fit {
        let selection = self.select(training, task);
        let predictor = match selection.model.clone() {
            Some(model) => Predictor::of(training, &selection.genes, model),
            None => Predictor::fit(training, &selection.genes, selection.classifier, task.seed),
        };
        Fit { selection, predictor }
    }

    /// How many inner folds calibrate a fit on this many samples.
    pub(crate) fn calibration_folds(&self, kind: OutcomeKind, samples: usize) -> usize {
        let folds = self.method.calibration_folds.min((CALIBRATION_SAMPLES / samples).max(3));
        if kind.is_classes() { folds } else { folds.min(MOST_CONTINUOUS_CALIBRATION_FOLDS) }
    }

    /// Calibrates on inner folds that each repeat the selection, since genes flatter the samples
    /// that they were chosen on.
    pub fn fit(&self, training: &Training, task: Task) -> Fit {
        if let Some(grown) = self.with_trees(training, task) {
            return grown.fit(training, task);
        }
        let (whole_task, task) = (task, task.named("calibration"));
        let folds = self.calibration_folds(OutcomeKind::Classes, training.samples());
        let splits = cross_validation(training.labels(), folds, 1, task.seed);
        let parts = Split::sum_parts(&splits, training.profiles(), training.labels());
        let unseen = |place: usize| {
            let Split { fold, train, test, .. } = &splits[place];
            let inner =
                training.subset(train).with_moments(parts.as_ref().map(|it| it.without(place)));
            let inner = self.fit_uncalibrated(&inner, task.at(*fold));
            let score = |&s: &usize| (s, inner.predictor.scores(training.profiles()[s]));
            (test.iter().map(score).collect::<Vec<_>>(), inner.selection.candidates)
        };
        let (mut fit, (scores, candidates)): (Fit, (Vec<_>, Vec<u64>)) = rayon::join(
            || self.fit_uncalibrated(training, whole_task),
            || parallel::times(splits.len(), unseen).into_iter().unzip(),
        );
        fit.selection.candidates += candidates.iter().sum::<u64>();
        if !fit.selection.genes.is_empty() {
            let outcomes = training.labels().each_outcome().zip(fit.predictor.calibrations_mut());
            for (outcome, (labels, calibration)) in outcomes.enumerate() {
                let classes = outcome * labels.class_count..(outcome + 1) * labels.class_count;
                let own = |(sample, scores): &(usize, Vec<f64>)| {
                    (labels.classes()[*sample], scores[classes.clone()].to_vec())
                };
                let unseen: Vec<_> = scores.iter().flatten().map(own).collect();
                *calibration = Calibration::fit(&labels.counts(), &unseen);
                calibration.cutoff = self.aim.cutoff(&unseen);
            }
        }
        // The slope holds in the labelled samples and in everyone alike; only the priors differ.
        if let Some(shares) = training.labels().shares_despite_censoring() {
            fit.predictor.calibrations_mut()[0].priors = shares;
        }
        fit
    }
}

pub(crate) fn find<T>(
    kind: &'static str,
    items: &'static [T],
    id: fn(&T) -> &'static str,
    name: &str,
) -> Result<&'static T, RecipeError> {
    let unknown = || RecipeError::Unknown {
        kind,
        name: name.into(),
        known: items.iter().map(|it| id(it).into()).collect(),
    };
    items.iter().find(|item| id(item).eq_ignore_ascii_case(name.trim())).ok_or_else(unknown)
}
