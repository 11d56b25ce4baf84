//! The files that every command takes, and the options that correct a guess about them.

use crate::disk::{self, OnDisk};
use fewgenes::cohort::Scale;
use fewgenes::dataset::Dataset;
use fewgenes::formats::{
    ColumnRole, Corrections, DateOrder, Decimal, FileCorrections, FileRole, Input, RowRole,
    SamplesIn,
};
use fewgenes::progress::Watcher;
use fewgenes::report::number::listed;
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const HEADING: &str = "Corrections (FILE: may be left out for the expression file)";
const COHORTS: &str = "Several cohorts (as `inspect` names them)";

#[derive(clap::Args, Default)]
pub struct Inputs {
    /// Expression, sample, annotation and gene-set files or folders, in any order
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// What a file holds: expression, samples, annotation, gene-sets or ignored
    #[arg(long, value_name = "FILE=ROLE", value_parser = assignment::<FileRole>, help_heading = HEADING)]
    role: Vec<(String, FileRole)>,
    /// The sheet of a workbook that holds the expression values
    #[arg(long, value_name = "[FILE:]SHEET", help_heading = HEADING)]
    sheet: Vec<String>,
    /// Which way the samples run: rows or columns
    #[arg(long, value_name = "[FILE:]WAY", value_parser = choice::<SamplesIn>, help_heading = HEADING)]
    samples_in: Vec<(String, SamplesIn)>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "[FILE:]MARK", value_parser = choice::<Decimal>, help_heading = HEADING)]
    decimal: Vec<(String, Decimal)>,
    /// The order of dates such as 03/04/2021: day-first or month-first
    #[arg(long, value_name = "[FILE:]ORDER", value_parser = choice::<DateOrder>, help_heading = HEADING)]
    dates: Vec<(String, DateOrder)>,
    /// What a line is: header, label, values or ignored
    #[arg(long, value_name = "[FILE:]LINE=ROLE", value_parser = row, help_heading = HEADING)]
    row: Vec<(String, u64, RowRole)>,
    /// What a column, by name or as #3, is: id, symbol, entrez, label, values or ignored
    #[arg(long, value_name = "[FILE:]NAME=ROLE", value_parser = assignment::<ColumnRole>, help_heading = HEADING)]
    column: Vec<(String, ColumnRole)>,
    /// A sample to leave out, such as a failed assay
    #[arg(long, value_name = "SAMPLE", help_heading = HEADING)]
    without: Vec<String>,
    /// Rename a cohort; cohorts of one name count as one
    #[arg(long, value_name = "COHORT=NAME", value_parser = assignment::<String>, help_heading = COHORTS)]
    rename_cohort: Vec<(String, String)>,
    /// A cohort to keep out of the study
    #[arg(long, value_name = "COHORT", help_heading = COHORTS)]
    hold_back: Vec<String>,
    /// What one cohort's values are: counts, abundance, intensities, panel, ct or as-given
    #[arg(long, value_name = "COHORT=SCALE", value_parser = assignment::<Scale>, help_heading = COHORTS)]
    cohort_scale: Vec<(String, Scale)>,
    /// A column that one cohort names differently, and the name that the others use
    #[arg(long, value_name = "COLUMN=NAME", value_parser = assignment::<String>, help_heading = COHORTS)]
    same_column: Vec<(String, String)>,
    /// A value that one cohort spells differently, and the spelling that the others use
    #[arg(long, value_name = "COLUMN:VALUE=SPELLING", value_parser = same_value, help_heading = COHORTS)]
    same_value: Vec<[String; 3]>,
    #[arg(skip)]
    listed: OnceLock<Result<Vec<OnDisk>, String>>,
}

pub fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    // The parser's message ends with the words that it knows.
    let known =
        |error: value::Error| error.to_string().replace(&format!("unknown variant `{text}`, "), "");
    T::deserialize(text.into_deserializer()).map_err(known)
}

fn assignment<T: DeserializeOwned>(text: &str) -> Result<(String, T), String> {
    let (target, role) = text.rsplit_once('=').ok_or("expected = and a value after it")?;
    Ok((target.into(), word(role)?))
}

fn choice<T: DeserializeOwned>(text: &str) -> Result<(String, T), String> {
    let (file, choice) = text.rsplit_once(':').unwrap_or(("", text));
    Ok((file.into(), word(choice)?))
}

fn row(text: &str) -> Result<(String, u64, RowRole), String> {
    let (target, role) = assignment(text)?;
    let (file, line) = target.rsplit_once(':').unwrap_or(("", &target));
    let line =
        line.parse().ok().filter(|&line| line > 0).ok_or("expected a line number, from 1")?;
    Ok((file.into(), line, role))
}

