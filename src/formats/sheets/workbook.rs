//! Excel and OpenDocument workbooks, a table for each sheet.

use super::bands::Bands;
use super::merged_cells::{Filler, merge_ranges};
use super::unreadable;
use crate::formats::error::{Fault, Problem};
use crate::formats::limits::{Limit, MOST_WORKBOOK_BYTES};
use crate::formats::pool;
use crate::formats::table::{Row, Rows, Table, TakePiece, Visit, gather_pieces};
use crate::formats::text::stream::{Archive, Held};
use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use std::fmt::{self, Write};
use std::io::Cursor;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The width of a sheet in Excel.
const MOST_COLUMNS: usize = 16_384;

/// Whether a zip archive is a workbook, and if so small enough to open.
pub(crate) fn is_workbook(archive: &Archive) -> Result<bool, Limit> {
    let marks = ["xl/workbook.xml", "xl/workbook.bin", "content.xml"];
    let marked = marks.iter().any(|name| archive.index_for_name(name).is_some());
    let mut archive = archive.clone();
    let sizes = (0..archive.len()).filter_map(|at| Some(archive.by_index_raw(at).ok()?.size()));
    if marked && sizes.map(u128::from).sum::<u128>() > MOST_WORKBOOK_BYTES.into() {
        return Err(Limit::Workbook);
    }
    Ok(marked)
}

/// The visible sheets that are not empty.
pub(crate) fn sheets<'a>(bytes: Held, head_rows: usize) -> Result<Vec<(String, Table<'a>)>, Fault> {
    let book =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes.clone())).map_err(unreadable)?;
    let format = if matches!(book, Sheets::Ods(_)) { "OpenDocument sheet" } else { "Excel sheet" };
    let listed = book.sheets_metadata().to_vec();
    let book = Arc::new(Mutex::new(book));
    let mut tables = Vec::new();
    for calamine::Sheet { name, typ, visible } in listed {
        if typ == SheetType::WorkSheet && visible == SheetVisible::Visible {
            let sheet = Sheet {
                book: book.clone(),
                bytes: bytes.clone(),
                name: name.clone(),
                merged: OnceLock::new(),
                rows_read: AtomicU32::default(),
                last_row: AtomicU32::default(),
            };
            match Table::new(format, sheet, head_rows) {
                Ok(mut table) => {
                    table.rows_are_whole = true;
                    tables.push((name, table));
                }
                Err(Fault { problem: Problem::Empty, .. }) => {}
                Err(fault) => return Err(fault),
            }
        }
    }
    if tables.is_empty() { Err(Problem::Empty.into()) } else { Ok(tables) }
}

struct Sheet {
    book: Arc<Mutex<Sheets<Cursor<Held>>>>,
    bytes: Held,
    name: String,
    /// Finding them takes a pass of its own, which a table with no gaps is spared.
    merged: OnceLock<Vec<Dimensions>>,
    rows_read: AtomicU32,
    /// From zero, as the sheet declares it.
    last_row: AtomicU32,
}

type TakeRow<'t> = dyn FnMut(Row) -> Result<ControlFlow<()>, Fault> + 't;

/// A cell's row and column, from zero, and its value.
type Cell = ((u32, u32), Data);

fn write_cell(value: &Data, text: &mut String) -> fmt::Result {
    match value {
        Data::DateTime(date) if !date.is_duration() => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            write!(text, "{year:04}-{month:02}-{day:02}")
        }
        Data::DateTimeIso(date) => text.write_str(date.trim_end_matches("T00:00:00")),
        Data::Float(number) if number.fract() != 0.0 && number.abs() >= 1e-4 => {
            text.write_str(zmij::Buffer::new().format(*number))
        }
        Data::Bool(truth) => text.write_str(if *truth { "TRUE" } else { "FALSE" }),
        other => write!(text, "{other}"),
    }
}

