//! The files of a study: writing them, and reading one back.

use crate::folder::{Contents, Folder};
use crate::terminal::{note, print, say};
use fewgenes::model::{LockedModel, RESEARCH_USE};
use fewgenes::report::{self, EXPORTS};
use fewgenes::store::{FileKind, SavedStudy};
use std::path::{Path, PathBuf};

pub struct StudyFolder {
    folder: Folder,
    names: Vec<&'static str>,
    with_figures: bool,
}

impl StudyFolder {
    /// A study that is replayed into its own folder stays there as it is.
    pub fn open(
        path: &Path,
        with_figures: bool,
        inputs: &[PathBuf],
        replayed: Option<&Path>,
    ) -> crate::Outcome<Self> {
        let study = FileKind::Study.file_name();
        let own = path.join(study).canonicalize().ok();
        let is_in_place = own.is_some() && own == replayed.and_then(|it| it.canonicalize().ok());
        let mut names: Vec<&str> = EXPORTS.iter().map(|export| export.name).collect();
        names.retain(|&name| !(is_in_place && name == study));
        let inputs = &[inputs, replayed.map(PathBuf::from).as_slice()].concat();
        let contents = Contents::new("run", &names, with_figures);
        Ok(Self { folder: Folder::open(path, contents, inputs)?, names, with_figures })
    }

    /// Writes every file of a study, and prints its verdict.
    pub fn write(&self, study: &SavedStudy) -> crate::Outcome {
        // Each is made only when the one before has been written, since two of them can be large.
        let exports = EXPORTS.iter().filter(|export| self.names.contains(&export.name));
        let files = exports.filter_map(|export| {
            let content = (export.content)(study);
            let reason = FileKind::why_not_to_save(&content);
            reason
                .iter()
                .for_each(|reason| say(format!("{} was not written. {reason}", export.name)));
            reason.is_none().then_some((export.name, content))
        });
        let document = report::document(&study.findings);
        let figures = if self.with_figures { document.files().collect() } else { vec![] };
        self.folder.replace(files, figures)?;
        report::losses(&study.findings.results.data).iter().for_each(note);
        if let Some(warning) = LockedModel::lock(&study.findings).warning() {
            say(format!("model.json: {warning}"));
        }
        say(format!("The report is {}.", self.folder.path().join("report.html").display()));
        print(&format!("{}\n{RESEARCH_USE}\n", document.verdict))
    }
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
