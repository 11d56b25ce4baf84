//! What was made of each file, small enough to show.

use super::guess::layout::Layout;
use super::notes::clip;
use super::table::{Row, Table};
use super::{ColumnRole, FileRole, RowRole, SamplesIn};
use serde::{Deserialize, Serialize};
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
    pub(super) fn new(table: &Table, layout: &Layout) -> Self {
        const FIRST_VALUES: usize = 6;
        const MOST_COLUMNS: usize = 60;
        const MOST_ROWS: usize = 40;
        let width = layout.columns.len();
        // Values are shown at both ends, where an outcome that was taken for one would stand.
        let far = layout.values.get(FIRST_VALUES).copied().unwrap_or(width);
        let last = layout.values.iter().rev().nth(1).copied().unwrap_or(0);
        let shown = |&at: &usize| at < far || at >= last || layout.columns[at] == ColumnRole::Label;
        let places: Vec<usize> = (0..width).filter(shown).take(MOST_COLUMNS).collect();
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
        Self {
            samples_in: layout.samples_in,
            width,
            rows: rows.take(MOST_ROWS).map(preview_row).collect(),
            columns: places
                .iter()
                .map(|&at| PreviewColumn { position: at + 1, role: layout.columns[at] })
                .collect(),
        }
    }

    /// Takes in a line of values, and a column with its role, wherever they are in the table.
    pub(super) fn reach(
        &mut self,
        table: &Table,
        names: &[String],
        line: Option<u64>,
        column: Option<(usize, ColumnRole)>,
    ) {
        if let Some((at, role)) = column.filter(|&(at, _)| at < self.width)
            && let Err(place) = self.columns.binary_search_by_key(&(at + 1), |it| it.position)
        {
            self.columns.insert(place, PreviewColumn { position: at + 1, role });
            for row in &mut self.rows {
                let whole = table.head.iter().find(|it| it.line == row.line);
                let cell = whole.map_or("", |it| it.cell(at));
                row.cells.insert(
                    place,
                    clip(if row.role == RowRole::Header { &names[at] } else { cell }),
                );
            }
        }
        let Some(line) = line else { return };
        let Err(place) = self.rows.binary_search_by_key(&line, |row| row.line) else { return };
        let mut cells = vec![String::new(); self.columns.len()];
        // A line that cannot be split into cells cannot be given a role either.
        let pass = table.rows.each(&mut |row| {
            if row.line == line {
                cells = self.columns.iter().map(|it| clip(row.cell(it.position - 1))).collect();
            }
            Ok(if row.line < line { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        });
        if pass.is_ok() {
            self.rows.insert(place, PreviewRow { line, role: RowRole::Values, cells });
        }
    }
}
