//! Which table holds the expression values, and what each of the others is for.

use super::layout::Layout;
use super::orientation::share;
use super::survey::{Kind, Survey};
use super::words;
use crate::cohort::Cohort;
use crate::formats::error::{Error, Fault, Problem};
use crate::formats::names::{count_distinct, loose, match_names};
use crate::formats::parts::Origin;
use crate::formats::table::Table;
use crate::formats::text::cells::is_number;
use crate::formats::{ColumnRole, Corrections, FileCorrections, FileRole, IsGene};
use rustc_hash::FxHashSet;

/// Tables are compared in pairs only while they are this few.
const FEW_TABLES: usize = 20;

/// The names in the first table of expression values.
pub(crate) struct Known<'k> {
    pub(crate) genes: FxHashSet<&'k str>,
    pub(crate) samples: FxHashSet<&'k str>,
}

pub(crate) struct Candidate<'a> {
    pub(crate) origin: Origin,
    pub(crate) table: Table<'a>,
    pub(crate) survey: Survey,
    pub(crate) corrections: FileCorrections,
    /// Settled by the user or the format, or else once it has been guessed.
    pub(crate) role: Option<FileRole>,
    /// Its place among the reports.
    pub(crate) report: usize,
    /// As far as it has been read, for its preview.
    pub(crate) layout: Option<Layout>,
    id: Option<usize>,
    pub(super) measured: Vec<usize>,
}

impl<'a> Candidate<'a> {
    pub(crate) fn new(
        origin: Origin,
        table: Table<'a>,
        corrections: FileCorrections,
        report: usize,
    ) -> Self {
        let survey = Survey::new(&table, &corrections);
        let id = survey.id_column(&table, |_| true);
        let measured = survey.measured().filter(|&at| Some(at) != id).collect();
        let marks_values = corrections.columns.values().any(|&role| role == ColumnRole::Values);
        let role = corrections
            .role
            .or(table.declared.role)
            .or(marks_values.then_some(FileRole::Expression));
        Self { origin, table, survey, corrections, role, report, layout: None, id, measured }
    }

    pub(super) fn across(&self) -> impl Iterator<Item = &str> {
        self.measured.iter().map(|&at| &*self.survey.names[at])
    }

    /// The heading of the column that names the rows.
    pub(super) fn corner(&self) -> &str {
        self.id.map_or("", |at| &self.survey.names[at])
    }

    pub(super) fn down(&self) -> impl Iterator<Item = &str> {
        self.id.into_iter().flat_map(|at| self.survey.cells(&self.table, at))
    }

    /// How much it looks like expression values: 0 for not at all, and more for more of them.
    fn weight(&self) -> f64 {
        let Survey { names, kinds, .. } = &self.survey;
        let other = |&at: &usize| {
            Some(at) != self.id
                && !matches!(kinds[at], Kind::Empty | Kind::Calls)
                && !words::is_annotation(&names[at])
                && !words::is_id(&names[at])
        };
        let measured = self.measured.len() as f64;
        let share = (measured / (0..names.len()).filter(other).count().max(1) as f64).min(1.0);
        let size = measured * self.table.length as f64 * share * share;
        match self.role {
            Some(FileRole::Expression) => size.max(1.0),
            None if share >= 0.4 || measured >= 10.0 => size,
            _ => 0.0,
        }
    }

    /// Whether its rows are the other's columns, as with a sample table and its expression values.
    fn describes(&self, other: &Self) -> bool {
        let columns: FxHashSet<_> = other.across().map(loose).collect();
        let shared = self.down().filter(|name| columns.contains(&loose(name))).count();
        self.role.is_none() && shared > 0 && 2 * shared >= columns.len().min(self.down().count())
    }

    /// Whether it has more samples for the genes already read.
    pub(crate) fn extends(&self, known: &Known) -> bool {
        let mostly = |names: Vec<&str>, test: &dyn Fn(&str) -> bool| {
            !names.is_empty()
                && 2 * names.iter().filter(|name| test(name)).count()
                    >= names.len().min(known.genes.len())
        };
        let genes = |names| mostly(names, &|name| known.genes.contains(name));
        let lists_samples = self.down().all(|name| known.samples.contains(name))
            || words::is_sample_id(self.corner()) && self.table.length < known.genes.len();
        let annotates = self.measured.len() == 1
            && known.samples.len() > 1
            && self.survey.names.iter().any(|name| words::is_symbol(name))
            && self
                .across()
                .all(|name| words::measure_rank(name).is_none() && !words::looks_like_sample(name));
        let same_samples =
            self.table.length > 100 && self.across().any(|name| known.samples.contains(name));
        self.weight() > 0.0
            && (genes(self.down().collect()) && !lists_samples && !annotates
                || genes(self.across().collect())
                || same_samples)
    }

