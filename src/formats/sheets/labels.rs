//! Tidies what is said about the samples, and finds classes in their names.

use crate::cohort::{Cohort, Column, abridged, printable};
use crate::formats::guess::words;
use crate::formats::names::{
    count_distinct, evenly_spaced, is_distinct, make_unique, stem, tcga_patient,
};
use crate::formats::notes::{Notes, clip};
use crate::formats::text::cells::is_missing;
use crate::formats::{FILE_COLUMN, is_about_the_assay};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;

/// Classes from the first word that divides the names into a few groups, as in `Control_1`.
pub(crate) fn groups_in_names(names: &[String]) -> Option<Vec<Option<String>>> {
    const MOST_GROUPS: usize = 6;
    let split = |name| -> Vec<&str> {
        let words = str::split(name, |c: char| !c.is_alphanumeric());
        words
            .map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()))
            .filter(|word| !word.is_empty())
            .collect()
    };
    let worded: Vec<_> = names.iter().map(|name| split(stem(name))).collect();
    (0..worded.iter().map(Vec::len).min()?).find_map(|at| {
        let mut counts = BTreeMap::<_, usize>::new();
        worded.iter().for_each(|words| *counts.entry(words[at]).or_default() += 1);
        // A lone letter is more often a replicate or a well than a class.
        let sound = counts.iter().all(|(word, &count)| count > 1 && (word.len() > 1 || at == 0));
        (sound && (2..=MOST_GROUPS).contains(&counts.len()))
            .then(|| worded.iter().map(|words| Some(words[at].into())).collect())
    })
}

/// Turns the spellings of "missing" into gaps, and gives each level one spelling.
pub(crate) fn tidy(column: &mut Column, notes: &mut Notes) {
    let mut absent = BTreeSet::new();
    for value in &mut column.values {
        *value = value.take().map(|text| evenly_spaced(&text));
        // NA and the like need no remark, but "unknown" could have been meant as a class.
        absent.extend(
            value
                .take_if(|text| is_missing(text))
                .filter(|word| word.len() > 4 && word.starts_with(char::is_alphabetic)),
        );
    }
    notes.add_list(&format!("In \"{}\", these values were read as missing", column.name), absent);
    let numeric = column.numbers().is_some() && !words::is_id(&column.name);
    let key = |level: &str| match level.parse::<f64>() {
        Ok(number) if numeric => number.to_string(),
        _ => level.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect(),
    };
    let mut spellings: BTreeMap<String, Vec<(usize, String)>> = BTreeMap::new();
    for (level, count) in column.levels() {
        spellings.entry(key(level)).or_default().push((count, level.into()));
    }
    // Genotypes such as AA, Aa and aa differ by case on purpose.
    spellings.retain(|key, found| {
        found.len() > 1 && !(key.len() == 2 && key.as_bytes()[0] == key.as_bytes()[1] && !numeric)
    });
    spellings
        .values_mut()
        .for_each(|found| found.sort_by_key(|(count, _)| std::cmp::Reverse(*count)));
    for value in column.values.iter_mut().flatten().filter(|_| !spellings.is_empty()) {
        if let Some(found) = spellings.get(&key(value)) {
            value.clone_from(&found[0].1);
        }
    }
    let merged = spellings
        .values()
        .flat_map(|found| found[1..].iter().map(|(_, other)| format!("{other} as {}", found[0].1)));
    notes.add_list(&format!("In \"{}\", spellings of one value were merged", column.name), merged);
}

/// No name can steer a terminal, reverse the sentence around it or fill a page.
fn make_printable(cohort: &mut Cohort) {
    const LONGEST_LABEL: usize = 200;
    // A probe that is named after all its genes runs to hundreds of letters.
    const LONGEST_GENE: usize = 1000;
    let Cohort { samples, columns, features, .. } = cohort;
    let labels =
        columns.iter_mut().flat_map(|it| it.values.iter_mut().flatten().chain([&mut it.name]));
    let genes = features.iter_mut().flat_map(|it| it.symbol.iter_mut().chain([&mut it.id]));
    let labels = samples.iter_mut().chain(labels).map(|name| (name, LONGEST_LABEL));
    for (name, most) in labels.chain(genes.map(|name| (name, LONGEST_GENE))) {
        if name.len() > most || !name.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            *name = abridged(&printable(&name.replace(['\t', '\n', '\r'], " ")), most).into_owned();
        }
    }
}

