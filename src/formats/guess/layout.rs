//! The role of every row and column of a table: settled by its format or the user, or else guessed.

use super::columns::{Guesser, MOST_CODES, with_values};
use super::roles::Candidate;
use super::survey::{Kind, Survey};
use super::{summaries, words};
use crate::formats::error::{Fault, Problem};
use crate::formats::names::loose;
use crate::formats::notes::Notes;
use crate::formats::table::{Row, Table};
use crate::formats::text::cells::{
    Notation, is_integer, is_missing_value, is_non_detect, is_number,
};
use crate::formats::{ColumnRole, FileRole, IsGene, RowRole, SamplesIn};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

pub struct Layout {
    pub samples_in: SamplesIn,
    pub names: Vec<String>,
    pub columns: Vec<ColumnRole>,
    /// The columns of values.
    pub values: Vec<usize>,
    pub header: Option<u64>,
    rows: BTreeMap<u64, RowRole>,
    /// Rows above this line are titles.
    start: u64,
    /// Whether a row's own content may change its role. In a strict format it may not.
    open: bool,
    /// In lower case, the rows that the user says are not genes.
    labels: Vec<String>,
    id: Option<usize>,
    /// Rows that are named like totals, but that another file shows to be samples.
    spared: Vec<String>,
    /// The names of the samples, by column, where the header adds a measure to each.
    bare_names: BTreeMap<usize, String>,
}

pub(crate) struct Draft<'d> {
    pub(crate) candidate: &'d Candidate<'d>,
    pub(crate) labels: &'d [String],
    /// The samples that other files name, in loose spelling.
    pub(crate) listed: &'d FxHashSet<String>,
    pub(crate) is_gene: IsGene<'d>,
}

