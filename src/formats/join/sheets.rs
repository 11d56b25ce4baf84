//! Reads the tables about samples or patients, and joins each to the cohorts that it describes.

use super::Joiner;
use super::cohorts::Group;
use crate::cohort::Cohort;
use crate::formats::error::{Error, Fault};
use crate::formats::guess::roles::Candidate;
use crate::formats::guess::survey::Survey;
use crate::formats::guess::words;
use crate::formats::names::loose;
use crate::formats::notes::Notes;
use crate::formats::paths::{self, Nearness};
use crate::formats::sheets::samples::{Link, Sheet};
use crate::formats::sheets::typing::Spelling;
use crate::formats::text::cells;
use crate::formats::{FileRole, RowRole, SamplesIn};
use rustc_hash::FxHashSet;

/// A table that has been read, and how it stands to each cohort.
pub(super) struct Waiting<'w, 't> {
    table: &'w mut Candidate<'t>,
    sheet: Sheet,
    nearness: Vec<Nearness>,
    links: Vec<Option<Link>>,
    joined: Vec<bool>,
}

impl<'w, 't> Waiting<'w, 't> {
    pub(crate) fn new(table: &'w mut Candidate<'t>, sheet: Sheet, groups: &[Group]) -> Self {
        let nearness = paths::nearness(&table.origin.path, groups.iter().map(|it| &it.path));
        let links = groups.iter().map(|_| None).collect();
        Self { table, sheet, nearness, links, joined: vec![false; groups.len()] }
    }

    /// The table's own column of cohorts, if it has one, settles which rows are whose. Classes can
    /// share the cohorts' names by chance, and such a column parts many samples from their rows.
    fn link_all(&self, groups: &[Group], is_only_sheet: bool) -> Vec<Option<Link>> {
        let names: Vec<&str> = groups.iter().map(|group| &*group.name).collect();
        let plain = Vec::from_iter(groups.iter().map(|it| self.sheet.link(&it.cohort, None)));
        let by_column = |rows: Vec<Vec<bool>>| {
            let link = |(it, rows): (&Group, Vec<_>)| self.sheet.link(&it.cohort, Some(&rows));
            Vec::from_iter(groups.iter().zip(rows).map(link))
        };
        let reach = |links: &[Option<Link>]| {
            let rows = links.iter().flatten().flat_map(|link| link.rows.iter().flatten());
            (rows.clone().count(), FxHashSet::from_iter(rows).len())
        };
        let (plain_samples, plain_rows) = reach(&plain);
        let is_borne_out = |links: &Vec<Option<Link>>| {
            let (samples, rows) = reach(links);
            // Where samples' names recur, a lone table may list different ones of each cohort.
            let expected = if is_only_sheet { plain_rows } else { plain_samples };
            rows > plain_rows || 4 * samples >= 3 * expected
        };
        let mut columns = self.sheet.rows_by_cohort(&names).into_iter().map(by_column);
        columns.find(is_borne_out).unwrap_or(plain)
    }

    fn claim(&self, groups: &[Group], at: usize) -> impl Ord + use<> {
        let fit = self.links[at].as_ref().map(|link| self.sheet.fit(link));
        (self.nearness[at], fit, paths::same_copy_number(&self.table.origin.path, &groups[at].path))
    }

    /// Whether samples of one name in two cohorts would be given the same row.
    fn is_contested(&self, groups: &[Group], a: usize, b: usize) -> bool {
        let taken = |at: usize| {
            let rows = self.links[at].iter().flat_map(|link| &link.rows);
            rows.zip(&groups[at].cohort.samples)
                .filter_map(|(row, name)| Some(((*row)?, loose(name))))
        };
        let first: FxHashSet<_> = taken(a).collect();
        taken(b).any(|pair| first.contains(&pair))
    }
}

/// A table describes each cohort whose samples it names, unless it is plainly another's: that one
/// has a better claim to the same rows, or is nearer to it while this one has a nearer table.
fn describes(sheets: &[Waiting], sheet: usize, groups: &[Group], at: usize) -> bool {
    let own = &sheets[sheet];
    let has_nearer =
        sheets.iter().any(|it| it.links[at].is_some() && it.nearness[at] > own.nearness[at]);
    let is_theirs = |other: usize| {
        has_nearer && own.nearness[other] > own.nearness[at]
            || own.claim(groups, other) > own.claim(groups, at)
                && own.is_contested(groups, at, other)
    };
    own.links[at].is_some() && !(0..groups.len()).any(is_theirs)
}

