//! The ways in which the sample table and the samples' names might say who is who.

use super::Reason;
use crate::cohort::{Cohort, Column, date_in, looks_like_batches, mentions};
use crate::stats::sets::repeats;
use rustc_hash::FxHashSet;

/// With fewer values, a column holds a finding, such as a grade, and not a name.
const FEWEST_VALUES: usize = 6;
const FEWEST_REPEATED: usize = 3;
const LARGEST_GROUP: usize = 40;
/// A name is cut after each of its first parts, and before each of its last.
const MOST_PARTS: usize = 12;

/// Samples that share a value. Those that share theirs with none are left out.
pub(super) struct Grouping {
    pub reason: Reason,
    pub groups: Vec<Vec<usize>>,
    /// Whether it is by a number that few samples share, such as an age.
    pub is_measure: bool,
}

/// Every distinct grouping of these samples into many small groups, by their positions in `samples`.
pub(super) fn candidates(cohort: &Cohort, samples: &[usize]) -> Vec<Grouping> {
    let names = samples.iter().map(|&sample| parts(&cohort.samples[sample])).collect::<Vec<_>>();
    let (mut whole, mut stems, mut numeric) = (vec![], of_stems(&names, Reason::Names), vec![]);
    // Samples that were run together are alike too, but a study's or a laboratory's number may be the patient's.
    let is_batch =
        |it: &Column| looks_like_batches(it) && !mentions(&it.name, "study lab laboratory");
    for column in cohort.columns.iter().filter(|column| !is_batch(column)) {
        let value =
            |&sample: &usize| column.values[sample].as_deref().map(parts).unwrap_or_default();
        let values: Vec<_> = samples.iter().map(value).collect();
        let grouping = many_small(&values, Some, Reason::Column(column.name.clone()));
        if column.numbers().is_some() {
            let is_measure = 3 * FxHashSet::from_iter(&values).len() >= samples.len();
            numeric.extend(grouping.map(|it| Grouping { is_measure, ..it }));
        } else if grouping.is_some() {
            whole.extend(grouping);
        } else {
            stems.extend(of_stems(&values, Reason::PartOfColumn(column.name.clone())));
        }
    }
    // Of those that group alike, the first is kept, so the likeliest identifiers go first.
    let by_date = repeats(samples.iter().map(|&sample| date_in(&cohort.samples[sample])));
    let mut seen = FxHashSet::from_iter([by_date]);
    whole
        .into_iter()
        .chain(stems)
        .chain(numeric)
        .filter(|it| seen.insert(it.groups.clone()))
        .collect()
}

type Cut = fn(&[String], usize) -> Option<&[String]>;

/// By the start of each name, its end, or one part of it.
fn of_stems(names: &[Vec<String>], reason: Reason) -> Vec<Grouping> {
    let longest = names.iter().map(Vec::len).max().unwrap_or(0).min(MOST_PARTS);
    let cuts: [Cut; 6] = [
        |name, count| name.get(..count),
        |name, count| name.get(..name.len().checked_sub(count)?),
        |name, count| name.get(count..),
        |name, count| name.get(name.len().checked_sub(count)?..),
        |name, count| name.get(count..count + 1),
        |name, count| name.get(count..count + 2),
    ];
    let each = cuts.into_iter().flat_map(|cut| (1..longest).map(move |count| (cut, count)));
    each.filter_map(|(cut, count)| many_small(names, |name| cut(name, count), reason.clone()))
        .collect()
}

fn many_small<'a>(
    names: &'a [Vec<String>],
    stem: impl Fn(&'a [String]) -> Option<&'a [String]>,
    reason: Reason,
) -> Option<Grouping> {
    let keys = || names.iter().map(|name| stem(name).filter(|stem| !stem.is_empty()));
    let mut groups = repeats(keys());
    let values = keys().flatten().count() - groups.iter().map(|it| it.len() - 1).sum::<usize>();
    // One value may stand for many samples, as "unknown" does, but one that most have is a finding.
    let is_large = |group: &mut Vec<usize>| group.len() > LARGEST_GROUP.min(names.len() / 4);
    let large: Vec<_> = groups.extract_if(.., is_large).collect();
    let fits = values >= FEWEST_VALUES && groups.len() >= FEWEST_REPEATED && large.len() <= 1;
    let is_finding = 2 * large.concat().len() > names.len() && values < 2 * FEWEST_VALUES;
    (fits && !is_finding).then_some(Grouping { reason, groups, is_measure: false })
}

