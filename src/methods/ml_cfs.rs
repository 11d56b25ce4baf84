//! Multi-label CFS: one set of genes for several outcomes, with the baselines of its thesis.

use super::settings::Kind;
use super::{Details, Method, Predictor, Recipe, RecipeError, Selection, Setting, Settings, Trait};
use crate::cohort::{Cohort, Training};
use crate::knowledge::{self, KnowledgeError, OWN_COLLECTION, Pathway, Source};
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
const PATHWAY_USES: [(&str, &str); 4] = [
    ("none", "Only to describe the genes"),
    ("blended", "Pathways blended with the merit"),
    ("embedded", "Pathways within relevance"),
    ("only", "Pathway genes only"),
];

const MERIT: Setting = Setting {
    key: "merit",
    label: "Merit",
    help: "How a gene's correlations with the outcomes are averaged.",
    default: "gmi",
    kind: Kind::Choice(|| MERITS.map(|(value, name, _)| (value, name)).into()),
};
const POOL: Setting = Setting {
    key: "pool",
    label: "Genes searched",
    help: "The search is among this many of the genes most correlated with the outcomes.",
    default: "400",
    kind: Kind::Integer { least: 2, most: 100_000 },
};
const PATHWAY_USE: Setting = Setting {
    key: "pathway-use",
    label: "Use of pathways",
    help: "Whether the search favours genes that are in many of the listed pathways.",
    default: "none",
    kind: Kind::Choice(|| PATHWAY_USES.into()),
};
const ALPHA: Setting = Setting {
    key: "merit-weight",
    label: "Weight of the merit",
    help: "When pathways are blended with the merit, they get the rest of the weight.",
    default: "0.7",
    kind: Kind::Number { least: 0.0, most: 1.0 },
};
const PATHWAY_LIST: Setting = Setting {
    key: "pathway-list",
    label: "Listed pathways",
    help: "IDs or names from KEGG, Reactome or your GMT file, separated by commas. It starts as 15 cancer pathways: DNA repair, cell cycle, apoptosis, drug transport and signalling.",
    default: "03030, 03410, 03420, 03430, 03440, 03450, R-HSA-6783310, 02010, 04310, 04330, 04340, 04110, 04210, 04115, 05200",
    kind: Kind::Words,
};
const BASELINES: Setting = Setting {
    key: "baselines",
    label: "Rank the versions and baselines",
    help: "With several outcomes, runs every version and four baselines on the first repeat's folds. Slow.",
    default: "false",
    kind: Kind::Flag,
};

pub static METHOD: Method = Method {
    id: "ml-cfs",
    name: "Multi-label CFS",
    advice: "For several yes/no outcomes at once, such as sensitivity to several drugs.",
    description: "Genes were added one at a time while the merit of correlation-based feature selection (Hall, 2000) rose, with each gene's relevance averaged over the labels (multi-label CFS; Jungjit, 2016).",
    classifier: "ml-knn",
    settings: &[MERIT, POOL, PATHWAY_USE, ALPHA, PATHWAY_LIST, BASELINES],
    traits: &[Trait::TakesSeveralOutcomes],
    calibration_folds: 3,
    published: None,
    select,
};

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

/// Those of the preset are passed over where none of their genes was measured.
pub(super) fn listed_pathways(
    settings: &Settings,
    cohort: &Cohort,
    source: &dyn Source,
) -> Result<Vec<Pathway>, RecipeError> {
    const COLLECTIONS: &str = "KEGG, Reactome or your gene sets";
    let mut known = vec![];
    let own = (!cohort.gene_sets.is_empty()).then_some(OWN_COLLECTION);
    for id in own.into_iter().chain(["kegg", "reactome"]) {
        match knowledge::pathways(id, &cohort.features, &cohort.gene_sets, source) {
            Err(KnowledgeError::NotInstalled { .. }) => {}
            pathways => known.extend(pathways?),
        }
    }
    let preset = PATHWAY_LIST.words(&Settings::new());
    let mut listed: Vec<Pathway> = vec![];
    for name in PATHWAY_LIST.words(settings) {
        match known.iter().find(|pathway| pathway.is_called(&name)) {
            Some(found) if listed.iter().all(|other| other.id != found.id) => {
                listed.push(found.clone());
            }
            None if !preset.contains(&name) => {
                return Err(RecipeError::NoPathway { name, collection: COLLECTIONS });
            }
            _ => {}
        }
    }
    if listed.is_empty() && PATHWAY_USE.text(settings) != "none" {
        return Err(RecipeError::NoKnownGenes {
            method: METHOD.name,
            collection: "the listed pathways",
        });
    }
    Ok(listed)
}

