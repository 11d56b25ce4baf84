//! Finds the tables of expression values, and reads them.

use super::Joiner;
use super::cohorts::Block;
use crate::cohort::Cohort;
use crate::formats::error::{Error, Fault};
use crate::formats::names::stem;
use crate::formats::orientation::{self, Hints};
use crate::formats::parts::Meter;
use crate::formats::roles::{self, Candidate, Known};
use crate::formats::samples::Sheet;
use crate::formats::typing::{self, Spelling};
use crate::formats::{FileRole, SamplesIn, assays, paths};

impl Joiner<'_> {
    pub(super) fn expression(
        &mut self,
        tables: &mut [Candidate],
        primary: usize,
    ) -> Result<Vec<Block>, Error> {
        let counts =
            self.classes.iter().filter_map(|(_, cls)| Some(cls.columns.first()?.values.len()));
        let hints = roles::hints(tables, primary, counts.collect(), self.is_gene);
        self.listed.clone_from(&hints.names);
        // Some tools give every sample's file one name, in a folder of its own.
        let first_name = stem(&tables[primary].origin.name).to_owned();
        let is_shared =
            tables.iter().filter(|table| stem(&table.origin.name) == first_name).nth(1).is_some()
                && tables
                    .iter()
                    .filter(|table| table.is_one_sample())
                    .all(|table| stem(&table.origin.name) == first_name);
        let mut blocks = vec![self.block(&mut tables[primary], &hints, is_shared)?];
        let known = Known::new(&blocks[0].part);
        let book = |table: &Candidate| table.origin.sheet.clone().map(|(book, _)| book);
        let mut books: Vec<String> = book(&tables[primary]).into_iter().collect();
        let mut further = Vec::new();
        for at in (0..tables.len()).filter(|&at| at != primary) {
            let table = &tables[at];
            let is_values = table.role.map_or_else(
                || {
                    table.extends(&known)
                        || roles::holds_other_measurements(tables, at, self.is_gene)
                },
                |role| role == FileRole::Expression,
            );
            let is_optional = table.corrections.role.is_none();
            let is_rival = tables[primary].corrections.role.is_some()
                && paths::folder(&table.origin.path) == paths::folder(&tables[primary].origin.path)
                && table.repeats(&known);
            let why = if !is_values {
                continue;
            } else if is_optional && book(table).is_some_and(|book| books.contains(&book)) {
                "another sheet of this workbook was read for the expression values."
            } else if is_optional && is_rival {
                "another file was chosen for the values of its samples."
            } else {
                books.extend(book(table));
                further.push(at);
                continue;
            };
            self.leave_out(table, why);
            tables[at].role = Some(FileRole::Ignored);
        }
        for at in further {
            blocks.push(self.block(&mut tables[at], &hints, is_shared)?);
        }
        for (origin, classes) in std::mem::take(&mut self.classes) {
            let mut parts: Vec<_> =
                blocks.iter_mut().map(|it| (&it.origin, &mut it.part)).collect();
            let notes = self.notes.about(Some(&origin.name));
            classes.join(&origin, &mut parts, notes).map_err(|problem| origin.blame(problem))?;
        }
        Ok(blocks)
    }

    fn block(
        &mut self,
        table: &mut Candidate,
        hints: &Hints,
        by_folder: bool,
    ) -> Result<Block, Error> {
        table.role = Some(FileRole::Expression);
        self.files[table.report].role = FileRole::Expression;
        let origin = table.origin.clone();
        let is_plate = table.table.declared.assay == Some(assays::Assay::Long);
        let folder = paths::folder(&origin.path).trim_end_matches(['/', '\\']);
        let name = stem(if by_folder && !folder.is_empty() { folder } else { &origin.path });
        let part = self.values(table, hints, name).map_err(|fault| origin.blame(fault))?;
        Ok(Block { origin, part, is_plate })
    }

    fn values(
        &mut self,
        candidate: &Candidate,
        hints: &Hints,
        lone_name: &str,
    ) -> Result<Cohort, Fault> {
        let Candidate { origin, table, survey, corrections, .. } = candidate;
        self.notes.about(Some(&origin.name));
        let way = corrections.samples_in.or(table.declared.samples_in).unwrap_or_else(|| {
            let (way, reason) = orientation::guess(table, survey, hints, self.is_gene);
            let what = if way == SamplesIn::Rows { "row" } else { "column" };
            self.notes.add(format!("Each {what} was read as a sample, because {reason}."));
            way
        });
        let layout = self.layout(candidate, FileRole::Expression, way)?;
        let notation = self.draft(candidate).notation(&layout)?;
        layout.explain(table, survey, &mut self.notes);
        table.declared.notes.iter().for_each(|note| self.notes.add(note));
        let mut meter = Meter::new(format!("Reading {}", origin.name), self.watcher);
        let mut part =
            assays::read(table, &layout, notation, lone_name, &mut meter, &mut self.notes)?;
        if let Some(sheet) = table.declared.described.as_ref().map(Sheet::described)
            && let Some(link) = sheet.link(&part)
        {
            sheet.join(&link, &mut part, &mut self.notes)?;
        }
        let mut spelling = Spelling::of(table, corrections, self.corrections);
        spelling.usual_decimal = Some(notation.decimal).filter(|_| notation.grouped);
        typing::settle_columns(&mut part.columns, spelling, &mut self.notes)?;
        Ok(part)
    }
}
