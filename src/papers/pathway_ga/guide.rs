//! The pathways that guide a search, and the user's wishes about them.

use crate::classify::Classifier;
use crate::cohort::{Cohort, Outcome, Training};
use crate::knowledge::{
    self, COLLECTIONS, KEYWORD_PRESETS, KeywordHit, KnowledgeError, Pathway, Source,
};
use crate::methods::{Form, RecipeError, items};
use crate::papers::pathway_names::named_pathways;
use crate::progress::Task;
use crate::select::pathway_ranking::{self, BY_ACCURACY, RankedPathway};
use crate::stats::Seed;
use crate::stats::sets::distinct;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub(crate) struct Guide {
    /// Until it is loaded, None stands for the automatic choice.
    pub(crate) collection: Option<&'static str>,
    pub(crate) pathways: Vec<Pathway>,
    /// Every feature that is in some pathway, in rising order.
    members: Vec<usize>,
    keywords: Vec<String>,
    /// By pathway.
    hits: Vec<Vec<KeywordHit>>,
    /// Pathways that the user, or the published protocol, fixed.
    pub(super) named: Vec<usize>,
    /// The user's, as typed.
    names: String,
}

/// The pathways as ranked on all samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathwayTable {
    /// The ID of the collection.
    pub collection: String,
    /// Features that are in any pathway.
    pub features: usize,
    pub keywords: Vec<String>,
    /// Best first.
    pub rows: Vec<PathwayRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathwayRow {
    pub id: String,
    pub name: String,
    pub features: usize,
    /// By inner cross-validation: good for ranking, but the best of many is flattered.
    pub accuracy: f64,
    pub hits: Vec<KeywordHit>,
    pub chosen: bool,
    /// The IDs of the signature's features that it holds.
    pub signature: Vec<String>,
}

impl Guide {
    /// Reads only which collection to use, for a method that does not rank its pathways.
    pub(super) fn read_collection(form: &mut Form) -> Self {
        let mut options = vec![("automatic", "Automatic", None)];
        options.extend(COLLECTIONS.iter().map(|it| (it.id, it.name, Some(it.id))));
        let help = "Automatic takes your GMT file if there is one, else KEGG, or Reactome where KEGG is not installed.";
        Self {
            collection: form.field("collection", "Gene sets", help).choice(&options),
            ..Self::default()
        }
    }

    pub(super) fn read(form: &mut Form) -> Self {
        let mut presets = vec![("none", "None", None)];
        presets.extend(KEYWORD_PRESETS.iter().map(|it| (it.id, it.name, Some(it.id))));
        let help =
            "Pathways whose annotation mentions these words get up to three of the six places.";
        let preset = form.field("preset", "Disease keywords", help).choice(&presets);
        let help = "Words or word beginnings, separated by commas, such as “immun, apoptosis”.";
        let own = form.field("keywords", "Your own keywords", help).words("");
        let help = "IDs or names, separated by commas. Choose them from prior knowledge: a pathway picked from an earlier result on these patients flatters the estimate.";
        let names = form.field("pathways", "Use exactly these pathways", help).words("");
        let preset = preset.and_then(knowledge::preset_keywords).into_iter().flatten();
        let keywords = preset.chain(items(&own).map(String::from)).collect();
        Self { keywords, names, ..Self::read_collection(form) }
    }

    pub(super) fn load(
        &mut self,
        method: &'static str,
        cohort: &Cohort,
        source: &dyn Source,
    ) -> Result<(), RecipeError> {
        let load = |id: &str| -> Result<_, KnowledgeError> {
            Ok((
                knowledge::collection(id)?,
                knowledge::pathways(id, &cohort.features, &cohort.gene_sets, source)?,
            ))
        };
        let (collection, pathways) = match self.collection {
            None if !cohort.gene_sets.is_empty() => load(knowledge::OWN_COLLECTION),
            None => match load("kegg") {
                Err(KnowledgeError::NotInstalled { .. }) => load("reactome"),
                loaded => loaded,
            },
            Some(id) => load(id),
        }?;
        if pathways.is_empty() {
            return Err(RecipeError::NoKnownGenes { method, collection: collection.name });
        }
        let (named, unknown) = named_pathways(&self.names, &pathways);
        if let Some(&name) = unknown.first() {
            return Err(RecipeError::NoPathway { name: name.into(), collection: collection.name });
        }
        self.members = distinct(pathways.iter().flat_map(|p| p.features.iter().copied()));
        self.hits = pathways.iter().map(|it| knowledge::keyword_hits(it, &self.keywords)).collect();
        (self.collection, self.pathways, self.named) = (Some(collection.id), pathways, named);
        Ok(())
    }

