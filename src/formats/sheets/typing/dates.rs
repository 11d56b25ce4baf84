//! A column of dates in any usual spelling. Day and month are told apart by proof, or not at all.

use super::{are_strays, is_gap, leave_out_unread};
use crate::cohort::mentions;
use crate::formats::DateOrder;
use crate::formats::notes::Notes;
use chrono::{Datelike, Days, Month, NaiveDate};

/// A year of two digits is the latest one that is no later than this.
const LATEST_YEAR: u32 = 2049;

/// The numbers that a spreadsheet keeps for the days from 1954 to 2064.
const SERIAL_NUMBERS: std::ops::Range<u32> = 20_000..60_000;

#[derive(Clone, Copy)]
enum Written {
    /// The year comes first, or the month is a word.
    Plain(NaiveDate),
    /// Day and month in one order or the other, then the year as written.
    Numbered([u32; 3]),
}

fn date(year: u32, month: u32, day: u32) -> Option<NaiveDate> {
    let year = if year < 100 { LATEST_YEAR - (LATEST_YEAR - year) % 100 } else { year };
    NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)
        .filter(|_| (1850..2200).contains(&year))
}

impl Written {
    fn parse(cell: &str) -> Option<Self> {
        // The time of day starts at the hour before the first colon.
        let day = cell.split_once(':').map_or(cell, |(start, _)| {
            start.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('T')
        });
        if day.len() > 40 {
            return None;
        }
        let runs = day.as_bytes().chunk_by(|a, b| {
            a.is_ascii_digit() && b.is_ascii_digit()
                || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
        });
        let runs = runs.filter(|run| run[0].is_ascii_alphanumeric()).flat_map(str::from_utf8);
        let parts: Vec<&str> = runs.filter(|run| !["st", "nd", "rd", "th"].contains(run)).collect();
        let [first, second, third] = parts[..] else { return None };
        let month = |text: &str| {
            let text = if text.eq_ignore_ascii_case("sept") { "sep" } else { text };
            text.parse().ok().map(|month: Month| month.number_from_month())
        };
        let number = |text: &str| text.parse::<u32>().ok().filter(|_| text.len() <= 4);
        if first.len() == 4 && number(first).is_some() {
            let month = month(second).or(number(second))?;
            return date(number(first)?, month, number(third)?).map(Self::Plain);
        }
        let year = number(third).filter(|_| matches!(third.len(), 2 | 4))?;
        match (month(first), month(second)) {
            (Some(month), _) => date(year, month, number(second)?).map(Self::Plain),
            (_, Some(month)) => date(year, month, number(first)?).map(Self::Plain),
            _ => {
                let written = Self::Numbered([number(first)?, number(second)?, year]);
                DateOrder::ALL.iter().find_map(|&order| written.read(order)).map(|_| written)
            }
        }
    }

    /// `20210315`, or the number that a spreadsheet shows once a date has lost its format.
    fn parse_number(cell: &str) -> Option<Self> {
        let number: u32 = cell.strip_suffix(".0").unwrap_or(cell).parse().ok()?;
        let date = if SERIAL_NUMBERS.contains(&number) {
            date(1899, 12, 30)?.checked_add_days(Days::new(number.into()))
        } else {
            date(number / 10_000, number / 100 % 100, number % 100).filter(|_| number > 10_000_000)
        };
        date.map(Self::Plain)
    }

    fn read(self, order: DateOrder) -> Option<NaiveDate> {
        match (self, order) {
            (Self::Plain(date), _) => Some(date),
            (Self::Numbered([day, month, year]), DateOrder::DayFirst)
            | (Self::Numbered([month, day, year]), DateOrder::MonthFirst) => date(year, month, day),
        }
    }

    fn numbers(&self) -> Option<[u32; 3]> {
        if let Self::Numbered(numbers) = self { Some(*numbers) } else { None }
    }
}

impl DateOrder {
    const ALL: [Self; 2] = [Self::DayFirst, Self::MonthFirst];

    /// Whether a cell is a date whose day and month are both numbers before the year.
    pub fn matters_in(cell: &str) -> bool {
        matches!(Written::parse(cell), Some(Written::Numbered(_)))
    }
}

