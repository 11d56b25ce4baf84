//! Finding one file's genes in another, whatever their order and the type of their identifiers.

use crate::cohort::Feature;
use rustc_hash::FxHashMap;

pub(crate) struct Matcher<'a> {
    features: &'a [Feature],
    by_id: FxHashMap<&'a str, usize>,
    by_entrez: FxHashMap<u32, Vec<usize>>,
    /// By identifier and by symbol, in upper case.
    by_name: FxHashMap<String, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(features: &'a [Feature]) -> Self {
        let (by_id, by_entrez, by_name) = Default::default();
        let mut matcher = Self { features, by_id, by_entrez, by_name };
        for (row, feature) in features.iter().enumerate() {
            matcher.by_id.insert(&feature.id, row);
            if let Some(entrez) = feature.entrez {
                matcher.by_entrez.entry(entrez).or_default().push(row);
            }
            let mut names = vec![feature.id.to_uppercase(), feature.name().to_uppercase()];
            names.dedup();
            names.into_iter().for_each(|name| matcher.by_name.entry(name).or_default().push(row));
        }
        matcher
    }

    /// The row with the same identifier, or else every row that measures the same gene.
    pub(crate) fn rows(&self, id: &str, symbol: Option<&str>, entrez: Option<u32>) -> Vec<usize> {
        // Row numbers and clone numbers name different genes on different platforms.
        let agrees =
            |row: &usize| entrez.zip(self.features[*row].entrez).is_none_or(|(a, b)| a == b);
        let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
        let named = |name: &str| {
            let rows: Vec<usize> =
                self.by_name.get(&name.to_uppercase())?.iter().copied().filter(agrees).collect();
            (!rows.is_empty()).then_some(rows)
        };
        let same = self.by_id.get(id).filter(|row| !is_number || agrees(row)).map(|&row| vec![row]);
        same.or_else(|| named(id))
            .or_else(|| self.by_entrez.get(&entrez?).cloned())
            .or_else(|| named(symbol?))
            .unwrap_or_default()
    }

    /// The row of the very same probe.
    pub(crate) fn same_row(&self, feature: &Feature) -> Option<usize> {
        let row = *self.by_id.get(&*feature.id)?;
        feature.entrez.zip(self.features[row].entrez).is_none_or(|(a, b)| a == b).then_some(row)
    }

    pub(crate) fn rows_of(&self, feature: &Feature) -> Vec<usize> {
        self.rows(&feature.id, feature.symbol.as_deref(), feature.entrez)
    }

    /// Whether the file used this row's identifier more than once, so that only their order tells
    /// the copies apart.
    pub(crate) fn is_repeated(&self, row: usize) -> bool {
        let id = &self.features[row].id;
        let is_later_copy =
            id.rsplit_once('#').is_some_and(|(stem, _)| self.by_id.contains_key(stem));
        is_later_copy || self.by_id.contains_key(&*format!("{id}#2"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "The second platform shares no gene with the training data. Add annotation that gives both files' gene symbols or Entrez IDs."
)]
pub struct NoSharedGenes;

/// The identifiers of the training features that a model could find among `other`, to serve as a
/// question's candidates.
pub fn shared_genes<'a>(
    training: impl IntoIterator<Item = &'a Feature>,
    other: &[Feature],
) -> Result<Vec<String>, NoSharedGenes> {
    let matcher = Matcher::new(other);
    let shared = training.into_iter().filter(|feature| !matcher.rows_of(feature).is_empty());
    let ids: Vec<String> = shared.map(|feature| feature.id.clone()).collect();
    if ids.is_empty() { Err(NoSharedGenes) } else { Ok(ids) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn feature(id: &str, symbol: &str, entrez: u32) -> Feature {
        let symbol = (!symbol.is_empty()).then(|| symbol.into());
        Feature { id: id.into(), symbol, entrez: (entrez > 0).then_some(entrez) }
    }

    #[test]
    fn the_same_probe_wins_over_others_of_its_gene() {
        let file =
            [feature("a_at", "TP53", 7157), feature("b_at", "TP53", 7157), feature("cd33", "", 0)];
        let matcher = Matcher::new(&file);
        assert_eq!(matcher.rows_of(&feature("b_at", "TP53", 7157)), [1]);
        assert_eq!(matcher.rows_of(&feature("ENSG00000141510", "TP53", 7157)), [0, 1]);
        assert_eq!(matcher.rows_of(&feature("M23197_at", "CD33", 945)), [2]);
        assert!(matcher.rows_of(&feature("MYC", "MYC", 4609)).is_empty());
    }

    #[test]
    fn a_row_number_of_another_gene_is_no_match() {
        let file = [feature("1", "MYC", 4609), feature("2", "TP53", 7157)];
        assert_eq!(Matcher::new(&file).rows_of(&feature("1", "TP53", 7157)), [1]);
        assert_eq!(shared_genes(&[feature("1", "CD33", 945)], &file), Err(NoSharedGenes));
    }
}
