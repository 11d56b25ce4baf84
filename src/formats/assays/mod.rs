//! Targeted assays: tables with a row for each well or pair, and NanoString's counts.

mod long;
mod nanostring;
mod olink;
mod pivot;
mod rcc;
mod unread;
mod wells;

pub(crate) use nanostring::note_flagged_lanes;
pub(crate) use pivot::pool;
pub(crate) use unread::refuse_archive;

use super::body::{self, Body};
use super::error::Fault;
use super::names::evenly_spaced;
use super::notes::Notes;
use super::parts::Meter;
use super::table::{Format, Table};
use crate::cohort::Cohort;
use unicode_normalization::UnicodeNormalization;

/// The columns that say how a NanoString lane was run. They may be batches, but are not outcomes.
pub(crate) const CARTRIDGE: &str = "cartridge";
pub(crate) const RUN_DATE: &str = "run date";
pub(crate) const QUALITY: &str = "quality check";

/// A table whose rows are not those of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assay {
    Long,
    Rcc,
}

/// What is left to compare of a name or a word, however wide its letters and spaces were typed.
fn plain(text: &str) -> String {
    evenly_spaced(text).nfkc().collect()
}

pub(crate) fn recognise(table: &Table) -> Result<Option<Format>, Fault> {
    let others = [olink::recognise, nanostring::recognise, long::recognise];
    match rcc::recognise(table)?.or_else(|| others.iter().find_map(|recognise| recognise(table))) {
        None => Ok(unread::refuse_table(table).map(|()| None)?),
        found => Ok(found),
    }
}

/// Reads any table of values, an assay's or not.
pub(crate) fn read(body: Body, meter: &mut Meter, notes: &mut Notes) -> Result<Cohort, Fault> {
    let (mut cohort, classes) = match body.table.declared.assay {
        Some(Assay::Long) => (long::read(body, meter, notes)?, Vec::new()),
        Some(Assay::Rcc) => rcc::read(body.table, body.name)?,
        None => (body::read(body, meter, notes)?, nanostring::classes(body.table, body.layout)?),
    };
    nanostring::finish(&mut cohort, &classes, notes)?;
    Ok(cohort)
}
