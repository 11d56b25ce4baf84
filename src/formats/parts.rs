//! Opens archives and workbooks, and recognises the format of each part by its content.

use super::error::{Error, Fault, Problem};
use super::genepattern::{cls, gct, gmt, res};
use super::limits::{Limit, MOST_FILES};
use super::sheets::{cbioportal, workbook};
use super::table::Table;
use super::text::stream::{Archive, Stream, damaged};
use super::text::{binary, delimited};
use super::{Corrections, FileRole, Input};
use super::{arff, assays, geo, orange, paths};
use crate::progress::{Progress, Watcher};
use std::io::Cursor;
use std::ops::ControlFlow::{Break, Continue};

/// Where a part came from.
#[derive(Clone)]
pub struct Origin {
    /// `file`, or `file/part` for a member of an archive or one of several sheets.
    pub name: String,
    pub input: String,
    /// The name, with any folders that it does not show.
    pub path: String,
    from_folder: bool,
    /// The place of its input among those that were opened.
    pub source: usize,
    /// The workbook's name and the sheet's.
    pub sheet: Option<(String, String)>,
}

impl Origin {
    pub(crate) fn blame(&self, fault: impl Into<Fault>) -> Error {
        fault.into().in_file(&self.name, Some(&self.input))
    }

    /// One of several things in an archive, a workbook or a folder, which need not all be of use.
    pub(crate) fn is_optional(&self) -> bool {
        self.is_inner() || self.from_folder
    }

    pub(crate) fn is_inner(&self) -> bool {
        self.name != self.input
    }

    fn inner(&self, name: &str) -> Self {
        let [name, path] = [&self.name, &self.path].map(|outer| format!("{outer}/{name}"));
        Self { name, path, ..self.clone() }
    }
}

pub enum Content<'a> {
    Table(Box<Table<'a>>),
    Classes(cls::Classes),
    /// Mulan's list of the ARFF attributes that are outcomes.
    LabelList,
    /// Left out, and why.
    Skipped(String),
}

pub struct Part<'a> {
    pub origin: Origin,
    pub content: Content<'a>,
}

