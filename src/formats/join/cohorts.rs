//! Sorts the expression files into cohorts, and makes the cohorts' names and columns agree.

use crate::cohort::{Cohort, Column};
use crate::formats::error::{Error, Problem};
use crate::formats::guess::words;
use crate::formats::merge::{Block, FILE_COLUMN, merge};
use crate::formats::names::{loose, tcga_patient};
use crate::formats::notes::{Notes, clip, list};
use crate::formats::parts::Origin;
use crate::formats::sheets::labels;
use crate::formats::{Corrections, assays, is_about_the_assay, paths};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// Samples that were measured together, with all their own features.
#[derive(Debug)]
pub struct NamedCohort {
    /// From the names of its files and folders. Corrections refer to this one.
    pub name: String,
    /// The first of its expression files.
    pub file: String,
    pub cohort: Cohort,
}

/// A cohort while the other files are being joined to it.
pub struct Group {
    pub name: String,
    pub origin: Origin,
    /// Its file, or the folder of its files.
    pub path: String,
    pub cohort: Cohort,
    /// The tables that describe its samples, by their place among the reports.
    pub sheets: BTreeSet<usize>,
    /// Whether its expression file describes its samples, or a table has rows in its name.
    pub describes_itself: bool,
}

/// Each file of several samples is a cohort. Files of one sample make one together, or one for
/// each folder that has its own table among `others`.
pub(crate) fn group(
    blocks: Vec<Block>,
    others: &[&str],
    notes: &mut Notes,
) -> Result<Vec<Group>, Error> {
    let blocks = pool_plates(blocks, others, notes)?;
    let (lone, whole): (Vec<_>, Vec<_>) =
        blocks.into_iter().partition(|it| it.part.samples.len() == 1);
    let within = |folder: &&str| {
        lone.iter().filter(|it| it.origin.path.starts_with(folder)).nth(1).is_some()
    };
    let folders: BTreeSet<&str> =
        others.iter().map(|path| paths::folder(path)).filter(within).collect();
    let mut sets: BTreeMap<String, Vec<Block>> = BTreeMap::new();
    let lone_count = lone.len();
    for block in whole {
        sets.entry(block.origin.path.clone()).or_default().push(block);
    }
    for block in lone {
        let path = &block.origin.path;
        let folder = folders.iter().rfind(|folder| path.starts_with(**folder)).unwrap_or(&"");
        // One sample is no cohort, so it goes with the file that is most like it.
        let shared = |set: &[Block]| set[0].shared_features(&block);
        let host = sets.iter().filter(|_| lone_count == 1).max_by_key(|(_, set)| shared(set));
        let key = host.map_or_else(|| folder.to_string(), |(key, _)| key.clone());
        sets.entry(key).or_default().push(block);
    }
    let names = paths::distinct_names(&sets.keys().map(String::as_str).collect::<Vec<_>>());
    let group = |((path, set), name): ((String, Vec<Block>), String)| {
        let (origin, cohort) = (set[0].origin.clone(), merge(set, notes)?);
        let describes_itself = cohort.columns.iter().any(|it| !is_about_the_assay(&it.name));
        Ok(Group { name, origin, path, cohort, sheets: BTreeSet::new(), describes_itself })
    };
    sets.into_iter().zip(names).map(group).collect()
}

/// The exports of one instrument in one folder are the plates of one cohort, unless a table among
/// `others` is plainly one plate's own.
fn pool_plates(
    blocks: Vec<Block>,
    others: &[&str],
    notes: &mut Notes,
) -> Result<Vec<Block>, Error> {
    let (plates, mut blocks): (Vec<_>, Vec<_>) =
        blocks.into_iter().partition(|it| it.is_plate && !it.part.scales.is_empty());
    let places = || plates.iter().map(|it| &it.origin.path);
    let near: Vec<_> = others.iter().map(|other| paths::nearness(other, places())).collect();
    let mut sets: BTreeMap<_, Vec<Block>> = BTreeMap::new();
    for (at, plate) in plates.into_iter().enumerate() {
        let own: Vec<bool> = near
            .iter()
            .map(|nearness| nearness.iter().all(|&other| other <= nearness[at]))
            .collect();
        let outer = plate
            .origin
            .sheet
            .as_ref()
            .and_then(|(_, sheet)| plate.origin.path.strip_suffix(&format!("/{sheet}")));
        let folder = paths::folder(outer.unwrap_or(&plate.origin.path)).to_owned();
        let own = if outer.is_some() { Vec::new() } else { own };
        sets.entry((folder, own, plate.part.scales[0].id())).or_default().push(plate);
    }
    for set in sets.into_values() {
        if set.len() == 1 {
            blocks.extend(set);
            continue;
        }
        let (origins, parts): (Vec<_>, Vec<_>) =
            set.into_iter().map(|it| (it.origin.clone(), it.into_cohort())).unzip();
        let plates: Vec<_> = origins.iter().map(|it| &*it.name).zip(parts).collect();
        let part = assays::pool(&plates, notes).map_err(|limit| origins[0].blame(limit))?;
        blocks.push(Block::new(origins[0].clone(), part, false, None));
    }
    Ok(blocks)
}

