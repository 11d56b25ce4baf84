//! Finds the gene that each feature measures.

use super::genes::Genes;
use super::shapes::{accession_in_probe, as_written, is_numbering, recognise};
use super::source::{KnowledgeError, Source, Table};
use super::tables::Tables;
use crate::cohort::Feature;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, collections::BTreeMap, fmt};

/// Most small numbers are some gene's Entrez ID, so nearly all must be before any is believed.
const KNOWN_NUMBERS: f64 = 0.88;
/// RNA-seq tables name many transcripts that have no official symbol.
const KNOWN_SYMBOLS: f64 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IdType {
    /// The user's own files said which gene it is.
    Annotation,
    Symbol,
    Entrez,
    Ensembl,
    Accession,
    Affymetrix,
    Illumina,
}

impl fmt::Display for IdType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Annotation => "your annotation",
            Self::Symbol => "gene symbols",
            Self::Entrez => "Entrez IDs",
            Self::Ensembl => "Ensembl IDs",
            Self::Accession => "sequence accessions",
            Self::Affymetrix => "Affymetrix probe IDs",
            Self::Illumina => "Illumina probe IDs",
        })
    }
}

/// How many features are known genes. It displays as a sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mapping {
    pub mapped: usize,
    pub total: usize,
    /// What identified most of them.
    pub by: Option<IdType>,
    /// Features left unmapped because their name fits several genes.
    pub ambiguous: usize,
    /// The symbols are a mouse's or a rat's, and were matched to their human namesakes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub other_species: bool,
}

impl fmt::Display for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { mapped, total, by, ambiguous, other_species } = self;
        match by {
            _ if *other_species => write!(
                f,
                "{mapped} of {total} features were matched to the human genes with the same symbols."
            )?,
            Some(by) => write!(f, "{mapped} of {total} features were matched to genes by {by}.")?,
            None => write!(f, "None of the {total} features was recognised as a human gene.")?,
        }
        if *ambiguous > 0 {
            write!(f, " Left unmatched because the name fits several genes: {ambiguous}.")?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Match {
    Unknown,
    /// The table lists the key, with no gene.
    NoGene,
    Ambiguous,
    Gene(u32),
}

/// Features that wait for one kind of table, each with its key.
type Keys = Vec<(usize, String)>;

struct Resolver<'a> {
    tables: &'a Tables<'a>,
    matches: Vec<Match>,
}

impl Resolver<'_> {
    fn unknown(&self, mut keys: Keys) -> Keys {
        keys.retain(|(feature, _)| self.matches[*feature] == Match::Unknown);
        keys
    }

    /// Passes once over the table, indexing only the wanted keys.
    fn by_table(&mut self, kind: IdType, keys: &Keys) -> Result<(), KnowledgeError> {
        if keys.is_empty() {
            return Ok(());
        }
        let mut wanted: FxHashMap<&str, Match> =
            keys.iter().map(|(_, key)| (&**key, Match::Unknown)).collect();
        let mut upper = String::new();
        for (key, gene) in self.tables.table(kind)?.pairs() {
            key.clone_into(&mut upper);
            upper.make_ascii_uppercase();
            if let Some(found) = wanted.get_mut(&*upper) {
                *found = match gene.parse() {
                    Ok(gene) if *found == Match::Unknown => Match::Gene(gene),
                    Err(_) if gene.is_empty() => Match::NoGene,
                    _ => Match::Ambiguous,
                };
            }
        }
        keys.iter().for_each(|(feature, key)| self.matches[*feature] = wanted[&**key]);
        Ok(())
    }

    fn by_probe(&mut self, keys: Keys) -> Result<(), KnowledgeError> {
        self.by_table(IdType::Affymetrix, &keys)?;
        let named = |(i, probe): &(usize, String)| Some((*i, accession_in_probe(probe)?.into()));
        let count = keys.len();
        let rest: Keys = self.unknown(keys).iter().filter_map(named).collect();
        // A few control probes on a newer chip are not worth the largest table.
        if rest.len() * 100 > count { self.by_table(IdType::Accession, &rest) } else { Ok(()) }
    }

    /// Takes what `find` says of each key if it knows this share of them, and says whether it did.
    fn by_genes(
        &mut self,
        keys: &Keys,
        least_share: f64,
        find: fn(&Genes, &str) -> Option<Match>,
    ) -> Result<bool, KnowledgeError> {
        if keys.is_empty() || is_numbering(keys.iter().map(|(_, key)| &**key)) {
            return Ok(false);
        }
        let genes = self.tables.genes()?;
        let found = keys.iter().filter_map(|(feature, key)| Some((*feature, find(genes, key)?)));
        let found: Vec<_> = found.collect();
        let is_enough = found.len() as f64 / keys.len() as f64 >= least_share;
        for (feature, found) in found.into_iter().filter(|_| is_enough) {
            self.matches[feature] = found;
        }
        Ok(is_enough)
    }

    /// Official symbols come first, because many are also an alias of another gene.
    fn by_symbol(&mut self, keys: Keys, least_share: f64) -> Result<(), KnowledgeError> {
        let find = |genes: &Genes, key: &str| {
            genes.named(key).map(Match::Gene).reduce(|_, _| Match::Ambiguous)
        };
        if self.by_genes(&keys, least_share, find)? {
            self.by_table(IdType::Symbol, &self.unknown(keys))?;
        }
        Ok(())
    }
}

