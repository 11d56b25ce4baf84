//! Everything that a reader sees of a result, written once for the page and for the report.

mod blocks;
pub mod chart;
mod escape;
pub mod number;
mod records;
mod table;
mod text;

pub use blocks::{Block, Document, Figure, KeyFigure, Notice, Section, Tone, Verdict};
pub use escape::{Escaped, spreadsheet_text};
pub use records::{predictions_tsv, result_json, tsv};
pub use table::{Cell, Table};
pub use text::{Span, Text};