/// The orders in which every date exists.
fn possible_orders(dates: &[Written]) -> Vec<DateOrder> {
    let fits = |&order: &DateOrder| dates.iter().all(|date| date.read(order).is_some());
    DateOrder::ALL.into_iter().filter(fits).collect()
}

/// The one order that the dates of a whole file allow.
pub(crate) fn plain_order<'c>(cells: impl Iterator<Item = &'c str>) -> Option<DateOrder> {
    let dates: Vec<Written> = cells.filter_map(Written::parse).collect();
    if let [only] = possible_orders(&dates)[..] { Some(only) } else { None }
}

/// The order of day and month, or why it is in doubt.
fn order(dates: &[Written], usual: Option<DateOrder>) -> Result<DateOrder, &'static str> {
    let numbered: Vec<[u32; 3]> = dates.iter().filter_map(Written::numbers).collect();
    let spread = |at: usize| {
        let values = || numbered.iter().map(|numbers| numbers[at]);
        values().max().unwrap_or(0) - values().min().unwrap_or(0)
    };
    let plain = || dates.iter().filter(|date| date.numbers().is_none());
    let plain_days = || plain().filter_map(|date| Some(date.read(DateOrder::DayFirst)?.day()));
    // A spreadsheet set to the other order converts the dates that it can, and leaves the rest as text.
    let is_half_converted = plain().count() > 2
        && plain_days().all(|day| day <= 12)
        && numbered.iter().all(|numbers| numbers[0].max(numbers[1]) > 12);
    if numbered.iter().all(|numbers| numbers[0] == numbers[1]) {
        Ok(DateOrder::DayFirst)
    } else if is_half_converted {
        Err("a spreadsheet seems to have swapped day and month in some of them")
    } else if numbered.iter().all(|numbers| numbers[2] <= 31) && spread(2) > spread(0).max(12) {
        Err("the year may come first")
    } else {
        match possible_orders(dates)[..] {
            [] => Err("some have the day first and some the month"),
            [only] => Ok(only),
            _ => usual.ok_or("the day or the month may come first"),
        }
    }
}

/// False if the column is not one of dates.
pub(crate) fn settle(
    name: &str,
    cells: &mut [&mut String],
    chosen: Option<DateOrder>,
    usual: Option<DateOrder>,
    notes: &mut Notes,
) -> bool {
    let is_named = mentions(name, "date dt dob dod datum fecha");
    let parse = |cell: &str| {
        Written::parse(cell).or_else(|| Written::parse_number(cell).filter(|_| is_named))
    };
    let written: Vec<Option<Written>> = cells.iter().map(|cell| parse(cell)).collect();
    let present = || cells.iter().zip(&written).filter(|(cell, _)| !is_gap(cell));
    let those = |read: bool| -> Vec<&str> {
        present().filter(|(_, it)| it.is_some() == read).map(|(cell, _)| cell.as_str()).collect()
    };
    let (fitting, others) = (those(true), those(false));
    if fitting.is_empty() || !others.is_empty() && !are_strays(&fitting, &others) {
        return false;
    }
    let dates: Vec<Written> = written.iter().flatten().copied().collect();
    let first_numbered = present().find(|(_, it)| it.is_some_and(|it| it.numbers().is_some()));
    let example = first_numbered.map(|(cell, _)| cell.as_str());
    let order = match chosen.map_or_else(|| order(&dates, usual), Ok) {
        Ok(order) => order,
        Err(doubt) => {
            notes.add(format!(
                "In \"{name}\", dates such as {} were left as text, because {doubt}. To use them, write them as 2021-03-15, or choose the order of dates.",
                example.unwrap_or_default()
            ));
            return true;
        }
    };
    if let Some(example) = example {
        let first = if order == DateOrder::DayFirst { "day" } else { "month" };
        notes.add(format!(
            "In \"{name}\", dates such as {example} were read with the {first} first."
        ));
    }
    let spell = |date: NaiveDate| format!("{}-{:02}-{:02}", date.year(), date.month(), date.day());
    let read = written.iter().map(|&it| it?.read(order).map(spell)).collect();
    leave_out_unread(name, "dates", cells, read, notes);
    true
}
