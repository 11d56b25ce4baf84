//! What the head of a table shows, before it is known what the table is for.

use super::{header, words};
use crate::formats::names::count_distinct;
use crate::formats::table::{Row, Table};
use crate::formats::text::cells::{is_integer, is_missing_value, is_number};
use crate::formats::{FileCorrections, RowRole};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Empty,
    Integers,
    Decimals,
    /// Affymetrix's present, marginal and absent.
    Calls,
    Text,
}

impl Kind {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Integers | Self::Decimals)
    }

    fn of<'r>(rows: impl ExactSizeIterator<Item = &'r Row>, column: usize) -> Self {
        let (mut integers, mut decimals, mut calls, mut texts) = (0, 0, 0, 0);
        let half = rows.len() / 2;
        for row in rows {
            // The other half could not outvote these.
            if decimals > 0 && integers + decimals > half {
                break;
            } else if row.cells.short_number(column, b'.').is_some_and(|it| it != it as i32 as f32)
            {
                decimals += 1;
                continue;
            }
            let cell = row.cell(column);
            if is_integer(cell) {
                integers += 1;
            } else if is_number(cell.trim_start_matches(['<', '>', '=', '~', ' '])) {
                decimals += 1;
            } else if matches!(cell, "P" | "M" | "A") {
                calls += 1;
            } else if !is_missing_value(cell) {
                texts += 1;
            }
        }
        match (integers + decimals, calls + texts) {
            (0, 0) => Self::Empty,
            (numbers, others) if numbers < others && texts == 0 => Self::Calls,
            (numbers, others) if numbers < others => Self::Text,
            _ if decimals == 0 => Self::Integers,
            _ => Self::Decimals,
        }
    }
}

pub struct Survey {
    /// The roles that the format or the user has settled, and the header's, by line.
    pub rows: BTreeMap<u64, RowRole>,
    /// The line of the first row that is neither a title nor a comment.
    pub start: u64,
    pub header: Option<u64>,
    /// The header lacks a cell above the first column, as R writes it.
    pub shifted: bool,
    /// One for each column; empty where there is none.
    pub names: Vec<String>,
    pub kinds: Vec<Kind>,
    /// The rows of the head that look like data.
    data: Vec<usize>,
}

impl Survey {
    pub(crate) fn new(table: &Table, corrections: &FileCorrections) -> Self {
        let head = &table.head;
        let mut rows = table.declared.rows.clone();
        if corrections.rows.values().any(|&role| role == RowRole::Header) {
            rows.retain(|_, role| *role != RowRole::Header);
        }
        rows.extend(&corrections.rows);
        let role = |row: &Row| rows.get(&row.line).copied();
        let (start, header) = match head.iter().find(|row| role(row) == Some(RowRole::Header)) {
            Some(header) => (header.line, Some(header)),
            None => {
                let free =
                    Vec::from_iter(head.iter().filter(|it| role(it) != Some(RowRole::Ignored)));
                let (start, header) = header::find(&free);
                let header = header.and_then(|at| free.get(at).copied());
                (
                    free.get(start).map_or(0, |row| row.line),
                    header.filter(|row| role(row).is_none()),
                )
            }
        };
        rows.extend(header.map(|row| (row.line, RowRole::Header)));
        let from = header.map_or(start, |row| row.line);
        let is_data = |row: &Row| {
            row.line >= from && rows.get(&row.line).is_none_or(|&role| role == RowRole::Values)
        };
        let mut data: Vec<usize> = (0..head.len()).filter(|&at| is_data(&head[at])).collect();
        let has_number = |&at: &usize| head[at].iter().skip(1).any(is_number);
        if data.iter().any(has_number) {
            data.retain(has_number);
        }
        let named = header.map_or(0, Row::width);
        let one_wider = data.iter().filter(|&&at| head[at].width() == named + 1).count();
        let shifted = table.declared.columns.is_empty()
            && 2 * one_wider > data.len()
            && header.is_some_and(|row| {
                // A spreadsheet pads the header, so there the gap may be above the last column.
                let padded = row.cells.len() > named || table.rows_are_whole;
                let numbered = data.iter().all(|&at| is_integer(head[at].cell(0)));
                let names_twice = data.iter().all(|&at| !is_number(head[at].cell(1)));
                !row.cell(0).is_empty()
                    && (!words::is_id(row.cell(0)) || !padded && (numbered || names_twice))
            });
        let mut names = table.declared.names.clone().unwrap_or_else(|| {
            let cells = header.into_iter().flat_map(|row| row.iter().take(named));
            shifted.then_some("").into_iter().chain(cells).map(String::from).collect()
        });
        if let Some(first) = names.first_mut().filter(|first| first.len() > 1) {
            *first = first.trim_start_matches('#').trim().into();
        }
        let usual = header::median(data.iter().map(|&at| head[at].width()).collect());
        // In text, a cell beyond the header's last separator is a fault and not a column.
        let room = header.filter(|_| !table.rows_are_whole).map(|row| row.cells.len());
        let usual = usual.min(room.unwrap_or(usual));
        let declared = table.declared.columns.last_key_value().map_or(0, |(at, _)| at + 1);
        let width = if declared > 0 { declared } else { usual };
        names.resize(names.len().max(width), String::new());
        let kind = |column| Kind::of(data.iter().map(|&at| &head[at]), column);
        let kinds = (0..names.len()).map(kind).collect();
        Self { rows, start, header: header.map(|row| row.line), shifted, names, kinds, data }
    }

