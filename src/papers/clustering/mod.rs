//! Selection by clustering: the best of three gene trees, cut where a linear SVM does best.

mod atlas;

pub use atlas::{Atlas, AtlasGene, Heat};

use crate::classify::{Classifier, Kernels};
use crate::cohort::Training;
use crate::methods::{
    Form, MOST_GENES, Method, PublishedProtocol, Recipe, RecipeError, Request, Selection, Selector,
    Trait,
};
use crate::papers::Details;
use crate::progress::Task;
use crate::resample::{assign_folds, share};
use crate::select::clusters::{
    AUTOMATIC_CUTS, Filters, Forest, Grown, Linkage, MEMORY_BUDGET, Quota, memory_needed,
    most_variable, promising_cuts,
};
use crate::stats::summary::{argmax, mean};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The paper's cross-validation of a subset.
const FOLDS: usize = 10;
/// Of a larger training set, about this many samples score the subsets.
const SCORING_SAMPLES: usize = 200;
/// For one pair of genes on one core: each sample's share of its distance, and each tree's work.
const SECONDS_A_SAMPLE: f64 = 0.1e-9;
const SECONDS_A_TREE: f64 = 25e-9;
const MOST_MINUTES: f64 = 120.0;

const ID: &str = "cluster";
const TREE: &str = "tree";
const CLUSTERS: &str = "clusters";
/// The key and the label of the setting that limits the cost.
const CLUSTERED_GENES: (&str, &str) = ("clustered-genes", "Genes to cluster");

pub(crate) static METHOD: Method = Method {
    id: ID,
    name: "Selection by clustering",
    advice: "To explore groups of genes that behave alike. Gives dozens of genes, and takes longer.",
    classifier: "svm-linear",
    traits: &[Trait::Featured, Trait::GrowsTrees],
    calibration_folds: 3,
    published: Some(PublishedProtocol::SearchScore),
    configure: |form| Box::new(Clustering::read(form)),
};

/// Makes a request into one for this tree, cut into this many clusters.
pub fn ask_for_cut(request: &mut Request, linkage: Linkage, clusters: usize) {
    request.method = Some(ID.into());
    request.settings.insert(TREE.into(), linkage.id().into());
    request.settings.insert(CLUSTERS.into(), clusters.to_string());
}

#[derive(Clone)]
struct Clustering {
    linkages: Vec<Linkage>,
    /// Zero lets each fold choose.
    clusters: usize,
    quota: Quota,
    most_genes: usize,
    forest: Option<Arc<Forest>>,
}

/// One row of the paper's two tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeResult {
    pub linkage: Linkage,
    /// Over the levels from 2 to 100 clusters.
    pub mean_silhouette: f64,
    pub best_silhouette: f64,
    pub best_level: usize,
    /// The cut that was chosen.
    pub clusters: usize,
    pub genes: usize,
    /// Cross-validated on the samples that chose the genes, and so optimistic.
    pub accuracy: f64,
    /// Whether this tree gave the signature.
    pub chosen: bool,
}

impl TreeResult {
    fn of(grown: &Grown, subset: &Subset, chosen: bool) -> Self {
        let widths = grown.silhouettes.iter().take(AUTOMATIC_CUTS.end() - 1);
        let widths: Vec<f64> = widths.map(|&width| width.into()).collect();
        let best = argmax(&widths);
        Self {
            linkage: grown.linkage,
            mean_silhouette: mean(widths.iter().copied()),
            best_silhouette: widths.get(best).copied().unwrap_or(0.0),
            best_level: widths.len().min(best + 1) + 1,
            clusters: subset.clusters,
            genes: subset.genes.len(),
            accuracy: 1.0 - f64::from(subset.error),
            chosen,
        }
    }
}

struct Subset {
    clusters: usize,
    genes: Vec<usize>,
    error: f32,
}

impl Subset {
    /// The more accurate comes first, then the smaller.
    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        self.error.total_cmp(&other.error).then(self.genes.len().cmp(&other.genes.len()))
    }
}

impl Clustering {
    fn read(form: &mut Form) -> Self {
        let mut trees = vec![("best", "The best of the three", None)];
        trees.extend(Linkage::ALL.map(|it| (it.id(), it.name(), Some(it))));
        let help =
            "AGNES joins clusters by average distance, Eisen by their centres; DIANA divides them.";
        let linkages = form
            .field(TREE, "Gene tree", help)
            .choice(&trees)
            .map_or(Linkage::ALL.into(), |it| vec![it]);
        let help = "Where to cut the tree. With 0, each fold chooses from 10 to 100.";
        let clusters = form.field(CLUSTERS, "Number of clusters", help).integer(0, 0..=MOST_GENES);
        let help = "A cluster of up to this many genes gives only its most variable one.";
        let small =
            form.field("small-cluster", "Size of a small cluster", help).integer(8, 1..=100);
        let help =
            "A larger cluster gives this many genes for each class, by signal-to-noise ratio.";
        let markers = form.field("markers", "Markers of each class", help).integer(5, 1..=100);
        let help = "The most variable are kept. Twice as many take four times the time and memory.";
        let most_genes =
            form.field(CLUSTERED_GENES.0, CLUSTERED_GENES.1, help).integer(5000, 10..=100_000);
        Self { linkages, clusters, quota: Quota { small, markers }, most_genes, forest: None }
    }

