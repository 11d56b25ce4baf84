//! The folder of `--out`. It never loses an input, and never holds parts of two results.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// What one command may write.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub command: &'static str,
    /// The files that have the same name in every result. The last is the last to appear.
    pub names: &'a [&'a str],
    /// Where its figures and tables go, whose names vary.
    pub figures: &'static str,
    pub with_figures: bool,
}

impl<'a> Contents<'a> {
    pub fn new(command: &'static str, names: &'a [&'a str], with_figures: bool) -> Self {
        Self { command, names, figures: "figures", with_figures }
    }
}

pub struct Folder {
    path: PathBuf,
    names: Vec<String>,
    figures: PathBuf,
    /// Lists the figures that this command last wrote, so that no file of the user's is removed.
    list: PathBuf,
    inputs: Vec<PathBuf>,
}

impl Folder {
    /// Refuses now what would otherwise fail after the work is done.
    pub fn open(path: &Path, contents: Contents, inputs: &[PathBuf]) -> crate::Outcome<Self> {
        fs::create_dir_all(path)
            .and_then(|()| tempfile::tempfile_in(path))
            .map_err(unwritable(path))?;
        let figures = path.join(contents.figures);
        if contents.with_figures && figures.exists() && !figures.is_dir() {
            return Err(unwritable(&figures)(ErrorKind::NotADirectory.into()).into());
        }
        let folder = Self {
            path: path.into(),
            names: contents.names.iter().map(|&name| name.into()).collect(),
            list: figures.join(format!(".fewgenes-{}", contents.command)),
            figures,
            inputs: inputs.iter().filter_map(|input| input.canonicalize().ok()).collect(),
        };
        folder.earlier_files().iter().try_for_each(|file| folder.may_replace(file))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What an earlier result may have left, with the file that marks it as whole first.
    fn earlier_files(&self) -> Vec<PathBuf> {
        let listed = fs::read_to_string(&self.list).unwrap_or_default();
        let figures =
            listed.lines().filter_map(|name| Some(self.figures.join(Path::new(name).file_name()?)));
        let named = self.names.iter().rev().map(|name| self.path.join(name));
        named.chain(figures).chain([self.list.clone()]).collect()
    }

    fn may_replace(&self, file: &Path) -> crate::Outcome {
        if file.is_dir() {
            return Err(unwritable(file)(ErrorKind::IsADirectory.into()).into());
        }
        if file.canonicalize().is_ok_and(|file| self.inputs.contains(&file)) {
            let file = file.display();
            return Err(format!("{file} is one of the input files, and a result would replace it. Choose another --out, or move the file.").into());
        }
        Ok(())
    }

    /// Puts this result in place of the earlier one. Everything is written aside first, and the old
    /// files go before any new one comes, so an interruption leaves no file cut short and no mixture.
    pub fn replace<'n>(
        &self,
        files: impl IntoIterator<Item = (&'n str, impl AsRef<[u8]>)>,
        figures: Vec<(String, String)>,
    ) -> crate::Outcome {
        let aside = tempfile::tempdir_in(&self.path).map_err(unwritable(&self.path))?;
        let draft = |number: usize| aside.path().join(number.to_string());
        let mut written = Vec::new();
        let mut write = |file: PathBuf, content: &[u8]| -> crate::Outcome {
            self.may_replace(&file)?;
            fs::write(draft(written.len()), content).map_err(unwritable(&file))?;
            written.push(file);
            Ok(())
        };
        if !figures.is_empty() {
            fs::create_dir_all(&self.figures).map_err(unwritable(&self.figures))?;
            let list = figures.iter().fold(String::new(), |list, (name, _)| list + name + "\n");
            write(self.list.clone(), list.as_bytes())?;
        }
        for (name, content) in figures {
            write(self.figures.join(name), content.as_bytes())?;
        }
        for (name, content) in files {
            write(self.path.join(name), content.as_ref())?;
        }
        for file in self.earlier_files().iter().filter(|file| file.symlink_metadata().is_ok()) {
            fs::remove_file(file).map_err(unwritable(file))?;
        }
        for (number, file) in written.iter().enumerate() {
            fs::rename(draft(number), file).map_err(unwritable(file))?;
        }
        Ok(())
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{} cannot be written: {error}. Choose another --out.", path.display())
}
