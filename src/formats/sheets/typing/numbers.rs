//! A column of numbers, whatever its decimal mark, with bounds such as `>89` and a few remarks.

use super::{Spelling, are_strays, is_gap, leave_out_unread};
use crate::cohort::{TimeUnit, mentions};
use crate::formats::Decimal;
use crate::formats::error::Problem;
use crate::formats::notes::Notes;
use crate::formats::text::cells::Notation;
use std::collections::BTreeSet;

const OLDEST_AGE: f64 = 125.0;

/// A cell that holds one number.
struct Figure<'c> {
    digits: &'c str,
    /// Written as `>89`, `<1` or `90+`.
    is_bound: bool,
    unit: &'c str,
    with_point: Option<f64>,
    with_comma: Option<f64>,
}

impl<'c> Figure<'c> {
    fn parse(cell: &'c str) -> Option<Self> {
        let bare =
            cell.trim_start_matches(['<', '>', '=', '≤', '≥', '~', ' ']).trim_end_matches('+');
        let digits = bare.trim_end_matches(|c: char| c.is_alphabetic() || " %".contains(c));
        let read = |decimal| {
            let number = Notation { decimal, grouped: true }.parse(digits, &mut String::new());
            number.filter(|number| number.is_finite())
        };
        let unit = &bare[digits.len()..];
        let (with_point, with_comma) = (read(Decimal::Point), read(Decimal::Comma));
        // A letter straight after the digits makes a name, such as stage 2A.
        let is_name = unit.starts_with(char::is_alphabetic) && TimeUnit::named_in(unit).is_none();
        let (is_bound, unit) = (bare.len() < cell.len(), unit.trim());
        (with_point.or(with_comma).is_some() && !is_name).then_some(Self {
            digits,
            is_bound,
            unit,
            with_point,
            with_comma,
        })
    }

    /// The decimal mark that this cell alone proves.
    fn decimal(&self) -> Option<Decimal> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// As `1.266` does.
    fn reads_two_ways(&self) -> bool {
        self.decimal().is_none() && self.with_point != self.with_comma
    }

    fn value(&self, decimal: Decimal) -> Option<f64> {
        match decimal {
            Decimal::Point => self.with_point.or(self.with_comma),
            Decimal::Comma => self.with_comma.or(self.with_point),
        }
    }
}

/// The one decimal mark that cells prove, if they agree.
pub(crate) fn plain_decimal<'c>(cells: impl Iterator<Item = &'c str>) -> Option<Decimal> {
    let marked = cells.filter(|cell| cell.contains(['.', ',']));
    let mut marks = marked.filter_map(|cell| Figure::parse(cell)?.decimal());
    marks.next().filter(|&first| marks.all(|mark| mark == first))
}

/// `1.266` beside `659` and `874`: every mark has three digits after it, no number of four digits
/// lacks one, and as decimals the marked numbers would be far below the others.
fn decimal_if_thousands(figures: &[&Figure]) -> Option<Decimal> {
    let (marked, whole): (Vec<&Figure>, Vec<_>) =
        figures.iter().partition(|figure| figure.reads_two_ways());
    let has_commas = marked.first()?.digits.contains(',');
    let as_decimal = if has_commas { Decimal::Comma } else { Decimal::Point };
    let largest = marked.iter().filter_map(|it| it.value(as_decimal)).fold(10.0, f64::max);
    let wholes: BTreeSet<u64> = whole.iter().filter_map(|it| it.digits.parse().ok()).collect();
    let is_plain = marked.iter().all(|figure| figure.digits.contains(',') == has_commas)
        && wholes.last().is_some_and(|&most| most < 1000)
        && wholes.iter().filter(|&&whole| whole as f64 > 10.0 * largest).count() > 1;
    is_plain.then_some(if has_commas { Decimal::Point } else { Decimal::Comma })
}

/// How to read the cells that could be read in two ways. None if nothing settles it.
fn decimal(figures: &[&Figure], spelling: Spelling) -> Option<Decimal> {
    if spelling.chosen_decimal.is_some() || !figures.iter().any(|it| it.reads_two_ways()) {
        return spelling.chosen_decimal.or(Some(Decimal::Point));
    }
    let digits = || figures.iter().map(|figure| figure.digits);
    if figures.iter().any(|figure| figure.decimal().is_some()) {
        return plain_decimal(digits());
    }
    decimal_if_thousands(figures).or(spelling.usual_decimal).or_else(|| {
        let notation = Notation::of(digits().map(|cell| (0, 0, cell)), spelling.semicolons).ok()?;
        // Hundreds and thousands written whole make a lone `1,266` too doubtful to guess.
        let is_large = |it: &&&Figure| !it.digits.contains(['.', ',']) && it.digits.len() > 2;
        (2 * figures.iter().filter(is_large).count() < figures.len()).then_some(notation.decimal)
    })
}

/// The unit that most cells carry, or the empty one.
fn usual_unit<'c>(figures: &[Option<Figure<'c>>]) -> &'c str {
    let mut units: Vec<&str> = figures.iter().flatten().map(|figure| figure.unit).collect();
    units.sort_unstable();
    units.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or("", |run| run[0])
}

