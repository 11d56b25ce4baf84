//! A series matrix: the samples' characteristics, and perhaps their values.

use super::{Collector, dialect, metadata};
use crate::cohort::Column;
use crate::formats::error::{Fault, Problem};
use crate::formats::sheets::labels;
use crate::formats::table::{Declared, Table};
use crate::formats::text::stream::Stream;
use crate::formats::{ColumnRole, FileRole, SamplesIn, notes};

/// Splits `patient: P1; age: 40` before each name. A mark within a value stays there.
fn unpack(cell: &str, mark: char) -> Vec<&str> {
    let starts_pair = |rest: &str| {
        let name = rest.split_once(':').map(|(name, _)| name.trim());
        name.is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(mark))
    };
    let ends =
        cell.match_indices(mark).map(|(at, _)| at).filter(|&at| starts_pair(&cell[at + 1..]));
    let mut start = 0;
    ends.chain([cell.len()])
        .map(|end| cell[std::mem::replace(&mut start, end + 1)..end].trim_end_matches(mark))
        .collect()
}

/// A series with no values is only a sample table. It comes with the reason, to give if no file has them.
pub(crate) fn series<'a>(
    stream: Stream<'a>,
    head_rows: usize,
) -> Result<(Table<'a>, Option<Problem>), Fault> {
    let mut rows = dialect(stream)?;
    rows.dialect.quoting = true;
    let metadata = metadata(&mut rows)?;
    let mut table = Table::new("GEO series matrix", rows, head_rows)?;
    let header = &table.head[0];
    let mut collector = Collector::default();
    collector.described.samples = header.filled().skip(1).map(String::from).collect();
    let samples = collector.described.samples.len();
    for row in &metadata {
        let Some(key) = row.cell(0).strip_prefix("!Sample_") else { continue };
        let (key, channel) =
            key.strip_suffix("_ch2").map_or((key, ""), |key| (key, " (channel 2)"));
        let key = key.trim_end_matches("_ch1");
        let cells = || row.iter().skip(1).take(samples);
        let packing = [';', '|', ','].into_iter().find(|&mark| {
            let packed = cells().filter(|cell| unpack(cell, mark).len() > 1).count();
            2 * packed > cells().filter(|cell| !cell.is_empty()).count()
        });
        for (sample, cell) in cells().enumerate() {
            // Samples need not list their characteristics in the same order.
            let pairs = match key {
                "characteristics" => {
                    let pieces = packing.map_or_else(|| vec![cell], |mark| unpack(cell, mark));
                    pieces
                        .into_iter()
                        .map(|piece| piece.split_once(':').unwrap_or((key, piece)))
                        .collect()
                }
                "title" | "description" => vec![(key, cell)],
                "source_name" => vec![("source", cell)],
                _ => break,
            };
            for (name, value) in pairs.into_iter().filter(|(_, value)| !value.trim().is_empty()) {
                collector.set(&format!("{}{channel}", name.trim()), sample, value.trim())?;
            }
        }
    }
    let mut declared = Declared::expression(SamplesIn::Columns, header.line);
    declared.columns.extend((1..=samples).map(|at| (at, ColumnRole::Values)));
    declared.columns.insert(0, ColumnRole::Id);
    let mut described = collector.described;
    let titles = described.columns.iter().find(|column| column.name == "title");
    let titles: Option<Vec<String>> =
        titles.and_then(|titles| titles.values.iter().cloned().collect());
    if let Some(values) = titles.as_deref().and_then(labels::groups_in_names) {
        described.columns.push(Column { name: "title group".into(), values });
        declared.notes.push(
            "The column \"title group\" was made from a word that the samples' titles share."
                .into(),
        );
    }
    declared.described = Some(described);
    let lack = (table.head.len() == 1).then(|| {
        declared.role = Some(FileRole::Samples);
        let links = metadata.iter().filter(|row| row.cell(0) == "!Series_supplementary_file");
        let names = notes::list(links.filter_map(|row| row.cell(1).rsplit('/').next()));
        let files = if names.is_empty() { names } else { format!(" ({names})") };
        Problem::EmptySeries { samples, files }
    });
    table.declared = declared;
    Ok((table, lack))
}
