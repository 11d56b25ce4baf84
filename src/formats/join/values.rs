//! Reads the tables of expression values, and merges their samples.

use super::Joiner;
use crate::cohort::Cohort;
use crate::formats::error::{Error, Fault};
use crate::formats::merge::Merger;
use crate::formats::names::stem;
use crate::formats::orientation::{self, Hints};
use crate::formats::parts::Meter;
use crate::formats::roles::{self, Candidate};
use crate::formats::samples::Sheet;
use crate::formats::typing::{self, Spelling};
use crate::formats::{FileRole, SamplesIn, body};

impl Joiner<'_> {
    pub(super) fn expression(
        &mut self,
        tables: &mut [Candidate],
        primary: usize,
    ) -> Result<Cohort, Error> {
        let counts =
            self.classes.iter().filter_map(|(_, cls)| Some(cls.columns.first()?.values.len()));
        let hints = roles::hints(tables, primary, counts.collect());
        let chosen = tables[primary].corrections.role.is_some();
        let book = |table: &Candidate| table.origin.sheet.clone().map(|(book, _)| book);
        let main_book = book(&tables[primary]);
        let (mut merger, mut sizes) = (Merger::default(), Vec::new());
        for at in [primary].into_iter().chain((0..tables.len()).filter(|&at| at != primary)) {
            let table = &mut tables[at];
            if at != primary
                && !table
                    .role
                    .map_or_else(|| table.extends(&merger), |role| role == FileRole::Expression)
            {
                continue;
            }
            let optional = at != primary && table.corrections.role.is_none();
            table.role = Some(FileRole::Ignored);
            if optional && main_book.is_some() && book(table) == main_book {
                self.leave_out(
                    table,
                    "another sheet of this workbook was read for the expression values.",
                );
                continue;
            }
            self.files[table.report].role = FileRole::Expression;
            let part = self.values(table, &hints).map_err(|fault| table.origin.blame(fault))?;
            let samples = merger.samples.len()..merger.samples.len() + part.samples.len();
            match merger.add(&table.origin.name, part) {
                Ok(()) => {
                    table.role = Some(FileRole::Expression);
                    sizes.push((table.origin.name.clone(), samples));
                }
                Err(problem) if optional && chosen => self.leave_out(table, &problem.to_string()),
                Err(problem) => return Err(table.origin.blame(problem)),
            }
        }
        let mut cohort = merger.finish(self.notes.about(None));
        for (origin, classes) in std::mem::take(&mut self.classes) {
            let notes = self.notes.about(Some(&origin.name));
            classes
                .join(stem(&origin.name), &sizes, &mut cohort, notes)
                .map_err(|problem| origin.blame(problem))?;
        }
        Ok(cohort)
    }

    fn values(&mut self, candidate: &Candidate, hints: &Hints) -> Result<Cohort, Fault> {
        let Candidate { origin, table, survey, corrections, .. } = candidate;
        self.notes.about(Some(&origin.name));
        let way = corrections.samples_in.or(table.declared.samples_in).unwrap_or_else(|| {
            let (way, reason) = orientation::guess(table, survey, hints, self.is_gene);
            let what = if way == SamplesIn::Rows { "row" } else { "column" };
            self.notes.add(format!("Each {what} was read as a sample, because {reason}."));
            way
        });
        let layout = self.layout(candidate, FileRole::Expression, way)?;
        let draft = self.draft(candidate);
        layout.explain(&draft, &mut self.notes);
        table.declared.notes.iter().for_each(|note| self.notes.add(note));
        let mut meter = Meter::new(format!("Reading {}", origin.name), self.watcher);
        let mut part = body::read(
            table,
            &layout,
            draft.notation(&layout)?,
            stem(&origin.name),
            &mut meter,
            &mut self.notes,
        )?;
        if let Some(sheet) = table.declared.described.as_ref().map(Sheet::described)
            && let Some(link) = sheet.link(&part)
        {
            sheet.join(&link, &mut part, &mut self.notes)?;
        }
        let mut spelling = Spelling::of(table, corrections, self.corrections);
        let notation = draft.notation(&layout)?;
        spelling.usual_decimal = Some(notation.decimal).filter(|_| notation.grouped);
        typing::settle_columns(&mut part.columns, spelling, &mut self.notes)?;
        Ok(part)
    }
}
