//! The tables of identifiers, each unpacked at most once for all the files of a study.

use super::source::{KnowledgeError, Source, Table};
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub(super) enum Name {
    Symbols,
    Aliases,
    Ensembl,
    Accessions,
    Affymetrix,
    Illumina,
}

const FILES: [&str; 6] = ["symbols", "aliases", "ensembl", "accessions", "affymetrix", "illumina"];

pub struct Tables<'s> {
    source: &'s dyn Source,
    loaded: [OnceLock<Result<Table, KnowledgeError>>; FILES.len()],
}

impl<'s> Tables<'s> {
    pub fn new(source: &'s dyn Source) -> Self {
        Self { source, loaded: Default::default() }
    }

    pub(super) fn pairs(
        &self,
        name: Name,
    ) -> Result<impl Iterator<Item = (&str, &str)>, KnowledgeError> {
        let table = self.loaded[name as usize]
            .get_or_init(|| Table::require(FILES[name as usize], self.source));
        table.as_ref().map(Table::pairs).map_err(Clone::clone)
    }

    /// Every official symbol, in upper case.
    pub fn official_symbols(&self) -> Result<FxHashSet<Cow<'_, str>>, KnowledgeError> {
        let upper = self.pairs(Name::Symbols)?.map(|(_, symbol)| {
            match symbol.bytes().any(|it| it.is_ascii_lowercase()) {
                true => Cow::Owned(symbol.to_ascii_uppercase()),
                false => Cow::Borrowed(symbol),
            }
        });
        // A list has a known length, so the set is made at its final size.
        Ok(upper.collect::<Vec<_>>().into_iter().collect())
    }
}
