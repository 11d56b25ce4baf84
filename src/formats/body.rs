//! Streams the rows of an expression table into a cohort. Pieces of it are read on the pool.

use super::error::{Fault, Problem};
use super::guess::layout::Layout;
use super::guess::words;
use super::limits::{Limit, MOST_VALUES, TextBudget, check_shape};
use super::notes::{Notes, clip};
use super::parts::Meter;
use super::table::{Piece, Row, Table};
use super::text::cells::{Notation, is_missing};
use super::{ColumnRole, Decimal, IsGene, RowRole, SamplesIn, annotation, pool};
use crate::cohort::{Cohort, Column, Feature, NON_DETECT};
use ndarray::Array2;
use std::num::NonZero;

/// A table of values, with all that was settled about it.
#[derive(Clone, Copy)]
pub(crate) struct Body<'b> {
    pub table: &'b Table<'b>,
    pub layout: &'b Layout,
    pub notation: Notation,
    /// The file's, for a lone sample or target that the table does not name.
    pub name: &'b str,
    pub is_gene: IsGene<'b>,
}

struct Reader<'r> {
    table: &'r Table<'r>,
    layout: &'r Layout,
    notation: Notation,
    values: Vec<f32>,
    /// One for each row of values, whether it is a gene or a sample.
    rows: Vec<Feature>,
    columns: Vec<Column>,
    /// Where samples are rows, the place of each of `columns`.
    label_columns: &'r [usize],
    /// The line of the last of `rows`.
    last_line: u64,
    /// Rows of the body that are not values.
    left_out: usize,
    symbol: Option<usize>,
    entrez: Option<usize>,
    skipped: Vec<String>,
    infinite: usize,
    non_detects: usize,
    unnamed: usize,
    budget: TextBudget,
    scratch: String,
}

pub(crate) fn read(body: Body, meter: &mut Meter, notes: &mut Notes) -> Result<Cohort, Fault> {
    let Body { table, layout, notation, name: lone_name, is_gene } = body;
    let by_rows = layout.samples_in == SamplesIn::Rows;
    let label_columns: Vec<_> = (0..layout.columns.len())
        .filter(|&at| by_rows && layout.columns[at] == ColumnRole::Label)
        .collect();
    let empty_column = |&at: &usize| Column { name: layout.column_name(at), values: Vec::new() };
    let new_reader = || Reader {
        table,
        layout,
        notation,
        values: Vec::new(),
        rows: Vec::new(),
        columns: label_columns.iter().map(empty_column).collect(),
        label_columns: &label_columns,
        last_line: 0,
        left_out: 0,
        symbol: layout.column(ColumnRole::Symbol),
        entrez: layout.column(ColumnRole::Entrez),
        skipped: Vec::new(),
        infinite: 0,
        non_detects: 0,
        unnamed: 0,
        budget: TextBudget::default(),
        scratch: String::new(),
    };
    let (mut reader, watcher) = (new_reader(), meter.watcher);
    let read_piece = |(piece, share): (Piece, f64)| {
        let mut reader = new_reader();
        watcher.check()?;
        piece.each(&mut |row| reader.push(row))?;
        Ok((reader, share))
    };
    let cut = |give: &mut dyn FnMut(_) -> _| {
        table.rows.pieces(&mut |it| give((it, table.rows.share_read())))
    };
    pool::in_order(4 * rayon::current_num_threads(), cut, read_piece, |(piece, share)| {
        meter.show(share);
        Ok(reader.absorb(piece, share)?)
    })?;
    let found = reader.rows.len() + reader.left_out;
    match table.declared.length {
        Some(declared) if declared != found => {
            Err(Problem::Miscounted { what: "rows", declared, found }.into())
        }
        _ if reader.rows.is_empty() => Err(Problem::NoRows.into()),
        _ if layout.values.is_empty() => Err(Problem::NoValues.into()),
        _ => {
            reader.leave_out_total(is_gene);
            reader.explain(notes);
            Ok(reader.finish(lone_name, notes))
        }
    }
}

