//! A workbook keeps a merged cell's value only in its first cell. This gives it to the others.

use super::unreadable;
use crate::formats::error::Fault;
use crate::formats::table::Row;
use crate::formats::text::stream::{Archive, Held};
use calamine::{Dimensions, Sheets};
use quick_xml::events::{BytesStart, Event};
use std::io::{BufReader, Cursor};

/// The merge ranges of one sheet, in order of their first row.
pub(crate) fn merge_ranges(book: &Held, sheet: &str) -> Result<Vec<Dimensions>, Fault> {
    let opened = calamine::open_workbook_auto_from_rs(Cursor::new(book.clone()));
    let mut found = match opened.map_err(unreadable)? {
        Sheets::Xlsx(mut it) => it.merge_cells_by_sheet_name(sheet).map_err(unreadable)?,
        Sheets::Xlsb(mut it) => it.merge_cells_by_sheet_name(sheet).map_err(unreadable)?,
        Sheets::Xls(it) => it.merge_cells_by_sheet_name(sheet).map_err(unreadable)?,
        Sheets::Ods(_) => spans(book, sheet)?,
    };
    found.sort_by_key(|range| range.start);
    Ok(found)
}

/// OpenDocument writes a span on the first cell, which calamine does not report.
fn spans(book: &Held, sheet: &str) -> Result<Vec<Dimensions>, Fault> {
    let mut archive = Archive::new(Cursor::new(book.clone())).map_err(unreadable)?;
    let content = archive.by_name("content.xml").map_err(unreadable)?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    let (mut buffer, mut found, mut is_ours) = (Vec::new(), Vec::new(), false);
    let (mut row, mut next_row, mut column) = (0u32, 0u32, 0u32);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(found),
            _ => continue,
        };
        let count =
            |name| attribute(&tag, name).and_then(|it| it.parse().ok()).unwrap_or(1u32).max(1);
        match tag.name().as_ref() {
            "table:table" => {
                is_ours = attribute(&tag, "table:name").as_deref() == Some(sheet);
                next_row = 0;
            }
            "table:table-row" => {
                (row, column) = (next_row, 0);
                next_row = row.saturating_add(count("table:number-rows-repeated"));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let end = (
                    row.saturating_add(count("table:number-rows-spanned") - 1),
                    column.saturating_add(count("table:number-columns-spanned") - 1),
                );
                if is_ours && end != (row, column) {
                    found.push(Dimensions { start: (row, column), end });
                }
                column = column.saturating_add(count("table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

/// Fills the rows of one pass over a sheet, in order.
#[derive(Default)]
pub(crate) struct Filler {
    /// How many of the ranges have begun, and those of them that have not ended.
    begun: usize,
    open: Vec<Dimensions>,
    above: Row,
}

impl Filler {
    /// A cell is filled only under one that has a value. So a title or a group's name that is merged
    /// across the top stays one cell, and is not taken for the header.
    pub(crate) fn fill<'r>(
        &mut self,
        row: Row,
        ranges: impl FnOnce() -> Result<&'r [Dimensions], Fault>,
    ) -> Result<&Row, Fault> {
        let is_gap = |at: usize| row.cell(at).is_empty() && !self.above.cell(at).is_empty();
        if !(0..self.above.cells.len()).any(is_gap) {
            self.above = row;
            return Ok(&self.above);
        }
        let (ranges, here) = (ranges()?, row.line - 1);
        let begun = ranges.partition_point(|range| u64::from(range.start.0) <= here);
        self.open.extend(&ranges[self.begun.min(begun)..begun]);
        self.open.retain(|range| u64::from(range.end.0) >= here);
        self.begun = begun;
        let mut cells: Vec<&str> = row.iter().collect();
        cells.resize(cells.len().max(self.above.cells.len()), "");
        // A footnote has its row to itself.
        let is_remark = row.filled().nth(1).is_none();
        for range in &self.open {
            let (top, left) = (u64::from(range.start.0), range.start.1 as usize);
            let value = match top {
                _ if top == here && !is_remark => row.cell(left),
                _ if top < here && top < self.above.line => self.above.cell(left),
                _ => continue,
            };
            let covered = cells.iter_mut().enumerate().take(range.end.1 as usize + 1).skip(left);
            covered.filter(|(at, _)| is_gap(*at)).for_each(|(_, cell)| *cell = value);
        }
        let mut filled = Row { line: row.line, ..Row::default() };
        filled.cells.extend(cells);
        self.above = filled;
        Ok(&self.above)
    }
}
