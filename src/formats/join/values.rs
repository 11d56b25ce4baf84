//! Finds the tables of expression values, and reads them.

use super::Joiner;
use crate::cohort::Cohort;
use crate::formats::body::Body;
use crate::formats::error::{Error, Fault};
use crate::formats::guess::layout::Layout;
use crate::formats::guess::orientation;
use crate::formats::guess::roles::{self, Candidate, Known};
use crate::formats::merge::Block;
use crate::formats::names::stem;
use crate::formats::notes::Notes;
use crate::formats::parts::{Meter, Origin};
use crate::formats::sheets::samples::Sheet;
use crate::formats::sheets::typing::{self, Spelling};
use crate::formats::{FileRole, SamplesIn, assays, paths, pool};
use std::cell::LazyCell;

/// With more files than this, progress is shown for them all and not for each.
const FEW_FILES: usize = 10;

impl Joiner<'_> {
    pub(super) fn expression(
        &mut self,
        tables: &mut [Candidate],
        primary: usize,
    ) -> Result<Vec<Block>, Error> {
        self.listed = roles::listed(tables, primary, self.is_gene);
        // Some tools give every sample's file one name, in a folder of its own.
        let first_name = stem(&tables[primary].origin.name).to_owned();
        let is_shared =
            tables.iter().filter(|table| stem(&table.origin.name) == first_name).nth(1).is_some()
                && tables
                    .iter()
                    .filter(|table| table.is_one_sample())
                    .all(|table| stem(&table.origin.name) == first_name);
        let mut blocks = Vec::new();
        self.read_each(tables, &[primary], is_shared, &mut blocks)?;
        let known = LazyCell::new(|| Known {
            genes: blocks[0].features.iter().map(|feature| &*feature.id).collect(),
            samples: blocks[0].part.samples.iter().map(String::as_str).collect(),
        });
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
        drop(known);
        self.read_each(tables, &further, is_shared, &mut blocks)?;
        for (origin, classes) in std::mem::take(&mut self.classes) {
            let mut parts: Vec<_> =
                blocks.iter_mut().map(|it| (&it.origin, &mut it.part)).collect();
            let notes = self.notes.about(Some(&origin.name));
            classes.join(&origin, &mut parts, notes).map_err(|problem| origin.blame(problem))?;
        }
        Ok(blocks)
    }

    fn read_each(
        &mut self,
        tables: &mut [Candidate],
        chosen: &[usize],
        by_folder: bool,
        blocks: &mut Vec<Block>,
    ) -> Result<(), Error> {
        for &at in chosen {
            tables[at].role = Some(FileRole::Expression);
            self.files[tables[at].report].role = FileRole::Expression;
        }
        let jobs: Vec<_> =
            chosen.iter().map(|&at| (tables[at].table.rows.stream(), &tables[at])).collect();
        if jobs.len() > 1 {
            // The first question fetches the symbols, which is the calling thread's to do.
            (self.is_gene)("TP53");
        }
        // These are filled in while the rest of the joiner is shared with the pool.
        let (mut layouts, mut notes) = (Vec::new(), std::mem::take(&mut self.notes));
        let mut meter =
            Meter::new((jobs.len() > 1).then(|| "Reading the other files".into()), self.watcher);
        let work = |table: &&Candidate, is_alone: bool| {
            let Origin { name, path, .. } = &table.origin;
            let folder = paths::folder(path).trim_end_matches(['/', '\\']);
            let lone_name = stem(if by_folder && !folder.is_empty() { folder } else { path });
            let mut meter = Meter::new(
                (is_alone && jobs.len() < FEW_FILES).then(|| format!("Reading {name}")),
                self.watcher,
            );
            let (mut layout, mut notes) = (None, Notes::default());
            let part = self.values(table, lone_name, &mut meter, &mut layout, &mut notes);
            (part, layout, notes)
        };
        let take = |table: &&Candidate, (part, layout, own): (Result<Cohort, Fault>, _, _)| {
            layouts.push(layout);
            notes.about(Some(&table.origin.name)).absorb(own);
            let part = part.map_err(|fault| table.origin.blame(fault))?;
            let is_plate = table.table.declared.assay == Some(assays::Assay::Long);
            blocks.push(Block::new(table.origin.clone(), part, is_plate, blocks.last()));
            meter.show(blocks.len() as f64 / (jobs.len() + 1) as f64);
            Ok(())
        };
        let read = pool::side_by_side(&jobs, work, take);
        self.notes = notes;
        chosen.iter().zip(layouts).for_each(|(&at, layout)| tables[at].layout = layout);
        read
    }

    /// The layout is `kept` whether or not the values can be read.
    fn values(
        &self,
        candidate: &Candidate,
        lone_name: &str,
        meter: &mut Meter,
        kept: &mut Option<Layout>,
        notes: &mut Notes,
    ) -> Result<Cohort, Fault> {
        let (Candidate { table, survey, corrections, .. }, draft) =
            (candidate, self.draft(candidate));
        let way = corrections.samples_in.or(table.declared.samples_in).unwrap_or_else(|| {
            let columns = self.classes.iter().filter_map(|(_, cls)| cls.columns.first());
            let counts = Vec::from_iter(columns.map(|column| column.values.len()));
            let (way, reason) = orientation::guess(&draft, &counts);
            let what = if way == SamplesIn::Rows { "row" } else { "column" };
            notes.add(format!("Each {what} was read as a sample, because {reason}."));
            way
        });
        let layout = kept.insert(draft.layout(FileRole::Expression, way)?);
        let notation = draft.notation(layout)?;
        layout.explain(table, survey, notes);
        table.declared.notes.iter().for_each(|note| notes.add(note));
        let body = Body { table, layout, notation, name: lone_name, is_gene: self.is_gene };
        let mut part = assays::read(body, meter, notes)?;
        if let Some(sheet) = table.declared.described.as_ref().map(Sheet::described)
            && let Some(link) = sheet.link(&part, None)
        {
            sheet.join(&link, &mut part, notes)?;
        }
        let mut spelling = Spelling::of(table, corrections, self.corrections);
        spelling.usual_decimal = Some(notation.decimal).filter(|_| notation.grouped);
        let columns = part.columns.iter_mut();
        let cells = columns.map(|it| (&*it.name, it.values.iter_mut().flatten().collect()));
        typing::settle(cells.collect(), spelling, notes, |problem, _, _| problem.into())?;
        Ok(part)
    }
}
