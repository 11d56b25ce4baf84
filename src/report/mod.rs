//! Everything that a reader sees of a result, written once for the page and for the report.

mod blocks;
pub mod chart;
mod checks;
mod continuous;
mod escape;
mod exports;
mod fixed;
mod html;
mod laboratory;
mod model;
pub mod number;
pub mod performance;
mod records;
mod related;
mod shared;
mod study;
mod table;
pub mod terms;
mod text;
mod validation_size;

pub use crate::model::RESEARCH_USE;
pub use blocks::{Block, Document, Figure, KeyFigure, Notice, Section, Summary, Tone, Verdict};
pub use checks::CheckReport;
pub use escape::{Escaped, spreadsheet_text};
pub use exports::{EXPORTS, Export};
pub use fixed::{fixed_document, fixed_tsv, signature_document};
pub use html::html;
pub use laboratory::LaboratoryFiles;
pub use model::{model_document, scored_document, scored_tsv};
pub use records::{predictions_tsv, result_json, tsv};
pub use related::kept_together;
pub use study::{CLUSTERS_SECTION, document, gmt, losses};
pub use table::{Cell, Table};
pub use text::{Span, Text};
pub use validation_size::{Anticipated, Requirement};
