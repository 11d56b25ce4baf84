//! Excel and OpenDocument workbooks, a table for each sheet.

use super::merged_cells::{Filler, MergeRanges};
use crate::formats::error::{Fault, Problem};
use crate::formats::limits::{Limit, MOST_WORKBOOK_BYTES};
use crate::formats::table::{Row, Rows, Table, Visit};
use crate::formats::text::stream::{Archive, Held, Stream};
use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use std::fmt::Write;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// The width of a sheet in Excel.
const MOST_COLUMNS: usize = 16_384;

type Book = Arc<Mutex<Sheets<Cursor<Held>>>>;

fn unopenable(cause: impl ToString) -> Fault {
    Problem::Workbook(cause.to_string()).into()
}

/// Whether a zip archive is a workbook, and if so small enough to open.
pub fn is_workbook(archive: &Archive) -> Result<bool, Limit> {
    let marks = ["xl/workbook.xml", "xl/workbook.bin", "content.xml"];
    let marked = marks.iter().any(|name| archive.index_for_name(name).is_some());
    let mut archive = archive.clone();
    let sizes = (0..archive.len()).filter_map(|at| Some(archive.by_index_raw(at).ok()?.size()));
    if marked && sizes.map(u128::from).sum::<u128>() > MOST_WORKBOOK_BYTES.into() {
        return Err(Limit::Workbook);
    }
    Ok(marked)
}

/// The visible sheets that are not empty.
pub fn sheets<'a>(bytes: Held, head_rows: usize) -> Result<Vec<(String, Table<'a>)>, Fault> {
    let book =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes.clone())).map_err(unopenable)?;
    let format = if matches!(book, Sheets::Ods(_)) { "OpenDocument sheet" } else { "Excel sheet" };
    let listed = book.sheets_metadata().to_vec();
    let book = Arc::new(Mutex::new(book));
    let mut tables = Vec::new();
    for calamine::Sheet { name, typ, visible } in listed {
        if typ == SheetType::WorkSheet && visible == SheetVisible::Visible {
            let merged = MergeRanges::new(bytes.clone(), name.clone());
            let sheet = Sheet {
                book: book.clone(),
                name: name.clone(),
                merged,
                share: AtomicU32::default(),
            };
            match Table::new(format, sheet, head_rows) {
                Ok(mut table) => {
                    table.declared.rows_are_whole = true;
                    tables.push((name, table));
                }
                Err(Fault { problem: Problem::Empty, .. }) => {}
                Err(fault) => return Err(fault),
            }
        }
    }
    if tables.is_empty() { Err(Problem::Empty.into()) } else { Ok(tables) }
}

struct Sheet {
    book: Book,
    name: String,
    merged: MergeRanges,
    /// The bits of the share that has been read.
    share: AtomicU32,
}

/// Gathers cells, which come in reading order, into rows.
struct Gatherer<'g, 'v> {
    row: Row,
    text: String,
    filler: Filler<'g>,
    visit: &'g mut Visit<'v>,
}

impl Gatherer<'_, '_> {
    fn push(&mut self, row: u64, column: usize, value: &Data) -> Result<ControlFlow<()>, Fault> {
        if row + 1 != self.row.line && self.finish_row()?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        self.row.line = row + 1;
        if column < self.row.cells.len() || column >= MOST_COLUMNS {
            return Err(unopenable("its cells are out of order"));
        }
        while self.row.cells.len() < column {
            self.row.cells.push_field("");
        }
        self.text.clear();
        // Writing to a string cannot fail.
        let _ = match value {
            Data::DateTime(date) if !date.is_duration() => {
                let (year, month, day, ..) = date.to_ymd_hms_milli();
                write!(self.text, "{year:04}-{month:02}-{day:02}")
            }
            Data::DateTimeIso(date) => self.text.write_str(date.trim_end_matches("T00:00:00")),
            Data::Float(number) if number.fract() != 0.0 && number.abs() >= 1e-4 => {
                self.text.write_str(zmij::Buffer::new().format(*number))
            }
            Data::Bool(truth) => self.text.write_str(if *truth { "TRUE" } else { "FALSE" }),
            other => write!(self.text, "{other}"),
        };
        self.row.cells.push_field(&self.text);
        Ok(ControlFlow::Continue(()))
    }

    fn finish_row(&mut self) -> Result<ControlFlow<()>, Fault> {
        let row = std::mem::take(&mut self.row);
        if row.first().is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        (self.visit)(self.filler.fill(row)?)
    }
}

impl Rows for Sheet {
    fn each(&self, visit: &mut Visit) -> Result<(), Fault> {
        let mut rows = Gatherer {
            row: Row::default(),
            text: String::new(),
            filler: Filler::new(&self.merged),
            visit,
        };
        let mut push = |row: u64, column: usize, last_row: u32, value: &Data| {
            let share =
                if row > last_row.into() { 1.0 } else { row as f32 / last_row.max(1) as f32 };
            self.share.store(share.to_bits(), Relaxed);
            rows.push(row, column, value).map(|flow| flow.is_break())
        };
        match &mut *self.book.lock().unwrap_or_else(PoisonError::into_inner) {
            // The only kind that calamine streams, and the only one that is ever large.
            Sheets::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(&self.name).map_err(unopenable)?;
                let last_row = cells.dimensions().end.0;
                while let Some(cell) = cells.next_cell().map_err(unopenable)? {
                    let ((row, column), value) = (cell.get_position(), cell.get_value().clone());
                    if push(row.into(), column as usize, last_row, &value.into())? {
                        return Ok(());
                    }
                }
            }
            book => {
                let range = book.worksheet_range(&self.name).map_err(unopenable)?;
                let ((top, left), (last_row, _)) =
                    range.start().zip(range.end()).unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    if push(u64::from(top) + row as u64, left as usize + column, last_row, value)? {
                        return Ok(());
                    }
                }
            }
        }
        rows.finish_row().map(drop)
    }

    fn stream(&self) -> Option<&Stream<'_>> {
        None
    }

    fn share_read(&self) -> f64 {
        f32::from_bits(self.share.load(Relaxed)).into()
    }
}
