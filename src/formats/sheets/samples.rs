//! Joins a table about samples or patients to the cohort, by name.

use super::typing::{self, Spelling};
use crate::cohort::{Cohort, Column, words_of};
use crate::formats::error::{Fault, Problem};
use crate::formats::guess::layout::Layout;
use crate::formats::guess::words;
use crate::formats::limits::TextBudget;
use crate::formats::names::{count_distinct, is_distinct, match_names, tcga_patient};
use crate::formats::notes::{Notes, clip, list};
use crate::formats::table::Table;
use crate::formats::text::cells::{is_integer, is_missing};
use crate::formats::{ColumnRole, RowRole, SamplesIn};
use ndarray::Array2;
use rustc_hash::{FxHashMap, FxHashSet};

/// A whole table as text, by column.
pub(crate) struct Sheet {
    names: Vec<String>,
    cells: Vec<Vec<String>>,
    lines: Vec<u64>,
    /// The columns that may name the samples.
    keys: Vec<usize>,
    /// Where each column stands in the file.
    pub(crate) places: Vec<usize>,
}

/// Which row of a sheet each sample is.
pub struct Link {
    pub key: usize,
    /// The column of the cohort that was matched, if not the samples' own names.
    through: Option<usize>,
    pub rows: Vec<Option<usize>>,
    /// Whether no name was only a near match.
    pub exact: bool,
    /// Where the table names the cohort of each row, those that are this one's.
    pub among: Option<Vec<bool>>,
}

impl Sheet {
    pub(crate) fn read(table: &Table, layout: &Layout) -> Result<Self, Fault> {
        let places: Vec<_> = (0..layout.columns.len())
            .filter(|&at| layout.columns[at] != ColumnRole::Ignored)
            .collect();
        let (mut cells, mut lines) = (vec![Vec::new(); places.len()], Vec::new());
        let mut budget = TextBudget::default();
        table.each(|row| {
            if layout.role(row) == RowRole::Values {
                let (found, expected) = (row.width(), layout.columns.len());
                if found > expected && !table.rows_are_whole {
                    return Err(Problem::Ragged { found, expected }.at(row.line));
                }
                layout.refuse_second_header(table, row)?;
                lines.push(row.line);
                for (column, &at) in cells.iter_mut().zip(&places) {
                    column.push(budget.keep(row.cell(at))?);
                }
            }
            Ok(())
        })?;
        if lines.is_empty() {
            return Err(Problem::NoRows.into());
        }
        let id = layout.column(ColumnRole::Id);
        let keys = (0..places.len()).filter(|&key| id.is_none_or(|id| id == places[key])).collect();
        let names = places.iter().map(|&at| layout.column_name(at)).collect();
        let sheet = Self { names, cells, lines, keys, places };
        Ok(if layout.samples_in == SamplesIn::Columns { sheet.turned() } else { sheet })
    }

    /// For a table with a column for each sample.
    fn turned(self) -> Self {
        let first =
            |row: usize| self.cells.first().map(|column| column[row].clone()).unwrap_or_default();
        let rows = 0..self.lines.len();
        let across =
            |row: usize| self.cells.iter().skip(1).map(|column| column[row].clone()).collect();
        let samples: Vec<String> = self.names.iter().skip(1).cloned().collect();
        Self {
            names: ["sample".into()].into_iter().chain(rows.clone().map(first)).collect(),
            lines: vec![self.lines[0]; samples.len()],
            cells: [samples].into_iter().chain(rows.map(across)).collect(),
            keys: vec![0],
            places: vec![0],
        }
    }

    /// The sheet may be keyed by accession or by title, as GEO's count files are.
    pub(crate) fn described(described: &Cohort) -> Self {
        let columns = described.columns.iter();
        let text = |column: &Column| column.texts().map(String::from).collect();
        let names: Vec<String> =
            ["sample".into()].into_iter().chain(columns.clone().map(|c| c.name.clone())).collect();
        Self {
            cells: [described.samples.clone()].into_iter().chain(columns.map(text)).collect(),
            lines: vec![0; described.samples.len()],
            keys: (0..names.len()).collect(),
            places: Vec::new(),
            names,
        }
    }

