//! The run in progress, and the last one that finished.

use crate::engine::{Engine, Task};
use fewgenes::protocol::{Finished, Reply, Request, Sources};
use fewgenes::report::Document;
use fewgenes::study::{Ledger, Plan};
use leptos::prelude::*;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Run {
    engine: Engine,
    partial: RwSignal<Option<Document>>,
    /// It outlasts a later run that fails or is cancelled.
    last: RwSignal<Option<Arc<Finished>>>,
    /// The revision of the files, and the plan, that `last` came from.
    origin: RwSignal<Option<(u32, Plan)>>,
    /// Every run so far on that revision.
    ledger: StoredValue<Ledger>,
    /// The result so far while running, and otherwise the last one.
    pub document: Memo<Option<Document>>,
    pub is_saved: RwSignal<bool>,
    pub was_cancelled: RwSignal<bool>,
    pub problem: RwSignal<Option<String>>,
}

impl Run {
    pub fn new(engine: Engine) -> Self {
        let (partial, last) = (RwSignal::new(None), RwSignal::new(None::<Arc<Finished>>));
        let is_running = Memo::new(move |_| engine.is_doing(Task::Run));
        let document = Memo::new(move |_| match is_running.get() {
            true => partial.get(),
            false => last.get().map(|last| last.document.clone()),
        });
        Self {
            engine,
            partial,
            last,
            origin: RwSignal::default(),
            ledger: StoredValue::default(),
            document,
            is_saved: RwSignal::new(true),
            was_cancelled: RwSignal::default(),
            problem: RwSignal::default(),
        }
    }

    pub fn finished(self) -> Option<Arc<Finished>> {
        self.last.get().filter(|_| !self.engine.is_doing(Task::Run))
    }

    pub fn has_unsaved_work(self) -> bool {
        !self.is_saved.get() || self.engine.is_doing(Task::Run)
    }

    pub fn came_from_other_than(self, revision: u32, plan: &Plan) -> bool {
        self.origin.read().as_ref().is_some_and(|origin| origin.0 != revision || origin.1 != *plan)
    }

    pub fn start(self, sources: Sources, plan: Plan) {
        let origin = (sources.revision, plan.clone());
        let has_same_files = self.origin.read().as_ref().is_some_and(|last| last.0 == origin.0);
        let ledger = if has_same_files { self.ledger.get_value() } else { Ledger::default() };
        self.partial.set(None);
        self.problem.set(None);
        self.was_cancelled.set(false);
        self.engine.send(
            Task::Run,
            Request::Run { sources, plan, ledger },
            move |reply| match reply {
                Reply::Partial(document) => self.partial.set(Some(document)),
                Reply::Finished { result, ledger } => {
                    self.last.set(Some(Arc::new(result)));
                    self.origin.set(Some(origin.clone()));
                    self.ledger.set_value(ledger);
                    self.is_saved.set(false);
                }
                Reply::Failed(message) => self.problem.set(Some(message)),
                _ => self.was_cancelled.set(true),
            },
        );
    }
}