    pub fn data<'t>(&'t self, table: &'t Table) -> impl ExactSizeIterator<Item = &'t Row> {
        self.data.iter().map(|&at| &table.head[at])
    }

    pub(crate) fn cells<'t>(
        &'t self,
        table: &'t Table,
        column: usize,
    ) -> impl Iterator<Item = &'t str> {
        self.data(table).map(move |row| row.cell(column))
    }

    /// How many different values a column has, and how many values.
    pub(crate) fn variety(&self, table: &Table, column: usize) -> (usize, usize) {
        let present: Vec<_> = self.cells(table, column).filter(|c| !is_missing_value(c)).collect();
        (count_distinct(present.iter().copied()), present.len())
    }

    /// Whether a column only numbers the rows, from 0 or 1.
    pub(crate) fn is_row_number(&self, table: &Table, column: usize) -> bool {
        let counts_from = |first: usize| {
            self.cells(table, column).zip(first..).all(|(cell, number)| cell.parse() == Ok(number))
        };
        counts_from(0) || counts_from(1)
    }

    /// The first column with anything in it.
    fn first_column(&self) -> usize {
        self.kinds.iter().position(|&kind| kind != Kind::Empty).unwrap_or(0)
    }

    /// The columns that could be expression values, whichever way the samples run.
    pub(crate) fn measured(&self) -> impl Iterator<Item = usize> {
        let first = self.first_column();
        let only_numbers = self.kinds.iter().skip(first + 1).all(|&kind| kind != Kind::Text);
        let of_samples = self.names.get(first).is_some_and(|name| words::is_id(name));
        // Where the rows are plainly genes, a column called "responder" or "Patient A" is a sample.
        let of_genes = self.names_genes() || self.data.len() > 200 && only_numbers && !of_samples;
        (0..self.names.len()).filter(move |&at| {
            let name = &self.names[at];
            // So is one called "patient 1" or "batch2_a", anywhere.
            let numbered = name.contains(|c: char| c.is_ascii_digit());
            let clinical = || words::is_id(name) || words::is_clinical(name);
            let known = || words::is_annotation(name) || !of_genes && clinical();
            self.kinds[at].is_numeric() && (numbered || !known())
        })
    }

    /// Whether it has a column that only a table of genes would have.
    pub(crate) fn names_genes(&self) -> bool {
        self.names.iter().any(|name| words::heads_genes(name))
    }

    /// The column that most likely names the rows.
    pub(crate) fn id_column(
        &self,
        table: &Table,
        allowed: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let first = self.first_column();
        let integers = self.kinds.iter().filter(|&&kind| kind == Kind::Integers).count();
        let rank = |at: usize| {
            let (name, kind) = (&self.names[at], self.kinds[at]);
            let text = matches!(kind, Kind::Text | Kind::Calls);
            let named = words::is_id(name)
                && !(words::is_sample_id(name) && words::is_gene_id(&self.names[first]));
            if !allowed(at) || kind == Kind::Empty || !(text || at == first || named) {
                return None;
            }
            let (distinct, present) = self.variety(table, at);
            let varied = 2 * distinct > present;
            let unique = distinct == self.data.len();
            let unnamed = name.is_empty() || words::squash(name) == "unnamed0";
            Some(match kind {
                Kind::Decimals
                    if !unique || !(words::is_id(name) || unnamed && self.header.is_some()) =>
                {
                    return None;
                }
                Kind::Integers
                    if (unnamed || !words::is_id(name)) && self.is_row_number(table, at) =>
                {
                    1
                }
                _ if words::is_description(name) => 2,
                _ if words::is_symbol(name) || words::is_entrez(name) && at != first => 5,
                _ if words::is_id(name) && varied => {
                    6 + usize::from(
                        unique
                            && words::is_sample_id(name)
                            && words::squash(name).contains("sample"),
                    )
                }
                _ if words::is_id(name) && at == first => 4,
                _ if !varied || words::is_clinical(name) => return None,
                _ if unnamed && at == first && (text || self.header.is_some()) => 6,
                _ if text => 3 + usize::from(at == first),
                Kind::Integers
                    if unique
                        && (integers == 1 && self.data.len() > 2 || words::is_annotation(name)) =>
                {
                    3
                }
                _ => return None,
            })
        };
        let ranked = (0..self.names.len()).rev().filter_map(|at| Some((rank(at)?, at)));
        ranked.max_by_key(|&(rank, _)| rank).map(|(_, at)| at)
    }
}
