//! RES: a header, a row of descriptions, the number of genes, then a value and a call for each sample.

use super::table::{Declared, Table};
use super::{ColumnRole, RowRole, SamplesIn};

pub fn recognise(table: &mut Table) -> bool {
    let [header, rest @ ..] = &table.head[..] else { return false };
    let named = header.cell(0).eq_ignore_ascii_case("description")
        && header.cell(1).eq_ignore_ascii_case("accession");
    // The row of descriptions may be blank.
    let count =
        rest.iter().take(2).enumerate().find_map(|(at, row)| {
            Some((at, row.cell(0).parse().ok().filter(|_| row.width() == 1)?))
        });
    let Some((at, length)) = count.filter(|_| named) else { return false };
    let mut declared = Declared::expression(SamplesIn::Columns, header.line);
    declared.length = Some(length);
    declared.rows.extend(rest[..=at].iter().map(|row| (row.line, RowRole::Ignored)));
    declared.columns.extend((0..=header.width()).map(|at| match at {
        1 => (at, ColumnRole::Id),
        2.. if at % 2 == 0 && !header.cell(at).is_empty() => (at, ColumnRole::Values),
        _ => (at, ColumnRole::Ignored),
    }));
    table.declare("RES", declared);
    true
}
