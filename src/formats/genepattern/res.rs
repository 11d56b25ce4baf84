//! RES: a header, a row of descriptions, the number of genes, then a value and a call for each sample.

use crate::formats::table::{Declared, Row, Table};
use crate::formats::{ColumnRole, RowRole, SamplesIn};

pub(crate) fn recognise(table: &mut Table) -> bool {
    let Some(declared) = table.tops().find_map(declaration) else { return false };
    table.declare("RES", declared);
    true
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
    let mut declared = Declared::expression(SamplesIn::Columns, header.line);
    declared.length = Some(length);
    declared.rows.extend(rest[..=at].iter().map(|row| (row.line, RowRole::Ignored)));
    declared.columns.extend((0..=header.width()).map(|at| match at {
        1 => (at, ColumnRole::Id),
        2.. if at % 2 == 0 && !header.cell(at).is_empty() => (at, ColumnRole::Values),
        _ => (at, ColumnRole::Ignored),
    }));
    Some(declared)
}
