//! The run in progress, and the last one that finished.

use crate::engine::{Engine, Task};
use crate::using::Scoring;
use fewgenes::protocol::{Finished, Reply, Request, Sources};
use fewgenes::report::Document;
use fewgenes::study::{Plan, RunHistory};
use leptos::prelude::*;
use std::sync::Arc;

#[derive(Clone)]
struct Last {
    result: Arc<Finished>,
    plan: Plan,
    /// Of the files that it came from; absent for a saved study.
    revision: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Run {
    engine: Engine,
    scoring: Scoring,
    partial: RwSignal<Option<Document>>,
    /// It outlasts a later run that fails or is cancelled.
    last: RwSignal<Option<Last>>,
    /// A revision of the files, and every run on it so far.
    history: StoredValue<(u32, RunHistory)>,
    /// The result so far while running, and otherwise the last one.
    pub document: Memo<Option<Document>>,
    pub is_saved: RwSignal<bool>,
    pub news: RwSignal<Option<&'static str>>,
    pub problem: RwSignal<Option<String>>,
}

impl Run {
    pub fn new(engine: Engine, scoring: Scoring) -> Self {
        let (partial, last) = (RwSignal::new(None), RwSignal::new(None::<Last>));
        let is_running = Memo::new(move |_| engine.is_doing(Task::Run));
        let document = Memo::new(move |_| match is_running.get() {
            true => partial.get(),
            false => last.read().as_ref().map(|last| last.result.document.clone()),
        });
        Self {
            engine,
            scoring,
            partial,
            last,
            history: StoredValue::default(),
            document,
            is_saved: RwSignal::new(true),
            news: RwSignal::default(),
            problem: RwSignal::default(),
        }
    }

    pub fn finished(self) -> Option<Arc<Finished>> {
        let result = Arc::clone(&self.last.read().as_ref()?.result);
        (!self.engine.is_doing(Task::Run)).then_some(result)
    }

    pub fn has_unsaved_work(self) -> bool {
        !self.is_saved.get() || self.engine.is_doing(Task::Run)
    }

    pub fn is_reopened(self) -> bool {
        self.last.read().as_ref().is_some_and(|last| last.revision.is_none())
    }

    pub fn is_outdated_by(self, revision: u32, plan: &Plan) -> bool {
        let last = self.last.read();
        let origin = last.as_ref().and_then(|last| Some((last.revision?, &last.plan)));
        origin.is_some_and(|(was, last)| was != revision || !is_same_study(last, plan))
    }

    pub fn start(self, sources: Sources, plan: Plan) {
        let (revision, (counted, history)) = (sources.revision, self.history.get_value());
        let history = if counted == revision { history } else { RunHistory::default() };
        self.send(Request::Run { sources, plan: plan.clone(), history }, move |reply| {
            if let Reply::Finished { result, history } = reply {
                self.history.set_value((revision, history));
                self.show(result, plan.clone(), Some(revision));
            }
        });
    }

    pub fn reopen(self, result: Finished, plan: Plan) {
        self.clear_messages();
        self.show(result, plan, None);
    }

    /// Runs a saved study again, to check that it comes out the same.
    pub fn replay(self, sources: Sources) {
        let Some(result) = self.finished() else { return };
        self.send(Request::Replay { sources, study: result.study() }, move |_| {
            self.news.set(Some("The replay gave the same genes, model, predictions and verdict."));
        });
    }

    /// The prevalence changes only how the findings are told, so it needs no new run.
    pub fn follow_prevalence(self, plan: Plan) {
        let Some(last) = self.last.get() else { return };
        if last.plan.prevalence == plan.prevalence || !is_same_study(&last.plan, &plan) {
            return;
        }
        let request = Request::Restate { study: last.result.study(), prevalence: plan.prevalence };
        self.engine.send(Task::Restate, request, move |reply| match reply {
            Reply::Study { result, .. } => {
                self.last.set(Some(Last { result: result.into(), plan: plan.clone(), ..last }));
            }
            Reply::Failed(message) => self.problem.set(Some(message)),
            _ => {}
        });
    }

    fn send(self, request: Request, on_success: impl Fn(Reply) + 'static) {
        self.partial.set(None);
        self.clear_messages();
        self.engine.send(Task::Run, request, move |reply| match reply {
            Reply::Partial(document) => self.partial.set(Some(document)),
            Reply::Failed(message) => self.problem.set(Some(message)),
            Reply::Cancelled => {
                self.news.set(Some("Cancelled. Your files and settings are still here."))
            }
            success => on_success(success),
        });
    }

    fn clear_messages(self) {
        self.problem.set(None);
        self.news.set(None);
    }

    fn show(self, result: Finished, plan: Plan, revision: Option<u32>) {
        self.scoring.model.set(Some(result.model.clone()));
        self.last.set(Some(Last { result: result.into(), plan, revision }));
        self.is_saved.set(revision.is_none());
    }
}

fn is_same_study(a: &Plan, b: &Plan) -> bool {
    *a == Plan { prevalence: a.prevalence, ..b.clone() }
}