impl Reader<'_> {
    fn push(&mut self, row: &Row) -> Result<(), Fault> {
        let role = self.layout.role(row);
        let in_body = Some(row.line) > self.layout.header
            && !self.table.declared.rows.contains_key(&row.line);
        self.left_out += usize::from(role != RowRole::Values && in_body);
        match role {
            RowRole::Values => {
                // Samples may be named by numbers.
                if self.layout.repeats_corner(row) {
                    self.layout.refuse_second_header(self.table, row)?;
                }
                self.push_values(row)?
            }
            RowRole::Label if self.layout.samples_in == SamplesIn::Columns => {
                self.layout.refuse_second_header(self.table, row)?;
                self.push_labels(row)?
            }
            _ if in_body => self.skipped.push(self.budget.keep(&clip(row.first()))?),
            _ => {}
        }
        Ok(())
    }

    /// Adds the next piece, which ends at this share of the table.
    fn absorb(&mut self, mut piece: Self, share: f64) -> Result<(), Limit> {
        self.budget.absorb(&piece.budget)?;
        self.make_room(piece.rows.len(), share)?;
        self.values.extend_from_slice(&piece.values);
        for mut row in piece.rows {
            if row.id.is_empty() {
                self.unnamed += 1;
                // Not "sample 1", which a sample table could match by mere position.
                row.id = format!("row {}", self.rows.len() + 1);
            }
            self.rows.push(row);
        }
        if self.layout.samples_in == SamplesIn::Rows {
            self.columns
                .iter_mut()
                .zip(piece.columns)
                .for_each(|(own, more)| own.values.extend(more.values));
        } else {
            self.columns.append(&mut piece.columns);
        }
        self.skipped.append(&mut piece.skipped);
        self.last_line = self.last_line.max(piece.last_line);
        self.left_out += piece.left_out;
        self.infinite += piece.infinite;
        self.non_detects += piece.non_detects;
        Ok(())
    }

    /// Reserves room for the whole table at once, so that the matrix is not moved as it grows.
    fn make_room(&mut self, more_rows: usize, share: f64) -> Result<(), Limit> {
        let (rows, width) = (self.rows.len() + more_rows, self.layout.values.len());
        match self.layout.samples_in {
            SamplesIn::Columns => check_shape(rows, width)?,
            SamplesIn::Rows => check_shape(width, rows)?,
        }
        let held = rows * width;
        if self.values.capacity() >= held {
            return Ok(());
        }
        const TRUSTED: usize = 1_000_000;
        let projected = held as f64 / share.clamp(1e-4, 1.0);
        if held >= MOST_VALUES / 8 && projected > 3.0 * MOST_VALUES as f64 {
            return Err(Limit::Values);
        }
        let wanted = match self.table.declared.length {
            Some(length) if rows <= length && held >= TRUSTED => length.saturating_mul(width),
            _ if held >= TRUSTED && projected <= MOST_VALUES as f64 => (1.03 * projected) as usize,
            _ => 2 * held,
        };
        let wanted = wanted.max(held + held / 8).min(MOST_VALUES).max(held);
        self.values.try_reserve_exact(wanted - self.values.len()).map_err(|_| Limit::Memory)
    }

    fn check_width(&self, row: &Row) -> Result<(), Fault> {
        let (found, expected) = (row.cells.len(), self.layout.columns.len());
        let last_value = self.layout.values.last().copied().unwrap_or(0);
        let short = found <= last_value && !self.table.rows_are_whole;
        let long = row.width() > expected && !self.table.rows_are_whole;
        if short || long { Err(Problem::Ragged { found, expected }.at(row.line)) } else { Ok(()) }
    }

    fn push_values(&mut self, row: &Row) -> Result<(), Fault> {
        self.check_width(row)?;
        let mark = if self.notation.decimal == Decimal::Point { b'.' } else { b',' };
        let start = self.values.len();
        let short = |&at: &usize| row.cells.short_number(at, mark).unwrap_or(f32::NAN);
        self.values.extend(self.layout.values.iter().map(short));
        for (place, &at) in (start..).zip(&self.layout.values) {
            if self.values[place].is_nan() {
                let cell = row.cells.get(at).unwrap_or_default();
                self.values[place] = match fast_float2::parse::<f32, _>(cell) {
                    Ok(value) if mark == b'.' && value.is_finite() => value,
                    _ => self
                        .unusual(cell.trim())
                        .map_err(|problem| problem.at(row.line).in_column(at))?,
                };
                self.non_detects += usize::from(self.values[place] == NON_DETECT);
            }
        }
        let mut feature = annotation::feature(row, self.symbol, self.entrez, &self.layout.names);
        let name = self.layout.row_name(row);
        feature.id = match (&feature.symbol, feature.entrez) {
            _ if !is_missing(name) => self.budget.keep(name)?,
            (Some(symbol), _) => self.budget.keep(symbol)?,
            (None, Some(entrez)) => entrez.to_string(),
            // It is numbered once its place in the whole table is known.
            (None, None) => String::new(),
        };
        self.rows.push(feature);
        self.last_line = row.line;
        for (column, &at) in self.columns.iter_mut().zip(self.label_columns) {
            column.values.push(Some(self.budget.keep(row.cell(at))?));
        }
        Ok(())
    }

    fn unusual(&mut self, cell: &str) -> Result<f32, Problem> {
        let value = self.notation.value(cell, &mut self.scratch)?;
        self.infinite += usize::from(value == f32::INFINITY);
        Ok(if value == f32::INFINITY { f32::NAN } else { value })
    }

    fn push_labels(&mut self, row: &Row) -> Result<(), Fault> {
        let Layout { values: places, header, .. } = self.layout;
        // A format that declares the row may put its name after the values.
        let is_declared = self.table.declared.rows.contains_key(&row.line);
        let free = (0..row.cells.len())
            .filter(|at| Some(at) < places.first() || is_declared && Some(at) > places.last());
        let mut names = [self.layout.row_name(row)].into_iter().chain(free.map(|at| row.cell(at)));
        let name = names.find(|name| !name.is_empty());
        // Above the header, one merged cell names a whole group of samples.
        let (mut values, mut group) = (Vec::new(), "");
        for cell in places.iter().map(|&at| row.cell(at)) {
            if !cell.is_empty() || Some(row.line) > *header {
                group = cell;
            }
            values.push(Some(self.budget.keep(group)?));
        }
        self.columns.push(Column { name: name.unwrap_or("class").into(), values });
        Ok(())
    }

    /// A last row that holds the sum or the mean of every column is one, unless it is named as a gene.
    fn leave_out_total(&mut self, is_gene: IsGene) {
        const FEWEST: usize = 4;
        const ROUNDING: f64 = 1e-3;
        let (others, width) = (self.rows.len() - 1, self.layout.values.len());
        let (above, last) = self.values.split_at(others * width);
        let is_total = |divisor: usize| {
            last.iter().zip(0..).all(|(&given, at)| {
                let column = above.iter().skip(at).step_by(width).filter(|it| it.is_finite());
                let sum: f64 = column.map(|&it| f64::from(it)).sum();
                (f64::from(given) * divisor as f64 - sum).abs() < ROUNDING * sum
            })
        };
        if self.layout.samples_in == SamplesIn::Columns
            && self.layout.is_guessed(self.last_line)
            && others.min(width) >= FEWEST
            && !above.starts_with(last)
            && (is_total(1) || is_total(others))
            && !is_gene(&self.rows[others].id)
        {
            self.values.truncate(others * width);
            self.skipped.extend(self.rows.pop().map(|row| clip(&row.id)));
        }
    }

    fn explain(&self, notes: &mut Notes) {
        if self.notation.decimal == Decimal::Comma {
            notes.add("Numbers were read with a decimal comma.");
        }
        if self.layout.samples_in == SamplesIn::Columns && self.table.declared.role.is_none() {
            let names = self.columns.iter().map(|column| &column.name);
            notes.add_list(
                "These rows were taken to describe the samples, and not for genes",
                names,
            );
        }
        notes.add_list("These rows hold totals or remarks, and were left out", &self.skipped);
        if self.layout.samples_in == SamplesIn::Rows {
            notes.caution_list(
                "These rows are named like totals and were left out. If one is a sample, mark it as values",
                self.skipped.iter().filter(|name| words::is_summary(name)),
            );
        }
        let lead = "Values too low to detect count as the lowest, and not as missing";
        notes.add_list(lead, NonZero::new(self.non_detects));
        notes.add_list("Infinite values were read as missing", NonZero::new(self.infinite));
        notes.add_list("Rows with no name were numbered", NonZero::new(self.unnamed));
    }

    fn finish(mut self, lone_name: &str, notes: &mut Notes) -> Cohort {
        let Layout { values: places, names, samples_in, .. } = self.layout;
        let named: Vec<_> = places.iter().map(|&at| self.layout.column_name(at)).collect();
        self.values.shrink_to_fit();
        let values = Array2::from_shape_vec((self.rows.len(), places.len()), self.values)
            .expect("each row adds one value for each column");
        let mut cohort = Cohort { columns: self.columns, ..Cohort::default() };
        if *samples_in == SamplesIn::Rows {
            cohort.values = transpose(&values);
            cohort.samples = self.rows.into_iter().map(|row| row.id).collect();
            cohort.features =
                named.into_iter().map(|id| Feature { id, ..Feature::default() }).collect();
            return cohort;
        }
        (cohort.values, cohort.features, cohort.samples) = (values, self.rows, named);
        if let [at] = places[..]
            && (names[at].is_empty() || words::measure_rank(&names[at]).is_some())
        {
            notes.add("It holds one sample, which was named after the file.");
            cohort.samples = vec![lone_name.into()];
        }
        cohort
    }
}

/// In bands of rows, so that both matrices are touched a cache line at a time.
fn transpose(values: &Array2<f32>) -> Array2<f32> {
    const BAND: usize = 16;
    let mut turned = Array2::zeros((values.ncols(), values.nrows()));
    let bands = turned.axis_chunks_iter_mut(ndarray::Axis(1), BAND);
    for (mut to, from) in bands.zip(values.axis_chunks_iter(ndarray::Axis(0), BAND)) {
        to.rows_mut().into_iter().zip(from.columns()).for_each(|(mut to, from)| to.assign(&from));
    }
    turned
}