fn same_value(text: &str) -> Result<[String; 3], String> {
    let (target, spelling) = assignment::<String>(text)?;
    let (column, value) =
        target.split_once(':').ok_or("expected a column and : before the value")?;
    Ok([column.into(), value.into(), spelling])
}

impl Inputs {
    /// With no corrections.
    pub fn of(files: &[PathBuf]) -> Self {
        Self { files: files.into(), ..Self::default() }
    }

    /// Reads and joins the files. Rows or columns named in `labels` are never taken for genes.
    pub fn open(&self, labels: &[String], watcher: &dyn Watcher) -> crate::Outcome<Dataset> {
        self.open_with(self.corrections(labels), watcher)
    }

    pub fn open_with(
        &self,
        corrections: Corrections,
        watcher: &dyn Watcher,
    ) -> crate::Outcome<Dataset> {
        let dataset = crate::engine(watcher).open(&self.inputs()?, &corrections)?;
        let parts = &dataset.files;
        let is_known = |name: &String| {
            name.is_empty() || parts.iter().any(|part| part.name == *name || part.input == *name)
        };
        match corrections.files.keys().find(|name| !is_known(name)) {
            Some(name) => {
                let known = listed(&parts.iter().map(|part| &part.name).collect::<Vec<_>>(), 8);
                Err(format!("There is no file \"{name}\". Choose among: {known}.").into())
            }
            None => Ok(dataset),
        }
    }

    /// Every file, those in folders too.
    pub fn inputs(&self) -> Result<Vec<&dyn Input>, String> {
        Ok(self.listed()?.iter().map(|file| file as _).collect())
    }

    /// Every file that is read, with those inside folders.
    pub fn places(&self) -> Result<Vec<PathBuf>, String> {
        Ok(self.listed()?.iter().map(|file| file.place.clone()).collect())
    }

    fn listed(&self) -> Result<&[OnDisk], String> {
        self.listed.get_or_init(|| disk::list(&self.files)).as_deref().map_err(Clone::clone)
    }

    /// Splits `FILE:rest`. The rest may have colons of its own.
    fn split<'a>(&self, target: &'a str) -> (&'a str, &'a str) {
        let names_a_file = |text: &str| {
            let text = self.key(text);
            self.listed()
                .into_iter()
                .flatten()
                .any(|file| Path::new(&text).starts_with(file.name()))
        };
        target.split_once(':').filter(|(file, _)| names_a_file(file)).unwrap_or(("", target))
    }

    fn key(&self, file: &str) -> String {
        let given = self.listed().into_iter().flatten().find(|it| it.place == Path::new(file));
        given.map_or(file, Input::name).into()
    }

    fn entry<'a>(&self, all: &'a mut Corrections, file: &str) -> &'a mut FileCorrections {
        all.files.entry(self.key(file)).or_default()
    }

    pub fn corrections(&self, labels: &[String]) -> Corrections {
        let mut all = Corrections {
            labels: labels.to_vec(),
            without: self.without.clone(),
            ..Corrections::default()
        };
        for (file, role) in &self.role {
            self.entry(&mut all, file).role = Some(*role);
        }
        for (file, sheet) in self.sheet.iter().map(|target| self.split(target)) {
            self.entry(&mut all, file).sheet = Some(sheet.into());
        }
        for (file, way) in &self.samples_in {
            self.entry(&mut all, file).samples_in = Some(*way);
        }
        for (file, mark) in &self.decimal {
            self.entry(&mut all, file).decimal = Some(*mark);
        }
        for (file, order) in &self.dates {
            self.entry(&mut all, file).dates = Some(*order);
        }
        for (file, line, role) in &self.row {
            self.entry(&mut all, file).rows.insert(*line, *role);
        }
        for (target, role) in &self.column {
            let (file, name) = self.split(target);
            self.entry(&mut all, file).columns.insert(name.into(), *role);
        }
        for (cohort, name) in &self.rename_cohort {
            all.cohorts.entry(cohort.clone()).or_default().name = Some(name.clone());
        }
        for cohort in &self.hold_back {
            all.cohorts.entry(cohort.clone()).or_default().held_back = true;
        }
        for (cohort, scale) in &self.cohort_scale {
            all.cohorts.entry(cohort.clone()).or_default().scale = Some(*scale);
        }
        all.same_columns.extend(self.same_column.iter().cloned());
        for [column, value, spelling] in self.same_value.iter().cloned() {
            all.same_levels.entry(column).or_default().insert(value, spelling);
        }
        all
    }
}