    fn forest(&self, training: &Training, task: Task) -> Arc<Forest> {
        self.forest.clone().unwrap_or_else(|| {
            // One level more tells whether the last is a peak.
            let (genes, levels) =
                (most_variable(training, self.most_genes), AUTOMATIC_CUTS.end() + 1);
            Forest::grow(training, genes, &self.linkages, levels, task).into()
        })
    }
}

impl Selector for Clustering {
    fn describe(&self, recipe: &Recipe) -> String {
        let Self { most_genes, quota: Quota { small, markers }, .. } = self;
        let trees = Vec::from_iter(self.linkages.iter().map(|it| it.name())).join(", ");
        let cut = match self.clusters {
            0 => "at the peaks of its silhouette between 10 and 100 clusters".into(),
            clusters => format!("into {clusters} clusters"),
        };
        let choice = match (self.clusters, self.linkages.len()) {
            (1.., 1) => "",
            _ => {
                " Of these subsets, the one with the best ten-fold accuracy of a linear SVM was kept."
            }
        };
        format!(
            "Up to {most_genes} of the most variable genes were clustered hierarchically by Euclidean distance, with {trees} (after Castellanos-Garzón and Ramos, 2015). Each tree was cut {cut}. A cluster of up to {small} gave its most variable gene, and a larger one its best {markers} for each class by signal-to-noise ratio, up to {} in all.{choice}",
            recipe.genes.unwrap_or(MOST_GENES)
        )
    }

    fn fixed_by_hand(&self) -> Option<&'static str> {
        (self.clusters > 0).then_some("The cut of the gene tree")
    }

    fn check_cost(&self, genes: usize, samples: usize, fits: usize) -> Result<(), RecipeError> {
        let (genes, trees) = (genes.min(self.most_genes), self.linkages.len());
        let (key, label) = CLUSTERED_GENES;
        let has_room = |genes: &usize| memory_needed(*genes, samples) <= MEMORY_BUDGET;
        if !has_room(&genes) {
            let feasible = (0..genes).step_by(100).take_while(has_room).last().unwrap_or(0);
            let (needed, limit) =
                (memory_needed(genes, samples).div_ceil(1_000_000), MEMORY_BUDGET / 1_000_000);
            return Err(RecipeError::TooCostly(format!(
                "Clustering {genes} genes needs {needed} MB, and the limit is {limit} MB. Set “{label}” ({key}) to {feasible} or fewer."
            )));
        }
        let a_pair = samples as f64 * SECONDS_A_SAMPLE + trees as f64 * SECONDS_A_TREE;
        let minutes = fits as f64 * (genes as f64).powi(2) / 2.0 * a_pair / 60.0;
        if minutes > MOST_MINUTES {
            return Err(RecipeError::TooCostly(format!(
                "Clustering {genes} genes in each of {fits} folds would take about {minutes:.0} minutes on one core, and the limit is {MOST_MINUTES}. Use fewer repeats, or lower “{label}” ({key})."
            )));
        }
        Ok(())
    }

    fn with_trees(&self, training: &Training, task: Task) -> Option<Box<dyn Selector>> {
        let forest = self.forest.is_none().then(|| self.forest(training, task))?;
        Some(Box::new(Self { forest: Some(forest), ..self.clone() }))
    }

    fn select(&self, training: &Training, recipe: &Recipe, task: Task) -> Selection {
        let forest = self.forest(training, task);
        let filters = Filters::new(training, &forest.genes);
        let rng = &mut task.seed.named("scoring samples").rng();
        let judges = training.subset(&share(training.labels(), SCORING_SAMPLES, rng));
        let folds =
            assign_folds(judges.labels(), FOLDS, &mut task.seed.named("subset folds").rng());
        let svm = Classifier::SvmGrid(Kernels::Linear);

        let mut candidates = 0;
        let best_cut = |grown: &Grown| {
            let cuts = match self.clusters {
                0 => promising_cuts(&grown.silhouettes),
                clusters => vec![clusters.min(forest.genes.len())],
            };
            candidates += cuts.len() as u64;
            let subset = |clusters| {
                let most = recipe.genes.unwrap_or(MOST_GENES);
                let genes = filters.pick(&grown.tree, clusters, self.quota, most);
                let score =
                    (!genes.is_empty()).then(|| svm.score_whole(&judges.panel(&genes), &folds));
                Subset { clusters, genes, error: score.map_or(1.0, |score| score.error) }
            };
            cuts.into_iter().map(subset).min_by(Subset::compare)
        };
        let subsets: Vec<Subset> = forest.trees.iter().filter_map(best_cut).collect();
        let Some(winner) = subsets.iter().min_by(|a, b| a.compare(b)) else {
            return Selection::ranked(vec![], recipe);
        };
        let result = |(grown, subset)| TreeResult::of(grown, subset, std::ptr::eq(subset, winner));
        let details = Details::Clusters(forest.trees.iter().zip(&subsets).map(result).collect());
        Selection { candidates, ..Selection::ranked(winner.genes.clone(), recipe) }
            .with_details(details)
    }
}
