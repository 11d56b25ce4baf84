//! Bytes in, a cohort out.
//!
//! `parts` opens archives and recognises each format, which gives a `table`. `survey` studies the
//! head of each table, `roles` decides what the table is for, and `layout` what each row and column
//! is. `body` streams the values into the matrix, and `join` adds what the other files say.

mod annotation;
mod arff;
mod assays;
mod binary;
mod body;
mod cbioportal;
mod cells;
mod cls;
mod columns;
mod corrections;
mod dates;
mod decoding;
mod delimited;
mod error;
mod gct;
mod geo;
mod gmt;
mod header;
mod input;
mod join;
mod labels;
mod layout;
mod limits;
mod merge;
mod merged_cells;
mod names;
mod notes;
mod orange;
mod orientation;
mod parts;
mod paths;
mod pool;
mod record;
mod report;
mod res;
mod roles;
mod samples;
mod short_number;
mod signature;
mod stream;
mod survey;
mod table;
mod tcga;
mod typing;
mod words;
mod workbook;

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