/// Gathers cells, which come in reading order, into rows.
fn gather(
    cells: impl Iterator<Item = Result<Cell, Fault>>,
    take: &mut TakeRow,
) -> Result<(), Fault> {
    let (mut row, mut text) = (Row::default(), String::new());
    for cell in cells {
        let ((line, column), value) = cell?;
        let (line, column) = (u64::from(line) + 1, column as usize);
        if line != row.line {
            if !row.first().is_empty() && take(row.clone())?.is_break() {
                return Ok(());
            }
            row.line = line;
            row.cells.clear();
        }
        if column < row.cells.len() || column >= MOST_COLUMNS {
            return Err(unreadable("its cells are out of order"));
        }
        row.cells.extend((row.cells.len()..column).map(|_| ""));
        text.clear();
        write_cell(&value, &mut text).map_err(unreadable)?;
        row.cells.push_field(&text);
    }
    if row.first().is_empty() { Ok(()) } else { take(row).map(drop) }
}

impl Sheet {
    /// The only kind that calamine streams, and the only one that is ever large.
    fn stream_rows(&self, book: &mut Xlsx<Cursor<Held>>, take: &mut TakeRow) -> Result<(), Fault> {
        let mut reader = book.worksheet_cells_reader(&self.name).map_err(unreadable)?;
        self.last_row.store(reader.dimensions().end.0, Relaxed);
        let cells = std::iter::from_fn(|| match reader.next_cell() {
            Ok(cell) => cell.map(|it| Ok((it.get_position(), it.get_value().clone().into()))),
            Err(cause) => Some(Err(unreadable(cause))),
        });
        gather(cells, take)
    }

    /// Each row as it is stored, before its merged cells are filled.
    fn stored_rows(&self, take: &mut TakeRow) -> Result<(), Fault> {
        let range = match &mut *self.book.lock().unwrap_or_else(PoisonError::into_inner) {
            Sheets::Xlsx(book) => return self.stream_rows(book, take),
            book => book.worksheet_range(&self.name).map_err(unreadable)?,
        };
        let ((top, left), (last_row, _)) = range.start().zip(range.end()).unwrap_or_default();
        self.last_row.store(last_row, Relaxed);
        let place = |row: usize, column: usize| (top + row as u32, left + column as u32);
        gather(range.used_cells().map(|(row, at, it)| Ok((place(row, at), it.clone()))), take)
    }

    /// The same, read on the pool, and always to the end.
    fn banded_rows(&self, bands: &Bands, take: &mut TakeRow) -> Result<(), Fault> {
        let read = |band: Vec<u8>| {
            let mut rows = vec![];
            self.stream_rows(&mut bands.open(&band)?, &mut |row| {
                rows.push(row);
                Ok(ControlFlow::Continue(()))
            })?;
            Ok(rows)
        };
        let ahead = bands.at_once().min(2 * rayon::current_num_threads());
        pool::in_order(
            ahead,
            |give| bands.cut(give),
            read,
            |rows| rows.into_iter().try_for_each(|row| take(row).map(drop)),
        )
    }

    fn filled(&self, bands: Option<Bands>, visit: &mut Visit) -> Result<(), Fault> {
        let ranges = || match self.merged.get() {
            Some(known) => Ok(known),
            None => merge_ranges(&self.bytes, &self.name).map(|it| self.merged.get_or_init(|| it)),
        };
        let mut filler = Filler::default();
        let take = &mut |row: Row| {
            self.rows_read.store(row.line as u32, Relaxed);
            visit(filler.fill(row, || Ok(ranges()?))?)
        };
        match bands {
            Some(bands) => self.banded_rows(&bands, take),
            None => self.stored_rows(take),
        }
    }
}

impl Rows for Sheet {
    fn each(&self, visit: &mut Visit) -> Result<(), Fault> {
        self.filled(None, visit)
    }

