//! The files that are loaded, and what the worker made of them.

use crate::engine::{Engine, Task};
use fewgenes::dataset::Summary;
use fewgenes::formats::{Corrections, FileCorrections, FileReport};
use fewgenes::protocol::{Chosen, Reply, Request, Slot, Sources};
use leptos::prelude::*;
use web_sys::File;

/// Files that were refused, kept so that a correction can be tried on them.
struct Refused {
    sources: Sources,
    reports: Vec<FileReport>,
    /// The file, sheet or archive member at fault.
    part: String,
}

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
    reports: RwSignal<Vec<FileReport>>,
    refused: RwSignal<Option<Refused>, LocalStorage>,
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
            reports: RwSignal::default(),
            refused: RwSignal::new_local(None),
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
            files.iter().for_each(|file| forget(sources, &file.name()));
            sources.files.extend(files.into_iter().map(Chosen));
        });
    }

    pub fn remove(self, file: &Chosen) {
        self.change(|sources| forget(sources, &file.0.name()));
    }

    /// What was made of each file, in the refused attempt if there is one.
    pub fn reports(self) -> Vec<FileReport> {
        self.refused.read().as_ref().map_or_else(|| self.reports.get(), |it| it.reports.clone())
    }

    pub fn part_at_fault(self) -> Option<String> {
        self.refused.read().as_ref().map(|refused| refused.part.clone())
    }

    pub fn corrections_of(self, part: &str) -> FileCorrections {
        let of =
            |sources: &Sources| sources.corrections.files.get(part).cloned().unwrap_or_default();
        self.refused.read().as_ref().map_or_else(|| self.sources.with(of), |it| of(&it.sources))
    }

    /// Tries the files on show again, refused or not.
    pub fn correct(self, edit: impl FnOnce(&mut Corrections)) {
        let refused = self.refused.read_untracked().as_ref().map(|it| it.sources.clone());
        let mut sources = refused.unwrap_or_else(|| self.latest());
        edit(&mut sources.corrections);
        sources.corrections.files.retain(|_, file| *file != FileCorrections::default());
        self.problems.set(Vec::new());
        self.open(sources);
    }

    fn latest(self) -> Sources {
        self.pending.get_value().unwrap_or_else(|| self.sources.get_untracked())
    }

    /// Opens the files again with a change to them or to their corrections.
    pub fn change(self, edit: impl FnOnce(&mut Sources)) {
        let mut sources = self.latest();
        edit(&mut sources);
        self.refused.set(None);
        self.problems.set(Vec::new());
        self.open(sources);
    }

    fn open(self, sources: Sources) {
        let sources = sources.revised(self.slot);
        self.pending.set_value(Some(sources.clone()));
        self.engine.send(self.task(), Request::Open(sources.clone()), move |reply| {
            self.pending.set_value(None);
            match reply {
                Reply::Opened(summary) => {
                    self.accept(&sources, summary.files.clone(), Some(summary), None)
                }
                Reply::Incomplete { lack, files } => self.accept(&sources, files, None, Some(lack)),
                Reply::BadFile { name, message, files } => {
                    if self.problems.read_untracked().is_empty() {
                        self.keep_refused(&sources, files, &message);
                    }
                    self.problems.write().push(message);
                    self.open_without(&name, sources.clone());
                }
                Reply::Failed(message) => self.problems.write().push(message),
                _ => {}
            }
        });
    }

    /// A message starts with the name of the part at fault, which can be corrected if it is a table.
    fn keep_refused(self, sources: &Sources, reports: Vec<FileReport>, message: &str) {
        let named = reports.iter().filter(|report| message.starts_with(&report.name));
        let part = named.max_by_key(|report| report.name.len()).map(|report| report.name.clone());
        self.refused.set(part.map(|part| Refused { sources: sources.clone(), reports, part }));
    }

    fn accept(
        self,
        sources: &Sources,
        reports: Vec<FileReport>,
        summary: Option<Summary>,
        lacking: Option<String>,
    ) {
        if self.problems.read_untracked().is_empty() {
            self.refused.set(None);
        }
        self.reports.set(reports);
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

/// Takes out a file, if it is there, with the corrections to it, its parts and the samples.
fn forget(sources: &mut Sources, name: &str) {
    if let Some(at) = sources.files.iter().position(|file| file.0.name() == name) {
        sources.files.remove(at);
        sources.corrections.without.clear();
        sources.corrections.files.retain(|part, _| part.split('/').next() != Some(name));
    }
}
