//! Workbooks, and the sheets that describe samples.

pub(super) mod cbioportal;
pub(super) mod labels;
pub(super) mod merged_cells;
pub(super) mod samples;
pub(super) mod tcga;
pub(super) mod typing;
pub(super) mod workbook;