fn find_number(genes: &Genes, key: &str) -> Option<Match> {
    let gene = key.parse().ok().filter(|_| !key.starts_with('0'))?;
    genes.symbol(gene).map(|_| Match::Gene(gene))
}

/// Mouse and rat symbols have only their first letter in upper case.
fn is_rodents(symbol: &str) -> bool {
    let mut letters = symbol.chars().filter(char::is_ascii_alphabetic);
    letters.next().is_some_and(char::is_uppercase)
        && !symbol.contains("orf")
        && letters.next().is_some_and(char::is_lowercase)
}

/// Fills in each feature's Entrez ID and symbol, and keeps those that it already has.
pub(crate) fn annotate(
    features: &mut [Feature],
    tables: &Tables,
) -> Result<Mapping, KnowledgeError> {
    // Where the user's table leaves a probe without a gene, ours does not overrule it.
    let annotated = features.iter().any(|feature| feature.entrez.is_some());
    let mut resolver = Resolver { tables, matches: vec![Match::Unknown; features.len()] };
    let mut kinds = vec![IdType::Annotation; features.len()];

    let mut given = Keys::new();
    for (index, feature) in features.iter().enumerate() {
        match (feature.entrez, &feature.symbol) {
            (Some(gene), _) => resolver.matches[index] = Match::Gene(gene),
            (None, Some(symbol)) if symbol.contains("///") => {
                resolver.matches[index] = Match::Ambiguous;
            }
            (None, Some(symbol)) => given.push((index, symbol.trim().to_ascii_uppercase())),
            (None, None) => {}
        }
    }
    resolver.by_symbol(given, 0.0)?;

    let mut groups: BTreeMap<IdType, Keys> = BTreeMap::new();
    for (index, feature) in features.iter().enumerate() {
        if resolver.matches[index] == Match::Unknown {
            let (kind, key) = recognise(&feature.id);
            kinds[index] = kind;
            groups.entry(kind).or_default().push((index, key));
        }
    }
    for (kind, keys) in groups {
        // Among other names, a few that look like numbers or accessions are dates and clone names.
        let stray = keys.len() * 5 < features.len();
        match kind {
            IdType::Symbol => resolver.by_symbol(keys, KNOWN_SYMBOLS)?,
            IdType::Ensembl => resolver.by_table(kind, &keys)?,
            _ if annotated || stray => {}
            IdType::Entrez => _ = resolver.by_genes(&keys, KNOWN_NUMBERS, find_number)?,
            IdType::Affymetrix => resolver.by_probe(keys)?,
            _ => resolver.by_table(kind, &keys)?,
        }
    }

    let mut mapping = Mapping { total: features.len(), ..Mapping::default() };
    let mut counts: BTreeMap<IdType, usize> = BTreeMap::new();
    for ((feature, found), &kind) in features.iter_mut().zip(&resolver.matches).zip(&kinds) {
        mapping.ambiguous += usize::from(*found == Match::Ambiguous);
        if let Match::Gene(gene) = *found {
            feature.entrez = Some(gene);
            mapping.mapped += 1;
            *counts.entry(kind).or_default() += 1;
        }
    }
    mapping.by = counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(kind, _)| kind);

    // Only a symbol tells the species: a probe such as M27891_at has the same pattern of letters.
    let has_rodent_symbol = |(feature, kind): &(&mut Feature, IdType)| {
        let has_symbol = feature.symbol.is_some() || *kind == IdType::Symbol;
        has_symbol && feature.entrez.is_some() && is_rodents(feature.name())
    };
    let rodents: Vec<_> = features.iter_mut().zip(kinds).filter(has_rodent_symbol).collect();
    mapping.other_species = 2 * rodents.len() > mapping.mapped;
    for (feature, _) in rodents.into_iter().filter(|_| mapping.other_species) {
        feature.symbol.get_or_insert_with(|| as_written(&feature.id).into());
    }

    for feature in features.iter_mut().filter(|feature| feature.symbol.is_none()) {
        if let Some(gene) = feature.entrez {
            feature.symbol = tables.genes()?.symbol(gene).map(String::from);
        }
    }
    Ok(mapping)
}

/// The full name of each gene, such as "tumor protein p53".
pub(crate) fn full_names(
    entrez: &[u32],
    source: &dyn Source,
) -> Result<Vec<Option<String>>, KnowledgeError> {
    if entrez.is_empty() {
        return Ok(Vec::new());
    }
    let table = Table::require("names", source)?;
    let wanted = FxHashSet::from_iter(entrez.iter().copied());
    let rows = table.pairs().filter_map(|(gene, name)| Some((gene.parse().ok()?, name)));
    let names = FxHashMap::from_iter(rows.filter(|(gene, _)| wanted.contains(gene)));
    Ok(entrez.iter().map(|gene| Some(names.get(gene)?.to_string())).collect())
}
