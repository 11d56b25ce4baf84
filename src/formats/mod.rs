//! Bytes in, cohorts out.
//!
//! `parts` opens archives and recognises each format, which gives a `table`. `guess` studies the
//! head of each table, and decides what it and each of its rows and columns is for. `body` streams
//! the values into the matrix, and `join` sorts them into cohorts and adds what the other files say.

mod annotation;
mod arff;
mod assays;
mod body;
mod corrections;
mod dates;
mod error;
mod genepattern;
mod geo;
mod guess;
mod input;
mod join;
mod limits;
mod merge;
mod names;
mod notes;
mod orange;
mod parts;
mod paths;
mod pool;
mod report;
mod sheets;
mod signature;
mod table;
mod text;

pub use corrections::{
    CohortCorrections, ColumnRole, Corrections, DateOrder, Decimal, FileCorrections, FileRole,
    RowRole, SamplesIn,
};
pub use error::{Error, Problem};
pub use input::{Bytes, Input};
pub use join::{Joined, NamedCohort, read};
pub use limits::Limit;
pub(crate) use limits::check_shape;
pub(crate) use merge::FILE_COLUMN;
pub use report::{FileReport, Preview, PreviewColumn, PreviewRow};
pub use signature::{SignatureTable, TableError, Weights};

/// Says whether a name is an official gene symbol, which helps to tell genes from samples and outcomes.
pub type IsGene<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// Whether a column was made by a reader to say how the samples were measured, and so is no outcome.
pub(crate) fn is_about_the_assay(column: &str) -> bool {
    [assays::CARTRIDGE, assays::RUN_DATE, assays::QUALITY].contains(&column)
}