/// Leaves a column that is not one of numbers as it is. A refusal gives the row at fault.
pub(crate) fn settle(
    name: &str,
    cells: &mut [&mut String],
    spelling: Spelling,
    notes: &mut Notes,
) -> Result<(), (usize, Problem)> {
    let mut figures: Vec<_> = cells.iter().map(|cell| Figure::parse(cell)).collect();
    let unit = usual_unit(&figures);
    let time_unit = TimeUnit::named_in(unit).or(TimeUnit::named_in(name));
    let is_in_unit = |it: &Figure| {
        it.unit.is_empty()
            || it.unit.eq_ignore_ascii_case(unit)
            || time_unit.is_some() && TimeUnit::named_in(it.unit) == time_unit
    };
    for figure in &mut figures {
        figure.take_if(|it| !is_in_unit(it));
    }
    let read: Vec<&Figure> = figures.iter().flatten().collect();
    let unread = cells.iter().zip(&figures).filter(|(_, figure)| figure.is_none());
    let others: Vec<&str> = unread.map(|(cell, _)| cell.as_str()).filter(|c| !is_gap(c)).collect();
    let is_bare = read.iter().all(|figure| !figure.is_bound && figure.unit.is_empty());
    let digits: Vec<&str> = read.iter().map(|figure| figure.digits).collect();
    let is_measured = are_strays(&digits, &others);
    if read.is_empty() || !(is_measured || is_bare && others.is_empty()) {
        return Ok(());
    }
    let two_ways = figures.iter().position(|it| it.as_ref().is_some_and(Figure::reads_two_ways));
    let Some(decimal) = decimal(&read, spelling) else {
        let row = two_ways.unwrap_or_default();
        return Err((row, Problem::AmbiguousNumber(cells[row].clone())));
    };
    let numbers: Vec<_> = figures.iter().map(|it| it.as_ref()?.value(decimal)).collect();
    // A number that is plain already keeps its spelling, since `007` may be a name.
    let spell = |(figure, number): (&Option<Figure>, &Option<f64>)| {
        let (digits, number) = (figure.as_ref()?.digits, (*number)?);
        Some(if digits.parse() == Ok(number) { digits.into() } else { number.to_string() })
    };
    let spelled: Vec<Option<String>> = figures.iter().zip(&numbers).map(spell).collect();
    let change = |row: usize| Some(format!("{} as {}", cells[row], spelled[row].as_ref()?));
    if let Some(row) = two_ways.filter(|&row| spelled[row].as_ref() != Some(&*cells[row])) {
        notes.add_list(&format!("In \"{name}\", numbers were read like this one"), change(row));
    }
    let bounds = (0..cells.len()).filter(|&row| figures[row].as_ref().is_some_and(|f| f.is_bound));
    let lead = format!("In \"{name}\", these cells were read at their bound");
    notes.add_list(&lead, bounds.filter_map(change).collect::<BTreeSet<_>>());
    if !unit.is_empty() {
        notes.add(format!("In \"{name}\", the unit \"{unit}\" was dropped from the numbers."));
    }
    if is_measured {
        leave_out_unread(name, "numbers", cells, spelled, notes);
        leave_out_impossible(name, cells, &numbers, notes);
    } else {
        // Among a few codes, a dash may be a level.
        let pairs = cells.iter_mut().zip(spelled);
        pairs.for_each(|(cell, text)| text.into_iter().for_each(|text| **cell = text));
    }
    Ok(())
}

/// An age that nobody reaches, or a code for "missing" such as 9999 or -99 far from all the rest.
fn leave_out_impossible(
    name: &str,
    cells: &mut [&mut String],
    numbers: &[Option<f64>],
    notes: &mut Notes,
) {
    let is_code = |it: f64| [-9.0, -99.0, -999.0, -9999.0, 999.0, 9999.0, 99999.0].contains(&it);
    let mut rest: Vec<f64> = numbers.iter().flatten().copied().filter(|&it| !is_code(it)).collect();
    rest.sort_by(f64::total_cmp);
    let (Some(&least), Some(&most)) = (rest.first(), rest.last()) else { return };
    // GDC gives ages in days, and children's come in months.
    let is_age = mentions(name, "age")
        && TimeUnit::named_in(name).is_none_or(|unit| unit == TimeUnit::Years)
        && rest[(rest.len() - 1) * 9 / 10] <= OLDEST_AGE
        && rest[rest.len() / 10] >= 0.0;
    let is_impossible = |it: f64| {
        let is_far = if it < 0.0 { least >= 0.0 && most >= 10.0 } else { it > 2.0 * most };
        is_age && !(0.0..=OLDEST_AGE).contains(&it) || is_code(it) && is_far
    };
    let wrong = cells.iter_mut().zip(numbers).filter(|(_, it)| it.is_some_and(is_impossible));
    let impossible = BTreeSet::from_iter(wrong.map(|(cell, _)| std::mem::take(&mut **cell)));
    let lead = format!("In \"{name}\", these values cannot be true, and were read as missing");
    notes.add_list(&lead, impossible);
    let negative = &rest[..rest.partition_point(|&it| it < 0.0)];
    if TimeUnit::named_in(name).is_some() && !is_age && 10 * negative.len() <= rest.len() {
        let lead =
            format!("In \"{name}\", these times are negative, and cannot serve as follow-up");
        notes.add_list(&lead, negative);
    }
}
