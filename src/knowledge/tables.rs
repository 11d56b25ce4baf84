//! The tables of identifiers, each unpacked at most once for all the files of a study.

use super::IdType;
use super::genes::Genes;
use super::source::{KnowledgeError, Source, Table};
use std::borrow::Cow;
use std::sync::OnceLock;

pub struct Tables<'s> {
    source: &'s dyn Source,
    genes: OnceLock<Result<Genes, KnowledgeError>>,
    /// For each type of identifier.
    loaded: [OnceLock<Result<Table, KnowledgeError>>; IdType::Illumina as usize + 1],
}

impl<'s> Tables<'s> {
    pub fn new(source: &'s dyn Source) -> Self {
        Self { source, genes: OnceLock::new(), loaded: Default::default() }
    }

    /// From each identifier of this type to its gene. For symbols, it lists the unofficial ones.
    pub(super) fn table(&self, kind: IdType) -> Result<&Table, KnowledgeError> {
        let name = match kind {
            IdType::Ensembl => "ensembl",
            IdType::Accession => "accessions",
            IdType::Affymetrix => "affymetrix",
            IdType::Illumina => "illumina",
            _ => "aliases",
        };
        let table = self.loaded[kind as usize].get_or_init(|| Table::require(name, self.source));
        table.as_ref().map_err(Clone::clone)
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
