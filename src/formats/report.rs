//! What was made of each file, small enough to show.

use super::{ColumnRole, FileRole, RowRole, SamplesIn};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileReport {
    /// A part of an archive or workbook is named `file/part`.
    pub name: String,
    /// In plain words, such as "GEO series matrix".
    pub format: String,
    pub role: FileRole,
    /// Of the file as given, before any unpacking.
    pub sha256: String,
    pub preview: Option<Preview>,
}

/// The top left corner of a table, and any other column with a role of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    pub samples_in: SamplesIn,
    pub width: usize,
    pub columns: Vec<PreviewColumn>,
    pub rows: Vec<PreviewRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PreviewColumn {
    /// From 1.
    pub position: usize,
    pub role: ColumnRole,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PreviewRow {
    /// From 1.
    pub line: u64,
    pub role: RowRole,
    /// One for each column of the preview.
    pub cells: Vec<String>,
}
