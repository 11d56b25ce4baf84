//! Multi-label CFS: one set of genes for several outcomes, with the baselines of its thesis.

mod average_ranks;

pub use average_ranks::{AverageRanks, Contender};

use super::pathway_names::named_pathways;
use crate::cohort::{Cohort, Training};
use crate::knowledge::{self, KnowledgeError, OWN_COLLECTION, Pathway, Source};
use crate::methods::{Form, Method, Recipe, RecipeError, Selection, Selector, Trait, items};
use crate::papers::Details;
use crate::pipeline::Predictor;
use crate::progress::Task;
use crate::select::filters::multi_label_relieff_weights;
use crate::select::multi_label::{Climb, Correlations, Knowledge, Merit, Search};
use crate::stats::summary::best;
use serde::{Deserialize, Serialize};

/// Left alone, the search often goes on to scores of genes that each add next to nothing.
const MOST_GENES: usize = 30;

/// Each version's value of the setting, name and merit.
const MERITS: [(&str, &str, Merit); 4] = [
    ("gmi", "Related outcomes weigh more (gmi)", Merit::Shared),
    ("smi", "Related outcomes weigh less (smi)", Merit::Distinct),
    ("absolute", "Absolute correlations", Merit::Absolute),
    ("signed", "Signed correlations", Merit::Signed),
];
const PATHWAY_USES: [(&str, &str, PathwayUse); 4] = [
    ("none", "Only to describe the genes", PathwayUse::None),
    ("blended", "Pathways blended with the merit", PathwayUse::Blended),
    ("embedded", "Pathways within relevance", PathwayUse::Embedded),
    ("only", "Pathway genes only", PathwayUse::Only),
];
const THESIS_PATHWAYS: &str = "03030, 03410, 03420, 03430, 03440, 03450, R-HSA-6783310, 02010, 04310, 04330, 04340, 04110, 04210, 04115, 05200";

#[derive(Clone, Copy, PartialEq)]
enum PathwayUse {
    None,
    Blended,
    Embedded,
    Only,
}

pub(crate) static METHOD: Method = Method {
    id: "ml-cfs",
    name: "Multi-label CFS",
    advice: "For several yes/no outcomes at once, such as sensitivity to several drugs.",
    classifier: "ml-knn",
    traits: &[Trait::Featured, Trait::TakesSeveralOutcomes],
    calibration_folds: 3,
    published: None,
    configure: |form| Box::new(Cfs::read(form)),
};

struct Cfs {
    merit: Merit,
    pool: usize,
    pathway_use: PathwayUse,
    alpha: f32,
    pathway_list: String,
    ranks_baselines: bool,
    /// Those of the list that have a measured gene, once loaded.
    pathways: Vec<Pathway>,
}

impl Cfs {
    #[rustfmt::skip]
    fn read(form: &mut Form) -> Self {
        Self {
            merit: form.field("merit", "Merit", "How a gene's correlations with the outcomes are averaged.")
                .choice(&MERITS),
            pool: form.field("pool", "Genes searched", "The search is among this many of the genes most correlated with the outcomes.")
                .integer(400, 2..=100_000),
            pathway_use: form.field("pathway-use", "Use of pathways", "Whether the search favours genes that are in many of the listed pathways.")
                .choice(&PATHWAY_USES),
            alpha: form.field("merit-weight", "Weight of the merit", "When pathways are blended with the merit, they get the rest of the weight.")
                .number(0.7, 0.0..=1.0),
            pathway_list: form.field("pathway-list", "Listed pathways", "IDs or names from KEGG, Reactome or your GMT file, separated by commas. It starts as 15 cancer pathways: DNA repair, cell cycle, apoptosis, drug transport and signalling.")
                .words(THESIS_PATHWAYS),
            ranks_baselines: form.field("baselines", "Rank the versions and baselines", "With several outcomes, runs every version and four baselines on the first repeat's folds. Slow.")
                .flag(false),
            pathways: vec![],
        }
    }
}

