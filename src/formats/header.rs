//! Finds the row that names the columns, below any title and comments.

use super::cells::{is_integer, is_missing_value, is_number};
use super::table::Row;
use super::words;
use rustc_hash::FxHashSet;

/// Places in the head of a table.
pub struct Top {
    /// The first row that is neither a title nor a comment.
    pub start: usize,
    pub header: Option<usize>,
}

/// Of two in the middle, the lower.
pub fn median(mut numbers: Vec<usize>) -> usize {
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

pub fn is_distinct<'n>(names: impl IntoIterator<Item = &'n str>) -> bool {
    let mut seen = FxHashSet::default();
    names.into_iter().all(|name| seen.insert(name))
}

pub fn find(head: &[&Row]) -> Top {
    let comments = head.iter().take_while(|row| is_comment(row)).count();
    let rest = &head[comments..];
    // Titles are at the top, and footnotes fill one cell.
    let later = rest[rest.len() / 3..].iter().copied();
    let later = &later.filter(|row| row.filled().nth(1).is_some()).collect::<Vec<_>>()[..];
    let filled = median(later.iter().map(|row| row.filled().count()).collect());
    let width = median(later.iter().map(|row| row.width()).collect());
    if let (Some(last), Some(next)) = (comments.checked_sub(1), rest.first()) {
        let commented_header = head[last].width() == width && width > 1;
        if commented_header && next.width() == width && is_values(next, later) {
            return Top { start: last, header: Some(last) };
        }
    }
    let is_full = |at: usize| {
        let (row, count) = (head[at], head[at].filled().count());
        let heads_next = head.get(at + 1).is_some_and(|next| {
            next.line == row.line + 1
                && next.width() >= width
                && !words::is_id(next.cell(0))
                && !next.cell(0).is_empty()
        });
        let lacks_corner = count + 1 == filled && (row.width() == width || heads_next);
        let has_gaps = count > 2 && 2 * count > filled && row.width() == width;
        !is_comment(row)
            && (count >= filled || lacks_corner || has_gaps || count > 7 && 2 * count >= filled)
    };
    let Some(start) = (comments..head.len()).find(|&at| is_full(at)) else {
        return Top { start: 0, header: Some(0) };
    };
    // Group names or export details may stand above the header.
    let distinct = |row: &Row| is_distinct(row.filled().filter(|name| !words::is_call(name)));
    let sure = |&at: &usize| {
        let corner = head[at].cell(0);
        is_full(at) && distinct(head[at]) && (corner.is_empty() || words::is_id(head[at].first()))
    };
    let above_values = (start..head.len()).take(30).take_while(|&at| {
        let after_gap = at > 0 && head[at].line > head[at - 1].line + 1;
        at == start
            || after_gap
            || head[at].width() == 2
            || !is_numeric(head[at])
            || words::is_id(head[at].cell(0))
    });
    let below_short_header = head[start].width() + 1 == width;
    let mut candidates =
        above_values.filter(|&at| at == start || !below_short_header && head[at].width() >= width);
    let header = candidates
        .find(|at| {
            sure(at) && (*at == start || !head[*at].cell(0).is_empty() || !distinct(head[start]))
        })
        .unwrap_or(start);
    let headless = header == start && !below_short_header && is_values(head[start], later);
    Top { start, header: (!headless).then_some(header) }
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
