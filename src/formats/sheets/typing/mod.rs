//! Decides once whether a column about the samples holds numbers or dates, and gives those one
//! spelling. Cells that do not fit are named, and read at their bound or left out.

mod dates;
mod numbers;

use crate::cohort::is_named_as_identifier;
use crate::formats::error::{Fault, Problem};
use crate::formats::guess::words;
use crate::formats::names::count_distinct;
use crate::formats::notes::Notes;
use crate::formats::table::Table;
use crate::formats::text::cells::is_missing;
use crate::formats::{Corrections, DateOrder, Decimal, FileCorrections};
use std::collections::BTreeSet;

/// What is known of how a file spells numbers and dates, apart from the column in hand.
#[derive(Clone, Copy)]
pub(crate) struct Spelling {
    /// The user's word, which overrules the cells.
    pub(crate) chosen_decimal: Option<Decimal>,
    /// What the rest of the file shows.
    pub(crate) usual_decimal: Option<Decimal>,
    pub(crate) semicolons: bool,
    pub(crate) dates: Option<DateOrder>,
}

impl Spelling {
    /// An order of dates that was chosen without naming a file holds for every file.
    pub(crate) fn of(table: &Table, own: &FileCorrections, all: &Corrections) -> Self {
        Self {
            chosen_decimal: own.decimal,
            // A workbook's numbers reach here with a point, whatever its user sees.
            usual_decimal: table.rows_are_whole.then_some(Decimal::Point),
            semicolons: table.semicolons,
            dates: own.dates.or_else(|| all.files.get("")?.dates),
        }
    }
}

/// A column's name and its cells. A cell that is left out becomes empty.
pub(crate) type Cells<'c> = (&'c str, Vec<&'c mut String>);

/// Settles the columns of one file together, since one may show how the others are spelled.
/// `blame` places a problem in the file, from its column and row among those given.
pub(crate) fn settle(
    mut columns: Vec<Cells>,
    mut spelling: Spelling,
    notes: &mut Notes,
    blame: impl Fn(Problem, usize, usize) -> Fault,
) -> Result<(), Fault> {
    let all = || columns.iter().flat_map(|(_, cells)| cells).map(|cell| cell.as_str());
    spelling.usual_decimal = numbers::plain_decimal(all()).or(spelling.usual_decimal);
    let usual_order = dates::plain_order(all());
    for (column, (name, cells)) in columns.iter_mut().enumerate() {
        if words::is_id(name) || is_named_as_identifier(name) {
            continue;
        }
        if !dates::settle(name, cells, spelling.dates, usual_order, notes) {
            numbers::settle(name, cells, spelling, notes)
                .map_err(|(row, problem)| blame(problem, column, row))?;
        }
    }
    Ok(())
}

/// Empty, a word for "missing", or a dash, which among numbers or dates can mean nothing else.
fn is_gap(cell: &str) -> bool {
    is_missing(cell) || cell.chars().all(|c| "-–—".contains(c))
}

/// Whether the cells that do not fit are strays among measurements, and not levels among codes.
/// Many may say the same thing, as "alive" does in a column of days to death.
fn are_strays<'c>(fitting: &[&'c str], others: &[&'c str]) -> bool {
    let [values, remarks] = [fitting, others].map(|cells| count_distinct(cells.iter().copied()));
    let is_measured = values > 12 || values > 3 && 2 * values > fitting.len();
    is_measured && 4 * remarks <= values
}

/// Empties the cells that were not read, and names those that said something.
fn leave_out_unread(
    name: &str,
    what: &str,
    cells: &mut [&mut String],
    read: Vec<Option<String>>,
    notes: &mut Notes,
) {
    let mut strays = BTreeSet::new();
    for (cell, read) in cells.iter_mut().zip(read) {
        match read {
            Some(text) => **cell = text,
            None if is_missing(cell) => {}
            None => drop(strays.insert(std::mem::take(&mut **cell))),
        }
    }
    let lead = format!("In \"{name}\", these cells are not {what}, and were read as missing");
    notes.add_list(&lead, strays.iter().map(|cell| format!("\"{cell}\"")));
}
