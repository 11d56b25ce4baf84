//! A GDS data set or a platform's annotation.

use super::{Collector, dialect, metadata};
use crate::formats::error::{Fault, Problem};
use crate::formats::table::{Declared, Table};
use crate::formats::text::stream::Stream;
use crate::formats::{ColumnRole, FileRole, SamplesIn};
use rustc_hash::FxHashMap;

pub(crate) fn soft<'a>(stream: Stream<'a>, head_rows: usize) -> Result<Table<'a>, Fault> {
    let mut rows = dialect(stream)?;
    // Where commas separate the cells, they have also split each list of samples.
    let lines: Vec<String> =
        metadata(&mut rows)?.iter().map(|row| row.filled().collect::<Vec<_>>().join(",")).collect();
    let pairs: Vec<(String, &str)> = (lines.iter())
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.trim().to_ascii_lowercase(), value.trim()))
        .collect();
    let has = |entity: &str| pairs.iter().any(|(key, _)| key == entity);
    if has("^series") || has("^sample") {
        return Err(Problem::SoftFamily.into());
    }
    let format = if has("^dataset") { "GEO data set (SOFT)" } else { "GEO platform annotation" };
    let mut table = Table::new(format, rows, head_rows)?;
    let header = &table.head[0];
    let mut declared = Declared::expression(SamplesIn::Columns, header.line);
    declared.columns.insert(0, ColumnRole::Id);
    if !has("^dataset") {
        table.declared = Declared { role: Some(FileRole::Annotation), ..declared };
        return Ok(table);
    }
    let mut collector = Collector::default();
    let mut places = FxHashMap::default();
    for (at, name) in header.iter().enumerate().skip(1) {
        let role = match name {
            "IDENTIFIER" => ColumnRole::Symbol,
            "Gene ID" => ColumnRole::Entrez,
            _ if name.starts_with("GSM") => ColumnRole::Values,
            _ => ColumnRole::Ignored,
        };
        declared.columns.insert(at, role);
        if role == ColumnRole::Values {
            places.insert(name, collector.described.samples.len());
            collector.described.samples.push(name.into());
        }
    }
    for subset in pairs.split(|(key, _)| key == "^subset").skip(1) {
        let value = |wanted| subset.iter().find(|(key, _)| key == wanted).map_or("", |pair| pair.1);
        let members = subset.iter().filter(|(key, _)| key == "!subset_sample_id");
        for member in members.flat_map(|(_, members)| members.split(',')) {
            if let Some(&sample) = places.get(member.trim()) {
                collector.set(value("!subset_type"), sample, value("!subset_description"))?;
            }
        }
    }
    declared.described = Some(collector.described);
    table.declared = declared;
    Ok(table)
}