    /// For each column whose values name each of these cohorts, the rows that it gives to each.
    pub(crate) fn rows_by_cohort(&self, names: &[&str]) -> Vec<Vec<Vec<bool>>> {
        let is = |cell: &str, name: &str| {
            let (cell, name) = (words_of(cell), words_of(name));
            !cell.is_empty() && name.windows(cell.len()).any(|words| words == cell)
        };
        let names_each = |cells: &&Vec<String>| {
            let levels: FxHashSet<&String> = cells.iter().collect();
            let named = |level: &str| names.iter().filter(|name| is(level, name)).count();
            2 * levels.len() <= cells.len()
                && names
                    .iter()
                    .all(|name| levels.iter().any(|level| is(level, name) && named(level) == 1))
        };
        let rows = |cells: &Vec<String>| {
            names.iter().map(|name| cells.iter().map(|cell| is(cell, name)).collect()).collect()
        };
        self.cells.iter().filter(|_| names.len() > 1).filter(names_each).map(rows).collect()
    }

    /// How nearly its rows and the cohort's samples are the same list, in thousandths.
    pub(crate) fn fit(&self, link: &Link) -> usize {
        let shared = link.rows.iter().flatten().count();
        1000 * shared / (self.lines.len() + link.rows.len() - shared)
    }

    /// The key that reaches the most samples: by their names, or through a column such as the patient.
    pub(crate) fn link(&self, cohort: &Cohort, among: Option<&[bool]>) -> Option<Link> {
        let mut best: Option<(_, Link)> = None;
        for &key in &self.keys {
            let (name, cells) = (&self.names[key], &self.cells[key]);
            let theirs: Vec<&str> = (cells.iter().enumerate())
                .map(|(row, cell)| if among.is_none_or(|among| among[row]) { cell } else { "" })
                .collect();
            let distinct = count_distinct(theirs.iter().copied());
            let named = words::is_id(name) || words::is_patient_id(name);
            // Ages or row numbers may equal numeric sample names by chance.
            let by_chance = !named
                && theirs.iter().all(|cell| tcga_patient(cell).is_none())
                && (words::is_clinical(name) || key > 0 && 2 * distinct <= theirs.len());
            if by_chance && self.keys.len() > 1 {
                continue;
            }
            // Tables name a patient's column as they please, such as `Case ID` and `case_submitter_id`.
            let is_shared = |column: &Column| {
                named && words::squash(&column.name) == words::squash(name)
                    || (key == 0 || named)
                        && (words::is_id(&column.name) || words::is_patient_id(&column.name))
                        && (!theirs.iter().all(|cell| is_integer(cell))
                            || words::is_patient_id(name) && words::is_patient_id(&column.name))
            };
            let shared = (0..cohort.columns.len()).filter(|&at| is_shared(&cohort.columns[at]));
            for through in [None].into_iter().chain(shared.map(Some)) {
                let ours: Vec<&str> = match through {
                    None => cohort.samples.iter().map(String::as_str).collect(),
                    Some(at) => cohort.columns[at].texts().collect(),
                };
                let rows = match_names(&ours, &theirs);
                let reached: FxHashSet<_> = rows.iter().flatten().collect();
                let counts_rows = theirs
                    .iter()
                    .zip(0..)
                    .all(|(cell, n)| cell.parse().is_ok_and(|c: u64| c == n || c == n + 1));
                let exact = rows
                    .iter()
                    .zip(&ours)
                    .all(|(row, name)| row.is_none_or(|row| theirs[row] == *name));
                let merit = (
                    named && !words::squash(name).starts_with("unnamed") || !counts_rows,
                    reached.len(),
                    rows.iter().flatten().count(),
                    exact,
                    named,
                );
                if !reached.is_empty() && best.as_ref().is_none_or(|(known, _)| merit > *known) {
                    best = Some((
                        merit,
                        Link { key, through, rows, exact, among: among.map(Vec::from) },
                    ));
                }
            }
        }
        best.map(|(_, link)| link)
    }

