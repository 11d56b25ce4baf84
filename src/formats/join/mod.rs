//! Reads every part in its role, and joins them into cohorts.

mod cohorts;
mod sheets;
mod values;

pub use cohorts::NamedCohort;

use super::error::{Error, Fault, Problem};
use super::genepattern::cls::Classes;
use super::genepattern::gmt;
use super::guess::layout::Draft;
use super::guess::roles::{self, Candidate};
use super::names::{loose, make_unique};
use super::notes::{Notes, list};
use super::parts::{Content, Origin, Part, Parts};
use super::sheets::{labels, samples, tcga};
use super::{ColumnRole, Corrections, FileReport, FileRole, Input, IsGene, Preview, SamplesIn};
use super::{annotation, assays, dates, paths};
use crate::cohort::{Cohort, Feature};
use crate::progress::Watcher;
use cohorts::Group;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sheets::Waiting;
use std::cell::LazyCell;

/// Previews are kept for this many files, which is all of them unless there is one for each sample.
const MOST_PREVIEWS: usize = 40;

/// The files, read and joined.
#[derive(Debug)]
pub struct Joined {
    /// At least one. Their columns agree in spelling, and no sample name is in two.
    pub cohorts: Vec<NamedCohort>,
    pub notes: Vec<String>,
    /// Those of the notes that could change how a result is read.
    pub cautions: Vec<String>,
    pub files: Vec<FileReport>,
}

/// Reads files of any known format, given in any order.
pub fn read(
    inputs: &[&dyn Input],
    corrections: &Corrections,
    is_gene: IsGene,
    watcher: &dyn Watcher,
) -> Result<Joined, Error> {
    let mut parts = Parts::open(inputs, corrections, watcher)?;
    let opened = std::mem::take(&mut parts.inputs);
    let sources: Vec<usize> = parts.parts.iter().map(|part| part.origin.source).collect();
    let mut joiner = Joiner {
        corrections,
        is_gene,
        watcher,
        notes: Notes::default(),
        files: Vec::new(),
        classes: Vec::new(),
        listed: FxHashSet::default(),
    };
    let (joined, mut files) = (joiner.join(parts), joiner.files);
    let cohorts = joined.map_err(|error| Error { files: files.clone(), ..error })?;
    for (file, source) in files.iter_mut().zip(sources) {
        let (origin, stream) = &opened[source];
        file.sha256 = stream.digest().map_err(|fault| origin.blame(fault))?;
    }
    let (notes, cautions) = joiner.notes.into_sentences();
    Ok(Joined { cohorts, notes, cautions, files })
}

struct Joiner<'j> {
    corrections: &'j Corrections,
    is_gene: IsGene<'j>,
    watcher: &'j dyn Watcher,
    notes: Notes,
    files: Vec<FileReport>,
    /// CLS files that have not yet found their samples.
    classes: Vec<(Origin, Classes)>,
    /// The samples that the other files name, in loose spelling.
    listed: FxHashSet<String>,
}

impl<'j> Joiner<'j> {
    fn join(&mut self, parts: Parts) -> Result<Vec<NamedCohort>, Error> {
        let tables = self.sort_out(parts.parts);
        let mut tables = roles::correct(tables, self.corrections)?;
        let joined = self.join_tables(&mut tables, parts.lack);
        for Candidate { origin, table, report, layout, .. } in &tables {
            let error = joined.as_ref().err().filter(|error| error.name == origin.name);
            let shown =
                layout.as_ref().filter(|it| *report < MOST_PREVIEWS || it.values.is_empty());
            self.files[*report].preview =
                shown.map(|layout| Preview::new(table, layout, error.map(|it| &*it.fault)));
        }
        joined
    }

