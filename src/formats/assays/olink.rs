//! Olink's wide export: rows that describe the assays, a row for each sample, then limits of detection.

use super::Assay;
use crate::cohort::mentions;
use crate::formats::guess::words::{among, squash};
use crate::formats::table::{Declared, Format, Row, Table};
use crate::formats::{ColumnRole, RowRole, SamplesIn};

/// The rows of the assays' names and of their IDs. Concentrations and Ct have another title.
pub(super) fn headers<'t>(table: &'t Table) -> Option<(&'t Row, &'t Row)> {
    let row = |name| table.head.iter().take(16).find(|row| squash(row.cell(0)) == name);
    row("npxdata").and(row("assay").zip(row("olinkid")))
}

pub(super) fn is_footer(row: &Row) -> bool {
    among(&squash(row.cell(0)), "lod maxlod platelod missingdatafreq normalization")
}

pub(super) fn recognise(table: &Table) -> Option<Format> {
    let (names, ids) = headers(table)?;
    let mut declared = Declared::expression(SamplesIn::Columns, names.line);
    declared.rows.extend((names.line + 1..=ids.line).map(|line| (line, RowRole::Ignored)));
    let is_protein = |at| ids.cell(at).starts_with("OID") && !mentions(names.cell(at), "ctrl");
    let role = |at| if is_protein(at) { ColumnRole::Values } else { ColumnRole::Ignored };
    declared.columns.extend((1..names.width()).map(|at| (at, role(at))));
    declared.columns.insert(0, ColumnRole::Id);
    Some(("Olink NPX, wide", Declared { assay: Some(Assay::Long), ..declared }))
}
