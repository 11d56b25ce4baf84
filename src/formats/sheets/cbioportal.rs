//! cBioPortal clinical files: rows of titles, descriptions, types and priorities, then the header.

use crate::formats::table::{Declared, Format, Table};
use crate::formats::{FileRole, RowRole};

pub(crate) fn recognise(table: &Table) -> Option<Format> {
    let comments = table.head.iter().take_while(|row| row.cell(0).starts_with('#')).count();
    let is_type =
        |cell: &str| matches!(cell.trim_start_matches('#'), "STRING" | "NUMBER" | "BOOLEAN");
    let typed = table.head[..comments].iter().any(|row| row.filled().all(is_type));
    let header = table.head.get(comments).filter(|_| typed)?;
    let rows = [(header.line, RowRole::Header)].into();
    let declared = Declared { role: Some(FileRole::Samples), rows, ..Declared::default() };
    Some(("cBioPortal clinical table", declared))
}
