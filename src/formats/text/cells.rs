//! One cell as a number or a gap, however it is spelled.

use crate::cohort::NON_DETECT;
use crate::formats::Decimal;
use crate::formats::error::{Fault, Problem};
use crate::formats::guess::words::{among, squash};
use crate::formats::notes::clip;
use std::collections::BTreeSet;

/// With fewer different whole numbers, they may be only a floor or a ceiling of measured values.
const VARIED: usize = 4;

/// Whether a label is absent. "None" and "-" are left alone: they are often real classes.
pub(crate) fn is_missing(cell: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "null", "?", ".", "--", "---",
        "'--", "missing", "unknown", "not available",
        "not reported", "#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "#name?",
        "#null!", "[not available]", "[not applicable]", "[not evaluated]",
        "[unknown]", "[discrepancy]", "[pending]",
    ];
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell stands in place of a measurement.
pub(crate) fn is_missing_value(cell: &str) -> bool {
    const WORDS: [&str; 5] = ["-", "–", "—", "none", "no data"];
    is_missing(cell) || WORDS.iter().any(|it| it.eq_ignore_ascii_case(cell)) || is_non_detect(cell)
}

/// A cell which says that the gene was looked for and not found.
pub(crate) fn is_non_detect(cell: &str) -> bool {
    const WORDS: &str = "nd undetermined undet undetected undetectable notdetected nondetect noct nocq noamp bdl bql blq blod bloq lod loq lloq belowlod";
    cell.len() < 16
        && !cell.ends_with(|last: char| last.is_ascii_digit())
        && among(&squash(cell), WORDS)
}

/// In either notation.
pub fn is_number(cell: &str) -> bool {
    if let Ok(value) = fast_float2::parse::<f64, _>(cell) {
        return !value.is_nan();
    }
    let parses = |decimal| Notation { decimal, grouped: true }.parse(cell, &mut String::new());
    cell.starts_with(|first: char| first.is_ascii_digit() || "+-−".contains(first))
        && (parses(Decimal::Point).is_some() || parses(Decimal::Comma).is_some())
}

pub(crate) fn is_integer(cell: &str) -> bool {
    let whole = cell.strip_suffix(".0").unwrap_or(cell).trim_start_matches('-');
    !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit())
}

/// How a table writes its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notation {
    pub decimal: Decimal,
    /// Whether the other mark is known to stand between thousands.
    pub grouped: bool,
}

impl Notation {
    /// `scratch` is reused from cell to cell.
    pub fn parse(self, cell: &str, scratch: &mut String) -> Option<f64> {
        let (mark, other) = if self.decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
        let is_gap = |c: char| " '\u{a0}\u{202f}\u{2009}".contains(c) || self.grouped && c == other;
        let unsigned = cell.trim_start_matches(['+', '-', '−']);
        let (whole, fraction) = unsigned.split_at(unsigned.find(mark).unwrap_or(unsigned.len()));
        if whole.contains(is_gap) {
            let mut groups = whole.split(is_gap);
            let first = groups.next()?;
            let sound = (1..=3).contains(&first.len()) && !first.starts_with('0');
            if !sound || !groups.all(|group| group.len() == 3 && is_integer(group)) {
                return None;
            }
        }
        if unsigned.contains(other) && (!self.grouped || fraction.contains(other)) {
            return None;
        }
        scratch.clear();
        let sign = &cell[..cell.len() - unsigned.len()];
        let digits = whole.chars().filter(|&c| !is_gap(c)).chain(fraction.chars());
        scratch.extend(sign.chars().chain(digits).map(|c| match c {
            '−' => '-',
            ',' => '.',
            c => c,
        }));
        fast_float2::parse(&scratch).ok().filter(|value: &f64| !value.is_nan())
    }

    /// A measurement, a non-detect or a gap.
    pub(crate) fn value(self, cell: &str, scratch: &mut String) -> Result<f32, Problem> {
        match self.parse(cell, scratch) {
            Some(value) => Ok(value as f32),
            None if is_non_detect(cell) => Ok(NON_DETECT),
            None if is_missing_value(cell) => Ok(f32::NAN),
            None => Err(Problem::NotANumber(clip(cell))),
        }
    }

    /// Decides from cells, each with its line and column. `1,234` alone decides nothing.
    pub(crate) fn of<'c>(
        cells: impl Iterator<Item = (u64, usize, &'c str)>,
        semicolons: bool,
    ) -> Result<Self, Fault> {
        let [point, comma] =
            [Decimal::Point, Decimal::Comma].map(|decimal| Self { decimal, grouped: true });
        let (mut points, mut commas, mut plain, mut marked) = (0, 0, 0, 0);
        let (mut unsure, mut scratch, mut wholes) = (None, String::new(), BTreeSet::new());
        for (line, column, cell) in cells {
            if !cell.contains(['.', ',']) {
                if is_integer(cell) && cell != "0" {
                    plain += 1;
                    if wholes.len() < VARIED {
                        wholes.insert(cell);
                    }
                }
                continue;
            }
            marked += 1;
            match (point.parse(cell, &mut scratch), comma.parse(cell, &mut scratch)) {
                (Some(_), None) => points += 1,
                (None, Some(_)) => commas += 1,
                (Some(_), Some(_)) if unsure.is_none() => unsure = Some((line, column, cell)),
                _ => {}
            }
            if points >= 100 {
                break;
            }
        }
        // Where decimals are measured, whole numbers are rare; among counts they are not.
        let may_be_thousands =
            5 * plain > marked && (semicolons || marked >= 10 && wholes.len() == VARIED);
        match unsure {
            _ if commas > points => Ok(comma),
            _ if points > 0 => Ok(point),
            Some((_, _, cell)) if cell.contains(',') && semicolons => Ok(comma),
            Some((line, column, cell)) if cell.contains(',') || may_be_thousands => {
                Err(Problem::AmbiguousNumber(cell.into()).at(line).in_column(column))
            }
            _ => Ok(Self { grouped: false, ..point }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cells: &[&str], semicolons: bool) -> Option<Vec<f64>> {
        let notation = Notation::of(cells.iter().map(|&cell| (1, 0, cell)), semicolons).ok()?;
        cells.iter().map(|cell| notation.parse(cell, &mut String::new())).collect()
    }

    #[test]
    fn one_clear_cell_settles_the_notation() {
        assert_eq!(read(&["1,234", "2,5", "−1,5E-2"], false), Some(vec![1.234, 2.5, -0.015]));
        assert_eq!(read(&["1,234", "2.5", "1,000.25"], false), Some(vec![1234.0, 2.5, 1000.25]));
        assert_eq!(read(&["1.234", "2,5", "1\u{a0}000,5"], false), Some(vec![1234.0, 2.5, 1000.5]));
        assert_eq!(read(&["1,234", "1,000,000"], false), Some(vec![1234.0, 1e6]));
    }

    #[test]
    fn unclear_or_mixed_marks_are_not_guessed() {
        assert_eq!(read(&["1,234", "56"], false), None);
        assert_eq!(read(&["1.234", "56"], true), None);
        assert_eq!(read(&["1.034", "44.012", "57", "3", "210", "9"].repeat(5), false), None);
        assert!(read(&["1.034", "44.012", "1"].repeat(5), false).is_some());
        assert_eq!(read(&["1.5", "2.5", "3,5"], false), None);
        assert_eq!(read(&["1.234", "56"], false), Some(vec![1.234, 56.0]));
        assert_eq!(read(&["7,123", "8,456"], true), Some(vec![7.123, 8.456]));
    }
}