impl Column {
    /// A column with no gaps.
    pub(crate) fn of(name: &str, values: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { name: name.into(), values: values.into_iter().map(|it| Some(it.into())).collect() }
    }

    /// With empty text for a gap.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|value| value.as_deref().unwrap_or_default())
    }
}

/// Repeated sample names are classes if they are few, and otherwise repeat measurements.
fn explain_repeats(cohort: &mut Cohort, notes: &mut Notes) {
    let written = cohort.samples.clone();
    let distinct = count_distinct(cohort.samples.iter().map(String::as_str));
    let repeated = make_unique(cohort.samples.iter_mut());
    if repeated.is_empty() {
        return;
    }
    let numbered = repeated.iter().all(|name| words::looks_like_sample(name));
    let few = 3 * distinct <= written.len() || distinct == 2 && repeated.len() == 2;
    if few && !numbered && cohort.columns.is_empty() {
        cohort.columns.push(Column::of("class", written));
        notes.add_list("The samples' names repeat, so they were taken for classes", repeated);
    } else {
        if cohort.column("patient").is_none() {
            cohort.columns.push(Column::of("patient", written));
        }
        notes.add_list(
            "Samples that share a name were numbered, and count as one patient",
            repeated,
        );
    }
}

/// The last step of joining: unique names, clean levels, and classes from names if there are no others.
pub(crate) fn finish(cohort: &mut Cohort, notes: &mut Notes) {
    make_printable(cohort);
    explain_repeats(cohort, notes);
    cohort.columns.iter_mut().for_each(|column| tidy(column, notes));
    // Two files may give the same column, or each give it for its own samples.
    let mut places: FxHashMap<String, usize> = FxHashMap::default();
    for column in std::mem::take(&mut cohort.columns) {
        let at = *places.entry(column.name.to_lowercase()).or_insert(cohort.columns.len());
        let agrees = |known: &&mut Column| {
            known
                .values
                .iter()
                .zip(&column.values)
                .all(|(a, b)| a.is_none() || b.is_none() || a == b)
        };
        match cohort.columns.get_mut(at).filter(agrees) {
            Some(known) => {
                known.values.iter_mut().zip(column.values).for_each(|(a, b)| *a = a.take().or(b))
            }
            None => cohort.columns.push(column),
        }
    }
    cohort.columns.retain(|column| column.values.iter().any(Option::is_some));
    let repeated = make_unique(cohort.columns.iter_mut().map(|column| &mut column.name));
    notes.add_list("Columns that share a name but differ were numbered", repeated);

    let patients: Option<Vec<_>> = cohort.samples.iter().map(|name| tcga_patient(name)).collect();
    if let Some(patients) = patients {
        let known = cohort.columns.iter().any(|column| {
            words::squash(&column.name).starts_with("patient") && words::is_id(&column.name)
        });
        if !known && !is_distinct(patients.iter().copied()) {
            cohort.columns.push(Column::of("patient", patients));
            notes.add("The column \"patient\" was made from the TCGA barcodes.");
        }
    } else if cohort
        .columns
        .iter()
        .all(|column| column.name == FILE_COLUMN || is_about_the_assay(&column.name))
        && let Some(values) = groups_in_names(&cohort.samples)
    {
        cohort.columns.push(name_groups(values, notes));
    }
}

pub(crate) fn name_groups(values: Vec<Option<String>>, notes: &mut Notes) -> Column {
    notes.add("No classes were given, so the column \"name group\" was made from a word that the samples' names share.");
    Column { name: "name group".into(), values }
}

/// Text that is not UTF-8 has been read with a mark in place of each such letter.
pub(crate) fn note_unreadable_letters(cohort: &Cohort, notes: &mut Notes) {
    let levels = cohort.columns.iter().flat_map(|it| it.values.iter().flatten().chain([&it.name]));
    if let Some(text) = cohort.samples.iter().chain(levels).find(|text| text.contains('\u{fffd}')) {
        notes.add(format!(
            "Some letters could not be read, as in \"{}\". To keep them, save the file as \"CSV UTF-8\".",
            clip(text)
        ));
    }
}
