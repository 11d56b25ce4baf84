//! Text with a row on each line and one separator between cells.

use super::error::{Fault, Problem};
use super::stream::{BUFFER, Stream};
use super::table::{Row, Rows, Table, Visit};
use csv::{ReaderBuilder, StringRecord};
use std::collections::BTreeMap;

pub struct Delimited<'a> {
    pub stream: Stream<'a>,
    pub separator: u8,
    pub quoting: bool,
}

pub fn table<'a>(stream: Stream<'a>, lines: &[String], head: usize) -> Result<Table<'a>, Fault> {
    let (separator, format) = separator(lines);
    let mut table = Table::new(format, Delimited { stream, separator, quoting: true }, head)?;
    table.declared.semicolons = separator == b';';
    Ok(table)
}

fn builder(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder
}

/// The separator that gives the most lines the same number of cells.
pub fn separator(lines: &[String]) -> (u8, &'static str) {
    const TAB: (u8, &str) = (b'\t', "tab-separated text");
    const SPACE: (u8, &str) = (b' ', "space-separated text");
    const MARKS: [(u8, &str); 3] = [
        (b';', "semicolon-separated text"),
        (b',', "comma-separated text"),
        (b'|', "bar-separated text"),
    ];
    let lines: Vec<_> = lines.iter().filter(|line| !line.starts_with(['#', '`'])).collect();
    let text = lines.iter().fold(String::new(), |text, line| text + line + "\n");
    // Lines that split at all, and lines that agree, counting a header one cell short.
    let tally = |separator: u8| {
        let mut widths = BTreeMap::<usize, usize>::new();
        let mut first = None;
        for record in builder(separator).from_reader(text.as_bytes()).into_records().flatten() {
            let width = record.iter().filter(|cell| separator != b' ' || !cell.is_empty()).count();
            first.get_or_insert(width);
            if width > 1 {
                *widths.entry(width).or_default() += 1;
            }
        }
        let agreeing = widths.iter().map(|(width, n)| n + usize::from(first == Some(width - 1)));
        (widths.values().sum::<usize>(), agreeing.max().unwrap_or(0))
    };
    let (tabbed, _) = tally(b'\t');
    if 2 * tabbed > lines.len() {
        return TAB;
    }
    let marks = MARKS.into_iter().rev().map(|mark| (tally(mark.0), mark));
    let Some(((split, agreeing), mark)) = marks.max_by_key(|((_, agreeing), _)| *agreeing) else {
        return TAB;
    };
    // Gene names such as TP53|7157 have bars of their own.
    let bars_in_names = mark.0 == b'|' && !lines.iter().all(|line| line.contains('|'));
    if tabbed > 1 && tabbed >= agreeing {
        TAB
    } else if (2 * split < lines.len() || bars_in_names) && tally(b' ').1 >= agreeing.max(2) {
        SPACE
    } else {
        mark
    }
}

impl Delimited<'_> {
    /// A stray quote makes one cell of all that follows it, up to the next quote.
    fn swallows_rows(&self, cells: &StringRecord) -> bool {
        let least = if self.separator == b'\t' { 1 } else { (cells.len() - 1).max(2) };
        let separators = |cell: &str| cell.bytes().filter(|&byte| byte == self.separator).count();
        cells.iter().any(|cell| cell.contains('\n') && separators(cell) >= least)
    }
}

impl Rows for Delimited<'_> {
    fn each(&self, visit: &mut Visit) -> Result<(), Fault> {
        self.stream.text(|text| {
            let mut builder = builder(self.separator);
            let mut reader =
                builder.quoting(self.quoting).buffer_capacity(BUFFER).from_reader(text);
            let (mut row, mut spaced) = (Row::default(), StringRecord::new());
            loop {
                reader.get_mut().start_record();
                let record = if self.separator == b' ' { &mut spaced } else { &mut row.cells };
                match reader.read_record(record).map_err(csv::Error::into_kind) {
                    Ok(true) => {}
                    Ok(false) => return Ok(()),
                    Err(csv::ErrorKind::Io(error)) => {
                        return Err(Problem::from(error).at(row.line + 1));
                    }
                    Err(_) => return Err(Problem::NoTable.at(row.line + 1)),
                }
                let previous = std::mem::replace(&mut row.line, reader.position().line() - 1);
                if row.line > previous + 1 || record.as_slice().ends_with('\n') {
                    row.line -= record.as_slice().trim_end().matches('\n').count() as u64;
                    if self.swallows_rows(record) {
                        return Err(Problem::OpenQuote.at(row.line));
                    }
                }
                if self.separator == b' ' {
                    row.cells.clear();
                    row.cells.extend(spaced.iter().filter(|cell| !cell.is_empty()));
                }
                if !row.first().is_empty() && visit(&row)?.is_break() {
                    return Ok(());
                }
            }
        })
    }

    fn share_read(&self) -> f64 {
        self.stream.share_read()
    }
}