    /// How the `used` pathways were come by, as a sentence.
    pub(super) fn describe(&self, used: usize) -> String {
        let named = self.named.iter().take(used).map(|&index| self.pathways[index].label());
        let ranking =
            "Pathways were ranked by the inner five-fold accuracy of all their genes together, and";
        match used {
            _ if self.is_fixed() => {
                format!("The search was guided by {}.", Vec::from_iter(named).join("; "))
            }
            1 => format!("{ranking} the best was chosen."),
            _ if self.keywords.is_empty() || used <= BY_ACCURACY => {
                format!("{ranking} the best {used} were chosen.")
            }
            _ => format!(
                "{ranking} {used} were chosen: the best {BY_ACCURACY}, and then those whose annotation held most of these keywords: {}.",
                self.keywords.join(", ")
            ),
        }
    }

    /// The candidates that are in some pathway: the paper's filter.
    pub(crate) fn filter<'a, Y: Outcome>(&self, training: &Training<'a, Y>) -> Training<'a, Y> {
        let known = training
            .candidates()
            .iter()
            .copied()
            .filter(|gene| self.members.binary_search(gene).is_ok());
        training.clone().with_candidates(known.collect())
    }

    /// A control with the same pathway sizes and overlaps, and no biology.
    pub(crate) fn shuffled(&self, seed: Seed) -> Self {
        let mut others = self.members.clone();
        others.shuffle(&mut seed.rng());
        let mut shuffled = self.clone();
        for pathway in &mut shuffled.pathways {
            pathway
                .features
                .iter_mut()
                .for_each(|gene| *gene = others[self.members.partition_point(|m| m < gene)]);
            pathway.features.sort_unstable();
        }
        shuffled
    }

    /// How many pathways a fold searches in, at most.
    pub(crate) fn places(&self) -> usize {
        if self.named.is_empty() {
            pathway_ranking::CHOSEN.min(self.pathways.len())
        } else {
            self.named.len()
        }
    }

    pub(super) fn is_fixed(&self) -> bool {
        !self.named.is_empty()
    }

    pub(crate) fn rank(
        &self,
        training: &Training,
        classifier: Classifier,
        task: Task,
    ) -> Vec<RankedPathway> {
        pathway_ranking::rank(training, &self.sets(), classifier, task)
    }

    /// The position and the features of each pathway that is to be ranked.
    pub(crate) fn sets(&self) -> Vec<(usize, &[usize])> {
        let wanted =
            (0..self.pathways.len()).filter(|index| !self.is_fixed() || self.named.contains(index));
        wanted.map(|index| (index, self.pathways[index].features.as_slice())).collect()
    }

    pub(crate) fn choose<'r>(&self, ranked: &'r [RankedPathway]) -> Vec<&'r RankedPathway> {
        if self.is_fixed() {
            return self
                .named
                .iter()
                .filter_map(|&index| ranked.iter().find(|p| p.index == index))
                .collect();
        }
        pathway_ranking::choose(ranked, |index| self.hits[index].len())
    }

    /// `signature` gives each gene with its ID.
    pub(crate) fn table(
        &self,
        ranked: &[RankedPathway],
        chosen: &[&RankedPathway],
        signature: &[(usize, &str)],
    ) -> PathwayTable {
        let row = |ranked: &RankedPathway| PathwayRow {
            id: self.pathways[ranked.index].id.clone(),
            name: self.pathways[ranked.index].name.clone(),
            features: ranked.genes.len(),
            accuracy: 1.0 - f64::from(ranked.score.error),
            hits: self.hits[ranked.index].clone(),
            chosen: chosen.iter().any(|pathway| pathway.index == ranked.index),
            signature: signature
                .iter()
                .filter(|(gene, _)| ranked.genes.binary_search(gene).is_ok())
                .map(|&(_, id)| id.into())
                .collect(),
        };
        PathwayTable {
            collection: self.collection.into_iter().collect(),
            features: self.members.len(),
            keywords: self.keywords.clone(),
            rows: ranked.iter().map(row).collect(),
        }
    }
}
