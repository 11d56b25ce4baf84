//! The run in progress, and the last one that finished.

use super::data::Data;
use super::form::Form;
use super::shared::Shared;
use crate::browser;
use crate::engine::{Engine, Task};
use fewgenes::protocol::{Finished, Reply, Request, Restatement};
use fewgenes::report::{Document, Section};
use fewgenes::study::{Plan, RunHistory};
use leptos::prelude::*;

pub const REPORT: &str = "report.html";
/// The downloads that between them keep a result: a study holds both the report and the model.
const KEEPSAKES: [&[&str]; 2] = [&["study.json"], &[REPORT, "model.json"]];

/// What a result or a message was made from.
#[derive(Clone, PartialEq)]
struct Inputs {
    revision: u32,
    plan: Plan,
}

#[derive(Clone, PartialEq)]
struct Last {
    result: Shared<Finished>,
    /// The lineage of files that it belongs with.
    lineage: u32,
    /// The revision of the files that it came from; absent for a saved study.
    revision: Option<u32>,
    plan: Plan,
    /// The document for the plan's prevalence, if that has changed since the run.
    restated: Option<Shared<Document>>,
    /// The names of its downloads that the user has saved.
    saved: Vec<String>,
}

impl Last {
    fn is_unsaved(&self) -> bool {
        let is_saved = |name: &&str| self.saved.iter().any(|saved| saved == name);
        self.revision.is_some() && !KEEPSAKES.iter().any(|names| names.iter().all(is_saved))
    }
}

#[derive(Clone, Copy)]
pub struct Run {
    engine: Engine,
    data: Data,
    form: Form,
    partial: RwSignal<Option<Document>>,
    /// It outlasts a later run that fails or is cancelled.
    last: RwSignal<Option<Last>>,
    /// The last result, if it belongs with the files that are open.
    shown: Memo<Option<Last>>,
    /// A revision of the files, and every run on it so far.
    history: StoredValue<(u32, RunHistory)>,
    /// What the last request came to, if not to a result.
    message: RwSignal<Option<(Inputs, Result<&'static str, String>)>>,
    /// The last result, during a later run too.
    pub result: Memo<Option<Shared<Finished>>>,
    /// The result so far while running, and otherwise the last one.
    pub document: Memo<Option<Document>>,
}

impl Run {
    pub fn new(engine: Engine, data: Data, form: Form) -> Self {
        let (partial, last) = (RwSignal::new(None), RwSignal::new(None::<Last>));
        let shown = Memo::new(move |_| last.get().filter(|last| last.lineage == data.lineage()));
        let result = Memo::new(move |_| shown.read().as_ref().map(|last| last.result.clone()));
        let is_running = Memo::new(move |_| engine.is_doing(Task::Run));
        let restated = Memo::new(move |_| shown.read().as_ref()?.restated.clone());
        let document = Memo::new(move |_| match is_running.get() {
            true => partial.get(),
            false => (restated.get().as_deref().cloned())
                .or_else(|| result.read().as_ref().map(|result| result.document.clone())),
        });
        let (history, message) = (StoredValue::default(), RwSignal::default());
        let run =
            Self { engine, data, form, partial, last, shown, history, message, result, document };
        Effect::new(move || run.follow_prevalence());
        run
    }

    pub fn finished(self) -> Option<Shared<Finished>> {
        self.result.get().filter(|_| !self.engine.is_doing(Task::Run))
    }

    pub fn is_unsaved(self) -> bool {
        self.shown.read().as_ref().is_some_and(Last::is_unsaved)
    }

    /// Whether an unsaved result went out of sight with the files that were just removed.
    pub fn went_with_its_files(self) -> bool {
        let last = self.last.read();
        last.as_ref().is_some_and(|it| it.is_unsaved() && self.data.can_restore(it.lineage))
    }

    /// Downloads one of the result's files, for the prevalence on show.
    pub fn save(self, name: &str) {
        let Some(Last { result, plan, restated, .. }) = self.shown.get_untracked() else { return };
        let own_name = name.to_owned();
        let save = move |content: &str| {
            browser::download(&own_name, content);
            let mut last = self.last.write();
            last.iter_mut().for_each(|last| last.saved.push(own_name.clone()));
        };
        if restated.is_none() {
            return save(result.file(name));
        }
        let (serial, prevalence) = (result.serial, plan.prevalence);
        let asked = Restatement { serial, study: None, prevalence, file: Some(name.into()) };
        self.restate(Task::Export, result, asked, move |reply| {
            if let Reply::File(content) = reply {
                save(&content);
            }
        });
    }