/// Of the chosen genes, in their order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CfsDetails {
    /// `correlations[gene][label]`
    pub correlations: Vec<Vec<f32>>,
    /// After adding each gene.
    pub merits: Vec<f32>,
    /// The listed pathways that have a measured gene.
    pub pathways: Vec<ListedPathway>,
    /// Whether the search favoured their genes.
    pub guided: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedPathway {
    pub id: String,
    pub name: String,
    /// Whether it holds each gene.
    pub holds: Vec<bool>,
}

impl Selector for Cfs {
    fn select(&self, training: &Training, recipe: &Recipe, _: Task) -> Selection {
        let (evidence, most) =
            (Evidence::gather(self, training, recipe), recipe.genes.unwrap_or(MOST_GENES));
        let Climb { genes, merits, candidates } =
            evidence.climb(self.merit, self.pathway_use, self.pool, most);
        let of_gene =
            |&gene: &usize| evidence.correlations.values.iter().map(|r| r[gene]).collect();
        let listed = |Pathway { id, name, features, .. }: &Pathway| ListedPathway {
            id: id.clone(),
            name: name.clone(),
            holds: genes.iter().map(|gene| features.binary_search(gene).is_ok()).collect(),
        };
        let details = Details::Cfs(CfsDetails {
            correlations: genes.iter().map(of_gene).collect(),
            merits,
            pathways: self.pathways.iter().map(listed).collect(),
            guided: self.pathway_use != PathwayUse::None,
        });
        Selection { candidates, ..Selection::ranked(genes, recipe) }.with_details(details)
    }

    fn describe(&self, recipe: &Recipe) -> String {
        let mean = match self.merit {
            Merit::Shared => {
                "absolute correlation with the outcomes, of which those that share most information with the others weighed most"
            }
            Merit::Distinct => {
                "absolute correlation with the outcomes, of which those that share most information with the others weighed least"
            }
            Merit::Absolute => "absolute correlation with the outcomes",
            Merit::Signed => "signed correlation with the outcomes",
        };
        let ids =
            Vec::from_iter(self.pathways.iter().map(|pathway| pathway.id.as_str())).join(", ");
        let guidance = match self.pathway_use {
            PathwayUse::None => String::new(),
            PathwayUse::Blended => format!(
                " The merit had a weight of {}, and the rest went to the genes' mean share of these pathways: {ids}.",
                self.alpha
            ),
            PathwayUse::Embedded => format!(
                " A gene's relevance was raised in proportion to its share of these pathways: {ids}."
            ),
            PathwayUse::Only => format!(" Only the genes of these pathways were eligible: {ids}."),
        };
        format!(
            "Among the {} genes most correlated with the outcomes, up to {} were added one at a time while the merit of correlation-based feature selection (Hall, 2000) rose. A gene's relevance was its mean {mean} (multi-label CFS; Jungjit, 2016).{guidance}",
            self.pool,
            recipe.genes.unwrap_or(MOST_GENES)
        )
    }

    /// The thesis's pathways are passed over where none of their genes was measured.
    fn load(&mut self, cohort: &Cohort, source: &dyn Source) -> Result<(), RecipeError> {
        let mut known = vec![];
        let own = (!cohort.gene_sets.is_empty()).then_some(OWN_COLLECTION);
        for id in own.into_iter().chain(["kegg", "reactome"]) {
            match knowledge::pathways(id, &cohort.features, &cohort.gene_sets, source) {
                Err(KnowledgeError::NotInstalled { .. }) => {}
                pathways => known.extend(pathways?),
            }
        }
        let (listed, unknown) = named_pathways(&self.pathway_list, &known);
        if let Some(name) =
            unknown.into_iter().find(|&name| items(THESIS_PATHWAYS).all(|it| it != name))
        {
            return Err(RecipeError::NoPathway {
                name: name.into(),
                collection: "KEGG, Reactome or your gene sets",
            });
        }
        if listed.is_empty() && self.pathway_use != PathwayUse::None {
            let (method, collection) = (METHOD.name, "the listed pathways");
            return Err(RecipeError::NoKnownGenes { method, collection });
        }
        self.pathways = listed.into_iter().map(|index| known[index].clone()).collect();
        Ok(())
    }
}