/// The samples with one name in this column, however it is spelt.
pub(super) fn namesakes(column: &Column) -> Vec<Vec<usize>> {
    let name = |value: &Option<String>| Some(parts(value.as_deref()?)).filter(|it| !it.is_empty());
    repeats(column.values.iter().map(name))
}

/// Runs of letters and of digits, so that `PT-01`, `pt 1` and `PT01` are one name.
fn parts(name: &str) -> Vec<String> {
    if name.contains('.') && name.parse::<f64>().is_ok() {
        return vec![name.into()];
    }
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| {
        (a.is_numeric(), a.is_alphabetic()) == (b.is_numeric(), b.is_alphabetic())
    });
    let part = |run: &[char]| {
        let zeros = run[..run.len() - 1].iter().take_while(|&&digit| digit == '0').count();
        run[zeros..].iter().collect()
    };
    runs.filter(|run| run[0].is_alphanumeric()).map(part).collect()
}

impl Cohort {
    /// A column whose heading says that it names patients. It is believed without evidence, which
    /// a panel of a few genes could not give. Of several, the first that joins any samples.
    pub(crate) fn declared_patient_column(&self) -> Option<&Column> {
        // "patient: yes / no" is a finding, not a name.
        let declared = self.columns.iter().filter(|column| column.levels().len() > 2);
        let ranked = declared.filter_map(|column| Some((declares_patients(&column.name)?, column)));
        let doubts = |&(is_plain, column): &(bool, &Column)| {
            (namesakes(column).is_empty(), !is_plain, column.levels().len() < FEWEST_VALUES)
        };
        let has_many = |column: &Column| column.levels().len() >= FEWEST_VALUES;
        let (is_plain, first) =
            ranked.clone().filter(|it| it.0 || has_many(it.1)).min_by_key(doubts)?;
        // A doubtful heading never overrules a plain one, even one that gives each sample its own patient.
        let plain = ranked.filter(|it| it.0 && !is_plain).map(|it| it.1).next();
        Some(plain.unwrap_or(first))
    }
}

/// Whether the heading could mean nothing else, if it may mean the patient at all.
fn declares_patients(heading: &str) -> Option<bool> {
    const PEOPLE: [&str; 6] = ["patient", "subject", "individual", "participant", "person", "mrn"];
    const PERHAPS_PEOPLE: [&str; 2] = ["donor", "case"];
    const SHORTENED: [&str; 7] = ["p", "pt", "pat", "subj", "usubj", "animal", "mouse"];
    const IDENTIFIERS: [&str; 8] =
        ["id", "identifier", "name", "no", "nr", "number", "code", "barcode"];
    // GEO adds a channel to each characteristic, and the GDC says who submitted an identifier.
    let letters = heading.to_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
    let letters = letters.strip_suffix("ch").unwrap_or(&letters).replace("submitter", "");
    let is_bare = |word: &&str| letters.strip_suffix('s').unwrap_or(&letters) == *word;
    let stems = || IDENTIFIERS.iter().filter_map(|word| letters.strip_suffix(word));
    let names = |word: &&str| is_bare(word) || stems().any(|stem| stem.ends_with(word));
    let shortens = |word: &&str| stems().any(|stem| stem == *word);
    let is_plain = PEOPLE.iter().any(names);
    (is_plain || PERHAPS_PEOPLE.iter().any(names) || SHORTENED.iter().any(shortens))
        .then_some(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_patient_names_from_patient_traits() {
        for name in ["patient", "PATIENT_ID", "Subject no.", "bcr_patient_barcode", "donor:ch1"] {
            assert!(declares_patients(name).is_some(), "{name}");
        }
        for name in ["Patient name", "MRN", "Pt ID", "USUBJID", "patient.id.ch1"] {
            assert!(declares_patients(name).is_some(), "{name}");
        }
        for name in ["patient_age", "outpatient", "case_control", "sample_id", "donor sex"] {
            assert!(declares_patients(name).is_none(), "{name}");
        }
    }
}
