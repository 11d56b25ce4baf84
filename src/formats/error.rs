//! Why files were refused: the file, the place, the cause and the remedy.

use super::FileReport;
use super::limits::Limit;
use super::notes::{clip, list};
use crate::progress::Cancelled;
use std::{fmt, io};

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("it cannot be read ({0}). Check the name, and that it is a file you may open.")]
    Unreadable(String),
    #[error("it is damaged or cut short ({0}). Download or export it again.")]
    Damaged(String),
    #[error("it is empty. Download or export it again.")]
    Empty,
    #[error("it is {0}, not a table. {1}")]
    NotText(&'static str, &'static str),
    #[error("the workbook cannot be opened ({0}). Remove any password, or save the sheet as CSV.")]
    Workbook(String),
    #[error("this is too large to read: {0}.")]
    TooLarge(#[from] Limit),
    #[error(
        "no table was found. Save it with a header row, and tabs, commas or semicolons between the cells."
    )]
    NoTable,
    #[error("it has a header but no rows of data. Export it again with its values.")]
    NoRows,
    #[error("no column holds numbers. Mark the columns of values, or give the file another role.")]
    NoValues,
    #[error(
        "this GEO series has {samples} samples but no values, as is usual for RNA-seq. Its counts are usually found under \"Supplementary file\" on the series' GEO page{files}. Download them and add them with this file, which gives the labels."
    )]
    EmptySeries { samples: usize, files: String },
    #[error(
        "it is a GEO family file, with a table for each sample. Download the \"Series Matrix File\" from the same GEO page."
    )]
    SoftFamily,
    #[error("it holds {0}. {1}")]
    Unsupported(&'static str, &'static str),
    #[error("every sample has been left out. Keep at least one.")]
    NoSamplesLeft,
    #[error("a quote is opened and never closed. Remove it, or export the file again.")]
    OpenQuote,
    #[error(
        "the row has {found} cells where the table has {expected}. If the file was cut short, export it again; otherwise mend the row, or mark it as ignored."
    )]
    Ragged { found: usize, expected: usize },
    #[error(
        "a second header, which differs from the first, starts here. Put the two tables into one, with their columns in the same order, or into a file each."
    )]
    SecondHeader,
    #[error(
        "\"{0}\" is not a number. Correct it, or write NA for a missing value. If its row or column holds no expression values, change its role."
    )]
    NotANumber(String),
    #[error(
        "\"{0}\" can be read with a decimal mark or with a thousands mark. Choose the decimal mark, point or comma."
    )]
    AmbiguousNumber(String),
    #[error(
        "it declares {declared} {what} but holds {found}. If it was cut short, download it again; if it was edited, correct the declared number."
    )]
    Miscounted { what: &'static str, declared: usize, found: usize },
    #[error("{0}. Correct the line, or export the file again.")]
    Malformed(&'static str),
    #[error("\"{0}\" is not one of the classes declared above. Correct it, or declare it.")]
    UndeclaredClass(String),
    #[error(
        "it has {labels} labels, which are matched by position, but the expression values have {samples} samples. Use the CLS file made for these samples."
    )]
    LabelCount { labels: usize, samples: usize },
    #[error(
        "it fits more than one expression file. Give it the same name as its own, apart from the ending."
    )]
    AmbiguousLabels,
    #[error(
        "none of its names (such as {theirs}) is among the samples (such as {ours}). Use the same sample names in both files, or say which way the samples run."
    )]
    NoSampleMatches { theirs: String, ours: String },
    #[error(
        "sample \"{sample}\" is also on line {first}, with other values. Keep one row for each sample."
    )]
    ConflictingRows { sample: String, first: u64 },
    #[error(
        "sample \"{sample}\" also has values in {other}. Keep only one of the files. If they are different cohorts, add each together with its own sample table."
    )]
    SampleTwice { sample: String, other: String },
    #[error(
        "it shares under half of its genes with {0}, so they cannot be merged. Keep only one of the files."
    )]
    OtherGenes(String),
    #[error("there is no {what} \"{name}\". Choose among: {known}.")]
    UnknownTarget { what: &'static str, name: String, known: String },
    #[error("there is no sample \"{}\". Choose among: {known}.", list(.names))]
    UnknownSamples { names: Vec<String>, known: String },
    #[error("it is not a workbook with several sheets, so no sheet can be chosen.")]
    NoSheets,
    #[error(
        "no expression values were found. Add the table that has a number for each gene in each sample, or say which file it is."
    )]
    NoExpression,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Readers wrapped in one another pass a problem up inside an `io::Error`.
impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        error.downcast::<Self>().unwrap_or_else(|error| Self::Damaged(error.to_string()))
    }
}

impl Problem {
    pub(super) fn at(self, line: u64) -> Fault {
        Fault { problem: self, line: Some(line), column: None }
    }

    pub(super) fn unknown(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item: fmt::Display>,
    ) -> Self {
        Self::UnknownTarget { what, name: clip(name), known: list(known) }
    }
}

/// A problem and its place in a file that the caller knows.
#[derive(Debug)]
pub(super) struct Fault {
    pub problem: Problem,
    pub line: Option<u64>,
    /// From 0.
    pub column: Option<usize>,
}

impl<P: Into<Problem>> From<P> for Fault {
    fn from(problem: P) -> Self {
        Self { problem: problem.into(), line: None, column: None }
    }
}

impl Fault {
    pub(crate) fn in_column(self, column: usize) -> Self {
        Self { column: Some(column), ..self }
    }

    pub(crate) fn in_file(self, name: &str, input: Option<&str>) -> Error {
        Error {
            fault: Box::new(self),
            name: name.into(),
            input: input.map(String::from),
            files: Vec::new(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub struct Error {
    pub(super) fault: Box<Fault>,
    pub(super) name: String,
    /// The name of the input that is at fault, if one is.
    pub(crate) input: Option<String>,
    /// What had been made of the files, so that a wrong guess can be seen and corrected.
    pub files: Vec<FileReport>,
}

impl Error {
    pub(crate) fn problem(&self) -> &Problem {
        &self.fault.problem
    }

    /// The files are sound so far, and lack only the expression values.
    pub fn is_incomplete(&self) -> bool {
        matches!(self.problem(), Problem::NoExpression | Problem::EmptySeries { .. })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Fault { problem, line, column } = &*self.fault;
        if matches!(problem, Problem::Cancelled(_)) {
            return problem.fmt(f);
        }
        f.write_str(&self.name)?;
        if let Some(line) = line {
            write!(f, ", line {line}")?;
        }
        if let Some(column) = column {
            write!(f, ", column {}", column + 1)?;
        }
        write!(f, ": {problem}")
    }
}
