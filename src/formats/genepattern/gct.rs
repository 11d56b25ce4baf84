//! GCT 1.2 and 1.3: a version, the table's size, a header, then in 1.3 rows that describe samples.

use crate::formats::error::{Fault, Problem};
use crate::formats::guess::words;
use crate::formats::limits::check_shape;
use crate::formats::table::{Declared, Format, Row, Table};
use crate::formats::{ColumnRole, RowRole, SamplesIn};

pub(crate) fn recognise(table: &Table) -> Result<Option<Format>, Fault> {
    let is_version = |rows: &&[Row]| matches!(rows[0].cell(0), "#1.2" | "#1.3");
    let Some(rows) = table.tops().find(is_version) else { return Ok(None) };
    let [version, size, header, rest @ ..] = rows else { return Err(Problem::NoRows.into()) };
    let format = if version.cell(0) == "#1.2" { "GCT 1.2" } else { "GCT 1.3" };
    let numbers: Option<Vec<usize>> =
        size.filled().flat_map(str::split_whitespace).map(|number| number.parse().ok()).collect();
    let (features, samples, annotations, labels) = match numbers.as_deref() {
        Some(&[features, samples]) => (features, samples, 1, 0),
        Some(&[features, samples, annotations, labels]) => (features, samples, annotations, labels),
        _ => return Err(Problem::Malformed("the table's size is expected here").at(size.line)),
    };
    check_shape(features, samples)?;
    let first_sample = annotations.saturating_add(1);
    let found = header.width().saturating_sub(first_sample);
    if found != samples {
        return Err(Problem::Miscounted { what: "samples", declared: samples, found }.at(size.line));
    }
    let mut declared = Declared::expression(SamplesIn::Columns, header.line);
    declared.length = Some(features);
    // Lines are counted on from the head, which may end before the last row of labels.
    let last = table.head[table.head.len() - 1].line;
    let lines = rest.iter().map(|row| row.line).chain(last + 1..last + 10_000);
    declared.rows.extend(lines.take(labels).map(|line| (line, RowRole::Label)));
    declared.columns.extend(header.iter().enumerate().take(header.width()).map(|(at, name)| {
        let role = match at {
            0 => ColumnRole::Id,
            _ if at >= first_sample => ColumnRole::Values,
            _ if words::is_symbol(name) => ColumnRole::Symbol,
            _ if words::is_entrez(name) => ColumnRole::Entrez,
            _ => ColumnRole::Ignored,
        };
        (at, role)
    }));
    Ok(Some((format, declared)))
}
