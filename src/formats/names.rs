//! Matching one file's sample names to another's, and telling repeated names apart.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Turns the second and third `ID` into `ID#2` and `ID#3`, and returns the names that were repeated.
pub(crate) fn make_unique<'n>(names: impl Iterator<Item = &'n mut String>) -> Vec<String> {
    let mut names: Vec<&mut String> = names.collect();
    let mut counts = FxHashMap::<&str, usize>::with_capacity_and_hasher(names.len(), FxBuildHasher);
    let repeats: Vec<usize> =
        (0..names.len()).filter(|&at| counts.insert(names[at], 1).is_some()).collect();
    let mut repeated = Vec::new();
    let mut renamed = Vec::new();
    for &at in &repeats {
        let name: &str = names[at];
        if counts[name] == 1 {
            repeated.push(name.to_owned());
        }
        let is_free = |count: &usize| !counts.contains_key(&*format!("{name}#{count}"));
        let count = (counts[name] + 1..).find(is_free).unwrap_or_default();
        counts.insert(name, count);
        renamed.push(format!("{name}#{count}"));
    }
    repeats.into_iter().zip(renamed).for_each(|(at, name)| *names[at] = name);
    repeated
}

pub(crate) fn count_distinct<'n>(names: impl IntoIterator<Item = &'n str>) -> usize {
    FxHashSet::from_iter(names).len()
}

pub(crate) fn is_distinct<'n>(names: impl IntoIterator<Item = &'n str>) -> bool {
    let mut seen = FxHashSet::default();
    names.into_iter().all(|name| seen.insert(name))
}

/// With any run of spaces, no-break or not, as one plain space.
pub(crate) fn evenly_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A file's name without its folders and the endings that tools add.
pub(crate) fn stem(path: &str) -> &str {
    const ENDINGS: &str = ".gz .txt .tsv .csv .tab .out .bam .sam .cel .sf .results .genes .counts .count _counts .htseq _htseq .readspergene readspergene .sortedbycoord aligned .sorted _sorted .gct .res .cls .xlsx .xls .zip .soft .rcc .isoforms .";
    let mut parts = path.rsplit(['/', '\\']);
    let mut name = parts.next().unwrap_or(path);
    let shorten = |name: &str, ending: &str| {
        let at = name.len().checked_sub(ending.len()).filter(|&at| at > 0)?;
        name.get(at..)?.eq_ignore_ascii_case(ending).then_some(at)
    };
    while let Some(at) = ENDINGS.split(' ').find_map(|ending| shorten(name, ending)) {
        name = &name[..at];
    }
    // These tools give every sample's file one name, in a folder of its own.
    if matches!(name, "quant" | "abundance" | "accepted_hits") {
        parts.next().unwrap_or(name)
    } else {
        name
    }
}

/// A name without what R, spreadsheets and typists change: case, punctuation, an X or zeros in front.
pub(crate) fn loose(name: &str) -> String {
    let lower = name.to_lowercase();
    let bare = lower
        .strip_prefix('x')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(&lower);
    let bare = bare.strip_suffix(".0").unwrap_or(bare).trim_start_matches('0');
    // Punctuation between digits stays, or P1-12 would be P11-2.
    let mut kept = String::new();
    for piece in bare.split(|c: char| !c.is_alphanumeric() && c != '+') {
        if kept.ends_with(|c: char| c.is_ascii_digit())
            && piece.starts_with(|c: char| c.is_ascii_digit())
        {
            kept.push('.');
        }
        kept.push_str(piece);
    }
    kept
}

/// The patient's part of a TCGA barcode, and the part that names a sample of that patient.
fn barcode(name: &str, length: usize) -> Option<String> {
    name.get(..length).map(loose).filter(|start| start.starts_with("tcga"))
}

const TCGA_PATIENT: usize = 12;
const TCGA_SAMPLE: usize = 15;

pub(crate) fn tcga_patient(name: &str) -> Option<&str> {
    barcode(name, TCGA_PATIENT).map(|_| &name[..TCGA_PATIENT])
}

