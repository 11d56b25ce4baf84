//! The folder that a command writes its results into.

use fewgenes::report::{self, Document};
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

    /// With `figures`, each figure and table also becomes a file of its own.
    pub fn write_report(&self, name: &str, document: &Document, figures: bool) -> crate::Outcome {
        self.write(name, &report::html(document))?;
        if figures {
            let folder = Self::create(&self.0.join("figures"))?;
            document.files().try_for_each(|(name, content)| folder.write(&name, &content))?;
        }
        Ok(())
    }
}

fn unwritable(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{} cannot be written: {error}. Choose another --out.", path.display())
}
