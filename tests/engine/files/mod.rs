//! Opening files. `tools/expected/files.py` writes the fixtures.

mod assays;
mod cohorts;
mod formats;
mod joining;
mod layouts;
mod non_detects;
mod properties;
mod refusals;

use fewgenes::dataset::{Dataset, Error};
use fewgenes::formats::{Bytes, Corrections, Input};
use fewgenes::knowledge::Bundled;
use fewgenes::progress::Unwatched;
use std::fs;
use std::path::PathBuf;

type Files = Vec<(String, Vec<u8>)>;

fn listing(folder: PathBuf) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut named: Vec<_> =
        entries.map(|e| (e.file_name().into_string().unwrap(), e.path())).collect();
    named.sort();
    named
}

/// Each folder of fixtures, with its files.
fn fixtures() -> Vec<(String, Files)> {
    let files =
        |folder| listing(folder).into_iter().map(|(name, path)| (name, fs::read(path).unwrap()));
    let folders = listing([env!("CARGO_MANIFEST_DIR"), "tests/fixtures/files"].iter().collect());
    folders.into_iter().map(|(name, folder)| (name, files(folder).collect())).collect()
}

fn fixture(name: &str) -> Files {
    fixtures().into_iter().find(|(folder, _)| folder == name).unwrap().1
}

fn open_with(files: &Files, corrections: &str) -> Result<Dataset, Error> {
    let corrections: Corrections = serde_json::from_str(corrections).unwrap();
    let files: Vec<_> = files.iter().map(|(name, bytes)| Bytes::new(name, &**bytes)).collect();
    let inputs: Vec<&dyn Input> = files.iter().map(|file| file as _).collect();
    Dataset::open(&inputs, &corrections, &Bundled, &Unwatched)
}

/// Texts as the files `a.txt`, `b.txt` and so on.
fn files(texts: &[&str]) -> Files {
    texts.iter().zip('a'..).map(|(&text, name)| (format!("{name}.txt"), text.into())).collect()
}

fn named(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// The values of one column, with `_` for a gap.
#[track_caller]
fn column(dataset: &Dataset, name: &str) -> String {
    let column = dataset.cohort.column(name).unwrap_or_else(|| panic!("{}", outline(dataset)));
    column.values.iter().map(|v| v.as_deref().unwrap_or("_")).collect::<Vec<_>>().join(" ")
}

/// `samples | features | values | each column`, to compare at a glance.
fn outline(dataset: &Dataset) -> String {
    let cohort = &dataset.cohort;
    let ids: Vec<_> = cohort.features.iter().map(|feature| &*feature.id).collect();
    let values: Vec<_> = cohort.values.iter().map(f32::to_string).collect();
    let columns = cohort.columns.iter().map(|column| {
        let values: Vec<_> = column.values.iter().map(|v| v.as_deref().unwrap_or("_")).collect();
        format!("{}: {}", column.name, values.join(" "))
    });
    let parts = [cohort.samples.join(" "), ids.join(" "), values.join(" ")];
    parts.into_iter().chain(columns).collect::<Vec<_>>().join(" | ")
}