/// For each of `ours`, the first of `theirs` that is the same name, or failing that the only near one.
pub(crate) fn match_names(ours: &[&str], theirs: &[&str]) -> Vec<Option<usize>> {
    let first_places: FxHashMap<&str, usize> = theirs
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, name)| !name.is_empty())
        .map(|(at, &name)| (name, at))
        .collect();
    let mut matches: Vec<_> = ours.iter().map(|name| first_places.get(name).copied()).collect();
    let spellings: [fn(&str) -> String; 3] = [loose, |name| loose(stem(name)), accession];
    for spell in spellings {
        if matches.iter().all(Option::is_some) {
            return matches;
        }
        let taken: FxHashSet<usize> = matches.iter().flatten().copied().collect();
        let free = first_places.iter().filter(|(_, at)| !taken.contains(at));
        let their_keys = sole(free.map(|(name, &at)| (spell(name), at)));
        let unmatched = || ours.iter().zip(&matches).filter(|(_, found)| found.is_none());
        let our_keys = sole(unmatched().map(|(&name, _)| (spell(name), name)));
        for (name, found) in ours.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
            let key = spell(name);
            *found = our_keys[&key]
                .and(their_keys.get(&key).copied().flatten())
                .filter(|_| !key.is_empty());
        }
    }
    // A longer TCGA barcode belongs to the sample, and the patient, that it starts with.
    for length in [TCGA_SAMPLE + 1, TCGA_SAMPLE, TCGA_PATIENT] {
        let short = first_places.iter().filter(|(name, _)| name.len() == length);
        let keys = sole(short.filter_map(|(name, &at)| Some((barcode(name, length)?, at))));
        for (name, found) in
            ours.iter().zip(&mut matches).filter(|(_, found)| found.is_none() && !keys.is_empty())
        {
            *found = barcode(name, length).and_then(|key| *keys.get(&key)?);
        }
    }
    matches
}

/// GEO starts the name of each sample's file with its accession.
fn accession(name: &str) -> String {
    stem(name)
        .split(['_', '.', '-'])
        .next()
        .filter(|start| start.starts_with("GSM"))
        .unwrap_or_default()
        .into()
}

/// Each key's value, or `None` where it has several.
fn sole<T: PartialEq + Copy>(
    pairs: impl Iterator<Item = (String, T)>,
) -> FxHashMap<String, Option<T>> {
    let mut values: FxHashMap<String, Option<T>> = FxHashMap::default();
    for (key, value) in pairs {
        let known = values.entry(key).or_insert(Some(value));
        *known = known.filter(|&known| known == value);
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_match_only_when_unique() {
        let ours =
            ["X01005", "TCGA.A1.01", "bam/s3.sorted.bam", "p1-12", "a b", "A_B", "GSM7_x.txt"];
        let theirs = ["1005", "tcga-a1-01", "S3", "P11-2", "ab", "GSM7"];
        assert_eq!(
            match_names(&ours, &theirs),
            [Some(0), Some(1), Some(2), None, None, None, Some(5)]
        );
        assert_eq!(match_names(&["01", "1"], &["1"]), [None, Some(0)]);
    }

    #[test]
    fn a_tcga_sample_finds_its_patient() {
        let ours = ["TCGA-A1-A0SD-01A-11R", "TCGA-A1-A0SD-11A", "TCGA-A1-A0SE-01"];
        assert_eq!(match_names(&ours, &["TCGA-A1-A0SD"]), [Some(0), Some(0), None]);
        assert_eq!(match_names(&ours, &["TCGA-A1-A0SD-11"]), [None, Some(0), None]);
    }

    #[test]
    fn numbering_avoids_names_in_use() {
        let mut names = ["a", "a", "a#2", "a", "b"].map(String::from);
        assert_eq!(make_unique(names.iter_mut()), ["a"]);
        assert_eq!(names, ["a", "a#3", "a#2", "a#4", "b"]);
    }
}