    /// Whether it has values for a sample that already has some.
    pub(crate) fn repeats(&self, known: &Known) -> bool {
        self.across().chain(self.down()).any(|name| known.samples.contains(name))
    }

    /// Whether it could be the values of one sample.
    pub(crate) fn is_one_sample(&self) -> bool {
        self.weight() > 0.0
            && (self.survey.header.is_none()
                || self.across().any(|it| words::measure_rank(it).is_some()))
    }

    /// Whether it is plainly expression values, whatever other files there are.
    fn is_measurements(&self, is_gene: IsGene) -> bool {
        const MANY: usize = 100;
        let genes = |names: Vec<&str>| {
            share(&names, |name| words::looks_like_gene(name) || is_gene(name)) >= 0.3
        };
        let rows_are_genes = || {
            genes(self.down().collect())
                || !words::is_sample_id(self.corner())
                    && (words::is_gene_id(self.corner()) || self.table.length > 10 * MANY)
        };
        let (measured, width) = (self.measured.len(), self.survey.names.len());
        self.weight() > 0.0
            && ((measured >= 4 && 2 * measured > width || self.is_one_sample()) && rows_are_genes()
                || measured >= MANY && 10 * measured >= 8 * width
                || measured >= MANY / 5 && genes(self.across().collect()))
    }

    /// The samples that it lists, without the totals below them.
    fn listed(&self) -> Vec<String> {
        let mut rows: Vec<_> = self.survey.data(&self.table).collect();
        while rows
            .pop_if(|row| words::is_summary(row.first()) && row.filled().skip(1).all(is_number))
            .is_some()
        {}
        // A row with no number is no part of the survey's data, if another has one.
        let worded = self.table.head.iter().filter(|row| {
            Some(row.line) > self.survey.header && !row.filled().skip(1).any(is_number)
        });
        let rows = rows.into_iter().chain(worded);
        rows.filter_map(|row| Some(loose(row.cell(self.id?)))).collect()
    }

    /// Whether its header, and not a column, names the samples.
    pub(crate) fn has_samples_across(&self, cohort: &Cohort) -> bool {
        let ours: Vec<&str> = cohort.samples.iter().map(String::as_str).collect();
        let names: Vec<&str> = self.survey.names.iter().skip(1).map(String::as_str).collect();
        let matched = match_names(&ours, &names).iter().flatten().count();
        matched > 1 && 2 * matched > names.len().min(ours.len())
    }

    /// A header cell that is a sample's name shows that there is no header.
    pub(crate) fn lacks_header(&self, cohort: &Cohort) -> bool {
        let first = &self.survey.names[..self.survey.names.len().min(2)];
        first.iter().any(|name| !words::is_id(name) && cohort.samples.contains(name))
            && !self.has_samples_across(cohort)
    }

    /// For a table that is not expression values.
    pub(crate) fn supporting_role(&self, samples: &[String], genes: &FxHashSet<&str>) -> FileRole {
        let most = |names: &FxHashSet<&str>| {
            let hits = |at| {
                let cells = self.table.head.iter().map(|row| row.cell(at));
                count_distinct(cells.filter(|cell| names.contains(cell)))
            };
            (0..self.survey.names.len()).map(hits).max().unwrap_or(0)
        };
        let genes = most(genes);
        let samples = most(&samples.iter().map(String::as_str).collect());
        let names_samples = self.survey.names.iter().any(|name| words::is_sample_id(name));
        let about_genes = samples == 0 && self.survey.names_genes() || genes > samples;
        if about_genes && !names_samples { FileRole::Annotation } else { FileRole::Samples }
    }
}

