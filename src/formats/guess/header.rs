//! Finds the row that names the columns, below any title and comments.

use super::words;
use crate::formats::names::is_distinct;
use crate::formats::table::Row;
use crate::formats::text::cells::{is_integer, is_missing_value, is_number};

/// Of two in the middle, the lower.
pub(crate) fn median(mut numbers: Vec<usize>) -> usize {
    numbers.sort_unstable();
    numbers.get(numbers.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

fn is_comment(row: &Row) -> bool {
    row.first().starts_with(['#', '!', '`']) && row.first() != "#"
}

/// Whether most of the cells after the first are numbers or gaps, and some are numbers.
fn is_numeric(row: &Row) -> bool {
    let present = || row.filled().skip(1).filter(|cell| !is_missing_value(cell));
    let numbers = present().filter(|cell| is_number(cell)).count();
    numbers > 0 && 2 * numbers >= present().count()
}

/// The places of the first row that is neither a title nor a comment, and of the header.
pub(crate) fn find(head: &[&Row]) -> (usize, Option<usize>) {
    let comments = head.iter().take_while(|row| is_comment(row)).count();
    let rest = &head[comments..];
    // Titles are at the top, and footnotes fill one cell.
    let later = rest[rest.len() / 3..].iter().copied();
    let later: Vec<_> = later.filter(|row| row.filled().nth(1).is_some()).collect();
    let usual = Usual {
        filled: median(later.iter().map(|row| row.filled().count()).collect()),
        width: median(later.iter().map(|row| row.width()).collect()),
    };
    if let (Some(last), Some(next)) = (comments.checked_sub(1), rest.first())
        && head[last].width() == usual.width
        && next.width() == usual.width
        && is_values(next, &later)
    {
        return (last, Some(last));
    }
    let Some(start) = (comments..head.len()).find(|&at| usual.is_full(&head[at..])) else {
        return (0, Some(0));
    };
    if head[start].width() + 1 == usual.width {
        return (start, Some(start));
    }
    let lower = usual.lower_header(&head[start..]).map(|below| start + below);
    (start, lower.or_else(|| (!is_values(head[start], &later)).then_some(start)))
}

/// The shape of a table's rows.
struct Usual {
    filled: usize,
    width: usize,
}

impl Usual {
    /// Whether the first of the rows has enough cells to be part of the table.
    fn is_full(&self, rows: &[&Row]) -> bool {
        let (row, count) = (rows[0], rows[0].filled().count());
        let heads_next = rows.get(1).is_some_and(|next| {
            let is_data = !next.cell(0).is_empty() && !words::is_id(next.cell(0));
            next.line == row.line + 1 && next.width() >= self.width && is_data
        });
        let spans = row.width() == self.width;
        let lacks_corner = count + 1 == self.filled && (spans || heads_next);
        let has_gaps = 2 * count > self.filled && (count > 7 || count > 2 && spans);
        !is_comment(row) && (count >= self.filled || lacks_corner || has_gaps)
    }

    /// Group names or export details may stand above a row that is plainly the header.
    fn lower_header(&self, rows: &[&Row]) -> Option<usize> {
        const SEARCHED: usize = 30;
        let distinct = |row: &Row| is_distinct(row.filled().filter(|name| !words::is_call(name)));
        let top = rows[0];
        if distinct(top) && (top.cell(0).is_empty() || top.filled().take(3).any(words::is_id)) {
            return None;
        }
        let mut above_values = (1..rows.len()).take(SEARCHED).take_while(|&at| {
            let (row, after_gap) = (rows[at], rows[at].line > rows[at - 1].line + 1);
            after_gap || row.width() == 2 || !is_numeric(row) || words::is_id(row.cell(0))
        });
        let is_corner = |corner: &str| match corner {
            "" => !distinct(top),
            // "case" and "patient" are classes too.
            _ => {
                words::is_id(corner) && rows.iter().filter(|row| row.cell(0) == corner).count() == 1
            }
        };
        above_values.find(|&at| {
            let row = rows[at];
            row.width() >= self.width
                && self.is_full(&rows[at..])
                && distinct(row)
                && is_corner(row.cell(0))
        })
    }
}

/// Whether a first row is data, and not names that happen to be numbers.
fn is_values(row: &Row, later: &[&Row]) -> bool {
    let corner = row.cell(0);
    if corner.is_empty() || words::is_id(row.first()) || !(is_numeric(row) || is_number(corner)) {
        return false;
    }
    let numbers: Vec<&str> = row.filled().skip(1).filter(|cell| is_number(cell)).collect();
    let Some(whole) = numbers.iter().map(|n| n.parse::<u64>().ok()).collect::<Option<Vec<_>>>()
    else {
        return true;
    };
    let padded = numbers.iter().any(|number| number.len() > 1 && number.starts_with('0'));
    let counts = later
        .iter()
        .take(20)
        .flat_map(|row| row.filled().skip(1))
        .filter(|cell| is_number(cell))
        .all(is_integer);
    let rising = whole.len() > 3 && whole.is_sorted_by(|a, b| a < b);
    words::looks_like_gene(corner) || whole.len() <= 1 || counts && !padded && !rising
}
