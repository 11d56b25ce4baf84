//! The model in use, the new patients, and their scores.

use super::answer::Answer;
use super::data::Data;
use super::run::Run;
use super::shared::Shared;
use crate::browser;
use crate::engine::{Engine, Task};
use fewgenes::cohort::{OutcomeKind, Question};
use fewgenes::dataset::Summary;
use fewgenes::protocol::{Finished, NewScores, OpenModel, Reply, Request, Slot};
use leptos::prelude::*;

/// A model from a file, and the result that was on show when it was opened.
type Opened = (Shared<OpenModel>, Option<Shared<Finished>>);
/// A model, and a revision of the new patients' files.
type Subject = (Shared<OpenModel>, u32);

#[derive(Clone, Copy)]
pub struct Scoring {
    run: Run,
    opened: RwSignal<Option<Opened>>,
    /// The model that was opened, unless a result has been found since; or else the result's.
    pub model: Memo<Option<Shared<OpenModel>>>,
    pub patients: Data,
    /// The truth that the user chose, and for which model and lineage of files.
    chosen_truth: RwSignal<Option<(Subject, Option<Question>)>>,
    /// Where the new patients' true outcomes are, for an external validation.
    pub truth: Memo<Option<Question>>,
    /// The time that the user chose for a survival model's probabilities.
    pub time: RwSignal<Option<f64>>,
    pub scores: Memo<Option<Result<Shared<NewScores>, String>>>,
    saved: RwSignal<Option<Shared<NewScores>>>,
    /// A model that was calibrated here, until it is saved.
    unsaved_model: RwSignal<Option<Shared<OpenModel>>>,
}

impl Scoring {
    pub fn new(engine: Engine, run: Run) -> Self {
        let (opened, patients) =
            (RwSignal::new(None::<Opened>), Data::new(engine, Slot::NewPatients));
        let found = Memo::new(move |_| run.result.get().map(|it| Shared::new(it.model.clone())));
        let model = Memo::new(move |_| {
            let result = run.result.get();
            let opened = opened.get().filter(|(_, beside)| result.is_none() || *beside == result);
            opened.map(|(model, _)| model).or_else(|| found.get())
        });
        let chosen_truth = RwSignal::new(None::<(Subject, Option<Question>)>);
        let truth = Memo::new(move |_| {
            let (subject, summary) = ((model.get()?, patients.lineage()), patients.summary.get()?);
            let exists =
                |truth: &Question| summary.columns.iter().any(|it| it.name == truth.outcome().name);
            let chosen = chosen_truth.get().filter(|it| it.0 == subject && it.1.iter().all(exists));
            chosen.map_or_else(|| namesake_of_outcome(&subject.0, &summary), |(_, truth)| truth)
        });
        let time = RwSignal::new(None::<f64>);
        let scores = Answer::follow(
            engine,
            Task::Predict,
            move || {
                patients.summary.read().as_ref()?;
                let model = model.get()?;
                let time = time.get().filter(|_| model.kind == OutcomeKind::Survival);
                Some((model, patients.revision(), truth.get(), time))
            },
            move |(model, _, truth, time)| Request::Predict {
                sources: patients.sources(),
                model: model.json.clone(),
                truth,
                time,
            },
            |reply| if let Reply::Predicted(it) = reply { Some(Shared::new(it)) } else { None },
        );
        let (scores, saved) = (Memo::new(move |_| scores.get()), RwSignal::default());
        Self {
            run,
            opened,
            model,
            patients,
            chosen_truth,
            truth,
            time,
            scores,
            saved,
            unsaved_model: RwSignal::default(),
        }
    }

    pub fn open(self, model: OpenModel) {
        self.opened.set(Some((Shared::new(model), self.run.result.get_untracked())));
    }

    /// The patients that it was calibrated on are cleared, since they cannot test it.
    pub fn open_calibrated(self, model: OpenModel) {
        self.open(model);
        self.unsaved_model.set(self.model.get_untracked());
        self.patients.clear();
    }

    pub fn save_model(self, name: &str, content: &str) {
        browser::download(name, content);
        self.unsaved_model.set(None);
    }

    /// Whether a result is on show whose model is not the one in use.
    pub fn passes_over_result(self) -> bool {
        let (opened, result) = (self.opened.read(), self.run.result.get());
        result.is_some() && opened.as_ref().is_some_and(|(_, beside)| *beside == result)
    }

    pub fn use_model_of_result(self) {
        self.opened.set(None);
    }

    pub fn set_truth(self, truth: Option<Question>) {
        let subject = self.model.get().map(|model| (model, self.patients.lineage()));
        self.chosen_truth.set(subject.map(|subject| (subject, truth)));
    }

    pub fn scored(self) -> Option<Shared<NewScores>> {
        self.scores.get()?.ok()
    }

    pub fn save(self, name: &str, content: &str) {
        browser::download(name, content);
        self.saved.set(self.scored());
    }

    pub fn is_unsaved(self) -> bool {
        self.scored().is_some_and(|scores| self.saved.get() != Some(scores))
            || self.unsaved_model.get().is_some_and(|model| self.model.get() == Some(model))
    }
}

/// A column with the name of the model's outcome is taken to hold the truth.
fn namesake_of_outcome(model: &OpenModel, summary: &Summary) -> Option<Question> {
    let mut columns = summary.columns.iter().filter(|it| it.distinct > 0);
    let column = columns.find(|it| it.name.eq_ignore_ascii_case(&model.outcome))?;
    let truth = Question::about(&column.name);
    (model.kind != OutcomeKind::Labels).then_some(truth)
}