impl Draft<'_> {
    /// One column names the rows, and one gives each kind of name for a gene: the user's, if any.
    fn ignore_if_taken(&self, role: &mut ColumnRole) {
        let is_sole = matches!(role, ColumnRole::Id | ColumnRole::Symbol | ColumnRole::Entrez);
        if is_sole && self.candidate.corrections.columns.values().any(|marked| marked == role) {
            *role = ColumnRole::Ignored;
        }
    }

    fn settled_columns(&self) -> Result<BTreeMap<usize, ColumnRole>, Problem> {
        let Candidate { table, survey, corrections, .. } = self.candidate;
        let names = &survey.names;
        let mut settled = table.declared.columns.clone();
        // ARFF and Orange have no role for the samples' names, and declare them like any other text.
        settled.retain(|&at, role| {
            let names_rows = || {
                let text = table.declared.texts.contains(&at);
                let worded = survey.kinds[at] == Kind::Text && !words::is_clinical(&names[at]);
                words::is_sample_id(&names[at]) || text && (worded || words::is_id(&names[at]))
            };
            *role != ColumnRole::Label
                || !names_rows()
                || survey.variety(table, at).0 < survey.data(table).len()
        });
        settled.values_mut().for_each(|role| self.ignore_if_taken(role));
        for (target, &role) in &corrections.columns {
            let numbered =
                target.strip_prefix('#').and_then(|n| n.parse::<usize>().ok()?.checked_sub(1));
            let fits = |&at: &usize| {
                numbered.map_or_else(|| names[at].eq_ignore_ascii_case(target), |n| n == at)
            };
            let places: Vec<_> = (0..names.len()).filter(fits).collect();
            if places.is_empty() {
                return Err(Problem::unknown("column", target, names));
            }
            settled.extend(places.into_iter().map(|at| (at, role)));
        }
        Ok(settled)
    }

    pub(crate) fn layout(&self, role: FileRole, samples_in: SamplesIn) -> Result<Layout, Problem> {
        let Self { candidate: Candidate { table, survey, .. }, is_gene, .. } = *self;
        let labels: Vec<_> = self.labels.iter().map(|label| label.to_lowercase()).collect();
        let mut settled = self.settled_columns()?;
        if samples_in == SamplesIn::Rows && role == FileRole::Expression {
            let named = (0..survey.names.len())
                .filter(|&at| labels.contains(&survey.names[at].to_lowercase()));
            settled.extend(named.map(|at| (at, ColumnRole::Label)));
        }
        let guesser = Guesser { table, survey, settled: &settled, is_gene };
        let mut columns = match (role, samples_in) {
            (FileRole::Samples, _) => {
                let guess = |at: usize| {
                    // R and pandas number the rows in a first column with no name.
                    let numbers_rows = at == 0
                        && survey.names[0].is_empty()
                        && survey.names.iter().any(|name| words::is_id(name))
                        && survey.is_row_number(table, 0);
                    if numbers_rows { ColumnRole::Ignored } else { ColumnRole::Label }
                };
                (0..survey.names.len())
                    .map(|at| settled.get(&at).copied().unwrap_or_else(|| guess(at)))
                    .collect()
            }
            (_, SamplesIn::Columns) => guesser.for_genes_in_rows(),
            (_, SamplesIn::Rows) => guesser.for_samples_in_rows(),
        };
        let mut bare_names = BTreeMap::new();
        if role == FileRole::Expression && samples_in == SamplesIn::Columns {
            let is_listed = |name: &str| !is_number(name) && self.listed.contains(&loose(name));
            for at in (0..columns.len())
                .filter(|at| !settled.contains_key(at) && survey.kinds[*at].is_numeric())
            {
                if columns[at] == ColumnRole::Ignored
                    && !survey.names[at].is_empty()
                    && is_listed(&survey.names[at])
                {
                    columns[at] = ColumnRole::Values;
                }
            }
            bare_names = guesser.keep_one_measure(&mut columns);
            bare_names.retain(|&at, _| !is_listed(&survey.names[at]));
        }
        let guessed = columns.iter_mut().zip(0..).filter(|(_, at)| !settled.contains_key(at));
        guessed.for_each(|(role, _)| self.ignore_if_taken(role));
        if role != FileRole::Expression {
            let instead =
                if role == FileRole::Samples { ColumnRole::Label } else { ColumnRole::Ignored };
            with_values(&columns).into_iter().for_each(|at| columns[at] = instead);
        }
        let rows = table.head.iter().filter(|_| samples_in == SamplesIn::Rows);
        let spared = rows.flat_map(|row| row.filled().take(3));
        let spared = spared.filter(|it| words::is_summary(it) && self.listed.contains(&loose(it)));
        let mut layout = Layout {
            samples_in,
            names: survey.names.clone(),
            values: with_values(&columns),
            id: columns.iter().position(|&role| role == ColumnRole::Id),
            columns,
            header: survey.header,
            rows: survey.rows.clone(),
            start: survey.header.unwrap_or(survey.start),
            open: table.declared.role != Some(FileRole::Expression),
            labels,
            spared: spared.map(String::from).collect(),
            bare_names,
        };
        if layout.open && role == FileRole::Expression && samples_in == SamplesIn::Columns {
            self.find_label_rows(&mut layout);
        }
        Ok(layout)
    }

    /// Group names above the header, and numbers that describe the samples just below it.
    fn find_label_rows(&self, layout: &mut Layout) {
        let Candidate { table: Table { head, .. }, survey, .. } = self.candidate;
        let above = head.iter().rfind(|row| Some(row.line) < layout.header);
        if let Some(row) = above.filter(|row| Some(row.line + 1) == layout.header) {
            let groups = layout.values.iter().filter(|&&at| !row.cell(at).is_empty()).count();
            let from_first = layout.values.first().is_some_and(|&at| !row.cell(at).is_empty());
            if groups > 1 && from_first && !row.first().starts_with('#') {
                layout.rows.entry(row.line).or_insert(RowRole::Label);
            }
        }
        let decimals = layout.values.iter().all(|&at| survey.kinds[at] != Kind::Integers);
        for row in head.iter().filter(|row| Some(row.line) > survey.header) {
            let name = layout.id.map_or("", |at| row.cell(at));
            if layout.role(row) != RowRole::Values {
                continue;
            }
            let cells =
                || layout.values.iter().map(|&at| row.cell(at)).filter(|c| !is_missing_value(c));
            let coded = is_coded(cells());
            let unnamed = name.is_empty() && layout.id.is_some();
            let numbered = name.contains(|c: char| c.is_ascii_digit());
            let describes = words::is_clinical(name) || coded && (unnamed || decimals && !numbered);
            if !describes || words::looks_like_gene(name) || (self.is_gene)(name) {
                break;
            }
            layout.rows.entry(row.line).or_insert(RowRole::Label);
        }
    }

    pub(crate) fn notation(&self, layout: &Layout) -> Result<Notation, Fault> {
        let Candidate { table, corrections, .. } = self.candidate;
        if let Some(decimal) = corrections.decimal {
            return Ok(Notation { decimal, grouped: true });
        }
        let rows = table.head.iter().filter(|row| layout.role(row) == RowRole::Values);
        let cells =
            rows.flat_map(|row| layout.values.iter().map(|&at| (row.line, at, row.cell(at))));
        Notation::of(cells, table.semicolons)
    }
}

