//! The files that are loaded, and what the worker made of them.

use crate::browser;
use crate::engine::{Engine, Task};
use fewgenes::dataset::Summary;
use fewgenes::formats::{Corrections, FileCorrections, FileReport};
use fewgenes::protocol::{Chosen, Reply, Request, Slot, Sources};
use leptos::prelude::*;
use std::collections::HashSet;
use web_sys::File;

/// The files as they were last accepted.
#[derive(Clone, Default)]
struct Loaded {
    /// Names one cohort's files through all corrections, until none of them is left.
    lineage: u32,
    attempt: Attempt,
    reports: Vec<FileReport>,
    /// What must still be added or mended before the files make a cohort.
    lacking: Option<String>,
}

/// A change to the files that the worker is trying.
#[derive(Clone, Default)]
struct Attempt {
    sources: Sources,
    /// Names among the samples to leave out that no sample of these files has.
    strays: Vec<String>,
    /// A file can always be taken away, even if the rest no longer make a cohort.
    is_removal: bool,
}

/// Files that were refused, kept so that a correction can be tried on them.
struct Refused {
    attempt: Attempt,
    reports: Vec<FileReport>,
    /// The file, sheet or archive member at fault.
    part: String,
}

/// Files that were just added, of which some have the names of earlier ones.
#[derive(Clone)]
struct Namesakes {
    before: Sources,
    files: Vec<File>,
    are_kept: bool,
}

#[derive(Clone, Copy)]
pub struct Data {
    engine: Engine,
    slot: Slot,
    /// Changes only when the worker has accepted the change, so a bad file loses nothing.
    loaded: RwSignal<Loaded, LocalStorage>,
    pub summary: RwSignal<Option<Summary>>,
    /// What is being opened. Files dropped meanwhile are added to this.
    pending: StoredValue<Option<Attempt>, LocalStorage>,
    pub problems: RwSignal<Vec<String>>,
    refused: RwSignal<Option<Refused>, LocalStorage>,
    /// What there was before the last file was removed.
    removed: RwSignal<Option<(Loaded, Option<Summary>)>, LocalStorage>,
    namesakes: RwSignal<Option<Namesakes>, LocalStorage>,
}

impl Attempt {
    /// The sources as the user gave them, with the names that matched no sample.
    fn as_given(&self) -> Sources {
        let mut sources = self.sources.clone();
        sources.corrections.without.extend(self.strays.iter().cloned());
        sources
    }
}

impl Data {
    pub fn new(engine: Engine, slot: Slot) -> Self {
        Self {
            engine,
            slot,
            loaded: RwSignal::new_local(Loaded::default()),
            summary: RwSignal::default(),
            pending: StoredValue::new_local(None),
            problems: RwSignal::default(),
            refused: RwSignal::new_local(None),
            removed: RwSignal::new_local(None),
            namesakes: RwSignal::new_local(None),
        }
    }