/// Two files with the same sample names hold the same samples, unless each has its own description.
pub(crate) fn check_repeats(groups: &[Group]) -> Result<(), Error> {
    for (at, later) in groups.iter().enumerate().skip(1) {
        let names: FxHashSet<&String> = later.cohort.samples.iter().collect();
        // Where the header holds classes, both files repeat the same names.
        let is_named = names.len() == later.cohort.samples.len();
        for earlier in groups[..at].iter().filter(|_| is_named) {
            let has_own =
                |a: &Group, b: &Group| a.describes_itself || !a.sheets.is_subset(&b.sheets);
            let apart = earlier.sheets.is_disjoint(&later.sheets)
                && paths::folder(&earlier.path) != paths::folder(&later.path);
            let differ = apart || has_own(earlier, later) && has_own(later, earlier);
            if let Some(sample) =
                earlier.cohort.samples.iter().find(|name| !differ && names.contains(name))
            {
                let (sample, other) = (clip(sample), earlier.origin.name.clone());
                return Err(later.origin.blame(Problem::SampleTwice { sample, other }));
            }
        }
    }
    Ok(())
}

/// Gives every column and value one spelling in all the cohorts, and every sample and patient a
/// name of their own.
pub(crate) fn align(
    groups: &mut [Group],
    corrections: &Corrections,
    notes: &mut Notes,
) -> Result<(), Problem> {
    match_columns(groups, &corrections.same_columns)?;
    match_levels(groups, &corrections.same_levels)?;
    if groups.len() < 2 {
        return Ok(());
    }
    let names = column_names(groups);
    for name in &names {
        let mut whole = stacked(groups, name);
        labels::tidy(&mut whole, notes);
        spread(groups, whole);
    }
    let samples: Vec<String> = groups.iter().flat_map(|it| it.cohort.samples.clone()).collect();
    if let Some(values) = labels::groups_in_names(&samples).filter(|_| names.is_empty()) {
        spread(groups, labels::name_groups(values, notes));
    }
    part_patients(groups, notes);
    part_samples(groups, notes);
    let bare = groups.iter().filter(|it| it.sheets.is_empty() && !it.describes_itself);
    if groups.iter().any(|it| !it.sheets.is_empty()) && bare.clone().next().is_some() {
        let bare = list(bare.map(|it| &it.name));
        notes
            .caution(format!("No table describes the samples of {bare}, so they have no outcome."));
    }
    for Group { origin, cohort, .. } in
        groups.iter_mut().filter(|it| it.cohort.column(FILE_COLUMN).is_none())
    {
        cohort.columns.push(Column::of(FILE_COLUMN, vec![&origin.name; cohort.samples.len()]));
    }
    Ok(())
}

fn column_names(groups: &[Group]) -> BTreeSet<String> {
    groups.iter().flat_map(|group| &group.cohort.columns).map(|it| it.name.clone()).collect()
}

fn stacked(groups: &[Group], name: &str) -> Column {
    Column::stacked(name, groups.iter().map(|group| &group.cohort))
}

/// Gives each cohort its part of a column of them all.
fn spread(groups: &mut [Group], whole: Column) {
    let mut values = whole.values.into_iter();
    for Group { cohort, .. } in groups {
        let values: Vec<_> = values.by_ref().take(cohort.samples.len()).collect();
        match cohort.columns.iter_mut().find(|column| column.name == whole.name) {
            Some(column) => column.values = values,
            None if values.iter().all(Option::is_none) => {}
            None => cohort.columns.push(Column { name: whole.name.clone(), values }),
        }
    }
}

