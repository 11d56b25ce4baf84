//! Text with a row on each line and one separator between cells.

use super::record::Record;
use super::stream::{BUFFER, Stream, damaged};
use crate::formats::error::{Fault, Problem};
use crate::formats::table::{PIECE_BYTES, Piece, Row, Rows, Table, TakePiece, Visit};
use csv::ReaderBuilder;
use csv_core::ReadFieldResult;
use std::collections::BTreeMap;
use std::io::Read;
use std::ops::ControlFlow::{self, Break, Continue};

pub(crate) struct Delimited<'a> {
    pub(crate) stream: Stream<'a>,
    pub(crate) dialect: Dialect,
    /// Only the rows between GEO's markers are the table.
    pub(crate) is_marked: bool,
}

pub(crate) fn table<'a>(
    stream: Stream<'a>,
    lines: &[String],
    head: usize,
) -> Result<Table<'a>, Fault> {
    let (separator, format) = separator(lines);
    let dialect = Dialect { separator, quoting: true };
    let mut table = Table::new(format, Delimited { stream, dialect, is_marked: false }, head)?;
    table.semicolons = separator == b';';
    Ok(table)
}

pub(crate) fn builder(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder
}

/// The separator that gives the most lines the same number of cells.
pub(crate) fn separator(lines: &[String]) -> (u8, &'static str) {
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

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub(crate) separator: u8,
    pub(crate) quoting: bool,
}

/// Whole records, as text.
pub struct Lines {
    text: Vec<u8>,
    /// How many lines of the file come before them.
    above: u64,
    dialect: Dialect,
}

fn count_lines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

impl Lines {
    pub(crate) fn each(&self, visit: &mut Visit) -> Result<ControlFlow<()>, Fault> {
        let (dialect, is_spaced) = (self.dialect, self.dialect.separator == b' ');
        let text = str::from_utf8(&self.text).map_err(damaged)?;
        let mut records = Records { text, dialect, parser: None, cell: Vec::new() };
        let (mut row, mut spaced) =
            (Row { line: self.above + 1, ..Row::default() }, Record::default());
        while !records.text.is_empty() {
            let record = if is_spaced { &mut spaced } else { &mut row.cells };
            let lines = records.read(record);
            if lines > 1 && dialect.swallows_rows(record) {
                return Err(Problem::OpenQuote.at(row.line));
            }
            if is_spaced {
                row.cells.clear();
                row.cells.extend(spaced.iter().filter(|cell| !cell.is_empty()));
            }
            if !row.first().is_empty() && visit(&row)?.is_break() {
                return Ok(Break(()));
            }
            row.line += lines;
        }
        Ok(Continue(()))
    }

    /// The number of the last of them.
    fn last(&self) -> u64 {
        self.above + count_lines(&self.text)
    }

    /// The lines before and after the first that starts with `!` and has this marker, or else all.
    fn around(self, marker: &str) -> (Self, Option<Self>) {
        let line = |at: usize| {
            let start = memchr::memrchr(b'\n', &self.text[..at]).map_or(0, |end| end + 1);
            let end = at + memchr::memchr(b'\n', &self.text[at..])? + 1;
            matches!(self.text[start..].trim_ascii_start(), [b'!', ..] | [b'"', b'!', ..])
                .then_some((start, end))
        };
        let Some((start, end)) = memchr::memmem::find_iter(&self.text, marker).find_map(line)
        else {
            return (self, None);
        };
        let after = Self {
            text: self.text[end..].into(),
            above: self.above + count_lines(&self.text[..end]),
            ..self
        };
        (Self { text: self.text[..start].into(), ..self }, Some(after))
    }
}

impl Dialect {
    /// Where the last whole record ends. A quote opens a cell only at its start, as in a CSV parser.
    fn last_end(self, text: &[u8]) -> Option<usize> {
        let (mut end, mut open, mut closed) = (None, false, None);
        let mut plain = 0;
        for quote in memchr::memchr_iter(b'"', if self.quoting { text } else { &[] }) {
            let before = quote.checked_sub(1);
            if open {
                (open, closed, plain) = (false, Some(quote), quote);
            } else if before.is_none_or(|at| [self.separator, b'\n'].contains(&text[at]))
                || before == closed
            {
                end = memchr::memrchr(b'\n', &text[plain..quote]).map(|at| plain + at).or(end);
                open = true;
            }
        }
        let rest = if open { &[] } else { &text[plain..] };
        memchr::memrchr(b'\n', rest).map(|at| plain + at).or(end).map(|at| at + 1)
    }

    /// A stray quote makes one cell of all that follows it, up to the next quote.
    fn swallows_rows(&self, cells: &Record) -> bool {
        let least = if self.separator == b'\t' { 1 } else { (cells.len() - 1).max(2) };
        let separators = |cell: &str| cell.bytes().filter(|&byte| byte == self.separator).count();
        cells.iter().any(|cell| cell.contains('\n') && separators(cell) >= least)
    }
}

/// Leaves the cells up to a line's last quote to a CSV parser, and merely splits the rest.
struct Records<'t> {
    text: &'t str,
    dialect: Dialect,
    /// Made at the first quote.
    parser: Option<csv_core::Reader>,
    cell: Vec<u8>,
}