/// The table that the genes and the first samples come from.
pub(crate) fn primary(tables: &[Candidate]) -> Option<usize> {
    let weights: Vec<f64> = tables.iter().map(Candidate::weight).collect();
    let prefer = |rivals: &[usize], test: &dyn Fn(usize) -> bool| {
        let kept: Vec<usize> = rivals.iter().copied().filter(|&at| test(at)).collect();
        if kept.is_empty() { rivals.to_vec() } else { kept }
    };
    let rivals: Vec<usize> = (0..tables.len()).filter(|&at| weights[at] > 0.0).collect();
    let rivals = prefer(&rivals, &|at| tables[at].corrections.role.is_some());
    let rivals = prefer(&rivals, &|at| tables[at].role.is_some());
    let rivals = prefer(&rivals, &|at| {
        tables.len() > FEW_TABLES
            || !rivals.iter().any(|&other| other != at && tables[at].describes(&tables[other]))
    });
    // Sizes are estimates, so the first of those near the largest is taken.
    let most = rivals.iter().map(|&at| weights[at]).fold(0.0, f64::max);
    rivals.into_iter().find(|&at| weights[at] >= 0.7 * most)
}

/// Whether a table is expression values of its own, such as another platform's.
pub(crate) fn holds_other_measurements(tables: &[Candidate], at: usize, is_gene: IsGene) -> bool {
    let table = &tables[at];
    // A wide table of findings lists another's samples, and is far the smaller.
    let describes =
        |other: &Candidate| other.weight() > 10.0 * table.weight() && table.describes(other);
    table.is_measurements(is_gene) && !tables.iter().any(describes)
}

/// The samples that the other tables name, in loose spelling.
pub(crate) fn listed(tables: &[Candidate], primary: usize, is_gene: IsGene) -> FxHashSet<String> {
    let describes_any = |table: &Candidate| {
        table.describes(&tables[primary])
            || tables.len() <= FEW_TABLES
                && !table.is_measurements(is_gene)
                && tables.iter().any(|other| table.describes(other))
    };
    let about_samples = |table: &&Candidate| match table.role {
        None => {
            !table.survey.names_genes()
                && !table.survey.names.iter().any(|name| words::is_description(name))
                && (table.weight() == 0.0 || describes_any(table))
        }
        role => role == Some(FileRole::Samples),
    };
    let others = tables.iter().enumerate().filter(|&(at, _)| at != primary).map(|(_, table)| table);
    others.filter(about_samples).take(FEW_TABLES).flat_map(Candidate::listed).collect()
}

/// Gives each table its corrections, including those for a sheet and for the unnamed expression file.
pub(crate) fn correct<'a>(
    mut tables: Vec<Candidate<'a>>,
    corrections: &Corrections,
) -> Result<Vec<Candidate<'a>>, Error> {
    for (file, wanted) in
        corrections.files.iter().filter_map(|(file, c)| Some((file, c.sheet.as_ref()?)))
    {
        let sheet = |table: &Candidate| {
            let own =
                table.origin.sheet.clone().filter(|(book, _)| file.is_empty() || book == file);
            own.map(|(_, sheet)| sheet)
        };
        let is_wanted = |table| sheet(table).is_some_and(|name| name.eq_ignore_ascii_case(wanted));
        let Some(at) = tables.iter().position(is_wanted) else {
            let problem = match Vec::from_iter(tables.iter().filter_map(sheet)) {
                known if known.is_empty() => Problem::NoSheets,
                known => Problem::unknown("sheet", wanted, known),
            };
            let input = tables.first().map_or("", |table| &table.origin.input);
            return Err(Fault::from(problem).in_file(input, None));
        };
        (tables[at].role, tables[at].corrections.role) =
            (Some(FileRole::Expression), Some(FileRole::Expression));
    }
    // Corrections for the expression file, or for a whole workbook, go to its main table.
    for (file, given) in &corrections.files {
        let within = |table: &Candidate| {
            file.is_empty() || table.origin.is_inner() && table.origin.input == *file
        };
        let largest = (0..tables.len())
            .filter(|&at| within(&tables[at]))
            .max_by_key(|&at| tables[at].table.length * tables[at].survey.names.len());
        if let Some(at) = primary(&tables).filter(|&at| within(&tables[at])).or(largest) {
            let Candidate { origin, table, mut corrections, report, .. } = tables.remove(at);
            corrections.absorb(given);
            tables.insert(at, Candidate::new(origin, table, corrections, report));
        }
    }
    Ok(tables)
}
