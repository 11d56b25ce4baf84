//! What the folders and names of files say about which of them belong together.

use super::names::{make_unique, stem};
use crate::cohort::words_of;

fn parts(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).collect()
}

/// With its final slash; empty at the top.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
}

/// A name without the number that tells it from an earlier file of that name, as in
/// `samples (2).tsv`, and that number.
fn copy_number(path: &str) -> (String, Option<u32>) {
    let numbered = path.rsplit_once(" (").and_then(|(before, rest)| {
        let (number, after) = rest.split_once(')')?;
        Some((format!("{before}{after}"), Some(number.parse().ok()?)))
    });
    numbered.unwrap_or_else(|| (path.into(), None))
}

/// Numbers count as words, so that `expr1` and `clinical1` share one.
fn path_words(path: &str) -> Vec<String> {
    let path = copy_number(path).0;
    let split = |word: String| {
        let (letters, digits) =
            word.split_at(word.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        [letters.to_owned(), digits.to_owned()]
    };
    let words = parts(&path).into_iter().flat_map(|part| words_of(stem(part))).flat_map(split);
    words.filter(|word| !word.is_empty()).collect()
}

/// How near a file is to an expression file. The fields are in order of weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Nearness {
    shared_folders: usize,
    same_folder: bool,
    shared_words: usize,
}

/// How near a file is to each of the expression files.
pub(crate) fn nearness<'p>(path: &str, files: impl Iterator<Item = &'p String>) -> Vec<Nearness> {
    let (own_words, expression) = (path_words(path), Vec::from_iter(files.map(String::as_str)));
    let worded: Vec<_> = expression.iter().map(|other| path_words(other)).collect();
    let tells =
        |word: &&String| own_words.contains(word) && !worded.iter().all(|all| all.contains(word));
    let near = |(other, words): (&&str, &Vec<String>)| {
        let folders = parts(folder(path)).into_iter().zip(parts(folder(other)));
        Nearness {
            shared_folders: folders.take_while(|(a, b)| a == b && !a.is_empty()).count(),
            same_folder: folder(path) == folder(other),
            shared_words: words.iter().filter(tells).count(),
        }
    };
    expression.iter().zip(&worded).map(near).collect()
}

/// Whether two files were numbered alike, as when they were added together.
pub(crate) fn same_copy_number(a: &str, b: &str) -> bool {
    copy_number(a).1 == copy_number(b).1
}

/// For each path, the fewest of its parts that tell it from the others.
pub(crate) fn distinct_names(paths: &[&str]) -> Vec<String> {
    let split: Vec<Vec<&str>> = paths
        .iter()
        .map(|path| parts(path).into_iter().filter(|part| !part.is_empty()).map(stem).collect())
        .collect();
    let name = |own: &Vec<&str>| {
        let is_unique =
            |part: &&&str| split.iter().filter(|other| other.contains(part)).count() == 1;
        let varies = |part: &&str| !split.iter().all(|other| other.contains(part));
        let varying = || own.iter().copied().filter(varies).collect::<Vec<_>>().join(" ");
        let name = own.iter().find(is_unique).map_or_else(varying, |part| part.to_string());
        if name.is_empty() { own.last().unwrap_or(&"samples").to_string() } else { name }
    };
    let mut names: Vec<String> = split.iter().map(name).collect();
    while let Some(shorter) = without_shared_ending(&names) {
        names = shorter;
    }
    make_unique(names.iter_mut());
    names
}

/// Drops a last word that all have, such as `_matrix`.
fn without_shared_ending(names: &[String]) -> Option<Vec<String>> {
    let split = names.iter().map(|name| name.rsplit_once(['_', '-', '.', ' ']));
    let split: Vec<_> = split.collect::<Option<_>>().filter(|_| names.len() > 1)?;
    let shared = split.iter().all(|(start, end)| !start.is_empty() && *end == split[0].1);
    shared.then(|| split.iter().map(|(start, _)| start.to_string()).collect())
}

/// The files that Salmon and kallisto write beside a sample's values, and notes for people.
pub(crate) fn is_by_product(path: &str, all: &[&str]) -> bool {
    let is_beside =
        |name: &str, folder: &str| all.iter().any(|other| other.strip_prefix(folder) == Some(name));
    let in_folder = |inner: &str| {
        folder(path).strip_suffix(inner).is_some_and(|outer| is_beside("quant.sf", outer))
    };
    ["aux_info/", "aux_info/bootstrap/", "libParams/", "logs/"].into_iter().any(in_folder)
        || path.ends_with("quant.sf") && is_beside("quant.genes.sf", folder(path))
        || [".md", ".log", ".json", ".h5", "MANIFEST.txt"]
            .iter()
            .any(|ending| path.ends_with(ending))
}
