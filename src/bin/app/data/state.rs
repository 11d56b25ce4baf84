//! The files that are loaded, and what the worker made of them.

use crate::engine::{Engine, Task};
use fewgenes::dataset::Summary;
use fewgenes::protocol::{Chosen, Reply, Request, Slot, Sources};
use leptos::prelude::*;
use web_sys::File;

#[derive(Clone, Copy)]
pub struct Data {
    engine: Engine,
    slot: Slot,
    /// Changes only when the worker has accepted the change, so a bad file loses nothing.
    pub sources: RwSignal<Sources, LocalStorage>,
    /// What is being opened. Files dropped meanwhile are added to this.
    pending: StoredValue<Option<Sources>, LocalStorage>,
    pub summary: RwSignal<Option<Summary>>,
    /// What must still be added before the files make a cohort.
    pub lacking: RwSignal<Option<String>>,
    pub problems: RwSignal<Vec<String>>,
}

impl Data {
    pub fn new(engine: Engine, slot: Slot) -> Self {
        Self {
            engine,
            slot,
            sources: RwSignal::new_local(Sources::default()),
            pending: StoredValue::new_local(None),
            summary: RwSignal::default(),
            lacking: RwSignal::default(),
            problems: RwSignal::default(),
        }
    }

    pub fn task(self) -> Task {
        Task::Open(self.slot)
    }

    pub fn has_files(self) -> bool {
        !self.sources.read().files.is_empty()
    }

    pub fn clear(self) {
        self.change(|sources| *sources = Sources::default());
    }

    /// A file takes the place of an earlier one of its name.
    pub fn add(self, files: Vec<File>) {
        self.change(|sources| {
            sources.files.retain(|old| files.iter().all(|new| new.name() != old.0.name()));
            sources.files.extend(files.into_iter().map(Chosen));
        });
    }

    pub fn remove(self, file: &Chosen) {
        self.change(|sources| {
            sources.files.retain(|other| other != file);
            sources.corrections.files.remove(&file.0.name());
        });
    }

    /// Opens the files again with a change to them or to their corrections.
    pub fn change(self, edit: impl FnOnce(&mut Sources)) {
        let mut sources = self.pending.get_value().unwrap_or_else(|| self.sources.get_untracked());
        edit(&mut sources);
        self.problems.set(Vec::new());
        self.open(sources);
    }

    fn open(self, sources: Sources) {
        let sources = sources.revised(self.slot);
        self.pending.set_value(Some(sources.clone()));
        self.engine.send(self.task(), Request::Open(sources.clone()), move |reply| {
            self.pending.set_value(None);
            match reply {
                Reply::Opened(summary) => self.accept(&sources, Some(summary), None),
                Reply::Incomplete(lack) => self.accept(&sources, None, Some(lack)),
                Reply::BadFile { name, message } => {
                    self.problems.write().push(message);
                    self.open_without(&name, sources.clone());
                }
                Reply::Failed(message) => self.problems.write().push(message),
                _ => {}
            }
        });
    }

    fn accept(self, sources: &Sources, summary: Option<Summary>, lacking: Option<String>) {
        self.sources.set(sources.clone());
        self.summary.set(summary);
        self.lacking.set(lacking.filter(|_| !sources.files.is_empty()));
    }

    /// Goes on with the good files that were dropped together with a bad one.
    fn open_without(self, bad: &str, mut sources: Sources) {
        let loaded = self.sources.get_untracked().files;
        let is_new = |file: &Chosen| !loaded.contains(file);
        let Some(at) = sources.files.iter().position(|file| is_new(file) && file.0.name() == bad)
        else {
            return;
        };
        sources.files.remove(at);
        if sources.files.iter().any(is_new) {
            sources.files.extend(loaded.into_iter().filter(|file| file.0.name() == bad));
            self.open(sources);
        }
    }
}
