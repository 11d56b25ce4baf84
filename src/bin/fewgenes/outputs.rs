//! The files of a study: writing them, and reading one back.

use crate::folder::Folder;
use crate::terminal::{note, print, say};
use fewgenes::model::{LockedModel, RESEARCH_USE};
use fewgenes::report::{self, EXPORTS};
use fewgenes::store::{FileKind, SavedStudy};
use std::path::{Path, PathBuf};

const REPORT: &str = EXPORTS[0].name;

/// The folder of a study. One that is replayed into its own folder stays there as it is.
pub fn open(
    path: &Path,
    with_figures: bool,
    inputs: &[PathBuf],
    replayed: Option<&Path>,
) -> crate::Outcome<Folder> {
    let study = FileKind::Study.file_name();
    let own = path.join(study).canonicalize().ok();
    let is_in_place = own.is_some() && own == replayed.and_then(|it| it.canonicalize().ok());
    let mut names: Vec<&str> = EXPORTS.iter().map(|export| export.name).collect();
    names.retain(|&name| !(is_in_place && name == study));
    let inputs = &[inputs, replayed.map(PathBuf::from).as_slice()].concat();
    Folder::open(path, "run", &names, with_figures, inputs)
}

/// Writes every file of a study, and prints its verdict.
pub fn write(folder: &Folder, study: &SavedStudy) -> crate::Outcome {
    let document = report::document(&study.findings);
    // Each is made only when the one before has been written, since two of them can be large.
    let exports =
        EXPORTS.iter().filter(|export| folder.names.iter().any(|name| name == export.name));
    let files = exports.filter_map(|export| {
        let content =
            if export.name == REPORT { report::html(&document) } else { (export.content)(study) };
        let reason = FileKind::why_not_to_save(&content);
        reason.iter().for_each(|reason| say(format!("{} was not written. {reason}", export.name)));
        reason.is_none().then_some((export.name, content))
    });
    folder.replace(files, document.files())?;
    report::losses(&study.findings.results.data).iter().for_each(note);
    if let Some(warning) = LockedModel::lock(&study.findings).warning() {
        say(format!("model.json: {warning}"));
    }
    say(format!("The report is {}.", folder.path.join(REPORT).display()));
    print(&format!("{}\n{RESEARCH_USE}\n", document.verdict))
}

/// Reads a model, a study or a signature with its type's own function.
pub fn read<T, E: std::error::Error + 'static>(
    path: &Path,
    parse: fn(&str, &[u8]) -> Result<T, E>,
) -> crate::Outcome<T> {
    let name = path.display().to_string();
    let unreadable = |error| format!("{name} cannot be read: {error}. Check its path.");
    let file = std::fs::File::open(path).map_err(unreadable)?;
    FileKind::check_size(&name, file.metadata().map_err(unreadable)?.len())?;
    Ok(parse(&name, &FileKind::read_bytes(file).map_err(unreadable)?)?)
}
