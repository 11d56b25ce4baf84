//! Tells the type of an identifier from its spelling, so that only the right table is loaded.

use super::IdType;

fn digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Removes a final `separator` and number.
fn without_number(id: &str, separator: char) -> &str {
    id.rsplit_once(separator).filter(|(_, number)| digits(number)).map_or(id, |(stem, _)| stem)
}

/// The identifier as the user wrote it, before the reader made repeats unique.
pub(super) fn as_written(id: &str) -> &str {
    without_number(id, '#').trim()
}

/// Splits the final digits from what precedes them.
fn stem_and_number(id: &str) -> (&str, &str) {
    id.split_at(id.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

/// The key of a GenBank or RefSeq accession, given in upper case.
pub(super) fn accession(id: &str) -> Option<&str> {
    let key = without_number(id, '.');
    let (stem, number) = stem_and_number(key);
    let letters = stem.bytes().all(|byte| byte.is_ascii_uppercase());
    let genbank = letters && matches!((stem.len(), number.len()), (1, 5) | (2, 6));
    (genbank || (matches!(stem, "NM_" | "NR_") && !number.is_empty())).then_some(key)
}

/// Hu6800 probes are named after the sequence they measure: `M27891_at`, `AFFX-HSAC07/X00351_5_at`.
pub(super) fn accession_in_probe(probe: &str) -> Option<&str> {
    accession(probe.rsplit('/').next()?.split('_').next()?)
}

/// The type that an identifier looks like, and its key in that type's table.
pub(super) fn recognise(id: &str) -> (IdType, String) {
    let id = as_written(id).to_ascii_uppercase();
    // Most names are plain symbols, which none of the patterns below need be tried on.
    let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_plain && !digits(&id) && !id.starts_with("ENSG0") && accession(&id).is_none() {
        return (IdType::Symbol, id);
    }
    // `TP53|7157` is how TCGA writes genes, and `TP53 (7157)` is how DepMap does.
    let paired = id.rsplit_once('|').or_else(|| id.strip_suffix(')')?.rsplit_once(" ("));
    // GENCODE names a transcript together with its gene.
    let ensembl = id.split(['.', '|', '_']).find(|key| key.starts_with("ENSG0"));
    let (kind, key) = if let Some(key) = ensembl {
        (IdType::Ensembl, key)
    } else if digits(&id) {
        (IdType::Entrez, &*id)
    } else if let Some((_, entrez)) = paired.filter(|(_, entrez)| digits(entrez)) {
        (IdType::Entrez, entrez)
    } else if id.ends_with("_AT") || id.ends_with("_ST") {
        // R puts an X before a name that starts with a digit.
        let from_r = id.strip_prefix('X').filter(|_| accession_in_probe(&id).is_none());
        (IdType::Affymetrix, from_r.unwrap_or(&id))
    } else if id.starts_with("ILMN_") {
        (IdType::Illumina, &*id)
    } else if let Some(key) = accession(&id) {
        (IdType::Accession, key)
    } else {
        (IdType::Symbol, &*id)
    };
    (kind, key.to_owned())
}

/// Whether these merely count the rows, as `1, 2, 3` or `F1, F2, F3` do. Many such names are
/// also genes.
pub(super) fn is_numbering<'a>(keys: impl Iterator<Item = &'a str>) -> bool {
    let mut stem = None;
    let (mut count, mut least, mut most) = (0u64, u64::MAX, 0);
    for key in keys {
        let (this, number) = stem_and_number(key);
        let Ok(number) = number.parse::<u64>() else { return false };
        if *stem.get_or_insert(this) != this {
            return false;
        }
        (count, least, most) = (count + 1, least.min(number), most.max(number));
    }
    // A gene family such as MCM2 to MCM7 has a longer stem.
    count > 1 && stem.is_some_and(|stem| stem.len() <= 1) && most - least < count + count / 10
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_give_their_type_and_key() {
        for (id, kind, key) in [
            ("tp53#2", IdType::Symbol, "TP53"),
            ("ENSG00000141510.17", IdType::Ensembl, "ENSG00000141510"),
            ("TP53|7157", IdType::Entrez, "7157"),
            ("TP53 (7157)", IdType::Entrez, "7157"),
            ("NM_000546.6", IdType::Accession, "NM_000546"),
            ("X1007_s_at", IdType::Affymetrix, "1007_S_AT"),
            ("X95735_at", IdType::Affymetrix, "X95735_AT"),
            ("ILMN_1779356", IdType::Illumina, "ILMN_1779356"),
            ("é#", IdType::Symbol, "é#"),
        ] {
            assert_eq!(recognise(id), (kind, key.into()), "{id}");
        }
    }

    #[test]
    fn a_gene_family_is_not_a_numbering() {
        assert!(is_numbering(["F2", "F3", "F4"].into_iter()));
        assert!(!is_numbering(["MCM2", "MCM3", "MCM4"].into_iter()));
        assert!(!is_numbering(["F2", "F5", "F10"].into_iter()));
    }
}
