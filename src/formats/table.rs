//! What every tabular format comes down to: rows of cells, and what the format says about them.

use super::assays::Assay;
use super::error::{Fault, Problem};
use super::limits::{Limit, MOST_FEATURES};
use super::text::delimited::Lines;
use super::text::record::Record;
use super::text::stream::Stream;
use super::{ColumnRole, FileRole, RowRole, SamplesIn};
use crate::cohort::Cohort;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

/// A format is recognised under this many lines of titles.
pub(crate) const MOST_TITLES: usize = 8;

pub type Visit<'v> = dyn FnMut(&Row) -> Result<ControlFlow<()>, Fault> + 'v;

#[derive(Clone, Default)]
pub struct Row {
    /// From 1.
    pub line: u64,
    pub cells: Record,
}

impl Row {
    /// Without the spaces around it; empty beyond the row's end.
    pub(crate) fn cell(&self, column: usize) -> &str {
        trim(self.cells.get(column).unwrap_or_default())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.cells.iter().map(trim)
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|cell| !cell.is_empty())
    }

    pub fn first(&self) -> &str {
        self.filled().next().unwrap_or_default()
    }

    /// Up to the last cell that is not empty.
    pub fn width(&self) -> usize {
        self.cells.len() - self.iter().rev().take_while(|cell| cell.is_empty()).count()
    }
}

/// Few cells have spaces around them, and two bytes tell that sooner than decoding would.
#[inline]
fn trim(cell: &str) -> &str {
    let ends = [cell.as_bytes().first(), cell.as_bytes().last()];
    if ends.iter().all(|end| end.is_some_and(u8::is_ascii_graphic)) { cell } else { cell.trim() }
}

/// Rows that can be passed over more than once.
pub trait Rows: Send + Sync {
    /// Visits each row that is not blank.
    fn each(&self, visit: &mut Visit) -> Result<(), Fault>;

    /// The same rows in pieces, each of which any thread can read.
    fn pieces(&self, take: &mut TakePiece) -> Result<(), Fault> {
        gather_pieces(|visit| self.each(visit), take)
    }

    /// Absent for a workbook, which is in memory.
    fn stream(&self) -> Option<&Stream<'_>> {
        None
    }

    /// How far the latest pass has come, from 0 to 1.
    fn share_read(&self) -> f64 {
        self.stream().map_or(0.0, Stream::share_read)
    }
}

/// Makes pieces of the rows that `each` visits.
pub(crate) fn gather_pieces(
    each: impl FnOnce(&mut Visit) -> Result<(), Fault>,
    take: &mut TakePiece,
) -> Result<(), Fault> {
    let (mut rows, mut bytes) = (Vec::new(), 0);
    let read = each(&mut |row| {
        rows.push(row.clone());
        bytes += row.cells.as_slice().len();
        if bytes >= PIECE_BYTES {
            bytes = 0;
            take(Piece::Rows(std::mem::take(&mut rows)))?;
        }
        Ok(ControlFlow::Continue(()))
    });
    take(Piece::Rows(rows)).and(read)
}

/// Small enough to stay in a core's cache, and large enough to be worth handing over.
pub(crate) const PIECE_BYTES: usize = 1 << 18;

pub type TakePiece<'t> = dyn FnMut(Piece) -> Result<(), Fault> + 't;

/// Some whole rows of a table.
pub enum Piece {
    Text(Lines),
    Rows(Vec<Row>),
}

impl Piece {
    /// Visits each row that is not blank.
    pub(crate) fn each(
        &self,
        visit: &mut dyn FnMut(&Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        match self {
            Self::Text(lines) => {
                lines.each(&mut |row| visit(row).map(ControlFlow::Continue)).map(drop)
            }
            Self::Rows(rows) => rows.iter().try_for_each(visit),
        }
    }
}

/// What a format settles, so that it is not guessed.
#[derive(Default)]
pub struct Declared {
    pub role: Option<FileRole>,
    pub samples_in: Option<SamplesIn>,
    /// By line.
    pub rows: BTreeMap<u64, RowRole>,
    pub columns: BTreeMap<usize, ColumnRole>,
    /// Labels that are free text, and so may be the samples' names.
    pub texts: BTreeSet<usize>,
    /// Replaces the header's names.
    pub names: Option<Vec<String>>,
    /// The number of rows of values.
    pub length: Option<usize>,
    /// The samples and columns that a file gives outside its table.
    pub described: Option<Cohort>,
    pub assay: Option<Assay>,
    pub notes: Vec<String>,
}

impl Declared {
    pub(crate) fn expression(samples_in: SamplesIn, header: u64) -> Self {
        Self {
            role: Some(FileRole::Expression),
            samples_in: Some(samples_in),
            rows: BTreeMap::from([(header, RowRole::Header)]),
            ..Self::default()
        }
    }
}

/// The name of a format that was recognised, and what it settles.
pub(crate) type Format = (&'static str, Declared);

pub struct Table<'a> {
    pub format: &'static str,
    pub rows: Box<dyn Rows + 'a>,
    /// The first rows, from which everything is guessed.
    pub head: Vec<Row>,
    /// An estimate of the number of rows.
    pub length: usize,
    pub declared: Declared,
    /// A spreadsheet has no short rows, only empty cells.
    pub rows_are_whole: bool,
    /// Such files come from places where the decimal mark is a comma.
    pub semicolons: bool,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        format: &'static str,
        rows: impl Rows + 'a,
        head_rows: usize,
    ) -> Result<Self, Fault> {
        const LEAST_ROWS: usize = 30;
        const BYTES_A_ROW: usize = 500;
        const MOST_BYTES: usize = 100_000_000;
        let (mut head, mut bytes, mut whole) = (Vec::new(), 0, true);
        rows.each(&mut |row| {
            if row.cells.len() > 2 * MOST_FEATURES {
                return Err(Problem::from(Limit::Features).at(row.line));
            }
            head.push(row.clone());
            bytes += row.cells.as_slice().len() + 7 * row.cells.len();
            let enough = head.len() >= head_rows || bytes > head_rows * BYTES_A_ROW;
            whole = !(enough && head.len() >= LEAST_ROWS || bytes > MOST_BYTES);
            Ok(if whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        if head.is_empty() {
            return Err(Problem::Empty.into());
        }
        let share = if whole { 1.0 } else { rows.share_read().clamp(1e-6, 1.0) };
        let length = ((head.len() as f64 / share) as usize).max(head.len() + usize::from(!whole));
        let (rows, declared) = (Box::new(rows), Declared::default());
        Ok(Self { format, rows, head, length, declared, rows_are_whole: false, semicolons: false })
    }

    /// The head from each row at which a format may start.
    pub(crate) fn tops(&self) -> impl Iterator<Item = &[Row]> {
        (0..self.head.len()).take(MOST_TITLES).map(|top| &self.head[top..])
    }

    /// Visits every row that is not blank.
    pub(crate) fn each(
        &self,
        mut visit: impl FnMut(&Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.rows.each(&mut |row| visit(row).map(ControlFlow::Continue))
    }
}
