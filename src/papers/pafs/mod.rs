//! PAFS: a filter, then a joint search over subsets of genes and classifier parameters.

pub(crate) mod class_tree;
mod details;
pub(crate) mod wrappers;

pub use details::{BestSubset, BestSubsets, NodeDetails, TreeDetails};

use crate::classify::Classifier;
use crate::cohort::{Question, Training};
use crate::knowledge::gene_preset;
use crate::methods::{
    Form, Method, PublishedProtocol, Recipe, SEARCH_CALIBRATION_FOLDS, Selection, Selector, Trait,
};
use crate::progress::Task;
use crate::select::filters::{gain_ratios, information_gains};
use crate::select::pafs::{Options, SHORTLIST, Search, Space, TUNED};
use crate::stats::summary::best;
use rustc_hash::FxHashSet;

pub(crate) static METHOD: Method = Method {
    id: "pafs",
    name: "PAFS",
    advice: "For the fewest genes, tuned with their classifier, and every subset that does as well.",
    classifier: "svm-rbf",
    traits: &[Trait::Featured],
    calibration_folds: SEARCH_CALIBRATION_FOLDS,
    published: Some(PublishedProtocol::SearchScore),
    configure: |form| Box::new(Pafs::read(form)),
};

struct Pafs {
    by_gain_ratio: bool,
    pool: usize,
    size: usize,
    beam: usize,
    is_full: bool,
    supplied: Vec<String>,
    grid: bool,
    also_neighbours: bool,
}

impl Pafs {
    #[rustfmt::skip]
    fn read(form: &mut Form) -> Self {
        Self {
            by_gain_ratio: form.field("filter", "Filter", "Ranks single genes before the search.")
                .choice(&[("info-gain", "Information gain", false), ("gain-ratio", "Gain ratio", true)]),
            pool: form.field("pool", "Genes kept by the filter", "The search builds its subsets from these.")
                .integer(100, 1..=500),
            size: form.field("size", "Largest subset", "Subsets grow one gene at a time up to this size, or until one makes no mistake.")
                .integer(5, 1..=20),
            beam: form.field("beam", "Subsets kept at each size", "Each of these is extended by every other gene.")
                .integer(40, 1..=200),
            is_full: form.field("search", "Search", "The quick search lets LDA shortlist the subsets. The full one tries each on the whole grid, and can take thousands of times as long.")
                .choice(&[("quick", "Quick", false), ("full", "Full", true)]),
            supplied: Question::gene_list(&form.field("always-search", "Genes kept whatever the filter says", "Symbols or identifiers from prior knowledge. “paclitaxel” and “tamoxifen” stand for those lists.")
                .words("")),
            grid: form.field("grid", "Tune the classifier on each subset", "Searches the RBF SVM's gamma and cost, or the number of neighbours.")
                .flag(true),
            also_neighbours: form.field("also-knn", "Also try nearest neighbours", "Each subset gets the better of the classifier and nearest neighbours. The classifier wins ties.")
                .flag(false),
        }
    }

    /// Filters the candidates and scores the single genes.
    fn start(
        &self,
        training: &Training,
        recipe: &Recipe,
        most_genes: Option<usize>,
        task: Task,
    ) -> Search {
        let classifier = match recipe.classifier {
            classifier if Space::tunes(classifier) => classifier,
            classifier => classifier.tuned(training, task.seed),
        };
        let Self { also_neighbours, grid, beam, is_full, .. } = *self;
        let space = Space { classifier, also_neighbours, grid };
        let options = Options { space, size: self.largest(most_genes), beam, is_full };
        Search::start(training, self.pool(training, recipe), options, task)
    }

    fn largest(&self, most_genes: Option<usize>) -> usize {
        most_genes.unwrap_or(usize::MAX).min(self.size)
    }

    fn pool(&self, training: &Training, recipe: &Recipe) -> Vec<usize> {
        let (candidates, moments) = (training.candidates(), training.moments());
        let gains =
            if self.by_gain_ratio { gain_ratios(training) } else { information_gains(training) };
        // Weak genes are never cut, so all gain nothing. Their explained variance ranks them last.
        let score = |place: usize| {
            let (between, within) =
                (moments.between[candidates[place]], moments.within[candidates[place]]);
            let unexplained = if between > 0.0 { within / (between + within) } else { 1.0 };
            if gains[place] > 0.0 { gains[place] } else { -unexplained }
        };
        let places = best(&(0..gains.len()).collect::<Vec<_>>(), self.pool, score);
        let mut pool: Vec<usize> = places.into_iter().map(|place| candidates[place]).collect();
        let supplied =
            supplied(&self.supplied, candidates, recipe).filter(|gene| !pool.contains(gene));
        pool.extend(supplied.collect::<Vec<_>>());
        pool
    }
}

impl Selector for Pafs {
    fn select(&self, training: &Training, recipe: &Recipe, task: Task) -> Selection {
        BestSubsets::selection(
            &self.start(training, recipe, recipe.genes, task).finish(task),
            recipe,
        )
    }

    fn describe(&self, recipe: &Recipe) -> String {
        let Self { pool, beam, .. } = self;
        let filter = if self.by_gain_ratio { "gain ratio" } else { "information gain" };
        let mut text = format!(
            "Genes were discretised by minimum description length (Fayyad and Irani, 1993), and the best {pool} by {filter} were kept."
        );
        if !self.supplied.is_empty() {
            text +=
                &format!(" These were kept as well, where measured: {}.", self.supplied.join(", "));
        }
        text += &format!(
            " A beam search after PAFS (Pham, 2020) then grew subsets one gene at a time up to a size of {}, keeping the best {beam} of each size, and scored them by the MCC of ten inner folds.",
            self.largest(recipe.genes)
        );
        if !self.is_full {
            text += &format!(
                " Only the {SHORTLIST} subsets of each size that shrinkage LDA ranked highest were scored in this way."
            );
        }
        if self.also_neighbours {
            text += " Nearest neighbours were tried beside the classifier, which won ties.";
        }
        if self.grid && (self.also_neighbours || Space::tunes(recipe.classifier)) {
            let tuned = if self.is_full {
                "each subset".into()
            } else {
                format!("the best {TUNED} subsets of each size")
            };
            text += &format!(" The classifier's parameters were tuned for {tuned}.");
        }
        text
    }

    fn searches_neighbours(&self, classifier: Classifier) -> bool {
        self.also_neighbours || matches!(classifier, Classifier::Neighbours(_))
    }
}

fn supplied<'a>(
    words: &[String],
    candidates: &'a [usize],
    recipe: &'a Recipe,
) -> impl Iterator<Item = usize> + 'a {
    let mut names = FxHashSet::default();
    for word in words {
        match gene_preset(word) {
            Some(preset) => names.extend(preset.genes().map(String::from)),
            None => names.extend([word.to_uppercase()]),
        }
    }
    candidates.iter().copied().filter(move |&gene| {
        let feature = &recipe.features[gene];
        let is_named = |name: &str| names.contains(&name.to_uppercase());
        !names.is_empty() && (is_named(feature.name()) || is_named(&feature.id))
    })
}
