//! What was made of each file, small enough to show.

use super::error::Fault;
use super::guess::layout::Layout;
use super::notes::clip;
use super::table::{Row, Table};
use super::{ColumnRole, FileRole, RowRole, SamplesIn};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::ControlFlow;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileReport {
    /// A part of an archive or workbook is named `file/part`.
    pub name: String,
    /// The name of the input that it is, or is part of.
    pub input: String,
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

impl Preview {
    /// It takes in the line and the column that a refusal names, so that their roles can be changed.
    pub(super) fn new(table: &Table, layout: &Layout, fault: Option<&Fault>) -> Self {
        const FIRST_VALUES: usize = 6;
        const MOST_COLUMNS: usize = 60;
        const MOST_ROWS: usize = 40;
        let width = layout.columns.len();
        // Values are shown at both ends, where an outcome that was taken for one would stand.
        let far = layout.values.get(FIRST_VALUES).copied().unwrap_or(width);
        let last = layout.values.iter().rev().nth(1).copied().unwrap_or(0);
        let shown = |&at: &usize| at < far || at >= last || layout.columns[at] == ColumnRole::Label;
        let mut places: BTreeSet<usize> = (0..width).filter(shown).take(MOST_COLUMNS).collect();
        places.extend(fault.and_then(|it| it.column).filter(|&at| at < width));
        let mut values = 0;
        let rows = table.head.iter().map(|row| (row, layout.role(row))).filter(|(row, role)| {
            values += usize::from(*role == RowRole::Values);
            let near_header = layout.header.is_none_or(|header| row.line + 6 > header);
            near_header && (*role != RowRole::Values || values <= FIRST_VALUES)
        });
        let preview_row = |(row, role): (&Row, RowRole)| {
            let cell = |&at: &usize| {
                clip(if role == RowRole::Header { &layout.names[at] } else { row.cell(at) })
            };
            PreviewRow { line: row.line, role, cells: places.iter().map(cell).collect() }
        };
        let mut rows: Vec<_> = rows.take(MOST_ROWS).map(preview_row).collect();
        if let Some(line) = fault.and_then(|it| it.line)
            && let Err(place) = rows.binary_search_by_key(&line, |row| row.line)
        {
            // A line that cannot be split into cells cannot be given a role either.
            _ = table.rows.each(&mut |row| {
                if row.line == line {
                    rows.insert(place, preview_row((row, RowRole::Values)));
                }
                Ok(if row.line < line { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            });
        }
        let column = |&at: &usize| PreviewColumn { position: at + 1, role: layout.columns[at] };
        let columns = places.iter().map(column).collect();
        Self { samples_in: layout.samples_in, width, rows, columns }
    }
}
