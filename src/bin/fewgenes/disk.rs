//! The files and folders that a command names, as inputs.

use fewgenes::formats::Input;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

pub struct OnDisk {
    pub place: PathBuf,
    /// From the nearest folder that holds all the files, so that it is the same on any computer.
    path: String,
    name: String,
    from_folder: bool,
}

/// The files that are named, and all that are in the named folders. A file is called by the last
/// part of its path, unless another file shares it.
pub fn list(given: &[PathBuf]) -> Result<Vec<OnDisk>, String> {
    let mut places = Vec::new();
    for path in given {
        let (name, before) = (path.display(), places.len());
        if path.is_dir() {
            walk(path, &mut places).map_err(|cause| {
                format!("{name}: the folder cannot be read ({cause}). Check that you may open it.")
            })?;
            places
                .get(before)
                .ok_or(format!("{name} is a folder with no files. Name the files of the study."))?;
        } else if path == Path::new("-") || path.exists() && !path.is_file() {
            return Err(format!(
                "{name} is a stream, which cannot be read twice. Save it as a file; gzip and zip are read as they are."
            ));
        } else {
            // A path that does not exist is left to the reader, which says so.
            places.push((path.clone(), false));
        }
    }
    let whole: Vec<PathBuf> =
        places.iter().map(|(place, _)| path::absolute(place).unwrap_or(place.clone())).collect();
    let mut folders = whole.iter().take(1).flat_map(|first| first.ancestors().skip(1));
    let root = folders
        .find(|folder| whole.iter().all(|path| path.starts_with(folder)))
        .unwrap_or(Path::new(""));
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    whole.iter().for_each(|path| namesakes.entry(path.file_name()).or_default().push(path));
    let file = |((place, from_folder), whole): ((PathBuf, bool), &PathBuf)| {
        let path = whole
            .strip_prefix(root)
            .unwrap_or(whole)
            .to_string_lossy()
            .replace(path::MAIN_SEPARATOR, "/");
        let is_alone = namesakes[&whole.file_name()].iter().all(|other| *other == whole);
        let name = whole
            .file_name()
            .filter(|_| is_alone)
            .map_or_else(|| path.clone(), |name| name.to_string_lossy().into());
        OnDisk { place, path, name, from_folder }
    };
    Ok(places.into_iter().zip(&whole).map(file).collect())
}

/// Hidden files are left out, and links to folders are not followed.
fn walk(folder: &Path, places: &mut Vec<(PathBuf, bool)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type()?.is_dir() {
            walk(&entry.path(), places)?;
        } else if entry.path().is_file() {
            places.push((entry.path(), true));
        }
    }
    Ok(())
}

impl Input for OnDisk {
    fn name(&self) -> &str {
        &self.name
    }

    fn path(&self) -> &str {
        &self.path
    }

    fn is_from_folder(&self) -> bool {
        self.from_folder
    }

    fn size(&self) -> u64 {
        self.place.metadata().map_or(0, |metadata| metadata.len())
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(&self.place)?))
    }
}