#[derive(Default)]
pub(crate) struct Parts<'a> {
    pub(crate) parts: Vec<Part<'a>>,
    pub(crate) inputs: Vec<(Origin, Stream<'a>)>,
    /// Why there are no expression values, if that turns out to be so.
    pub(crate) lack: Option<Error>,
    /// Text files, to be recognised once it is known how many there are.
    texts: Vec<(Origin, Stream<'a>)>,
    label_list: Vec<String>,
    /// The names of the parts that the user ignores.
    ignored: Vec<String>,
}

/// The rows that guesses are made from, for each of a few files and for all of many.
const HEAD_ROWS: usize = 3_000;
const ALL_HEAD_ROWS: usize = 30_000;

impl<'a> Parts<'a> {
    pub(crate) fn open(
        inputs: &[&'a dyn Input],
        corrections: &Corrections,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, Error> {
        let ignored = corrections.files.iter().filter(|(_, it)| it.role == Some(FileRole::Ignored));
        let ignored = ignored.map(|(name, _)| name.clone()).collect();
        let mut found = Self { ignored, ..Self::default() };
        // In order of name, so that the order of dropping changes nothing.
        let mut inputs = inputs.to_vec();
        inputs.sort_by_key(|input| input.name().to_owned());
        let all: Vec<&str> = inputs.iter().map(|input| input.path()).collect();
        for &input in inputs
            .iter()
            .filter(|it| !it.is_from_folder() || !paths::is_by_product(it.path(), &all))
        {
            let name = input.name().to_owned();
            let origin = Origin {
                input: name.clone(),
                name,
                path: input.path().into(),
                from_folder: input.is_from_folder(),
                source: found.inputs.len(),
                sheet: None,
            };
            let stream = Stream::new(input, watcher).map_err(|limit| origin.blame(limit))?;
            // A file that is given twice is read once.
            let digest = |stream: &Stream| stream.digest().map_err(|fault| origin.blame(fault));
            if let Some((_, earlier)) =
                found.inputs.last().filter(|(earlier, _)| earlier.name == origin.name)
                && digest(earlier)? == digest(&stream)?
            {
                continue;
            }
            found.inputs.push((origin.clone(), stream.clone()));
            found.unpack(&origin, stream).or_else(|error| found.excuse(origin, error))?;
        }
        let head_rows = HEAD_ROWS.min(ALL_HEAD_ROWS / found.texts.len().max(1));
        let mut texts = std::mem::take(&mut found.texts);
        // An ARFF file is read after the XML file that lists its labels.
        texts.sort_by_cached_key(|(_, stream)| {
            !stream.start().is_ok_and(|start| start.contains(&b'<'))
        });
        for (origin, stream) in texts {
            let content = found.recognise(&origin, stream, head_rows);
            found.add(origin, content)?;
        }
        // Sheets keep their order.
        found.parts.sort_by_cached_key(|Part { origin, .. }| {
            origin.sheet.as_ref().map_or(&origin.name, |(book, _)| book).clone()
        });
        Ok(found)
    }

    fn add(&mut self, origin: Origin, content: Result<Content<'a>, Fault>) -> Result<(), Error> {
        match content.map_err(|fault| origin.blame(fault)) {
            Ok(content) => self.parts.push(Part { origin, content }),
            Err(error) => self.excuse(origin, error)?,
        }
        Ok(())
    }

    /// A file that fails is skipped if the user ignores it, or if it is an archive's odd extra.
    fn excuse(&mut self, origin: Origin, error: Error) -> Result<(), Error> {
        let extra = origin.is_optional()
            && matches!(
                error.problem(),
                Problem::NotText(..) | Problem::Empty | Problem::Unsupported(..)
            );
        if !extra && !self.ignored.contains(&origin.name) {
            return Err(error);
        }
        self.parts.push(Part { origin, content: Content::Skipped(error.problem().to_string()) });
        if extra && matches!(error.problem(), Problem::Unsupported(..)) {
            self.lack = Some(error);
        }
        Ok(())
    }

    fn unpack(&mut self, origin: &Origin, stream: Stream<'a>) -> Result<(), Error> {
        const OFFICE_97: &[u8] = &[0xd0, 0xcf, 0x11, 0xe0];
        let blame = |fault: Fault| origin.blame(fault);
        if self.texts.len() + self.parts.len() >= MOST_FILES {
            return Err(origin.blame(Limit::Files));
        }
        let start = stream.start().map_err(blame)?;
        let zipped = start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06");
        if !zipped && !start.starts_with(OFFICE_97) {
            binary::refuse(&start).map_err(|problem| origin.blame(problem))?;
            self.texts.push((origin.clone(), stream));
            return Ok(());
        }
        let bytes = stream.hold().map_err(blame)?;
        if zipped {
            let archive =
                Archive::new(Cursor::new(bytes.clone())).map_err(|e| origin.blame(damaged(e)))?;
            assays::refuse_archive(&archive).map_err(|problem| origin.blame(problem))?;
            if !workbook::is_workbook(&archive).map_err(|limit| origin.blame(limit))? {
                if origin.is_inner() {
                    return Err(origin
                        .blame(Problem::NotText("an archive in an archive", "Unpack it first.")));
                }
                let members = stream.members(&archive).map_err(|p| origin.blame(p))?;
                let all: Vec<&str> = members.iter().map(|(name, _)| &**name).collect();
                for (name, member) in
                    members.iter().filter(|(name, _)| !paths::is_by_product(name, &all)).cloned()
                {
                    let inner = origin.inner(&name);
                    self.unpack(&inner, member).or_else(|error| self.excuse(inner, error))?;
                }
                return Ok(());
            }
        }
        let sheets = workbook::sheets(bytes, HEAD_ROWS).map_err(blame)?;
        let several = sheets.len() > 1;
        for (sheet, table) in sheets {
            let mut inner = if several { origin.inner(&sheet) } else { origin.clone() };
            inner.sheet = Some((origin.name.clone(), sheet));
            let content = recognise_table(table, &inner.name);
            self.add(inner, content)?;
        }
        Ok(())
    }

    fn recognise(
        &mut self,
        origin: &Origin,
        stream: Stream<'a>,
        head_rows: usize,
    ) -> Result<Content<'a>, Fault> {
        let lines = first_lines(&stream)?;
        let table = if cls::recognise(&lines) {
            return Ok(Content::Classes(cls::read(&stream)?));
        } else if arff::is_label_list(&lines) {
            self.label_list.extend(arff::label_list(&stream)?);
            return Ok(Content::LabelList);
        } else if arff::recognise(&lines) {
            arff::table(stream, &self.label_list, head_rows)?
        } else if geo::is_soft(&lines) {
            geo::soft(stream, head_rows)?
        } else if geo::is_series(&lines) {
            let (table, lack) = geo::series(stream, head_rows)?;
            self.lack = lack.map(|problem| origin.blame(problem)).or(self.lack.take());
            table
        } else {
            return recognise_table(delimited::table(stream, &lines, head_rows)?, &origin.name);
        };
        Ok(Content::Table(table.into()))
    }
}

/// These formats survive being saved with another separator, or as a workbook.
fn recognise_table<'a>(mut table: Table<'a>, name: &str) -> Result<Content<'a>, Fault> {
    let found = (gct::recognise(&table).transpose())
        .or_else(|| res::recognise(&table).transpose())
        .or_else(|| cbioportal::recognise(&table).map(Ok))
        .or_else(|| orange::recognise(&table).map(Ok))
        .or_else(|| gmt::recognise(&table, name).map(Ok))
        .or_else(|| assays::recognise(&table).transpose());
    if let Some(format) = found {
        (table.format, table.declared) = format?;
    }
    Ok(Content::Table(table.into()))
}

/// At least one line, and enough to tell the format.
fn first_lines(stream: &Stream) -> Result<Vec<String>, Fault> {
    let (mut lines, mut bytes, mut comments) = (Vec::new(), 0, 0);
    stream.lines(|_, line| {
        lines.push(line.to_owned());
        bytes += line.len() + 32;
        comments += usize::from(line.starts_with(['#', '%']));
        let enough = lines.len() - comments >= 60 || bytes > 1_000_000 && lines.len() >= 8;
        Ok(if enough { Break(()) } else { Continue(()) })
    })?;
    if lines.is_empty() { Err(Problem::Empty.into()) } else { Ok(lines) }
}

/// Reports a share of one stage, no more often than it changes by a hundredth.
pub struct Meter<'a> {
    /// Absent for work that is only one part of a stage.
    stage: Option<String>,
    shown: Option<u64>,
    pub watcher: &'a dyn Watcher,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(stage: Option<String>, watcher: &'a dyn Watcher) -> Self {
        Self { stage, shown: None, watcher }
    }

    pub fn show(&mut self, share: f64) {
        let done = (share.min(1.0) * 100.0) as u64;
        if let Some(stage) = self.stage.as_ref().filter(|_| self.shown.replace(done) != Some(done))
        {
            self.watcher.report(Progress { stage: stage.clone(), done, total: 100, outlook: None });
        }
    }
}