    fn pieces(&self, take: &mut TakePiece) -> Result<(), Fault> {
        let bands = pool::has_helpers().then(|| Bands::plan(self.bytes.clone(), &self.name));
        gather_pieces(|visit| self.filled(bands.flatten(), visit), take)
    }

    fn share_read(&self) -> f64 {
        let [read, last] = [&self.rows_read, &self.last_row].map(|it| f64::from(it.load(Relaxed)));
        (read / (last + 1.0)).min(1.0)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use std::io::Write;

    /// The large sheet is listed first and stored second. It skips rows, and has shared strings,
    /// dates and a merged column.
    fn large_workbook() -> Held {
        let row = |at: usize| {
            let numbers = format!("<c><v>{at}.5</v></c>").repeat(40);
            let merged = if at == 1 { "<c r=\"AQ1\"><v>7</v></c>" } else { "" };
            format!(
                "<row r=\"{at}\"><c t=\"s\"><v>0</v></c><c s=\"1\"><v>45000</v></c>{numbers}{merged}</row>"
            )
        };
        let rows: String = (1..=7000).filter(|at| at % 97 != 0).map(row).collect();
        let merge = "<mergeCells><mergeCell ref=\"AQ1:AQ7000\"/></mergeCells>";
        let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        let link = |id, to, target| {
            format!("<Relationship Id=\"{id}\" Type=\"{kind}/{to}\" Target=\"{target}\"/>")
        };
        let links = [
            link("a", "worksheet", "worksheets/sheet2.xml"),
            link("b", "worksheet", "worksheets/sheet1.xml"),
        ];
        let members = [
            ("_rels/.rels", format!("<Relationships>{}</Relationships>", link("a", "officeDocument", "xl/workbook.xml"))),
            ("xl/_rels/workbook.xml.rels", format!("<Relationships>{}</Relationships>", links.concat())),
            ("xl/workbook.xml", format!("<workbook xmlns:r=\"{kind}\"><sheets><sheet name=\"large\" r:id=\"a\"/><sheet name=\"empty\" r:id=\"b\"/></sheets></workbook>")),
            ("xl/sharedStrings.xml", "<sst><si><t>TP53</t></si></sst>".into()),
            ("xl/styles.xml", "<styleSheet><cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"14\"/></cellXfs></styleSheet>".into()),
            ("xl/worksheets/sheet1.xml", "<worksheet><sheetData></sheetData></worksheet>".into()),
            ("xl/worksheets/sheet2.xml", format!("<worksheet><sheetData>{rows}</sheetData>{merge}</worksheet>")),
        ];
        let mut archive = zip::ZipWriter::new(Cursor::new(vec![]));
        for (name, text) in members {
            let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
            archive.start_file(name, options).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner().into()
    }

    #[test]
    fn a_sheet_read_in_bands_has_the_rows_of_one_pass() {
        let book = large_workbook();
        let mut bands = 0;
        Bands::plan(book.clone(), "large")
            .unwrap()
            .cut(&mut |_| {
                bands += 1;
                Ok(())
            })
            .ok()
            .unwrap();
        assert!(bands >= 3 && Bands::plan(book.clone(), "empty").is_none());

        let rows = sheets(book, 10).ok().unwrap().remove(0).1.rows;
        let (mut whole, mut banded) = (vec![], vec![]);
        let text = |row: &Row| format!("{} {}", row.line, row.cells.as_slice());
        let read = rows.each(&mut |row| {
            whole.push(text(row));
            Ok(ControlFlow::Continue(()))
        });
        let read_again = rows.pieces(&mut |piece| {
            piece.each(&mut |row| {
                banded.push(text(row));
                Ok(())
            })
        });
        assert!(read.is_ok() && read_again.is_ok() && whole == banded);
        let last = format!("7000 TP53\t2023-03-15\t{}7\t", "7000.5\t".repeat(40));
        assert_eq!((banded.len(), banded.last()), (6928, Some(&last)));
    }
}
