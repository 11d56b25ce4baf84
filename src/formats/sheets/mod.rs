//! Workbooks, and the sheets that describe samples.

mod bands;
pub(super) mod cbioportal;
pub(super) mod labels;
pub(super) mod merged_cells;
pub(super) mod samples;
pub(super) mod tcga;
pub(super) mod typing;
pub(super) mod workbook;

use super::error::{Fault, Problem};

fn unreadable(cause: impl ToString) -> Fault {
    Problem::Workbook(cause.to_string()).into()
}
