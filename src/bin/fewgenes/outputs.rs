//! The files that the commands write.

use fewgenes::model::{LockedModel, RESEARCH_USE};
use fewgenes::report::{self, Document, EXPORTS};
use fewgenes::store::{FileError, SavedStudy};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

pub struct Folder(PathBuf);

impl Folder {
    pub fn create(path: &Path) -> crate::Outcome<Self> {
        std::fs::create_dir_all(path).map_err(unwritable(path))?;
        Ok(Self(path.into()))
    }

    pub fn write(&self, name: &str, content: &str) -> crate::Outcome {
        let path = self.0.join(name);
        Ok(std::fs::write(&path, content).map_err(unwritable(&path))?)
    }

    /// Writes every file of a study, and prints its verdict.
    pub fn write_study(&self, study: &SavedStudy, figures: bool) -> crate::Outcome {
        EXPORTS.iter().try_for_each(|export| self.write(export.name, &(export.content)(study)))?;
        let document = report::document(&study.findings);
        if figures {
            self.write_figures(&document)?;
        }
        if let Some(warning) = LockedModel::of(&study.findings).warning() {
            eprintln!("model.json: {warning}");
        }
        eprintln!("The report is {}.", self.0.join("report.html").display());
        print(&format!("{}\n{RESEARCH_USE}\n", document.verdict))
    }

    /// Each figure and table as a file of its own.
    pub fn write_figures(&self, document: &Document) -> crate::Outcome {
        let folder = Self::create(&self.0.join("figures"))?;
        document.files().try_for_each(|(name, content)| folder.write(&name, &content))
    }
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> crate::Outcome {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Reads back a model or a study with its type's `from_json`.
pub fn read<T>(path: &Path, parse: fn(&str, &[u8]) -> Result<T, FileError>) -> crate::Outcome<T> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path)
        .map_err(|error| format!("{name} cannot be read: {error}. Check its path."))?;
    Ok(parse(&name, &bytes)?)
}

fn unwritable(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{} cannot be written: {error}. Choose another --out.", path.display())
}
