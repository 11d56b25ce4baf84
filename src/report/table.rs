//! Tables whose cells know their values, so that they sort and export properly.

use super::{Text, number, spreadsheet_text};
use crate::measure::Estimate;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The name of its download, without an extension.
    pub name: String,
    pub title: String,
    pub caption: Text,
    pub headings: Vec<Text>,
    /// Each has one cell for each heading.
    pub rows: Vec<Vec<Cell>>,
    /// Where the report cuts a long table short. The page and the CSV have every row.
    pub printed_rows: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub text: Text,
    /// What it sorts by and exports as, if it is a number.
    pub value: Option<f64>,
    /// The low and high ends of the value's interval.
    pub interval: Option<(f64, f64)>,
}

impl<T: Into<Text>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), value: None, interval: None }
    }
}

impl From<Option<Cell>> for Cell {
    fn from(cell: Option<Cell>) -> Self {
        cell.unwrap_or_default()
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::number(count as f64, |_| number::count(count))
    }
}

impl Cell {
    /// A number, written by one of the functions of [`number`].
    pub(crate) fn number(value: f64, write: impl Fn(f64) -> String) -> Self {
        value.is_finite().then(|| Self { value: Some(value), ..write(value).into() }).into()
    }

    pub(crate) fn percent(share: f64) -> Self {
        Self::number(share, number::percent)
    }

    pub(crate) fn decimal(value: f64, places: usize) -> Self {
        Self::number(value, |value| number::decimal(value, places))
    }

    /// A number with its interval.
    pub(crate) fn estimate(estimate: Estimate, write: impl Fn(f64) -> String) -> Self {
        let Estimate { estimate: value, low, high } = estimate;
        if !(value.is_finite() && low.is_finite() && high.is_finite()) {
            return Self::number(value, write);
        }
        let text = format!("{} ({}\u{a0}to\u{a0}{})", write(value), write(low), write(high));
        Self { text: text.into(), value: Some(value), interval: Some((low, high)) }
    }

    /// Ascending order: numbers by value, then text regardless of letter case.
    pub fn compare(&self, other: &Self) -> Ordering {
        let words = |cell: &Self| cell.text.to_string().to_lowercase();
        match (self.value, other.value) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            (a, b) => b.is_some().cmp(&a.is_some()).then_with(|| words(self).cmp(&words(other))),
        }
    }
}

/// A table in the making, which has a row for each item. A column is a heading with its cells.
pub(crate) struct Columns<T> {
    items: Vec<T>,
    table: Table,
}

impl<T: Clone> Columns<T> {
    pub(crate) fn column<C: Into<Cell>>(
        mut self,
        heading: impl Into<Text>,
        cell: impl Fn(T) -> C,
    ) -> Self {
        self.table.headings.push(heading.into());
        for (row, item) in self.table.rows.iter_mut().zip(&self.items) {
            row.push(cell(item.clone()).into());
        }
        self
    }

    /// A column for each heading. `cell` gets the item and the heading's position.
    pub(crate) fn columns<C: Into<Cell>>(
        self,
        headings: impl IntoIterator<Item = impl Into<Text>>,
        cell: impl Fn(T, usize) -> C,
    ) -> Self {
        let add = |table: Self, (at, heading)| table.column(heading, |item| cell(item, at));
        headings.into_iter().enumerate().fold(self, add)
    }

    /// `name` is for its download.
    pub(crate) fn table(self, name: &str, title: impl Into<String>) -> Table {
        Table { name: name.into(), title: title.into(), ..self.table }
    }
}

impl Table {
    pub(crate) fn over<T>(items: impl IntoIterator<Item = T>) -> Columns<T> {
        let items = Vec::from_iter(items);
        Columns { table: Self { rows: vec![vec![]; items.len()], ..Self::default() }, items }
    }

    pub(crate) fn unless_empty(self) -> Option<Self> {
        (!self.rows.is_empty()).then_some(self)
    }

    pub(crate) fn caption(self, caption: impl Into<Text>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    pub(crate) fn printing(self, rows: usize) -> Self {
        Self { printed_rows: Some(rows), ..self }
    }

    /// Drops the columns in which no row says anything.
    pub(crate) fn without_empty_columns(mut self) -> Self {
        for column in (0..self.headings.len()).rev() {
            if self.cells(column).all(|cell| cell.text.0.is_empty()) {
                self.headings.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    /// Whether a column should be aligned to the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.cells(column).any(|cell| cell.value.is_some())
    }

    /// Unrounded, with the ends of intervals in columns of their own.
    pub fn csv(&self) -> String {
        let mut records = vec![Vec::new(); self.rows.len() + 1];
        for (column, heading) in self.headings.iter().enumerate() {
            let mut add = |suffix: &str, field: &dyn Fn(&Cell) -> Option<String>| {
                let fields = self.cells(column).map(|cell| field(cell).unwrap_or_default());
                let fields = std::iter::once(format!("{heading}{suffix}")).chain(fields);
                for (record, field) in records.iter_mut().zip(fields) {
                    record.push(spreadsheet_text(&field).into_owned());
                }
            };
            add("", &|cell| Some(cell.value.map_or(cell.text.to_string(), |v| v.to_string())));
            if self.cells(column).any(|cell| cell.interval.is_some()) {
                add(", low", &|cell| cell.interval.map(|(low, _)| low.to_string()));
                add(", high", &|cell| cell.interval.map(|(_, high)| high.to_string()));
            }
        }
        let csv = delimited(b',', records);
        // Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
        if csv.is_ascii() { csv } else { format!("\u{feff}{csv}") }
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter_map(move |row| row.get(column))
    }
}

/// Records as CSV or TSV, quoted where they need it.
pub(super) fn delimited(delimiter: u8, records: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(vec![]);
    for record in records {
        writer.write_record(record).expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the records were text")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csv_keeps_text_as_text_and_numbers_unrounded() {
        let rows = [("=1+1", 0.125), ("a\"b,c", f64::NAN)];
        let auc =
            |estimate| Cell::estimate(Estimate { estimate, low: -0.5, high: 1.0 }, number::percent);
        let columns = Table::over(rows).column("@Gene", |it| it.0).column("AUC", |it| auc(it.1));
        assert_eq!(
            columns.table("t", "T").csv(),
            "'@Gene,AUC,\"AUC, low\",\"AUC, high\"\n'=1+1,0.125,-0.5,1\n\"a\"\"b,c\",,,\n"
        );
    }

    #[test]
    fn cells_sort_by_value_before_text() {
        let mut cells = [Cell::from("B"), 10.into(), "a".into(), 9.into()];
        cells.sort_by(Cell::compare);
        assert_eq!(cells.map(|cell| cell.text.to_string()), ["9", "10", "a", "B"]);
    }
}