/// Columns are the same if the user says so, if only case and punctuation tell their names apart,
/// or if each names its cohort's patients.
fn match_columns(groups: &mut [Group], same: &BTreeMap<String, String>) -> Result<(), Problem> {
    let is_known = |name: &&String| groups.iter().any(|it| it.cohort.column(name).is_some());
    if let Some(name) = same.keys().find(|name| !is_known(name)) {
        return Err(Problem::unknown("column", name, column_names(groups)));
    }
    let (mut spellings, mut patients) = (FxHashMap::<String, String>::default(), None);
    for Group { cohort, .. } in groups {
        let own_patients = cohort.declared_patient_column().map(|column| column.name.clone());
        for at in 0..cohort.columns.len() {
            let own = &cohort.columns[at].name;
            let given =
                same.iter().find(|(name, _)| name.eq_ignore_ascii_case(own)).map(|(_, to)| to);
            let name = match given {
                None if Some(own) == own_patients.as_ref() => {
                    patients.get_or_insert_with(|| own.clone())
                }
                _ => given.unwrap_or(own),
            };
            let name = spellings.entry(words::squash(name)).or_insert_with(|| name.clone()).clone();
            if cohort.columns.iter().all(|column| column.name != name) {
                cohort.columns[at].name = name;
            }
        }
    }
    Ok(())
}

fn match_levels(
    groups: &mut [Group],
    same: &BTreeMap<String, BTreeMap<String, String>>,
) -> Result<(), Problem> {
    for (name, levels) in same {
        let column = groups.iter().find_map(|group| group.cohort.column(name));
        let column =
            column.ok_or_else(|| Problem::unknown("column", name, column_names(groups)))?;
        let mut whole = stacked(groups, &column.name);
        let written: Vec<String> = whole.levels().into_keys().map(String::from).collect();
        let as_written = |level: &String| {
            written.iter().find(|known| known.to_lowercase() == level.to_lowercase())
        };
        if let Some(level) = levels.keys().find(|level| as_written(level).is_none()) {
            return Err(Problem::unknown("value", level, &written));
        }
        for value in whole.values.iter_mut().flatten() {
            if let Some((_, to)) =
                levels.iter().find(|(from, _)| from.to_lowercase() == value.to_lowercase())
            {
                value.clone_from(as_written(to).unwrap_or(to));
            }
        }
        spread(groups, whole);
    }
    Ok(())
}

/// Each study numbers its own patients. One name is one patient only if one table gives it to both
/// cohorts, or if it is too long a number to recur by chance.
fn part_patients(groups: &mut [Group], notes: &mut Notes) {
    const DIGITS_OF_A_REGISTRY: usize = 5;
    let Some(column) = groups.iter().find_map(|it| it.cohort.declared_patient_column()) else {
        return;
    };
    let mut whole = stacked(groups, &column.name);
    let owners: Vec<&Group> =
        groups.iter().flat_map(|it| vec![it; it.cohort.samples.len()]).collect();
    let (mut firsts, mut parted) = (FxHashMap::<String, Vec<&Group>>::default(), false);
    for (patient, &owner) in whole.values.iter_mut().zip(&owners) {
        let Some(patient) = patient else { continue };
        let is_registered = tcga_patient(patient).is_some()
            || patient.chars().filter(char::is_ascii_digit).count() >= DIGITS_OF_A_REGISTRY;
        let namesakes = firsts.entry(loose(patient)).or_default();
        let is_same = |other: &&Group| {
            is_registered || other.name == owner.name || !other.sheets.is_disjoint(&owner.sheets)
        };
        let at = namesakes.iter().position(is_same).unwrap_or(namesakes.len());
        namesakes.extend((at == namesakes.len()).then_some(owner));
        if at > 0 {
            (*patient, parted) = (format!("{}/{patient}", namesakes[at].name), true);
        }
    }
    if parted {
        notes.add(format!(
            "The same name in \"{}\" was taken for different patients in different cohorts.",
            whole.name
        ));
        spread(groups, whole);
    }
}

fn part_samples(groups: &mut [Group], notes: &mut Notes) {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for name in groups.iter().flat_map(|group| &group.cohort.samples) {
        *counts.entry(name.clone()).or_default() += 1;
    }
    let mut renamed = Vec::new();
    for Group { name, cohort, .. } in groups {
        for sample in cohort.samples.iter_mut().filter(|sample| counts[*sample] > 1) {
            *sample = format!("{name}/{sample}");
            renamed.push(sample.clone());
        }
    }
    notes.add_list(
        "Sample names that recur in another cohort were given their cohort's name",
        renamed,
    );
}
