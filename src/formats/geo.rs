//! GEO's series matrix, GDS SOFT and platform files: lines of metadata, then one marked table.

use super::delimited::{self, Delimited};
use super::error::{Fault, Problem};
use super::limits::{TextBudget, check_shape};
use super::stream::Stream;
use super::table::{
    Declared, Described, MOST_TITLES, PIECE_BYTES, Piece, Row, Rows, Table, TakePiece, Visit,
};
use super::{ColumnRole, FileRole, SamplesIn, labels, notes};
use crate::cohort::Column;
use rustc_hash::FxHashMap;
use std::ops::ControlFlow::{Break, Continue};

pub fn is_series(lines: &[String]) -> bool {
    opens_with(lines, &["!SERIES_", "!SAMPLE_"])
}

pub fn is_soft(lines: &[String]) -> bool {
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
    Ok(Delimited { stream, separator, quoting: quoting || separator != b'\t' })
}

fn is_marker(row: &Row, ending: &str) -> bool {
    row.cell(0).starts_with('!') && row.cell(0).ends_with(ending)
}

fn cut_short(line: u64) -> Fault {
    Problem::Damaged("the line that ends the table is missing".into()).at(line)
}

/// The rows between the markers.
struct Marked<'a>(Delimited<'a>);

impl Rows for Marked<'_> {
    fn each(&self, visit: &mut Visit) -> Result<(), Fault> {
        let (mut inside, mut stopped, mut last) = (false, false, 0);
        self.0.each(&mut |row| {
            last = row.line;
            stopped = inside && (is_marker(row, "_table_end") || visit(row)?.is_break());
            inside |= is_marker(row, "_table_begin");
            Ok(if stopped { Break(()) } else { Continue(()) })
        })?;
        if stopped { Ok(()) } else { Err(cut_short(last)) }
    }

    fn pieces(&self, take: &mut TakePiece) -> Result<(), Fault> {
        let (mut inside, mut ended, mut last) = (false, false, 0);
        self.0.cut(PIECE_BYTES, &mut |lines| {
            let lines = if inside { Some(lines) } else { lines.around("_table_begin").1 };
            let Some(lines) = lines.filter(|_| !ended) else { return Ok(()) };
            let (rows, after) = lines.around("_table_end");
            (inside, ended, last) = (true, after.is_some(), rows.last());
            take(Piece::Text(rows))
        })?;
        if ended { Ok(()) } else { Err(cut_short(last)) }
    }

    fn stream(&self) -> Option<&Stream<'_>> {
        self.0.stream()
    }

    fn share_read(&self) -> f64 {
        self.0.share_read()
    }
}

/// The rows before the table.
fn metadata(rows: &Delimited) -> Result<Vec<Row>, Fault> {
    let (mut kept, mut budget) = (Vec::new(), TextBudget::default());
    rows.each(&mut |row| {
        if is_marker(row, "_table_begin") {
            return Ok(Break(()));
        }
        budget.keep(row.cells.as_slice())?;
        kept.push(row.clone());
        Ok(Continue(()))
    })?;
    Ok(kept)
}

/// Collects values that come one at a time, each with the name of its column.
#[derive(Default)]
struct Collector {
    described: Described,
    places: FxHashMap<String, usize>,
}

impl Collector {
    fn set(&mut self, name: &str, sample: usize, value: &str) -> Result<(), Fault> {
        let Described { samples, columns } = &mut self.described;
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
pub fn series<'a>(
    stream: Stream<'a>,
    head_rows: usize,
) -> Result<(Table<'a>, Option<Problem>), Fault> {
    let rows = Delimited { quoting: true, ..dialect(stream)? };
    let metadata = metadata(&rows)?;
    let mut table = Table::new("GEO series matrix", Marked(rows), head_rows)?;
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

pub fn soft<'a>(stream: Stream<'a>, head_rows: usize) -> Result<Table<'a>, Fault> {
    let rows = dialect(stream)?;
    // Where commas separate the cells, they have also split each list of samples.
    let lines: Vec<String> =
        metadata(&rows)?.iter().map(|row| row.filled().collect::<Vec<_>>().join(",")).collect();
    let pairs: Vec<(String, &str)> = (lines.iter())
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.trim().to_ascii_lowercase(), value.trim()))
        .collect();
    let has = |entity: &str| pairs.iter().any(|(key, _)| key == entity);
    if has("^series") || has("^sample") {
        return Err(Problem::SoftFamily.into());
    }
    let format = if has("^dataset") { "GEO data set (SOFT)" } else { "GEO platform annotation" };
    let mut table = Table::new(format, Marked(rows), head_rows)?;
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
