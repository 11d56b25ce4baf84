//! Orange tables: names, types and flags on three rows, or flags before each name, as in `cD#class`.

use super::table::{Declared, Format, Row, Table};
use super::text::cells::is_number;
use super::{ColumnRole, RowRole, SamplesIn};

const CONTINUOUS: [&str; 4] = ["c", "continuous", "numeric", "n"];
const OTHER_TYPES: [&str; 8] = ["d", "discrete", "categorical", "s", "string", "text", "t", "time"];

pub(crate) fn recognise(table: &Table) -> Option<Format> {
    Some(("Orange table", table.tops().find_map(three_rows).or_else(|| one_row(&table.head[0]))?))
}

fn three_rows(head: &[Row]) -> Option<Declared> {
    let [names, types, next, ..] = head else { return None };
    if !types.filled().any(|cell| CONTINUOUS[..3].contains(&cell)) {
        return None;
    }
    // A discrete type may also be written as its values, with spaces between them.
    let is_type = |cell: &str| {
        CONTINUOUS.contains(&cell) || OTHER_TYPES.contains(&cell) || cell.contains(' ')
    };
    let is_flag = |word: &str| {
        ["class", "c", "meta", "m", "ignore", "i", "weight", "w", "group"].contains(&word)
            || word.contains('=')
    };
    let has_flags =
        next.filled().any(|cell| cell.split(' ').any(is_flag)) && !next.filled().any(is_number);
    let flags_are_blank = next.line > types.line + 1 && types.filled().all(is_type);
    if !has_flags && !flags_are_blank {
        return None;
    }
    let blank = Row { line: types.line + 1, ..Row::default() };
    let flags = if has_flags { next } else { &blank };
    let mut declared = Declared::expression(SamplesIn::Rows, names.line);
    declared.rows.extend([types.line, flags.line].map(|line| (line, RowRole::Ignored)));
    for at in 0..names.width() {
        let flagged = |words: &[&str]| flags.cell(at).split(' ').any(|flag| words.contains(&flag));
        let role = if flagged(&["ignore", "i", "weight", "w"]) {
            ColumnRole::Ignored
        } else if types.cell(at).is_empty() && flags.cell(at).is_empty() {
            continue;
        } else if CONTINUOUS.contains(&types.cell(at)) && !flagged(&["class", "c", "meta", "m"]) {
            ColumnRole::Values
        } else {
            ColumnRole::Label
        };
        declared.columns.insert(at, role);
        declared.texts.extend(["s", "string", "text"].contains(&types.cell(at)).then_some(at));
    }
    Some(declared)
}

fn one_row(header: &Row) -> Option<Declared> {
    fn split(cell: &str) -> (&str, &str) {
        let is_flags = |flags: &str| {
            (1..=2).contains(&flags.len()) && flags.chars().all(|flag| "cmiCDTS".contains(flag))
        };
        cell.split_once('#').filter(|(flags, _)| is_flags(flags)).unwrap_or(("", cell))
    }
    header.iter().find(|cell| split(cell).0.contains(['c', 'm']))?;
    let mut declared = Declared::expression(SamplesIn::Rows, header.line);
    declared.texts =
        (0..header.width()).filter(|&at| split(header.cell(at)).0.contains('S')).collect();
    declared.names = Some(header.iter().map(|cell| split(cell).1.into()).collect());
    declared.columns.extend(header.iter().enumerate().filter_map(
        |(at, cell)| match split(cell).0 {
            "" => None,
            "C" => Some((at, ColumnRole::Values)),
            flags if flags.contains('i') => Some((at, ColumnRole::Ignored)),
            _ => Some((at, ColumnRole::Label)),
        },
    ));
    Some(declared)
}
