//! GEO's series matrix, GDS SOFT and platform files: lines of metadata, then one marked table.

mod series;
mod soft;

pub(crate) use series::series;
pub(crate) use soft::soft;

use super::error::Fault;
use super::limits::{TextBudget, check_shape};
use super::table::{MOST_TITLES, Row, Rows};
use super::text::delimited::{self, Delimited, Dialect};
use super::text::stream::Stream;
use crate::cohort::{Cohort, Column};
use rustc_hash::FxHashMap;
use std::ops::ControlFlow::{Break, Continue};

pub(crate) fn is_series(lines: &[String]) -> bool {
    opens_with(lines, &["!SERIES_", "!SAMPLE_"])
}

pub(crate) fn is_soft(lines: &[String]) -> bool {
    opens_with(lines, &["^DATABASE", "^DATASET", "^ANNOTATION", "^PLATFORM", "^SERIES", "^SAMPLE"])
}

/// Whether a line starts with one of the keys, with nothing but titles above it.
fn opens_with(lines: &[String], keys: &[&str]) -> bool {
    let has_key = |line: &String| {
        let line = line.trim_start_matches('"').to_ascii_uppercase();
        keys.iter().any(|key| line.starts_with(key))
    };
    let is_title = |line: &String| {
        line.split(['\t', ',', ';']).filter(|cell| !cell.is_empty()).nth(2).is_none()
    };
    let found = lines.iter().take(MOST_TITLES).position(has_key);
    found.is_some_and(|at| lines[..at].iter().all(is_title))
}

/// GEO writes tabs, and no quotes in SOFT. A spreadsheet that saved the file may have changed both.
fn dialect(stream: Stream) -> Result<Delimited, Fault> {
    let (mut separator, mut quoting, mut is_header) = (b'\t', false, false);
    stream.lines(|_, line| {
        quoting |= line.starts_with('"');
        if is_header {
            separator = delimited::separator(&[line.into()]).0;
            return Ok(Break(()));
        }
        is_header = line.contains("_table_begin");
        Ok(Continue(()))
    })?;
    let dialect = Dialect { separator, quoting: quoting || separator != b'\t' };
    Ok(Delimited { stream, dialect, is_marked: false })
}

/// The rows before the table, to which `rows` is then narrowed.
fn metadata(rows: &mut Delimited) -> Result<Vec<Row>, Fault> {
    let (mut kept, mut budget) = (Vec::new(), TextBudget::default());
    rows.each(&mut |row| {
        if row.cell(0).starts_with('!') && row.cell(0).ends_with("_table_begin") {
            return Ok(Break(()));
        }
        budget.keep(row.cells.as_slice())?;
        kept.push(row.clone());
        Ok(Continue(()))
    })?;
    rows.is_marked = true;
    Ok(kept)
}

/// Collects values that come one at a time, each with the name of its column.
#[derive(Default)]
struct Collector {
    described: Cohort,
    places: FxHashMap<String, usize>,
}

impl Collector {
    fn set(&mut self, name: &str, sample: usize, value: &str) -> Result<(), Fault> {
        let Cohort { samples, columns, .. } = &mut self.described;
        let at = *self.places.entry(name.to_lowercase()).or_insert(columns.len());
        if at == columns.len() {
            // A cell of text takes the room of about ten values.
            check_shape(10 * at, samples.len())?;
            columns.push(Column { name: name.into(), values: vec![None; samples.len()] });
        }
        match &mut columns[at].values[sample] {
            Some(earlier) => *earlier += &format!("; {value}"),
            gap => *gap = Some(value.into()),
        }
        Ok(())
    }
}
