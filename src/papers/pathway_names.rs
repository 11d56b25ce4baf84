//! Pathways as a user lists them.

use crate::knowledge::Pathway;
use crate::methods::items;

/// The positions of the pathways that a list names, each once, and the items that name none.
/// A name may hold commas itself, so the longest run of items that names a pathway wins.
pub(super) fn named_pathways<'a>(
    list: &'a str,
    pathways: &[Pathway],
) -> (Vec<usize>, Vec<&'a str>) {
    /// No name in the bundled collections has nearly this many commas.
    const MOST_PARTS: usize = 12;
    let (items, mut start) = (Vec::from_iter(items(list)), 0);
    let (mut found, mut unknown) = (vec![], vec![]);
    while start < items.len() {
        let named = (start + 1..=items.len().min(start + MOST_PARTS)).rev().find_map(|end| {
            let name = items[start..end].join(",");
            Some((end, pathways.iter().position(|pathway| pathway.is_called(&name))?))
        });
        match named {
            Some((_, index)) if found.contains(&index) => {}
            Some((_, index)) => found.push(index),
            None => unknown.push(items[start]),
        }
        start = named.map_or(start + 1, |(end, _)| end);
    }
    (found, unknown)
}
