//! What a signature's genes are, and which gene sets they share or follow.

mod gsea;
mod over_representation;
mod sets;

pub use gsea::{Gsea, GseaRow};
pub(crate) use gsea::{PERMUTATIONS, SET_SIZES};
pub use over_representation::{OverRepresentation, OverRepresented};

use crate::cohort::{Cohort, Feature, Training};
use crate::knowledge::{self, KnowledgeError, OWN_COLLECTION, Source};
use crate::progress::Task;
use serde::{Deserialize, Serialize};
use sets::Sets;

/// Collections whose sets are pathways, in the order preferred for naming a gene's pathways.
const PATHWAY_COLLECTIONS: [&str; 4] = ["kegg", "reactome", "hallmark", OWN_COLLECTION];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Enrichment {
    /// In the order of the signature.
    pub genes: Vec<GeneNote>,
    pub collections: Vec<CollectionResult>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GeneNote {
    pub full_name: Option<String>,
    /// From the first collection that has any; the smallest, and so most specific, first.
    pub pathways: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CollectionResult {
    /// Its ID.
    pub collection: String,
    /// The method was guided by this collection, so enrichment in it is no evidence.
    pub circular: bool,
    pub over_representation: OverRepresentation,
    pub gsea: Gsea,
}

/// How many sets of one collection a signature is enriched in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnrichedCounts {
    pub collection: String,
    pub circular: bool,
    pub over_represented: Tally,
    pub gsea: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// With p below 0.05.
    pub nominal: usize,
    /// With a false discovery rate below the test's customary bar.
    pub corrected: usize,
}

impl Tally {
    /// Each test is a p-value and a false discovery rate.
    fn of(tests: impl Iterator<Item = (f64, f64)>, bar: f64) -> Self {
        tests.fold(Self::default(), |tally, (p_value, fdr)| Self {
            nominal: tally.nominal + usize::from(p_value < 0.05),
            corrected: tally.corrected + usize::from(fdr < bar),
        })
    }
}

impl Enrichment {
    pub fn counts(&self) -> Vec<EnrichedCounts> {
        let counts = |each: &CollectionResult| EnrichedCounts {
            collection: each.collection.clone(),
            circular: each.circular,
            over_represented: each.over_representation.tally,
            gsea: each.gsea.tally,
        };
        self.collections.iter().map(counts).collect()
    }
}

/// A signature to look up.
pub struct Signature<'a> {
    pub genes: &'a [usize],
    /// Its evidence for each class in each training sample.
    pub scores: &'a [Vec<f64>],
    /// The collection that guided its method.
    pub guide: Option<&'a str>,
}

/// KEGG and Hallmark if any gene is known, and the user's own sets if there are any.
pub(crate) fn usual_collections(cohort: &Cohort) -> Vec<String> {
    let known = cohort.features.iter().any(|feature| feature.entrez.is_some());
    let offers =
        [("kegg", known), ("hallmark", known), (OWN_COLLECTION, !cohort.gene_sets.is_empty())];
    offers.into_iter().filter(|offer| offer.1).map(|offer| offer.0.into()).collect()
}

/// The names and gene sets of one cohort's features.
pub struct Library<'a> {
    features: &'a [Feature],
    full_names: Vec<Option<String>>,
    collections: Vec<Sets>,
}

impl<'a> Library<'a> {
    /// Loads the collections asked for or, by default, the usual ones, with Reactome for any that
    /// is not installed. `candidates` are the background.
    pub fn load(
        asked: Option<&[String]>,
        cohort: &'a Cohort,
        candidates: &[usize],
        source: &dyn Source,
    ) -> Result<Self, KnowledgeError> {
        let features = &cohort.features[..];
        let entrez: Vec<u32> = features.iter().filter_map(|feature| feature.entrez).collect();
        let load = |id: &str| Sets::load(knowledge::collection(id)?.id, cohort, candidates, source);
        let mut collections: Vec<Sets> = vec![];
        for id in asked.map_or_else(|| usual_collections(cohort), Vec::from) {
            let sets = match load(&id) {
                Err(KnowledgeError::NotInstalled { .. }) if asked.is_none() => load("reactome")?,
                sets => sets?,
            };
            if collections.iter().all(|other| other.id != sets.id) {
                collections.push(sets);
            }
        }
        let mut names = knowledge::full_names(&entrez, source)?.into_iter();
        let full_names = features.iter().map(|f| f.entrez.and_then(|_| names.next()?)).collect();
        Ok(Self { features, full_names, collections })
    }

    pub fn explain(&self, training: &Training, signature: &Signature, task: Task) -> Enrichment {
        let pathways = |feature: usize| {
            let loaded = PATHWAY_COLLECTIONS
                .iter()
                .flat_map(|id| self.collections.iter().find(|s| s.id == *id));
            loaded.map(|sets| sets.names_with(feature)).find(|names| !names.is_empty())
        };
        let note = |&feature: &usize| GeneNote {
            full_name: self.full_names[feature].clone(),
            pathways: pathways(feature).unwrap_or_default(),
        };
        let enrichment = |sets: &Sets| CollectionResult {
            collection: sets.id.into(),
            circular: signature.guide == Some(sets.id),
            over_representation: OverRepresentation::test(sets, signature.genes, self.features),
            gsea: Gsea::run(sets, training, signature, self.features, task.named("gsea")),
        };
        Enrichment {
            genes: signature.genes.iter().map(note).collect(),
            collections: self.collections.iter().map(enrichment).collect(),
        }
    }
}