impl Records<'_> {
    /// Takes the first record from the text, and returns how many lines it is on.
    fn read(&mut self, cells: &mut Record) -> u64 {
        let Dialect { separator, quoting } = self.dialect;
        let mut lines = 1;
        cells.clear();
        loop {
            let end = memchr::memchr(b'\n', self.text.as_bytes()).unwrap_or(self.text.len());
            let (line, below) = self.text.split_at(end);
            let Some(quote) = memchr::memrchr(b'"', line.as_bytes()).filter(|_| quoting) else {
                cells.push_split(line, separator);
                self.parser.iter_mut().for_each(csv_core::Reader::reset);
                self.text = below.get(1..).unwrap_or_default();
                return lines;
            };
            let build = || csv_core::ReaderBuilder::new().delimiter(separator).build();
            let (parser, plain) = (self.parser.get_or_insert_with(build), self.text.len() - quote);
            self.cell.resize(self.cell.len().max(self.text.len()), 0);
            while self.text.len() >= plain {
                let (result, read, written) =
                    parser.read_field(self.text.as_bytes(), &mut self.cell);
                let cell = String::from_utf8_lossy(&self.cell[..written]);
                cells.push_field(&cell);
                lines += cell.bytes().filter(|&byte| byte == b'\n').count() as u64;
                self.text = &self.text[read..];
                if result != (ReadFieldResult::Field { record_end: false }) {
                    return lines;
                }
            }
        }
    }
}

type TakeLines<'t> = dyn FnMut(Lines) -> Result<ControlFlow<()>, Fault> + 't;

impl Delimited<'_> {
    /// Cuts the table after a record, each time that `size` more bytes have been read.
    fn cut(&self, size: usize, take: &mut TakeLines) -> Result<(), Fault> {
        if !self.is_marked {
            return self.cut_file(size, take);
        }
        let (mut inside, mut ended, mut last) = (false, false, 0);
        // What follows the table is read too, since a gzip file is checked only at its end.
        self.cut_file(size, &mut |lines| {
            last = lines.last();
            let lines = if inside { Some(lines) } else { lines.around("_table_begin").1 };
            let Some(lines) = lines.filter(|_| !ended) else { return Ok(Continue(())) };
            let (rows, after) = lines.around("_table_end");
            let flow = take(rows)?;
            (inside, ended) = (true, flow.is_break() || after.is_some());
            Ok(flow)
        })?;
        let cut_short = || damaged("the line that ends the table is missing").at(last);
        if ended { Ok(()) } else { Err(cut_short()) }
    }

    fn cut_file(&self, size: usize, take: &mut TakeLines) -> Result<(), Fault> {
        self.stream.text(|mut source| {
            let (dialect, mut text, mut above) = (self.dialect, Vec::new(), 0);
            loop {
                // A long record is searched again only each time that it has doubled.
                let wanted = size.max(text.len());
                text.reserve_exact(wanted);
                let read = source.by_ref().take(wanted as u64).read_to_end(&mut text);
                let is_last = read.as_ref().is_ok_and(|&read| read < wanted);
                if let Some(end) = if is_last { Some(text.len()) } else { dialect.last_end(&text) }
                {
                    let rest = text.split_off(end);
                    let lines = Lines { text: std::mem::replace(&mut text, rest), above, dialect };
                    above = lines.last();
                    source.start_record();
                    if take(lines)?.is_break() {
                        return Ok(());
                    }
                }
                read.map_err(|error| Problem::from(error).at(above + 1))?;
                if is_last {
                    return Ok(());
                }
            }
        })
    }
}

impl Rows for Delimited<'_> {
    fn each(&self, visit: &mut Visit) -> Result<(), Fault> {
        self.cut(BUFFER, &mut |lines| lines.each(visit))
    }

    fn pieces(&self, take: &mut TakePiece) -> Result<(), Fault> {
        self.cut(PIECE_BYTES, &mut |lines| take(Piece::Text(lines)).map(Continue))
    }

    fn stream(&self) -> Option<&Stream<'_>> {
        Some(&self.stream)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::formats::Bytes;
    use crate::progress::Unwatched;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const CSV: Dialect = Dialect { separator: b',', quoting: true };

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn rows_are_those_of_the_csv_crate(text in "([aé,,,\"\n ]|1234567,){0,60}\n") {
            let input = Bytes::new("table", text.clone());
            let stream = Stream::new(&input, &Unwatched).unwrap();
            let mut found: Vec<Vec<String>> = vec![];
            let read = Delimited { stream, dialect: CSV, is_marked: false }.each(&mut |row| {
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

        #[test]
        fn pieces_of_any_size_give_the_same_rows(text in "([aé,,\"\n\n ]|\"\"|\r\n){0,60}", size in 1..30usize) {
            let input = Bytes::new("table", text);
            let table = Delimited { stream: Stream::new(&input, &Unwatched).unwrap(), dialect: CSV, is_marked: false };
            let rows = |read: &dyn Fn(&mut Visit) -> Result<(), Fault>| {
                let mut rows = vec![];
                let read = read(&mut |row| {
                    rows.push((row.line, row.cells.iter().map(String::from).collect::<Vec<_>>()));
                    Ok(Continue(()))
                });
                (rows, read.err().map(|fault| fault.line))
            };
            prop_assert_eq!(rows(&|visit| table.cut(size, &mut |lines| lines.each(visit))), rows(&|visit| table.each(visit)));
        }
    }
}
