//! Bytes in, a cohort out.

mod corrections;
mod input;
mod report;

pub use corrections::{
    ColumnRole, Corrections, Decimal, FileCorrections, FileRole, RowRole, SamplesIn,
};
pub use input::{Bytes, Input};
pub use report::{FileReport, Preview, PreviewColumn, PreviewRow};

use crate::cohort::{Cohort, Column, Feature};
use crate::progress::{Cancelled, Watcher};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use std::io::Read;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} cannot be read: {1}.")]
    Unreadable(String, String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    pub fn input(&self) -> Option<&str> {
        match self {
            Self::Unreadable(name, _) => Some(name),
            _ => None,
        }
    }

    pub fn is_incomplete(&self) -> bool {
        false
    }
}

/// The files, read and joined.
pub struct Joined {
    pub cohort: Cohort,
    pub notes: Vec<String>,
    pub files: Vec<FileReport>,
}

fn rows(input: &dyn Input) -> Result<(Vec<csv::StringRecord>, String), std::io::Error> {
    let mut bytes = Vec::new();
    input.open()?.read_to_end(&mut bytes)?;
    let sha256 = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes)?;
    }
    let delimiter = if bytes.contains(&b'\t') { b'\t' } else { b',' };
    let reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(&bytes[..]);
    Ok((reader.into_records().collect::<Result<_, _>>()?, sha256))
}

pub fn read(
    inputs: &[&dyn Input],
    _: &Corrections,
    watcher: &dyn Watcher,
) -> Result<Joined, Error> {
    let mut tables = Vec::new();
    for input in inputs {
        watcher.check()?;
        let fail = |cause: String| Error::Unreadable(input.name().into(), cause);
        let (rows, sha256) = rows(*input).map_err(|cause| fail(cause.to_string()))?;
        if rows.len() < 2 {
            return Err(fail("it has no rows".into()));
        }
        tables.push((input.name(), rows, sha256));
    }
    let numeric = |rows: &[csv::StringRecord]| {
        rows[1].iter().skip(1).all(|cell| cell == "NA" || cell.parse::<f32>().is_ok())
    };
    tables.sort_by_key(|table| (!numeric(&table.1), std::cmp::Reverse(table.1[0].len())));
    let (mut cohort, mut files) = (Cohort::default(), Vec::new());
    for (name, rows, sha256) in tables {
        let (header, body) = (&rows[0], &rows[1..]);
        let by_id: FxHashMap<_, _> = body.iter().map(|row| (&row[0], row)).collect();
        let cell = |id: &str, at: usize| {
            by_id.get(id).map(|row| row[at].to_owned()).filter(|v| !v.is_empty() && v != "NA")
        };
        let role = if files.is_empty() {
            cohort.samples = header.iter().skip(1).map(String::from).collect();
            let mut seen = FxHashMap::default();
            for row in body {
                let count = seen.entry(&row[0]).and_modify(|n| *n += 1).or_insert(1);
                let id = if *count == 1 { row[0].into() } else { format!("{}#{count}", &row[0]) };
                cohort.features.push(Feature { id, ..Feature::default() });
            }
            cohort.values =
                ndarray::Array2::from_shape_fn((body.len(), header.len() - 1), |(g, s)| {
                    body[g][s + 1].parse().unwrap_or(f32::NAN)
                });
            FileRole::Expression
        } else if cohort.samples.iter().any(|sample| by_id.contains_key(sample.as_str())) {
            for (at, name) in header.iter().enumerate().skip(1) {
                let values = cohort.samples.iter().map(|sample| cell(sample, at)).collect();
                cohort.columns.push(Column { name: name.into(), values });
            }
            FileRole::Samples
        } else {
            let find = |name| header.iter().position(|cell| cell == name);
            for feature in &mut cohort.features {
                feature.symbol = find("symbol").and_then(|at| cell(&feature.id, at));
                feature.entrez = find("entrez").and_then(|at| cell(&feature.id, at)?.parse().ok());
            }
            FileRole::Annotation
        };
        let format = "delimited text".into();
        files.push(FileReport { name: name.into(), format, role, sha256, preview: None });
    }
    Ok(Joined { cohort, notes: Vec::new(), files })
}