    fn join_tables(
        &mut self,
        tables: &mut [Candidate],
        lack: Option<Error>,
    ) -> Result<Vec<NamedCohort>, Error> {
        let Some(primary) = roles::primary(tables) else {
            return Err(self.without_expression(tables, lack));
        };
        let blocks = self.expression(tables, primary)?;
        let others =
            tables.iter().filter(|table| matches!(table.role, None | Some(FileRole::Samples)));
        let others: Vec<&str> = others.map(|table| &*table.origin.path).collect();
        let mut groups = cohorts::group(blocks, &others, self.notes.about(None))?;
        let origin = tables[primary].origin.clone();
        self.support(tables, &mut groups)?;
        cohorts::check_repeats(&groups)?;
        self.finish(&mut groups).map_err(|problem| origin.blame(problem))?;
        let named =
            |Group { name, origin, cohort, .. }| NamedCohort { name, file: origin.name, cohort };
        Ok(groups.into_iter().map(named).filter(|it| !it.cohort.samples.is_empty()).collect())
    }

    /// Adds what the tables that are not expression values say.
    fn support(&mut self, tables: &mut [Candidate], groups: &mut [Group]) -> Result<(), Error> {
        let samples = groups.iter().flat_map(|group| group.cohort.samples.clone());
        let all = Cohort { samples: samples.collect(), ..Cohort::default() };
        self.listed = all.samples.iter().map(|name| loose(name)).collect();
        let features = groups.iter().flat_map(|group| &group.cohort.features);
        let genes = LazyCell::new(|| FxHashSet::from_iter(features.map(|feature| &*feature.id)));
        for table in tables.iter_mut().filter(|table| table.role.is_none()) {
            table.role = Some(table.supporting_role(&all.samples, &genes));
        }
        drop(genes);
        let (mut sheets, mut annotation) = (Vec::new(), Vec::new());
        for table in tables {
            let role = table.role.unwrap_or(FileRole::Ignored);
            self.files[table.report].role = role;
            self.notes.about(Some(&table.origin.name));
            match role {
                FileRole::Samples => match self.sheet(table, &all) {
                    Ok(sheet) => sheets.push(Waiting::new(table, sheet, groups)),
                    Err(fault) => self.excuse(table, fault)?,
                },
                FileRole::Annotation => annotation.push(table),
                FileRole::GeneSets => match gmt::read(&table.table) {
                    Ok(sets) => {
                        groups.iter_mut().for_each(|it| it.cohort.gene_sets.extend(sets.clone()))
                    }
                    Err(fault) => self.excuse(table, fault)?,
                },
                FileRole::Expression | FileRole::Ignored => {}
            }
        }
        self.annotate_each(annotation, groups)?;
        self.join_sheets(sheets, groups)
    }

    /// Repairs the names and levels of the whole, and leaves out the unwanted samples.
    fn finish(&mut self, groups: &mut [Group]) -> Result<(), Problem> {
        let several = groups.len() > 1;
        for Group { name, cohort, .. } in groups.iter_mut() {
            let notes = self.notes.about(several.then_some(name));
            dates::restore(&mut cohort.features, notes);
            let repeated = make_unique(cohort.features.iter_mut().map(|feature| &mut feature.id));
            notes.add_list(
                "Repeated gene IDs were all kept, and told apart by #2, #3 and so on",
                repeated,
            );
            assays::note_flagged_lanes(cohort, notes);
            labels::finish(cohort, notes);
            tcga::add_sample_types(cohort, notes);
            labels::note_unreadable_letters(cohort, notes);
        }
        let notes = self.notes.about(None);
        cohorts::align(groups, self.corrections, notes)?;
        let mut cohorts: Vec<_> = groups.iter_mut().map(|group| &mut group.cohort).collect();
        samples::leave_out(&self.corrections.without, &mut cohorts, notes)
    }

