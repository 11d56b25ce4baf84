//! Where files go when they arrive: data, an example, new patients, a model or a saved study.

use crate::browser;
use crate::engine::Task;
use crate::session::Session;
use crate::session::example::Example;
use fewgenes::protocol::{Chosen, Reply, Request};
use leptos::prelude::*;
use web_sys::File;

const REPLACE_RESULT: &str =
    "The result on this page has not been saved, and the study will replace it. Open the study?";

/// No format of data is JSON. The worker tells the kind from the content. Those in a folder are
/// other programs' records.
pub fn is_saved(file: &File) -> bool {
    file.name().to_lowercase().ends_with(".json") && !file.name().contains('/')
}

/// The user's own files take the place of an example, once they have been accepted.
pub fn take_files(session: Session, files: Vec<File>) {
    if files.is_empty() || session.is_running() {
        return;
    }
    if let Some(files) = open_among(session, files, session.data.problems) {
        if let Some((_, example)) = session.example().and(session.last_example.get()) {
            session.data.change(|sources| {
                sources.files.retain(|file| !example.contains(file));
                sources.corrections = Default::default();
            });
        }
        session.data.add(files);
    }
}

/// Files that were dropped on no zone are new patients if a model is all that is open.
pub fn take_stray_files(session: Session, files: Vec<File>) {
    let are_patients = session.has_opened_model() && !session.data.has_files();
    if are_patients && !files.is_empty() && !files.iter().any(is_saved) {
        session.scoring.patients.add(files);
    } else {
        take_files(session, files);
    }
}

pub fn open_example(session: Session, example: Example, files: Vec<File>) {
    session.data.clear();
    session.form.set(example.plan());
    session.last_example.set(Some((example, files.iter().cloned().map(Chosen).collect())));
    session.data.add(files);
}

/// Opens a saved file together with the others, or hands them all back if there is none.
pub fn open_among(
    session: Session,
    files: Vec<File>,
    problems: RwSignal<Vec<String>>,
) -> Option<Vec<File>> {
    let (saved, others): (Vec<_>, Vec<_>) = files.into_iter().partition(is_saved);
    match &saved[..] {
        [] => return Some(others),
        [file] => open_saved(session, file.clone(), others, problems),
        _ => problems.set(vec![
            "Several JSON files were chosen. Open one model or saved study at a time.".into(),
        ]),
    }
    None
}

/// The `others` are new patients if it is a model, and the original files if it is a study.
pub fn open_saved(
    session: Session,
    file: File,
    others: Vec<File>,
    problems: RwSignal<Vec<String>>,
) {
    problems.set(Vec::new());
    session.engine.send(Task::Reopen, Request::Reopen(Chosen(file)), move |reply| match reply {
        Reply::Model(model) => {
            session.scoring.open(model);
            if !others.is_empty() {
                session.scoring.patients.add(others.clone());
            }
            browser::go_to("use");
        }
        Reply::Study { result, plan, corrections } => {
            if session.run.is_unsaved() && window().confirm_with_message(REPLACE_RESULT) != Ok(true)
            {
                return;
            }
            // The study's own files take the place of any others.
            if session.example().is_some() || !others.is_empty() {
                session.data.clear();
            }
            session.form.set((*plan).clone());
            session.run.reopen(result, *plan);
            session.data.change(|sources| sources.corrections = corrections);
            session.data.add(others.clone());
            browser::go_to("findings");
        }
        Reply::Failed(message) => problems.set(vec![message]),
        _ => {}
    });
}
