//! The model in use, the new patients, and their scores.

use crate::data::Data;
use crate::engine::{Engine, Task};
use fewgenes::cohort::Question;
use fewgenes::protocol::{Download, OpenModel, Reply, Request, Slot};
use fewgenes::report::Document;
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Scoring {
    /// The one last found or opened.
    pub model: RwSignal<Option<OpenModel>>,
    pub patients: Data,
    /// Where the new patients' true classes are, for an external validation.
    pub truth: RwSignal<Option<Question>>,
    pub scores: RwSignal<Option<(Document, Vec<Download>)>>,
    pub problem: RwSignal<Option<String>>,
}

impl Scoring {
    /// The scores follow every change of the model, the patients or the truth.
    pub fn new(engine: Engine) -> Self {
        let scoring = Self {
            model: RwSignal::default(),
            patients: Data::new(engine, Slot::NewPatients),
            truth: RwSignal::default(),
            scores: RwSignal::default(),
            problem: RwSignal::default(),
        };
        Effect::new(move || scoring.truth.set(scoring.namesake_of_outcome()));
        Effect::new(move || scoring.score(engine));
        scoring
    }

    /// A column with the name of the model's outcome is taken to hold the truth.
    fn namesake_of_outcome(self) -> Option<Question> {
        let (model, summary) = (self.model.read(), self.patients.summary.read());
        let (outcome, columns) = (
            &model.as_ref().filter(|it| !it.has_several_outcomes)?.outcome,
            &summary.as_ref()?.columns,
        );
        let column =
            columns.iter().find(|it| it.name.eq_ignore_ascii_case(outcome) && it.distinct > 0)?;
        Some(Question { outcome: column.name.clone(), ..Question::default() })
    }

    fn score(self, engine: Engine) {
        self.scores.set(None);
        self.problem.set(None);
        let has_patients = self.patients.summary.read().is_some();
        let (Some(model), true) = (self.model.get(), has_patients) else {
            return engine.cancel(Task::Predict);
        };
        let sources = self.patients.sources.get_untracked();
        let request = Request::Predict { sources, model: model.json, truth: self.truth.get() };
        engine.send(Task::Predict, request, move |reply| match reply {
            Reply::Predicted { document, downloads } => {
                self.scores.set(Some((document, downloads)))
            }
            Reply::Failed(message) => self.problem.set(Some(message)),
            _ => {}
        });
    }
}