/// What every version needs to know of one training view.
struct Conditions<'a> {
    training: &'a Training<'a>,
    recipe: &'a Recipe<'a>,
    correlations: Correlations,
    /// For each gene, the share of the listed pathways that hold it.
    shares: Vec<f32>,
}

impl<'a> Conditions<'a> {
    fn of(training: &'a Training, recipe: &'a Recipe) -> Self {
        let (pathways, mut shares) = (&recipe.guide.pathways, vec![0.0; recipe.features.len()]);
        let members = pathways.iter().flat_map(|pathway| &pathway.features);
        members.for_each(|&gene| shares[gene] += 1.0 / pathways.len() as f32);
        Self { training, recipe, correlations: Correlations::of(training), shares }
    }

    fn climb(&self, merit: Merit, pathway_use: &str, pool: usize, most: usize) -> Climb {
        let shares = &self.shares;
        let mut eligible = self.training.candidates().to_vec();
        eligible.retain(|&gene| pathway_use != "only" || shares[gene] > 0.0);
        let knowledge = match pathway_use {
            "blended" => Knowledge::Blended { shares, alpha: ALPHA.value(&self.recipe.settings) },
            "embedded" => Knowledge::Embedded { shares },
            _ => Knowledge::None,
        };
        let pool = self.correlations.pool(&eligible, pool);
        let relevance = self.correlations.relevance(merit);
        Search::new(self.training, &pool, most).climb(&relevance, merit, knowledge)
    }
}

fn chosen_merit(recipe: &Recipe) -> Merit {
    let chosen = MERITS.iter().find(|version| version.0 == MERIT.text(&recipe.settings));
    chosen.unwrap_or(&MERITS[0]).2
}

fn select(training: &Training, recipe: &Recipe, _: Task) -> Selection {
    let (ground, pathway_use) =
        (Conditions::of(training, recipe), PATHWAY_USE.text(&recipe.settings));
    let (pool, most) = (POOL.value(&recipe.settings), recipe.genes.unwrap_or(MOST_GENES));
    let Climb { genes, merits, candidates } =
        ground.climb(chosen_merit(recipe), pathway_use, pool, most);
    let of_gene = |&gene: &usize| ground.correlations.values.iter().map(|r| r[gene]).collect();
    let listed = |Pathway { id, name, features, .. }: &Pathway| ListedPathway {
        id: id.clone(),
        name: name.clone(),
        holds: genes.iter().map(|gene| features.binary_search(gene).is_ok()).collect(),
    };
    let details = Details::Cfs(CfsDetails {
        correlations: genes.iter().map(of_gene).collect(),
        merits,
        pathways: recipe.guide.pathways.iter().map(listed).collect(),
        guided: pathway_use != "none",
    });
    Selection { candidates, details, ..Selection::ranked(genes, recipe) }
}

/// The thesis's comparison, if the recipe asks for it.
pub struct Contest<'a>(&'a Recipe<'a>);

impl<'a> Contest<'a> {
    pub fn of(recipe: &'a Recipe) -> Option<Self> {
        let asked = recipe.method.id == METHOD.id && BASELINES.value(&recipe.settings);
        asked.then_some(Self(recipe))
    }

    /// Each contender's name and uncalibrated predictor, from this many of the most relevant
    /// genes, and the subsets scored. As in the thesis, only the merit ends a search.
    pub fn fit(
        &self,
        training: &Training,
        size: usize,
        task: Task,
    ) -> (Vec<(&'static str, Predictor)>, u64) {
        let (recipe, ground) = (self.0, Conditions::of(training, self.0));
        let mut climbs = MERITS.map(|(_, name, merit)| (name, merit, "none")).to_vec();
        if !recipe.guide.pathways.is_empty() {
            let guided = PATHWAY_USES[1..].iter();
            climbs.extend(guided.map(|&(value, name)| (name, chosen_merit(recipe), value)));
        }
        let (mut lists, mut candidates) = (vec![], 0);
        for (name, merit, pathway_use) in climbs {
            let climb = ground.climb(merit, pathway_use, size, size);
            candidates += climb.candidates;
            lists.push((name, climb.genes));
        }

        let mut pool = ground.correlations.pool(training.candidates(), size);
        pool.sort_unstable();
        let weights = multi_label_relieff_weights(&training.clone().with_candidates(pool.clone()));
        let places = best(&Vec::from_iter(0..pool.len()), lists[0].1.len(), |place| weights[place]);
        let union = ground.correlations.union(&Search::new(training, &pool, size));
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
