//! What instruments write besides results, and what to export instead.

use crate::formats::error::Problem;
use crate::formats::guess::words::squash;
use crate::formats::table::{Row, Table};
use crate::formats::text::stream::Archive;

pub(crate) const EXPORT_RESULTS: &str =
    "Export the results table alone, with a header and the sample, target and Ct of each well.";

/// From A1 to P24.
fn is_well(cell: &str) -> bool {
    let number = cell.strip_prefix(|row| ('A'..='P').contains(&row));
    number.and_then(|number| number.parse::<u8>().ok()).is_some_and(|it| (1..=24).contains(&it))
}

pub(crate) fn refuse_archive(archive: &Archive) -> Result<(), Problem> {
    if archive.index_for_name("rdml_data.xml").is_some() {
        Err(Problem::Unsupported("a run in RDML", EXPORT_RESULTS))
    } else if archive.index_for_name("apldbio/sds/experiment.xml").is_some() {
        Err(Problem::Unsupported("an instrument's own record of a run", EXPORT_RESULTS))
    } else {
        Ok(())
    }
}

pub(crate) fn refuse_table(table: &Table) -> Result<(), Problem> {
    let heads_curves = |row: &Row| {
        let has = |names: &[&str]| {
            row.iter().take(12).any(|cell| cell.len() < 16 && names.contains(&&*squash(cell)))
        };
        has(&["cycle", "cycles", "cyclenumber", "cycleno"])
            && (has(&["rn", "drn", "deltarn", "δrn", "fluorescence", "well", "samplepos"])
                || row.iter().filter(|it| is_well(it)).count() >= 4)
    };
    let follows_title = table.head.windows(2).any(|rows| rows[0].cell(0) == "[Amplification Data]");
    let all_wells =
        |at: usize| table.head.len() >= 24 && table.head.iter().all(|row| is_well(row.cell(at)));
    if table.head.iter().take(3).any(|row| row.cell(0).starts_with("<rdml")) {
        Err(Problem::Unsupported("a run in RDML", EXPORT_RESULTS))
    } else if follows_title || table.head.iter().take(60).any(heads_curves) {
        Err(Problem::Unsupported("amplification curves", EXPORT_RESULTS))
    } else if table.head[0].width() >= 8 && (1..4).any(all_wells) {
        Err(Problem::Unsupported("a plate's wells with no header", EXPORT_RESULTS))
    } else {
        Ok(())
    }
}
