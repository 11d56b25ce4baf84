//! The folder of `--out`. It never loses an input, and never holds parts of two results.

use super::Outcome;
use std::fs::{self, File};
use std::io::{self, Cursor, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub struct Folder {
    pub path: PathBuf,
    /// The files that have the same name in every result. The last is the last to appear.
    pub names: Vec<String>,
    /// Where figures and tables go, whose names vary: a folder of their own, beside other files.
    figures: PathBuf,
    with_figures: bool,
    /// Lists the figures that this command last wrote, so that no file of the user's is removed.
    list: PathBuf,
    inputs: Vec<PathBuf>,
}

impl Folder {
    /// Refuses now what would otherwise fail after the work is done.
    pub fn open(
        path: &Path,
        command: &str,
        names: &[&str],
        with_figures: bool,
        inputs: &[PathBuf],
    ) -> Outcome<Self> {
        fs::create_dir_all(path)
            .and_then(|()| tempfile::tempfile_in(path))
            .map_err(unwritable(path))?;
        let figures = path.join(if names.is_empty() { "" } else { "figures" });
        if with_figures && figures.exists() && !figures.is_dir() {
            return Err(unwritable(&figures)(ErrorKind::NotADirectory.into()).into());
        }
        let folder = Self {
            path: path.into(),
            names: names.iter().map(|&name| name.into()).collect(),
            list: figures.join(format!(".fewgenes-{command}")),
            figures,
            with_figures,
            inputs: inputs.iter().filter_map(|input| input.canonicalize().ok()).collect(),
        };
        folder.earlier_files().iter().try_for_each(|file| folder.may_replace(file))?;
        Ok(folder)
    }

    /// What an earlier result may have left, with the file that marks it as whole first.
    fn earlier_files(&self) -> Vec<PathBuf> {
        let listed = fs::read_to_string(&self.list).unwrap_or_default();
        let figures =
            listed.lines().filter_map(|name| Some(self.figures.join(Path::new(name).file_name()?)));
        let named = self.names.iter().rev().map(|name| self.path.join(name));
        named.chain(figures).chain([self.list.clone()]).collect()
    }

    fn may_replace(&self, file: &Path) -> Outcome {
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
        figures: impl IntoIterator<Item = (String, String)>,
    ) -> Outcome {
        let figures = if self.with_figures { Vec::from_iter(figures) } else { vec![] };
        let mut made: Vec<(PathBuf, Box<dyn Read>)> = Vec::new();
        if !figures.is_empty() {
            fs::create_dir_all(&self.figures).map_err(unwritable(&self.figures))?;
            let list = figures.iter().fold(String::new(), |list, (name, _)| list + name + "\n");
            made.push((self.list.clone(), Box::new(Cursor::new(list))));
        }
        for (name, content) in figures {
            made.push((self.figures.join(name), Box::new(Cursor::new(content))));
        }
        // Making these is slow, so they wait in nameless files, which an interruption cannot leave.
        for (name, content) in files {
            let file = self.path.join(name);
            let mut nameless = tempfile::tempfile_in(&self.path).map_err(unwritable(&file))?;
            nameless
                .write_all(content.as_ref())
                .and(nameless.rewind())
                .map_err(unwritable(&file))?;
            made.push((file, Box::new(nameless)));
        }
        let aside = tempfile::tempdir_in(&self.path).map_err(unwritable(&self.path))?;
        let draft = |number: usize| aside.path().join(number.to_string());
        for (number, (file, content)) in made.iter_mut().enumerate() {
            self.may_replace(file)?;
            let copy = |mut draft| io::copy(content, &mut draft);
            File::create(draft(number)).and_then(copy).map_err(unwritable(file))?;
        }
        for file in self.earlier_files().iter().filter(|file| file.symlink_metadata().is_ok()) {
            fs::remove_file(file).map_err(unwritable(file))?;
        }
        for (number, (file, _)) in made.iter().enumerate() {
            fs::rename(draft(number), file).map_err(unwritable(file))?;
        }
        Ok(())
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{} cannot be written: {error}. Choose another --out.", path.display())
}