/// Whether cells are a few whole numbers, each used more than once, as class codes are.
fn is_coded<'c>(cells: impl Iterator<Item = &'c str>) -> bool {
    let (mut levels, mut count) = (Vec::new(), 0);
    for cell in cells {
        count += 1;
        if !levels.contains(&cell) {
            if levels.len() == MOST_CODES || !is_integer(cell) {
                return false;
            }
            levels.push(cell);
        }
    }
    levels.len() > 1 && 2 * levels.len() <= count
}

impl Layout {
    pub fn column(&self, role: ColumnRole) -> Option<usize> {
        self.columns.iter().position(|&known| known == role)
    }

    /// Makes another column the one that names the rows.
    pub(crate) fn set_id(&mut self, at: usize) {
        if let Some(old) = self.id.replace(at) {
            self.columns[old] = match &*self.names[old] {
                name if words::is_symbol(name) => ColumnRole::Symbol,
                _ => ColumnRole::Ignored,
            };
        }
        self.columns[at] = ColumnRole::Id;
    }

    pub(crate) fn row_name<'r>(&self, row: &'r Row) -> &'r str {
        self.id.map_or("", |at| row.cell(at))
    }

    /// The header's name for a column, or else its position.
    pub(crate) fn column_name(&self, at: usize) -> String {
        if let Some(name) = self.bare_names.get(&at) {
            name.clone()
        } else if self.names[at].is_empty() {
            format!("column {}", at + 1)
        } else {
            self.names[at].clone()
        }
    }

    /// Whether neither the format nor the user has settled the role of this line.
    pub(crate) fn is_guessed(&self, line: u64) -> bool {
        self.open && !self.rows.contains_key(&line)
    }

    /// Whether a row begins as the header does. Without a heading there, its cells must all differ.
    pub(crate) fn repeats_corner(&self, row: &Row) -> bool {
        let has_names = || {
            let cells = self.values.iter().map(|&at| row.cell(at));
            let names = cells.filter(|it| !is_number(it) && !is_missing_value(it));
            FxHashSet::from_iter(names).len() == self.values.len()
        };
        let corner = self.id.unwrap_or(0);
        let name = row.cell(corner);
        !self.values.is_empty()
            && name.eq_ignore_ascii_case(&self.names[corner])
            && (!name.is_empty() || has_names())
    }

    /// Below a header with other names, or with the same in another order, every cell would go to
    /// the wrong column.
    pub(crate) fn refuse_second_header(&self, table: &Table, row: &Row) -> Result<(), Fault> {
        let is_name = |cell: &str| self.names.iter().any(|name| name == cell) && !is_number(cell);
        let is_moved = |(cell, name): (&str, &String)| !cell.is_empty() && cell != name;
        let is_header = self.repeats_corner(row)
            || row.filled().all(is_name)
                && row.filled().nth(1).is_some()
                && row.iter().zip(&self.names).any(is_moved);
        let mut above = table.head.iter().take_while(|it| it.line < row.line);
        if is_header
            && self.is_guessed(row.line)
            && above.any(|it| self.role(it) == RowRole::Values)
        {
            return Err(Problem::SecondHeader.at(row.line));
        }
        Ok(())
    }

    pub fn role(&self, row: &Row) -> RowRole {
        if let Some(&role) = self.rows.get(&row.line) {
            return role;
        }
        let name = self.row_name(row);
        let genes = self.samples_in == SamplesIn::Columns && !self.values.is_empty();
        if row.line < self.start {
            return RowRole::Ignored;
        } else if genes && !self.labels.is_empty() && self.labels.contains(&name.to_lowercase()) {
            return RowRole::Label;
        } else if !self.open {
            return RowRole::Values;
        }
        let first = row.first();
        let alone = self.columns.len() > 1 && row.filled().nth(1).is_none();
        let remark =
            alone && (first.starts_with(['#', '!', '`']) || first.matches(' ').count() > 2);
        let sums_up =
            |name: &str| words::is_summary(name) && !self.spared.iter().any(|it| it == name);
        if remark || sums_up(name) || sums_up(first) {
            return RowRole::Ignored;
        }
        let present = || {
            self.values
                .iter()
                .map(|&at| row.cell(at))
                .filter(|cell| is_number(cell) || !is_missing_value(cell))
        };
        let has_non_detect = || self.values.iter().any(|&at| is_non_detect(row.cell(at)));
        let worded =
            !present().any(is_number) && present().nth(usize::from(!has_non_detect())).is_some();
        let repeats_header = self.header.is_some()
            && row.width() == self.names.len()
            && row.iter().zip(&self.names).all(|(cell, name)| cell.eq_ignore_ascii_case(name));
        let unnamed = || is_missing_value(name) || words::squash(name).starts_with("unit");
        let units = Some(row.line - 1) == self.header
            && !self.values.is_empty()
            && if worded { !genes } else { unnamed() && present().next().is_none() };
        if repeats_header || units {
            RowRole::Ignored
        } else if genes
            && (worded
                || words::is_outcome(name)
                || words::is_clinical_phrase(name) && is_coded(present()))
        {
            RowRole::Label
        } else {
            RowRole::Values
        }
    }

    /// Says what was guessed about the columns of an expression table.
    pub fn explain(&self, table: &Table, survey: &Survey, notes: &mut Notes) {
        if self.open && table.head[0].line < survey.start {
            notes.add("The title or comment above the table was skipped.");
        }
        if self.header.is_none() && self.values.len() > 1 {
            notes.add("No header row was found, so the columns were numbered.");
        }
        if survey.shifted {
            notes.add(
                "The header is one cell short, as R writes it, so the first column names the rows.",
            );
        }
        let guessed = |role| {
            (0..self.columns.len()).filter(move |at| {
                self.columns[*at] == role && !table.declared.columns.contains_key(at)
            })
        };
        let ignored = guessed(ColumnRole::Ignored).filter(|&at| survey.kinds[at] != Kind::Empty);
        let mut seen = FxHashSet::default();
        let names = ignored.map(|at| self.column_name(at)).filter(|name| seen.insert(name.clone()));
        notes.add_list("These columns were not taken for expression values", names);
        let is_statistic = |&at: &usize| {
            let name = &self.names[at];
            let sums_up = self.values.len() > 1 && summaries::named(name).is_some();
            self.samples_in == SamplesIn::Columns
                && survey.kinds[at].is_numeric()
                && (sums_up || words::is_statistic(name))
        };
        let statistics = |role| guessed(role).filter(is_statistic).map(|at| self.column_name(at));
        let kept = statistics(ColumnRole::Values);
        notes.add_list("These columns are named like statistics, but were read as samples", kept);
        notes.caution_list(
            "These columns are named like statistics and were left out. If one is a sample, mark it as values",
            statistics(ColumnRole::Ignored),
        );
        let labels = guessed(ColumnRole::Label).map(|at| self.column_name(at));
        notes.add_list(
            "These columns were taken to describe the samples, and not for genes",
            labels,
        );
    }
}