    /// Gives the numbers and dates of every column but the key one spelling.
    pub(crate) fn settle_types(
        &mut self,
        link: &Link,
        spelling: Spelling,
        notes: &mut Notes,
    ) -> Result<(), Fault> {
        let columns = self.names.iter().zip(&mut self.cells).enumerate();
        let columns = columns.map(|(at, (name, cells))| {
            (name.as_str(), cells.iter_mut().filter(|_| at != link.key).collect())
        });
        typing::settle(columns.collect(), spelling, notes, |problem, column, row| {
            let line = Some(self.lines[row]).filter(|&line| line > 0);
            Fault { problem, line, column: self.places.get(column).copied() }
        })
    }

    pub(crate) fn mismatch(&self, cohort: &Cohort) -> Problem {
        let key =
            self.keys.iter().find(|&&key| words::is_id(&self.names[key])).or(self.keys.first());
        let theirs = list(key.into_iter().flat_map(|&key| self.cells[key].iter().take(3)));
        Problem::NoSampleMatches { theirs, ours: list(cohort.samples.iter().take(3)) }
    }

    /// A sample may be on two rows only if they agree. A patient may have a row for each treatment
    /// or visit, so there a cell that is the same on all of them, or filled on one, is the patient's.
    fn rows_by_key(&self, link: &Link) -> Result<FxHashMap<&str, Vec<usize>>, Fault> {
        let keys = &self.cells[link.key];
        let mut rows: FxHashMap<&str, Vec<usize>> =
            link.rows.iter().flatten().map(|&row| (&*keys[row], Vec::new())).collect();
        let is_own = |row: usize| link.among.as_ref().is_none_or(|among| among[row]);
        for (row, key) in keys.iter().enumerate().filter(|(row, _)| is_own(*row)) {
            rows.entry(key).and_modify(|rows| rows.push(row));
        }
        let repeated = rows.values().filter(|rows| rows.len() > 1).count();
        // One repeat among many single rows is a slip, and not the table's design.
        let by_design = words::is_patient_id(&self.names[link.key])
            || keys.iter().any(|key| tcga_patient(key) == Some(key))
            || repeated > 2 && 4 * repeated >= rows.len();
        let differ =
            |rows: &&Vec<usize>| self.cells.iter().any(|cells| said(cells, rows).len() > 1);
        match rows.values().filter(|_| !by_design).filter(differ).min() {
            Some(rows) => {
                let (sample, first) = (clip(&keys[rows[0]]), self.lines[rows[0]]);
                Err(Problem::ConflictingRows { sample, first }.at(self.lines[rows[1]]))
            }
            None => Ok(rows),
        }
    }

    /// One value for each sample. Where a patient's rows disagree, follow-up lasted until the
    /// latest of them, and anything else is unknown. Those gaps are counted.
    fn column(&self, at: usize, rows: &[&[usize]]) -> (Column, usize) {
        let (name, cells) = (&self.names[at], &self.cells[at]);
        let mut disputed = 0;
        let value = |rows: &&[usize]| match said(cells, rows)[..] {
            [] => rows.first().map(|&row| cells[row].clone()),
            [only] => Some(only.into()),
            ref several => {
                let latest = latest(several).filter(|_| words::is_last_contact(name));
                disputed += usize::from(latest.is_none());
                latest.map(String::from)
            }
        };
        let values = rows.iter().map(value).collect();
        (Column { name: name.clone(), values }, disputed)
    }

    pub(crate) fn note_spare_rows(&self, links: &[&Link], notes: &mut Notes) {
        let Some(keys) = links.first().map(|link| &self.cells[link.key]) else { return };
        let rows = links.iter().flat_map(|link| link.rows.iter().flatten());
        let mut reached: FxHashSet<&str> = rows.map(|&row| &*keys[row]).collect();
        let spare: Vec<_> = keys.iter().filter(|key| reached.insert(key)).collect();
        notes.add_list(
            &format!("Rows left out because they have no expression values ({})", spare.len()),
            spare,
        );
    }

