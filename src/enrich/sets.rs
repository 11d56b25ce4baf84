//! A collection in terms of genes, since several probes of one gene must count once.

use crate::cohort::Cohort;
use crate::knowledge::{KnowledgeError, OWN_COLLECTION, Source, pathways};
use crate::stats::sets::distinct;
use rustc_hash::FxHashMap;

pub(crate) struct Set {
    pub(crate) id: String,
    pub(crate) name: String,
    /// In rising order.
    pub(crate) genes: Vec<usize>,
}

pub(crate) struct Sets {
    pub(crate) id: &'static str,
    /// The background: each gene's features.
    pub(crate) genes: Vec<Vec<usize>>,
    /// Each feature's gene.
    pub(crate) gene_of: Vec<Option<usize>>,
    pub(crate) sets: Vec<Set>,
}

impl Sets {
    pub(crate) fn load(
        id: &'static str,
        cohort: &Cohort,
        candidates: &[usize],
        source: &dyn Source,
    ) -> Result<Self, KnowledgeError> {
        let (mut genes, mut gene_of) =
            (Vec::<Vec<usize>>::new(), vec![None; cohort.features.len()]);
        let mut numbers = FxHashMap::default();
        for &feature in candidates {
            let gene = match cohort.features[feature].entrez {
                Some(entrez) => *numbers.entry(entrez).or_insert(genes.len()),
                // The user's sets can name any feature; the bundled ones only known genes.
                None if id == OWN_COLLECTION => genes.len(),
                None => continue,
            };
            genes.resize(genes.len().max(gene + 1), vec![]);
            genes[gene].push(feature);
            gene_of[feature] = Some(gene);
        }
        let mut sets = vec![];
        for pathway in pathways(id, &cohort.features, &cohort.gene_sets, source)? {
            let genes = distinct(pathway.features.iter().filter_map(|&f| gene_of[f]));
            sets.push(Set { id: pathway.id, name: pathway.name, genes });
        }
        Ok(Self { id, genes, gene_of, sets })
    }

    /// The names of the sets that hold a feature, smallest first.
    pub(crate) fn names_with(&self, feature: usize) -> Vec<String> {
        let holds = |set: &&Set| self.gene_of[feature].is_some_and(|gene| set.holds(gene));
        let mut sets: Vec<&Set> = self.sets.iter().filter(holds).collect();
        sets.sort_by_key(|set| set.genes.len());
        sets.into_iter().map(|set| set.name.clone()).collect()
    }
}

impl Set {
    pub(crate) fn holds(&self, gene: usize) -> bool {
        self.genes.binary_search(&gene).is_ok()
    }
}
