//! The tables of identifiers, each unpacked at most once for all the files of a study.

use super::genes::Genes;
use super::source::{KnowledgeError, Source, Table};
use std::borrow::Cow;
use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub(super) enum Name {
    Aliases,
    Ensembl,
    Accessions,
    Affymetrix,
    Illumina,
}

const FILES: [&str; 5] = ["aliases", "ensembl", "accessions", "affymetrix", "illumina"];

pub struct Tables<'s> {
    source: &'s dyn Source,
    genes: OnceLock<Result<Genes, KnowledgeError>>,
    loaded: [OnceLock<Result<Table, KnowledgeError>>; FILES.len()],
}

impl<'s> Tables<'s> {
    pub fn new(source: &'s dyn Source) -> Self {
        Self { source, genes: OnceLock::new(), loaded: Default::default() }
    }

    pub(super) fn pairs(
        &self,
        name: Name,
    ) -> Result<impl Iterator<Item = (&str, &str)>, KnowledgeError> {
        let table = self.loaded[name as usize]
            .get_or_init(|| Table::require(FILES[name as usize], self.source));
        table.as_ref().map(Table::pairs).map_err(Clone::clone)
    }

    pub(crate) fn genes(&self) -> Result<&Genes, KnowledgeError> {
        let genes = self.genes.get_or_init(|| Genes::new(Table::require("genes", self.source)?));
        genes.as_ref().map_err(Clone::clone)
    }

    /// In order of Entrez ID.
    pub fn official_symbols(&self) -> Result<impl Iterator<Item = Cow<'_, str>>, KnowledgeError> {
        Ok(self.genes()?.symbols())
    }
}