    /// Starts a report on each part, and returns the tables.
    fn sort_out<'a>(&mut self, parts: Vec<Part<'a>>) -> Vec<Candidate<'a>> {
        let mut tables = Vec::new();
        for Part { origin, content } in parts {
            let corrections = self.corrections.files.get(&origin.name).cloned().unwrap_or_default();
            let notes = self.notes.about(Some(&origin.name));
            let (mut role, report) = (FileRole::Samples, self.files.len());
            let Origin { name, input, .. } = origin.clone();
            let chosen = corrections.role;
            let format = match content {
                Content::Table(table) => {
                    role = table.declared.role.unwrap_or(role);
                    tables.push_mut((origin, *table, corrections, report)).1.format
                }
                Content::Classes(classes) => {
                    self.classes
                        .extend((chosen != Some(FileRole::Ignored)).then_some((origin, classes)));
                    "CLS"
                }
                Content::LabelList => "Mulan label list",
                Content::Skipped(why) => {
                    notes.add(format!("It was left out because {why}"));
                    role = FileRole::Ignored;
                    "unknown"
                }
            };
            let (format, role, sha256) = (format.into(), chosen.unwrap_or(role), String::new());
            self.files.push(FileReport { name, input, format, role, sha256, preview: None });
        }
        let survey = |(origin, table, corrections, report)| {
            Candidate::new(origin, table, corrections, report)
        };
        tables.into_par_iter().map(survey).collect()
    }

    fn without_expression(&mut self, tables: &mut [Candidate], lack: Option<Error>) -> Error {
        for table in tables.iter_mut().filter(|table| table.role.is_none()) {
            let genes = table.survey.names_genes();
            let (role, way) = if genes {
                (FileRole::Annotation, SamplesIn::Columns)
            } else {
                (FileRole::Samples, SamplesIn::Rows)
            };
            self.files[table.report].role = role;
            match self.draft(table).layout(role, way) {
                Ok(layout) => table.layout = Some(layout),
                Err(problem) => return table.origin.blame(problem),
            }
            if table.survey.names.len() < 2 && !table.origin.is_optional() {
                return table.origin.blame(Problem::NoTable);
            } else if table.survey.data(&table.table).len() == 0 && !table.origin.is_optional() {
                return table.origin.blame(Problem::NoRows);
            }
        }
        let names = list(self.files.iter().map(|file| &file.name));
        lack.unwrap_or_else(|| Fault::from(Problem::NoExpression).in_file(&names, None))
    }

    fn draft<'d>(&'d self, candidate: &'d Candidate) -> Draft<'d> {
        let Self { corrections, listed, is_gene, .. } = self;
        Draft { candidate, labels: &corrections.labels, listed, is_gene: *is_gene }
    }

    /// A sheet or archive member whose role was only guessed is left out if it does not fit.
    fn excuse(&mut self, table: &Candidate, fault: Fault) -> Result<(), Error> {
        let misfit = matches!(
            fault.problem,
            Problem::NoSampleMatches { .. } | Problem::NoRows | Problem::Ragged { .. }
        );
        if !misfit || !table.origin.is_optional() || table.corrections.role.is_some() {
            return Err(table.origin.blame(fault));
        }
        self.leave_out(table, &fault.problem.to_string());
        Ok(())
    }

    fn leave_out(&mut self, table: &Candidate, why: &str) {
        self.files[table.report].role = FileRole::Ignored;
        self.notes.about(Some(&table.origin.name)).add(format!("It was left out because {why}"));
    }

    /// Platforms may number their probes alike, so a table that is nearer to another cohort names
    /// only the genes of a cohort that has no nearer table.
    fn annotate_each(
        &mut self,
        tables: Vec<&mut Candidate>,
        groups: &mut [Group],
    ) -> Result<(), Error> {
        let near = |path| paths::nearness(path, groups.iter().map(|group| &group.path));
        let near: Vec<_> = tables.iter().map(|it| near(&it.origin.path)).collect();
        for (table, nearness) in tables.into_iter().zip(&near) {
            let is_theirs = |at: usize| {
                nearness.iter().any(|&other| other > nearness[at])
                    && near.iter().any(|other| other[at] > nearness[at])
            };
            let own = groups.iter_mut().enumerate().filter(|(at, _)| !is_theirs(*at));
            let mut features: Vec<_> =
                own.flat_map(|(_, group)| &mut group.cohort.features).collect();
            self.notes.about(Some(&table.origin.name));
            self.annotate(table, &mut features).or_else(|fault| self.excuse(table, fault))?;
        }
        Ok(())
    }

    fn annotate(&mut self, table: &mut Candidate, genes: &mut [&mut Feature]) -> Result<(), Fault> {
        let layout = self.draft(table).layout(FileRole::Annotation, SamplesIn::Columns)?;
        let layout = table.layout.insert(layout);
        if !table.corrections.columns.values().any(|&role| role == ColumnRole::Id) {
            annotation::choose_key(&table.table, layout, genes);
        }
        annotation::apply(&table.table, layout, genes, &mut self.notes)
    }
}
