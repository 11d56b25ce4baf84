//! Gene sets, as lists of a cohort's features.

use super::Tables;
use super::identifiers::annotate;
use super::shapes::as_written;
use super::source::{KnowledgeError, Source, Table};
use crate::cohort::{Feature, UserGeneSet};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collection {
    pub id: &'static str,
    pub name: &'static str,
    /// The source and its terms, to be shown wherever the collection is used.
    pub credit: &'static str,
}

/// The collection made of the user's GMT files.
pub const OWN_COLLECTION: &str = "own";

pub const COLLECTIONS: &[Collection] = &[
    Collection {
        id: "kegg",
        name: "KEGG",
        credit: "KEGG pathway lists of 15 March 2011, © Kanehisa Laboratories, from \
                 Bioconductor's org.Hs.eg.db. Non-academic use needs a KEGG licence.",
    },
    Collection {
        id: "reactome",
        name: "Reactome",
        credit: "Reactome pathways, from MSigDB 7.5.1 (Broad Institute, MIT and the Regents of \
                 the University of California; CC BY 4.0).",
    },
    Collection {
        id: "hallmark",
        name: "Hallmark",
        credit: "Hallmark gene sets of MSigDB 7.5.1 (Broad Institute, MIT and the Regents of the \
                 University of California; CC BY 4.0).",
    },
    Collection {
        id: "go-bp",
        name: "GO biological process",
        credit: "Gene Ontology Consortium (CC BY 4.0), from Bioconductor 3.16.",
    },
    Collection {
        id: "tf-targets",
        name: "Transcription-factor targets",
        credit: "GTRD 20.06 binding sites, from MSigDB 7.5.1 (Broad Institute, MIT and the \
                 Regents of the University of California; CC BY 4.0).",
    },
    Collection {
        id: "mirna-targets",
        name: "MicroRNA targets",
        credit: "MicroRNA seed matches of MSigDB 7.5.1 (Broad Institute, MIT and the Regents of \
                 the University of California; CC BY 4.0).",
    },
    Collection {
        id: "phenotypes",
        name: "Disease phenotypes",
        credit: "Human Phenotype Ontology, which describes mostly rare diseases, from MSigDB \
                 7.5.1 (Broad Institute, MIT and the Regents of the University of California; \
                 CC BY 4.0).",
    },
    Collection { id: OWN_COLLECTION, name: "Your gene sets", credit: "From your GMT file." },
];

/// A gene set with at least one measured member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pathway {
    pub id: String,
    pub name: String,
    /// Sorted indices into the features that it was built for.
    pub features: Vec<usize>,
    /// Text to search for keywords besides the name: derived annotation, not the source's prose.
    pub phrases: Vec<String>,
}

pub fn collection(id: &str) -> Result<&'static Collection, KnowledgeError> {
    COLLECTIONS.iter().find(|each| each.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        let known: Vec<_> = COLLECTIONS.iter().map(|each| each.id).collect();
        KnowledgeError::UnknownCollection { id: id.into(), known: known.join(", ") }
    })
}

impl Pathway {
    /// Its name, with its ID if that differs.
    pub(crate) fn label(&self) -> String {
        if self.id == self.name {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }

    /// Whether this is its name, its ID with or without KEGG's prefix and leading zeros, or both
    /// as a table shows them. Case, spaces, brackets and commas do not count.
    pub(crate) fn is_called(&self, typed: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = char> {
            let counted = text.chars().filter(|&c| !c.is_whitespace() && !"(),;".contains(c));
            counted.flat_map(char::to_lowercase)
        }
        let (id, name) = (self.id.as_str(), self.name.as_str());
        let is_both = |first, second| letters(typed).eq(letters(first).chain(letters(second)));
        let short = typed.trim_start_matches("hsa").trim_start_matches('0');
        id.trim_start_matches('0').eq_ignore_ascii_case(short)
            || is_both(name, "")
            || is_both(name, id)
            || is_both(id, name)
    }
}

/// The sets of a collection that hold any of these annotated features.
pub(crate) fn pathways(
    id: &str,
    features: &[Feature],
    own: &[UserGeneSet],
    source: &dyn Source,
) -> Result<Vec<Pathway>, KnowledgeError> {
    let collection = collection(id)?;
    let mut by_gene = ByGene::default();
    for (index, feature) in features.iter().enumerate() {
        if let Some(gene) = feature.entrez {
            by_gene.entry(gene).or_default().push(index);
        }
    }
    let mut pathways = match collection.id {
        OWN_COLLECTION => from_user(own, features, &by_gene, source)?,
        _ => bundled(collection, &by_gene, source)?,
    };
    pathways.retain(|pathway| !pathway.features.is_empty());
    for pathway in &mut pathways {
        pathway.features.sort_unstable();
        pathway.features.dedup();
    }
    Ok(pathways)
}

type ByGene = FxHashMap<u32, Vec<usize>>;

fn bundled(
    collection: &Collection,
    by_gene: &ByGene,
    source: &dyn Source,
) -> Result<Vec<Pathway>, KnowledgeError> {
    let table = Table::load(collection.id, source)?.ok_or_else(|| {
        let file = Table::file_name(collection.id);
        KnowledgeError::NotInstalled { name: collection.name.into(), file }
    })?;
    // A row is the ID, the name, the gaps between the sorted Entrez IDs, and then phrases.
    let parse = |line: &str| {
        let mut cells = line.split('\t');
        let (id, name) = (cells.next()?.into(), cells.next()?.into());
        let (mut gene, mut features) = (0u32, Vec::new());
        for gap in cells.next()?.split(' ') {
            gene = gene.checked_add(gap.parse().ok()?)?;
            features.extend(by_gene.get(&gene).into_iter().flatten());
        }
        Some(Pathway { id, name, features, phrases: cells.map(String::from).collect() })
    };
    let damaged = |number: usize| table.damaged(format!("line {number} is not a gene set"));
    table.text.lines().zip(1..).map(|(line, at)| parse(line).ok_or_else(|| damaged(at))).collect()
}

/// A member matches a feature of the same name, or one that measures the same gene.
fn from_user(
    own: &[UserGeneSet],
    features: &[Feature],
    by_gene: &ByGene,
    source: &dyn Source,
) -> Result<Vec<Pathway>, KnowledgeError> {
    if own.is_empty() {
        return Err(KnowledgeError::NoOwnSets);
    }
    let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, feature) in features.iter().enumerate() {
        for name in [as_written(&feature.id), feature.name()] {
            by_name.entry(name.to_lowercase()).or_default().push(index);
        }
    }
    let distinct: BTreeSet<&String> = own.iter().flat_map(|set| &set.members).collect();
    let mut members: Vec<_> =
        distinct.into_iter().map(|id| Feature { id: id.clone(), ..Feature::default() }).collect();
    if !by_gene.is_empty() {
        annotate(&mut members, &Tables::new(source))?;
    }
    let matched: FxHashMap<&str, Vec<usize>> = members
        .iter()
        .map(|member| {
            let named = by_name.get(&member.id.trim().to_lowercase());
            let same_gene = member.entrez.and_then(|gene| by_gene.get(&gene));
            (&*member.id, named.into_iter().chain(same_gene).flatten().copied().collect())
        })
        .collect();
    let pathway = |set: &UserGeneSet| Pathway {
        id: set.name.clone(),
        name: set.name.clone(),
        features: set.members.iter().flat_map(|member| &matched[&**member]).copied().collect(),
        phrases: vec![set.description.clone()],
    };
    Ok(own.iter().map(pathway).collect())
}
