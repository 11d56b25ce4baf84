//! Text with a row on each line and one separator between cells.

use super::error::{Fault, Problem};
use super::record::Record;
use super::stream::{BUFFER, Stream, Text};
use super::table::{Row, Rows, Table, Visit};
use csv::ReaderBuilder;
use csv_core::ReadFieldResult;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};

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
    // Lines that split at all, and lines that agree, counting a header one cell short, and
    // whether the header splits too.
    let tally = |separator: u8| {
        let mut widths = BTreeMap::<usize, usize>::new();
        let mut first = None;
        for record in builder(separator).from_reader(text.as_bytes()).into_records().flatten() {
            let width = record.iter().filter(|cell| separator != b' ' || !cell.is_empty()).count();
            first.get_or_insert(width);
            // Two cells with a lone quote each are one quoted cell that was split in the middle.
            let has_lone_quote = |cell: &&str| cell.matches('"').count() % 2 == 1;
            if width > 1 && (separator == b'\t' || record.iter().filter(has_lone_quote).count() < 2)
            {
                *widths.entry(width).or_default() += 1;
            }
        }
        let agreeing = widths.iter().map(|(width, n)| n + usize::from(first == Some(width - 1)));
        (widths.values().sum::<usize>(), agreeing.max().unwrap_or(0), first > Some(1))
    };
    let (tabbed, ..) = tally(b'\t');
    if 2 * tabbed > lines.len() {
        return TAB;
    }
    let marks = MARKS.into_iter().rev().map(|mark| (tally(mark.0), mark));
    let best = marks.max_by_key(|((_, agreeing, splits_header), _)| (*agreeing, *splits_header));
    let Some(((split, agreeing, _), mark)) = best else {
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
    fn swallows_rows(&self, cells: &Record) -> bool {
        let least = if self.separator == b'\t' { 1 } else { (cells.len() - 1).max(2) };
        let separators = |cell: &str| cell.bytes().filter(|&byte| byte == self.separator).count();
        cells.iter().any(|cell| cell.contains('\n') && separators(cell) >= least)
    }
}

/// Leaves the cells up to a line's last quote to a CSV parser, and merely splits the rest.
struct Records<'t> {
    text: BufReader<Text<'t>>,
    separator: u8,
    /// Absent where quotes mean nothing.
    parser: Option<csv_core::Reader>,
    line: String,
    lines: u64,
    cell: Vec<u8>,
}

impl Records<'_> {
    /// False at the end of the text.
    fn next_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.lines += 1;
        Ok(self.text.read_line(&mut self.line)? > 0)
    }

    /// The record that starts on the present line.
    fn read(&mut self, cells: &mut Record) -> io::Result<()> {
        cells.clear();
        let (mut start, mut filled) = (0, 0);
        let mut last_quote = memchr::memrchr(b'"', self.line.as_bytes());
        while let Some(parser) = self.parser.as_mut().filter(|_| Some(start) <= last_quote) {
            let input = &self.line.as_bytes()[start..];
            self.cell.resize(self.cell.len().max(filled + input.len() + 1), 0);
            let (result, read, written) = parser.read_field(input, &mut self.cell[filled..]);
            (start, filled) = (start + read, filled + written);
            if result == ReadFieldResult::InputEmpty {
                // The cell goes on in the next line, or ends with the text.
                self.next_line()?;
                (start, last_quote) = (0, Some(usize::MAX));
                continue;
            }
            cells.push_field(&String::from_utf8_lossy(&self.cell[..std::mem::take(&mut filled)]));
            if result != (ReadFieldResult::Field { record_end: false }) {
                return Ok(());
            }
        }
        cells.push_split(self.line[start..].trim_end_matches('\n'), self.separator);
        self.parser.iter_mut().for_each(csv_core::Reader::reset);
        Ok(())
    }
}

impl Rows for Delimited<'_> {
    fn each(&self, visit: &mut Visit) -> Result<(), Fault> {
        self.stream.text(|text| {
            let parser = || csv_core::ReaderBuilder::new().delimiter(self.separator).build();
            let mut records = Records {
                text: BufReader::with_capacity(BUFFER, text),
                separator: self.separator,
                parser: self.quoting.then(parser),
                line: String::new(),
                lines: 0,
                cell: vec![],
            };
            let (mut row, mut spaced) = (Row::default(), Record::default());
            loop {
                records.text.get_mut().start_record();
                row.line = records.lines + 1;
                let unreadable = |error| Problem::from(error).at(row.line);
                let record = if self.separator == b' ' { &mut spaced } else { &mut row.cells };
                if !records.next_line().map_err(unreadable)? {
                    return Ok(());
                }
                records.read(record).map_err(unreadable)?;
                if records.lines > row.line && self.swallows_rows(record) {
                    return Err(Problem::OpenQuote.at(row.line));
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

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::formats::Bytes;
    use crate::progress::Unwatched;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use std::ops::ControlFlow::Continue;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn rows_are_those_of_the_csv_crate(text in "([aé,,,\"\n ]|1234567,){0,60}\n") {
            let input = Bytes::new("table", text.clone());
            let stream = Stream::new(&input, &Unwatched).unwrap();
            let mut found: Vec<Vec<String>> = vec![];
            let read = Delimited { stream, separator: b',', quoting: true }.each(&mut |row| {
                found.push(row.cells.iter().map(String::from).collect());
                Ok(Continue(()))
            });
            let records = builder(b',').from_reader(text.as_bytes()).into_records().flatten();
            let mut expected: Vec<Vec<String>> = records.map(|it| it.iter().map(String::from).collect()).collect();
            expected.retain(|cells| !cells.concat().trim().is_empty());
            if let Err(fault) = read {
                prop_assert!(matches!(fault.problem, Problem::OpenQuote));
                expected.truncate(found.len());
            }
            prop_assert_eq!(found, expected);
        }
    }
}