    pub(crate) fn join(
        &self,
        link: &Link,
        cohort: &mut Cohort,
        notes: &mut Notes,
    ) -> Result<(), Fault> {
        let (keys, by_key) = (&self.cells[link.key], self.rows_by_key(link)?);
        let rows: Vec<&[usize]> =
            link.rows.iter().map(|row| row.map_or(&[][..], |row| &by_key[&*keys[row]])).collect();
        if rows.iter().any(|rows| rows.len() > 1) {
            notes.add("Several rows for one name were combined.");
        }
        let pairs = || cohort.samples.iter().zip(&link.rows);
        if let Some(at) = link.through {
            notes.add(format!("It was joined through the column \"{}\".", cohort.columns[at].name));
        } else {
            let near = pairs()
                .filter_map(|(name, row)| Some((name, &keys[(*row)?])))
                .filter(|(a, b)| a != b);
            notes.add_list(
                "Names spelled differently were matched",
                near.map(|(ours, theirs)| format!("{theirs} to {ours}")),
            );
        }
        let absent: Vec<_> =
            pairs().filter(|(_, row)| row.is_none()).map(|(name, _)| name).collect();
        notes.add_list(&format!("Samples that it does not list ({})", absent.len()), absent);
        // A key that several samples share says which of them belong together.
        let groups = !is_distinct(link.rows.iter().flatten().map(|&row| &*keys[row]));
        let mut disputed = Vec::new();
        for (at, name) in self.names.iter().enumerate() {
            if at != link.key || groups && link.through.is_none() && words::is_patient_id(name) {
                let (column, gaps) = self.column(at, &rows);
                cohort.columns.push(column);
                disputed.extend((gaps > 0).then(|| format!("{name} ({gaps})")));
            }
        }
        notes.add_list("Values were left missing where the rows for one name disagree", disputed);
        Ok(())
    }
}

/// The different things that these rows say in a column.
fn said<'c>(cells: &'c [String], rows: &[usize]) -> Vec<&'c str> {
    let mut said: Vec<_> =
        rows.iter().map(|&row| &*cells[row]).filter(|cell| !is_missing(cell)).collect();
    said.sort_unstable();
    said.dedup();
    said
}

fn latest<'c>(times: &[&'c str]) -> Option<&'c str> {
    let numbers: Option<Vec<f64>> = times.iter().map(|time| time.parse().ok()).collect();
    numbers?.into_iter().zip(times).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, &time)| time)
}

pub(crate) fn leave_out(
    names: &[String],
    cohorts: &mut [&mut Cohort],
    notes: &mut Notes,
) -> Result<(), Problem> {
    if names.is_empty() {
        return Ok(());
    }
    let samples = || cohorts.iter().flat_map(|cohort| &cohort.samples);
    let (known, unwanted): (FxHashSet<_>, FxHashSet<_>) =
        (samples().collect(), names.iter().collect());
    let unknown: Vec<String> = names.iter().filter(|name| !known.contains(name)).cloned().collect();
    if !unknown.is_empty() {
        return Err(Problem::UnknownSamples { names: unknown, known: list(samples()) });
    } else if unwanted.len() == known.len() {
        return Err(Problem::NoSamplesLeft);
    }
    for cohort in cohorts {
        let kept: Vec<usize> = (0..cohort.samples.len())
            .filter(|&at| !unwanted.contains(&cohort.samples[at]))
            .collect();
        let shape = (cohort.features.len(), kept.len());
        cohort.values = Array2::from_shape_fn(shape, |(gene, at)| cohort.values[(gene, kept[at])]);
        cohort.samples = kept.iter().map(|&at| cohort.samples[at].clone()).collect();
        cohort.scales = kept.iter().filter_map(|&at| cohort.scales.get(at).copied()).collect();
        for column in &mut cohort.columns {
            column.values = kept.iter().map(|&at| column.values[at].take()).collect();
        }
    }
    notes.add_list("Samples left out by choice", names);
    Ok(())
}