impl Joiner<'_> {
    /// `all` names the samples of every cohort.
    pub(super) fn sheet(&mut self, table: &mut Candidate, all: &Cohort) -> Result<Sheet, Fault> {
        if let Some(described) = &table.table.declared.described {
            table.table.declared.notes.iter().for_each(|note| self.notes.add(note));
            return Ok(Sheet::described(described));
        }
        if let Some(line) = table
            .survey
            .header
            .filter(|_| table.corrections.rows.is_empty() && table.lacks_header(all))
        {
            table.corrections.rows.insert(line, RowRole::Values);
            table.survey = Survey::new(&table.table, &table.corrections);
        }
        if table.survey.header.is_none() {
            self.notes.add("No header row was found, so the columns were numbered.");
        }
        let guess =
            || if table.has_samples_across(all) { SamplesIn::Columns } else { SamplesIn::Rows };
        let way = table.corrections.samples_in.unwrap_or_else(guess);
        let layout = self.draft(table).layout(FileRole::Samples, way)?;
        Sheet::read(&table.table, table.layout.insert(layout))
    }

    /// In rounds, since a table of patients is joined through a table of samples.
    pub(super) fn join_sheets(
        &mut self,
        mut sheets: Vec<Waiting>,
        groups: &mut [Group],
    ) -> Result<(), Error> {
        let mut sources: Vec<Vec<String>> =
            groups.iter().map(|it| vec![it.origin.name.clone(); it.cohort.columns.len()]).collect();
        let pairs: Vec<_> = (0..sheets.len())
            .flat_map(|sheet| (0..groups.len()).map(move |at| (sheet, at)))
            .collect();
        loop {
            let is_only_sheet = sheets.len() == 1;
            for sheet in sheets.iter_mut().filter(|it| it.joined.contains(&false)) {
                for (at, link) in sheet.link_all(groups, is_only_sheet).into_iter().enumerate() {
                    if !sheet.joined[at] {
                        sheet.links[at] = link;
                    }
                }
            }
            let is_due = |&(sheet, at): &(usize, usize)| {
                !sheets[sheet].joined[at] && describes(&sheets, sheet, groups, at)
            };
            let mut due: Vec<_> = pairs.iter().copied().filter(is_due).collect();
            // A near match waits, since another table may yet give it an exact one.
            let is_loose = |&(sheet, at): &(usize, usize)| {
                sheets[sheet].links[at].as_ref().is_some_and(|link| !link.exact)
            };
            if !due.iter().all(is_loose) {
                due.retain(|pair| !is_loose(pair));
            } else if let Some(&(first, _)) = due.first() {
                due.retain(|&(sheet, at)| sheet == first || sheets[first].links[at].is_none());
            } else {
                break;
            }
            for (sheet, at) in due {
                let (origin, group) = (sheets[sheet].table.origin.clone(), &mut groups[at]);
                self.join_sheet(&mut sheets[sheet], group, at).map_err(|it| origin.blame(it))?;
                sources[at].resize(group.cohort.columns.len(), origin.name);
            }
        }
        for (group, sources) in groups.iter_mut().zip(sources) {
            name_rival_columns(group, &sources, self.notes.about(None));
        }
        for Waiting { table, sheet, links, joined, nearness, .. } in sheets {
            let used: Vec<&Link> = links
                .iter()
                .zip(joined)
                .filter_map(|(link, joined)| link.as_ref().filter(|_| joined))
                .collect();
            if used.is_empty() {
                let nearest = (0..groups.len()).max_by_key(|&at| nearness[at]).unwrap_or(0);
                self.excuse(table, sheet.mismatch(&groups[nearest].cohort).into())?;
            } else {
                sheet.note_spare_rows(&used, self.notes.about(Some(&table.origin.name)));
            }
        }
        Ok(())
    }

    fn join_sheet(
        &mut self,
        waiting: &mut Waiting,
        group: &mut Group,
        at: usize,
    ) -> Result<(), Fault> {
        let Waiting { table, sheet, links, joined, .. } = waiting;
        let Some(link) = &links[at] else { return Ok(()) };
        self.notes.about(Some(&table.origin.name));
        if !joined.contains(&true) {
            if let Some(layout) = &mut table.layout {
                layout.set_id(sheet.places[link.key]);
            }
            let spelling = Spelling::of(&table.table, &table.corrections, self.corrections);
            sheet.settle_types(link, spelling, &mut self.notes)?;
        }
        joined[at] = true;
        group.sheets.insert(table.report);
        group.describes_itself |= link.among.is_some();
        sheet.join(link, &mut group.cohort, &mut self.notes)
    }
}

/// Where two files disagree on a column, neither keeps its name, so that the user must choose.
fn name_rival_columns(group: &mut Group, sources: &[String], notes: &mut Notes) {
    let columns = &mut group.cohort.columns;
    let differ = |(a, b): (&Option<String>, &Option<String>)| {
        let said = |value: &Option<String>| {
            value.as_deref().filter(|it| !cells::is_missing(it)).map(words::squash)
        };
        said(a).zip(said(b)).is_some_and(|(a, b)| a != b)
    };
    let are_rivals = |a: usize, b: usize| {
        let name = &columns[a].name;
        sources[a] != sources[b]
            && name.eq_ignore_ascii_case(&columns[b].name)
            // Renaming a column of patients would let their samples be parted.
            && !words::is_patient_id(name)
            && columns[a].values.iter().zip(&columns[b].values).any(differ)
    };
    let places = 0..columns.len();
    let disputed: FxHashSet<String> =
        (places.clone().filter(|&a| (0..a).any(|b| are_rivals(a, b))))
            .map(|at| columns[at].name.to_lowercase())
            .collect();
    let mut renamed = Vec::new();
    for (column, source) in
        columns.iter_mut().zip(sources).filter(|(it, _)| disputed.contains(&it.name.to_lowercase()))
    {
        column.name += &format!(" ({source})");
        renamed.push(column.name.clone());
    }
    notes.caution_list(
        "Two files disagree on a column, so each one's is named after its file",
        renamed,
    );
}
