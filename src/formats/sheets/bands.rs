//! A large xlsx sheet, cut into bands of rows that the pool can read side by side.
//!
//! Calamine reads a sheet on one thread, and only from a workbook. So each band becomes a workbook
//! of its own, with the strings and styles of the whole.

use super::unreadable;
use crate::formats::error::Fault;
use crate::formats::text::stream::{Archive, Held};
use calamine::{Reader, Xlsx};
use memchr::memmem;
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const LEAST_BAND_BYTES: usize = 2 << 20;
/// Every band reads the strings and styles again, so it is this many times their size.
const BAND_TO_SHARED: usize = 12;
/// The bands that are in memory together.
const MOST_HELD_BYTES: usize = 128 << 20;
/// A row that gives its own number needs nothing from those above it.
const NUMBERED_ROW: &[u8] = b"<row r=\"";

pub(crate) struct Bands {
    archive: Archive,
    /// The members that are no sheets.
    shared: Vec<usize>,
    /// The sheet's member, and its text before the first row.
    path: String,
    opening: Vec<u8>,
    band_bytes: usize,
}

impl Bands {
    /// None for a sheet that is small or cannot be cut, which is then read in one pass.
    pub(crate) fn plan(book: Held, sheet: &str) -> Option<Self> {
        let mut archive = Archive::new(Cursor::new(book)).ok()?;
        let (mut shared, mut sheets, mut sizes) = (vec![], vec![], [0, 0]);
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).ok()?;
            let name = member.name().ok()?.into_owned();
            if name.contains("worksheets/") {
                sizes[1] = member.size().max(sizes[1]);
                sheets.push(name);
            } else if name.ends_with(".xml") || name.ends_with(".rels") {
                sizes[0] += member.size();
                shared.push(index);
            }
        }
        let band_bytes =
            usize::try_from(sizes[0]).ok()?.checked_mul(BAND_TO_SHARED)?.max(LEAST_BAND_BYTES);
        if band_bytes > MOST_HELD_BYTES / 2 || sizes[1] < 2 * band_bytes as u64 {
            return None;
        }
        let mut bands = Self { archive, shared, path: String::new(), opening: vec![], band_bytes };
        bands.path = bands.find_member(sheet, &sheets)?;
        let member = bands.archive.by_name(&bands.path).ok()?;
        member.take(LEAST_BAND_BYTES as u64).read_to_end(&mut bands.opening).ok()?;
        let first = memmem::find(&bands.opening, NUMBERED_ROW)?;
        bands.opening.truncate(first);
        bands.opening.trim_ascii_end().ends_with(b"<sheetData>").then_some(bands)
    }

    /// Calamine keeps a sheet's path to itself, so it is shown members that each hold their number.
    fn find_member(&self, sheet: &str, members: &[String]) -> Option<String> {
        let text = |at| {
            format!("<worksheet><sheetData><row><c><v>{at}</v></c></row></sheetData></worksheet>")
        };
        let texts = Vec::from_iter((0..members.len()).map(text));
        let parts = Vec::from_iter(
            members.iter().zip(&texts).map(|(path, text)| (&**path, [&[], text.as_bytes()])),
        );
        let cells = self.workbook(&parts).ok()?.worksheet_range(sheet).ok()?;
        members.get(cells.get((0, 0))?.to_string().parse::<usize>().ok()?).cloned()
    }

    /// How many bands may be in memory together.
    pub(crate) fn at_once(&self) -> usize {
        MOST_HELD_BYTES / self.band_bytes
    }

    /// Gives the text of each band, which starts with a row.
    pub(crate) fn cut(
        &self,
        give: &mut dyn FnMut(Vec<u8>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut archive = self.archive.clone();
        let mut member = archive.by_name(&self.path).map_err(unreadable)?;
        let mut text = self.opening.clone();
        member.read_exact(&mut text).map_err(unreadable)?;
        text.clear();
        loop {
            // A long row is searched again only each time that it has doubled.
            let wanted = self.band_bytes.max(text.len());
            text.reserve_exact(wanted);
            let read = member.by_ref().take(wanted as u64).read_to_end(&mut text);
            if read.map_err(unreadable)? < wanted {
                return give(text);
            }
            if let Some(end) = memmem::rfind(&text, NUMBERED_ROW).filter(|&end| end > 0) {
                let rest = text.split_off(end);
                text.extend(b"</sheetData>");
                give(std::mem::replace(&mut text, rest))?;
            }
        }
    }

    pub(crate) fn open(&self, band: &[u8]) -> Result<Xlsx<Cursor<Held>>, Fault> {
        self.workbook(&[(&self.path, [&self.opening, band])])
    }

    fn workbook(&self, sheets: &[(&str, [&[u8]; 2])]) -> Result<Xlsx<Cursor<Held>>, Fault> {
        let (mut from, mut to) = (self.archive.clone(), ZipWriter::new(Cursor::new(vec![])));
        for &index in &self.shared {
            to.raw_copy_file(from.by_index_raw(index).map_err(unreadable)?).map_err(unreadable)?;
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (path, texts) in sheets {
            to.start_file(path, stored).map_err(unreadable)?;
            texts.iter().try_for_each(|text| to.write_all(text)).map_err(unreadable)?;
        }
        Xlsx::new(Cursor::new(to.finish().map_err(unreadable)?.into_inner().into()))
            .map_err(unreadable)
    }
}
