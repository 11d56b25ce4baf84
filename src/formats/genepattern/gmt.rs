//! GMT: a gene set on each line, as its name, a description and its members.

use crate::cohort::UserGeneSet;
use crate::formats::FileRole;
use crate::formats::error::Fault;
use crate::formats::limits::TextBudget;
use crate::formats::table::{Declared, Format, Row, Table};
use crate::formats::text::cells::is_number;

/// A table has a header, and rows no longer than it. Gene sets have neither.
pub(crate) fn recognise(table: &Table, name: &str) -> Option<Format> {
    let first = &table.head[0];
    let is_set = |row: &Row| {
        let member = |cell: &str| !cell.is_empty() && !cell.contains(' ');
        let measured = |cell: &str| is_number(cell) && !cell.bytes().all(|b| b.is_ascii_digit());
        !is_number(row.cell(1))
            && (2..row.width()).map(|at| row.cell(at)).all(|cell| member(cell) && !measured(cell))
    };
    let described = first.cell(1).starts_with("http") || first.cell(1).eq_ignore_ascii_case("na");
    let mut widths: Vec<_> = table.head.iter().map(Row::width).collect();
    widths.sort_unstable();
    widths.dedup();
    let uneven = widths.len() > 2 && widths[0] > 2 && widths[widths.len() - 1] > first.width();
    let name = name.to_lowercase();
    let found = name.trim_end_matches(".gz").trim_end_matches(".txt").ends_with(".gmt")
        || first.width() > 2 && (described || uneven) && table.head.iter().all(is_set);
    found.then(|| ("GMT", Declared { role: Some(FileRole::GeneSets), ..Declared::default() }))
}

pub fn read(table: &Table) -> Result<Vec<UserGeneSet>, Fault> {
    let (mut sets, mut budget) = (Vec::new(), TextBudget::default());
    table.each(|row| {
        let members = row.iter().skip(2).filter(|member| !member.is_empty());
        let members: Vec<_> =
            members.map(|member| budget.keep(member)).collect::<Result<_, _>>()?;
        if !members.is_empty() {
            let (name, description) = (budget.keep(row.cell(0))?, budget.keep(row.cell(1))?);
            sets.push(UserGeneSet { name, description, members });
        }
        Ok(())
    })?;
    Ok(sets)
}