    /// A part of the summary, which is empty while there is none.
    pub fn summarised<T: Clone + Default + PartialEq + Send + Sync + 'static>(
        self,
        part: fn(&Summary) -> &T,
    ) -> Memo<T> {
        Memo::new(move |_| self.summary.read().as_ref().map(part).cloned().unwrap_or_default())
    }

    pub fn task(self) -> Task {
        Task::Open(self.slot)
    }

    pub fn sources(self) -> Sources {
        self.loaded.read().attempt.sources.clone()
    }

    /// Changes with every change to the files or their corrections.
    pub fn revision(self) -> u32 {
        self.loaded.read().attempt.sources.revision
    }

    /// Changes when the last of a cohort's files goes. Settings and results belong to one lineage.
    pub fn lineage(self) -> u32 {
        self.loaded.read().lineage
    }

    pub fn has_files(self) -> bool {
        !self.loaded.read().attempt.sources.files.is_empty()
    }

    pub fn lacking(self) -> Option<String> {
        self.loaded.read().lacking.clone()
    }

    /// Names among the samples to leave out that no sample has.
    pub fn strays(self) -> Vec<String> {
        self.loaded.read().attempt.strays.clone()
    }

    pub fn clear(self) {
        let before = (self.loaded.get_untracked(), self.summary.get_untracked());
        let sources = Sources::default().revised(self.slot);
        self.forget_attempts();
        self.pending.set_value(None);
        // The worker has nothing to read, but it lets go of the matrix.
        self.engine.send(self.task(), Request::Open(sources.clone()), drop);
        let (lineage, attempt) = (sources.revision, Attempt { sources, ..Attempt::default() });
        self.loaded.set(Loaded { lineage, attempt, ..Loaded::default() });
        self.summary.set(None);
        self.removed.set(Some(before));
    }

    pub fn can_restore(self, lineage: u32) -> bool {
        self.removed.read().as_ref().is_some_and(|(loaded, _)| loaded.lineage == lineage)
    }

    /// Undoes `clear`. The worker reads the files again when it next needs them.
    pub fn restore(self) {
        let Some((loaded, summary)) = self.removed.write().take() else { return };
        self.forget_attempts();
        self.loaded.set(loaded);
        self.summary.set(summary);
    }

    /// A file takes the place of an earlier one of its name, as when it has been mended. Several
    /// that all differ from their namesakes are more likely another cohort, and join them.
    pub fn add(self, files: Vec<File>) {
        let before = self.latest();
        let namesake = |file: &File| {
            Some((
                before.files.iter().find(|it| it.0.name() == file.name())?.0.clone(),
                file.clone(),
            ))
        };
        let pairs: Vec<(File, File)> = files.iter().filter_map(namesake).collect();
        let is_same = |(old, new): &(File, File)| {
            old.size() == new.size() && old.last_modified() == new.last_modified()
        };
        let differ =
            !pairs.iter().any(is_same) && pairs.iter().any(|(old, new)| old.size() != new.size());
        let are_kept = differ && pairs.len() > 1 && matches!(self.slot, Slot::Training);
        let added = Namesakes { before, files, are_kept };
        self.place(&added);
        self.namesakes.set((!pairs.iter().all(is_same)).then_some(added));
    }

    /// Whether earlier files were kept beside the last ones, if those had their names.
    pub fn kept_namesakes(self) -> Option<bool> {
        self.namesakes.read().as_ref().map(|it| it.are_kept)
    }

    /// Adds the last files the other way: beside their namesakes, or in their place.
    pub fn reconsider_namesakes(self) {
        let Some(added) = self.namesakes.get_untracked() else { return };
        let added = Namesakes { are_kept: !added.are_kept, ..added };
        self.place(&added);
        self.namesakes.set(Some(added));
    }

    fn place(self, added: &Namesakes) {
        self.change(|sources| {
            sources.clone_from(&added.before);
            added
                .files
                .iter()
                .filter(|_| !added.are_kept)
                .for_each(|file| forget(sources, &file.name()));
            let mut taken: HashSet<String> = sources.files.iter().map(|it| it.0.name()).collect();
            for file in &added.files {
                let own = file.name();
                let mut names =
                    [own.clone()].into_iter().chain((2..).map(|copy| numbered(&own, copy)));
                let name =
                    names.find(|name| taken.insert(name.clone())).filter(|name| *name != own);
                sources.files.push(Chosen(
                    name.map_or_else(|| file.clone(), |name| browser::renamed(file, &name)),
                ));
            }
        });
    }

    pub fn remove(self, file: &Chosen) {
        let mut sources = self.latest();
        forget(&mut sources, &file.0.name());
        // These may name cohorts, columns and values that are no longer there.
        let Corrections { cohorts, same_columns, same_levels, .. } = &mut sources.corrections;
        (*cohorts, *same_columns, *same_levels) = Default::default();
        if sources.files.is_empty() {
            return self.clear();
        }
        self.forget_attempts();
        self.open(Attempt { sources, strays: Vec::new(), is_removal: true });
    }

    /// What was made of each file, in the refused attempt if there is one.
    pub fn reports(self) -> Vec<FileReport> {
        let refused = self.refused.read();
        refused.as_ref().map_or_else(|| self.loaded.read().reports.clone(), |it| it.reports.clone())
    }

    pub fn part_at_fault(self) -> Option<String> {
        self.refused.read().as_ref().map(|refused| refused.part.clone())
    }

    pub fn corrections_of(self, part: &str) -> FileCorrections {
        let refused = self.refused.read().as_ref().map(|it| it.attempt.sources.clone());
        refused.unwrap_or_else(|| self.sources()).corrections.files.remove(part).unwrap_or_default()
    }

    /// Tries the files on show again, refused or not.
    pub fn correct(self, edit: impl FnOnce(&mut Corrections)) {
        let refused = self.refused.read_untracked().as_ref().map(|it| it.attempt.as_given());
        let mut sources = refused.unwrap_or_else(|| self.latest());
        edit(&mut sources.corrections);
        sources.corrections.files.retain(|_, file| *file != FileCorrections::default());
        sources.corrections.cohorts.retain(|_, cohort| *cohort != Default::default());
        sources.corrections.same_levels.retain(|_, levels| !levels.is_empty());
        self.namesakes.set(None);
        self.problems.set(Vec::new());
        self.open(Attempt { sources, strays: Vec::new(), is_removal: false });
    }

    /// Opens the files again with a change to them or to their corrections.
    pub fn change(self, edit: impl FnOnce(&mut Sources)) {
        let mut sources = self.latest();
        edit(&mut sources);
        self.forget_attempts();
        self.open(Attempt { sources, strays: Vec::new(), is_removal: false });
    }

    fn latest(self) -> Sources {
        self.pending.get_value().unwrap_or(self.loaded.get_untracked().attempt).as_given()
    }

    fn forget_attempts(self) {
        self.namesakes.set(None);
        self.refused.set(None);
        self.problems.set(Vec::new());
    }

    fn open(self, attempt: Attempt) {
        let attempt = Attempt { sources: attempt.sources.revised(self.slot), ..attempt };
        self.pending.set_value(Some(attempt.clone()));
        self.engine.send(self.task(), Request::Open(attempt.sources.clone()), move |reply| {
            self.pending.set_value(None);
            let attempt = attempt.clone();
            match reply {
                Reply::Opened(summary) => self.accept(attempt, summary.files.clone(), Ok(summary)),
                Reply::Incomplete { lack, files } => self.accept(attempt, files, Err(lack)),
                Reply::UnknownSamples(strays) => {
                    let mut sources = attempt.sources;
                    sources.corrections.without.retain(|name| !strays.contains(name));
                    self.open(Attempt { sources, strays, ..attempt });
                }
                Reply::BadFile { message, files, .. } if attempt.is_removal => {
                    self.accept(attempt, files, Err(message));
                }
                Reply::Failed(message) if attempt.is_removal => {
                    self.accept(attempt, Vec::new(), Err(message));
                }
                Reply::BadFile { name, message, files } => {
                    if self.problems.read_untracked().is_empty() {
                        self.keep_refused(attempt.clone(), files, &message);
                    }
                    self.problems.write().push(message);
                    self.open_without(&name, attempt);
                }
                Reply::Failed(message) => self.problems.write().push(message),
                _ => {}
            }
        });
    }

    /// A message starts with the name of the part at fault, which can be corrected if it is a table.
    fn keep_refused(self, attempt: Attempt, reports: Vec<FileReport>, message: &str) {
        let named = reports.iter().filter(|report| message.starts_with(&report.name));
        let part = named.max_by_key(|report| report.name.len()).map(|report| report.name.clone());
        self.refused.set(part.map(|part| Refused { attempt, reports, part }));
    }

    fn accept(self, attempt: Attempt, reports: Vec<FileReport>, cohort: Result<Summary, String>) {
        if self.problems.read_untracked().is_empty() {
            self.refused.set(None);
        }
        let (sources, before) = (&attempt.sources, self.loaded.get_untracked());
        let earlier = before.attempt.sources.files;
        let is_kept = |old: &Chosen| sources.files.iter().any(|it| it.0.name() == old.0.name());
        let continues = earlier.is_empty() || earlier.iter().any(is_kept);
        let lineage = if continues { before.lineage } else { sources.revision };
        let lacking = cohort.as_ref().err().filter(|_| !sources.files.is_empty()).cloned();
        self.loaded.set(Loaded { lineage, attempt, reports, lacking });
        self.summary.set(cohort.ok());
        self.removed.set(None);
    }

    /// Goes on with the good files that were dropped together with a bad one.
    fn open_without(self, bad: &str, mut attempt: Attempt) {
        let (loaded, files) = (untrack(|| self.sources()).files, &mut attempt.sources.files);
        let is_new = |file: &Chosen| !loaded.contains(file);
        let Some(at) = files.iter().position(|file| is_new(file) && file.0.name() == bad) else {
            return;
        };
        files.remove(at);
        if files.iter().any(is_new) {
            files.extend(loaded.into_iter().filter(|file| file.0.name() == bad));
            self.open(attempt);
        }
    }
}

/// Takes out a file, if it is there, with the corrections to it and to its parts.
fn forget(sources: &mut Sources, name: &str) {
    if let Some(at) = sources.files.iter().position(|file| file.0.name() == name) {
        sources.files.remove(at);
        sources
            .corrections
            .files
            .retain(|part, _| part != name && !part.starts_with(&format!("{name}/")));
    }
}

/// As in `samples (2).tsv`. The reader pairs files by this number when nothing else tells.
fn numbered(name: &str, copy: u32) -> String {
    let start = name.rfind('/').unwrap_or(0);
    let (stem, endings) =
        name.split_at(name[start..].find('.').map_or(name.len(), |dot| start + dot));
    format!("{stem} ({copy}){endings}")
}