/// What every version needs to know of one training view.
struct Evidence<'a> {
    training: &'a Training<'a>,
    alpha: f32,
    correlations: Correlations,
    /// For each gene, the share of the listed pathways that hold it.
    shares: Vec<f32>,
}

impl<'a> Evidence<'a> {
    fn gather(cfs: &Cfs, training: &'a Training, recipe: &Recipe) -> Self {
        let (pathways, mut shares) = (&cfs.pathways, vec![0.0; recipe.features.len()]);
        let members = pathways.iter().flat_map(|pathway| &pathway.features);
        members.for_each(|&gene| shares[gene] += 1.0 / pathways.len() as f32);
        Self { training, alpha: cfs.alpha, correlations: Correlations::measure(training), shares }
    }

    fn climb(&self, merit: Merit, pathway_use: PathwayUse, pool: usize, most: usize) -> Climb {
        let shares = &self.shares;
        let mut eligible = self.training.candidates().to_vec();
        eligible.retain(|&gene| pathway_use != PathwayUse::Only || shares[gene] > 0.0);
        let knowledge = match pathway_use {
            PathwayUse::Blended => Knowledge::Blended { shares, alpha: self.alpha },
            PathwayUse::Embedded => Knowledge::Embedded { shares },
            _ => Knowledge::None,
        };
        let pool = self.correlations.pool(&eligible, pool);
        let relevance = self.correlations.relevance(merit);
        Search::new(self.training, &pool, most).climb(&relevance, merit, knowledge)
    }
}

/// The thesis's comparison, if the recipe asks for it.
pub(crate) struct Contest<'a>(&'a Recipe<'a>, &'a Cfs);

impl<'a> Contest<'a> {
    pub(crate) fn of(recipe: &'a Recipe) -> Option<Self> {
        recipe.selector_as::<Cfs>().filter(|cfs| cfs.ranks_baselines).map(|cfs| Self(recipe, cfs))
    }

    /// Each contender's name and uncalibrated predictor, from this many of the most relevant
    /// genes, and the subsets scored. As in the thesis, only the merit ends a search.
    pub(crate) fn fit(
        &self,
        training: &Training,
        size: usize,
        task: Task,
    ) -> (Vec<(&'static str, Predictor)>, u64) {
        let Self(recipe, cfs) = *self;
        let evidence = Evidence::gather(cfs, training, recipe);
        let mut climbs = MERITS.map(|(_, name, merit)| (name, merit, PathwayUse::None)).to_vec();
        if !cfs.pathways.is_empty() {
            let guided = PATHWAY_USES[1..].iter();
            climbs.extend(guided.map(|&(_, name, usage)| (name, cfs.merit, usage)));
        }
        let (mut lists, mut candidates) = (vec![], 0);
        for (name, merit, pathway_use) in climbs {
            let climb = evidence.climb(merit, pathway_use, size, size);
            candidates += climb.candidates;
            lists.push((name, climb.genes));
        }

        let mut pool = evidence.correlations.pool(training.candidates(), size);
        pool.sort_unstable();
        let weights = multi_label_relieff_weights(&training.clone().with_candidates(pool.clone()));
        let places = best(&Vec::from_iter(0..pool.len()), lists[0].1.len(), |place| weights[place]);
        let union = evidence.correlations.union(&Search::new(training, &pool, size));
        candidates += union.candidates;
        lists.extend([
            ("Multi-label ReliefF", places.into_iter().map(|place| pool[place]).collect()),
            ("Union of each outcome's CFS", union.genes),
            ("No selection", pool.clone()),
        ]);

        let fit = |genes: &[usize]| Predictor::fit(training, genes, recipe.classifier, task.seed);
        let mut fitted: Vec<_> = lists.iter().map(|(name, genes)| (*name, fit(genes))).collect();
        let panel = training.panel(&pool);
        let model = recipe.classifier.fit_binary_relevance(&panel, task.seed);
        fitted.push(("Binary relevance", Predictor::of(training, &pool, model)));
        (fitted, candidates)
    }
}
