//! RES: a header, a row of descriptions, the number of genes, then a value and a call for each sample.

use crate::formats::error::{Fault, Problem};
use crate::formats::table::{Declared, Format, Row, Table};
use crate::formats::text::cells::{is_integer, is_number};
use crate::formats::{ColumnRole, RowRole, SamplesIn};

const MOVED: &str = "this RES file's rows or columns have been moved. It must start with Description, Accession and each sample's name above its values, then the samples' descriptions, then the number of genes";

pub(crate) fn recognise(table: &Table) -> Result<Option<Format>, Fault> {
    if let Some(declared) = table.tops().find_map(declaration) {
        return Ok(Some(("RES", declared)));
    }
    // Once moved, the names may stand above the calls, and a CLS file's labels would be in another
    // order. The number of genes gives such a file away, wherever it went.
    let is_header =
        |row: &Row, gene: &Row| !is_gene(row) && row.filled().count() + 1 >= gene.width();
    if let Some(gene) = table.head.iter().rev().take(4).find(|row| is_gene(row))
        && !table.tops().any(|rows| is_header(&rows[0], gene))
    {
        table.each(|row| match row.filled().nth(2) {
            None if is_integer(row.first()) => Err(Problem::Malformed(MOVED).at(row.line)),
            _ => Ok(()),
        })?;
    }
    Ok(None)
}

/// Whether a row has about as many detection calls as numbers.
fn is_gene(row: &Row) -> bool {
    let calls = row.iter().filter(|cell| matches!(*cell, "P" | "M" | "A")).count();
    calls > 1 && row.iter().filter(|cell| is_number(cell)).count().abs_diff(calls) <= 2
}

fn declaration(rows: &[Row]) -> Option<Declared> {
    let (header, rest) = rows.split_first()?;
    let named = header.cell(0).eq_ignore_ascii_case("description")
        && header.cell(1).eq_ignore_ascii_case("accession");
    // The row of descriptions may be blank.
    let count = |(at, row): (usize, &Row)| {
        Some((at, row.cell(0).parse().ok().filter(|_| named && row.cell(1).is_empty())?))
    };
    let (at, length) = rest.iter().take(2).enumerate().find_map(count)?;
    let gene = rest.get(at + 1).unwrap_or(&rest[at]);
    let last = header.width().max(gene.width() - 1);
    let is_measured = |column: usize| is_number(gene.cell(column));
    let is_unnamed = |column: usize| header.cell(column).is_empty();
    if is_gene(&rest[0]) || (2..=last).any(|it| is_measured(it) && is_unnamed(it)) {
        return None;
    }
    let mut declared = Declared::expression(SamplesIn::Columns, header.line);
    declared.length = Some(length);
    declared.rows.extend(rest[..=at].iter().map(|row| (row.line, RowRole::Ignored)));
    declared.columns.extend((0..=last).map(|at| match at {
        1 => (at, ColumnRole::Id),
        2.. if !is_unnamed(at) && (at % 2 == 0 || is_measured(at)) => (at, ColumnRole::Values),
        _ => (at, ColumnRole::Ignored),
    }));
    Some(declared)
}