    pub fn is_reopened(self) -> bool {
        self.shown.read().as_ref().is_some_and(|last| last.revision.is_none())
    }

    pub fn is_outdated(self) -> bool {
        let (last, now) = (self.shown.read(), self.inputs());
        let origin = last.as_ref().and_then(|last| Some((last.revision?, &last.plan)));
        origin.is_some_and(|(was, plan)| was != now.revision || !is_same_study(plan, &now.plan))
    }

    /// News or a failure, until the files or the plan change.
    pub fn message(self) -> Option<Result<&'static str, String>> {
        self.message.get().filter(|(inputs, _)| *inputs == self.inputs()).map(|it| it.1)
    }

    fn inputs(self) -> Inputs {
        Inputs { revision: self.data.revision(), plan: self.form.to_run.get() }
    }

    pub fn start(self) {
        let Inputs { revision, plan } = self.inputs();
        let (sources, (counted, history)) = (self.data.sources(), self.history.get_value());
        let history = if counted == revision { history } else { RunHistory::default() };
        let lineage = self.data.lineage();
        self.send(Request::Run { sources, plan: plan.clone(), history }, move |reply| {
            if let Reply::Finished { result, history } = reply {
                self.history.set_value((revision, history));
                self.show(result, lineage, Some(revision), plan.clone());
            }
        });
    }

    pub fn reopen(self, result: Finished, plan: Plan) {
        self.message.set(None);
        self.show(result, self.data.lineage(), None, plan);
    }

    /// Runs a saved study again, to check that it comes out the same.
    pub fn replay(self) {
        let Some(result) = self.finished() else { return };
        let (sources, inputs) = (self.data.sources(), self.inputs());
        self.send(Request::Replay { sources, study: result.study() }, move |_| {
            let news = "The replay gave the same genes, model, predictions and verdict.";
            self.message.set(Some((inputs.clone(), Ok(news))));
        });
    }

    /// The prevalence changes only how the findings are told, so it needs no new run.
    fn follow_prevalence(self) {
        let (Some(last), inputs) = (self.shown.get(), self.inputs()) else { return };
        let prevalence = inputs.plan.prevalence;
        if last.plan.prevalence == prevalence || !is_same_study(&last.plan, &inputs.plan) {
            return;
        }
        let (result, serial) = (last.result.clone(), last.result.serial);
        let asked = Restatement { serial, study: None, prevalence, file: None };
        self.restate(Task::Restate, result.clone(), asked, move |reply| {
            let Reply::Restated(changed) = reply else { return };
            let newest = |old: &Section| {
                changed.sections.iter().find(|new| new.id == old.id).unwrap_or(old).clone()
            };
            let sections = result.document.sections.iter().map(newest).collect();
            if let Some(last) = self.last.write().as_mut().filter(|last| last.result == result) {
                last.restated = Some(Shared::new(Document { sections, ..changed }));
                last.plan.prevalence = prevalence;
            }
        });
    }

    fn restate(
        self,
        task: Task,
        result: Shared<Finished>,
        asked: Restatement,
        on_success: impl Fn(Reply) + Clone + 'static,
    ) {
        self.engine.send(task, Request::Restate(asked.clone()), move |reply| match reply {
            Reply::Forgotten => {
                let asked = Restatement { study: Some(result.study()), ..asked.clone() };
                self.restate(task, result.clone(), asked, on_success.clone());
            }
            Reply::Failed(message) => self.message.set(Some((self.inputs(), Err(message)))),
            success => on_success(success),
        });
    }

    fn send(self, request: Request, on_success: impl Fn(Reply) + 'static) {
        self.partial.set(None);
        self.message.set(None);
        let inputs = self.inputs();
        let tell = move |message| self.message.set(Some((inputs.clone(), message)));
        self.engine.send(Task::Run, request, move |reply| match reply {
            Reply::Partial(document) => self.partial.set(Some(document)),
            Reply::Failed(message) => tell(Err(message)),
            Reply::Cancelled => tell(Ok("Cancelled. Your files and settings are still here.")),
            success => on_success(success),
        });
    }

    fn show(self, result: Finished, lineage: u32, revision: Option<u32>, plan: Plan) {
        let result = Shared::new(result);
        self.last.set(Some(Last {
            result,
            lineage,
            revision,
            plan,
            restated: None,
            saved: Vec::new(),
        }));
    }
}

fn is_same_study(a: &Plan, b: &Plan) -> bool {
    *a == Plan { prevalence: a.prevalence, ..b.clone() }
}
