//! The class tree: PAFS for each class against the rest, peeling off the easiest each time.

use super::{BestSubsets, NodeDetails, Pafs, TreeDetails};
use crate::classify::{ClassNode, ClassTree, Classifier, Model};
use crate::cohort::{Labels, Scaling, Training, pick};
use crate::methods::{Method, Recipe, Selection, Selector};
use crate::papers::Details;
use crate::progress::Task;
use crate::select::contrasted_classes;
use crate::select::pafs::{Found, Search};
use rayon::prelude::*;

pub(crate) static METHOD: Method = Method {
    id: "class-tree",
    name: "Class tree",
    advice: "For subtypes: a flow chart that settles one class at a time, each with its own few genes.",
    traits: &[],
    configure: |form| Box::new(Tree(Pafs::read(form))),
    ..super::METHOD
};

struct Tree(Pafs);

impl Selector for Tree {
    fn select(&self, training: &Training, recipe: &Recipe, task: Task) -> Selection {
        let counts = training.labels().counts();
        let mut remaining: Vec<usize> =
            (0..counts.len()).filter(|&class| counts[class] > 0).collect();
        let mut selection = Selection::ranked(vec![], recipe);
        // Only the baselines use this classifier, which is not worth a grid search in every shuffle.
        if let Classifier::SvmGrid(kernels) = recipe.classifier {
            selection.classifier = Classifier::Svm(kernels.first());
        }
        let (mut nodes, mut details) = (vec![], vec![]);
        while remaining.len() > 1 {
            // A cap on the signature is shared among the nodes. Once it is spent, genes are reused.
            let unspent = recipe.genes.map(|most| most - selection.genes.len());
            let allowed =
                if unspent == Some(0) { &selection.genes[..] } else { training.candidates() };
            let most_genes = unspent.map(|unspent| (unspent / (remaining.len() - 1)).max(1));
            let task = task.at(nodes.len());
            let start = |place: usize| {
                let view = against_the_rest(training, remaining[place], &remaining, allowed);
                Contender { place, search: self.0.start(&view, recipe, most_genes, task), view }
            };
            let contenders =
                contrasted_classes(remaining.len()).into_par_iter().map(start).collect();
            let (Contender { place, view, search }, spent) = race(contenders, self.0.is_full, task);
            let (class, found) = (remaining.remove(place), search.finish(task));
            selection.candidates += spent + found.candidates;
            nodes.push(node(class, &found, &view, training, &mut selection.genes, task));
            let best = BestSubsets::of(&found, recipe.features);
            details.push(NodeDetails { class, samples: view.labels().samples(), best });
        }
        if let (Some(&last), false) = (remaining.first(), nodes.is_empty()) {
            selection.model = Some(Model::Tree(ClassTree { classes: counts.len(), nodes, last }));
            selection = selection.with_details(Details::Tree(TreeDetails { nodes: details, last }));
        }
        selection
    }

    fn describe(&self, recipe: &Recipe) -> String {
        let race = if self.0.is_full {
            ""
        } else {
            " The harder half of the classes was dropped after each size."
        };
        format!(
            "A tree of two-class models was built by searching for each class against the rest, keeping the class with the highest MCC, and repeating without it. Each search ran as follows. {}{race}",
            self.0.describe(recipe)
        )
    }

    fn searches_neighbours(&self, classifier: Classifier) -> bool {
        self.0.searches_neighbours(classifier)
    }
}

struct Contender<'a> {
    /// Among the remaining classes.
    place: usize,
    view: Training<'a>,
    search: Search,
}

/// The samples of the `remaining` classes, with `class` as the second of two.
fn against_the_rest<'a>(
    training: &'a Training,
    class: usize,
    remaining: &[usize],
    allowed: &[usize],
) -> Training<'a> {
    let all = training.labels();
    let samples: Vec<usize> =
        (0..all.samples()).filter(|&sample| remaining.contains(&all.classes()[sample])).collect();
    let (classes, design) = (pick(all.classes(), &samples), all.design.subset(&samples));
    let classes = classes.into_iter().map(|own| usize::from(own == class)).collect();
    let profiles = samples.iter().map(|&sample| training.profiles()[sample]).collect();
    let mut candidates = allowed.to_vec();
    candidates.sort_unstable();
    Training::new(profiles, Labels::new(classes, 2, design)).with_candidates(candidates)
}

/// The easiest class, and the subsets that the others scored. All grow in step, so a class that
/// is told apart without a mistake ends the race.
fn race<'a>(mut field: Vec<Contender<'a>>, is_full: bool, task: Task) -> (Contender<'a>, u64) {
    let mut spent = 0;
    loop {
        field.sort_by(|a, b| {
            let (a, b) = (a.search.leader(), b.search.leader());
            b.merit.mcc.total_cmp(&a.merit.mcc).then(a.genes.len().cmp(&b.genes.len()))
        });
        let kept = match field[0].search.is_done() || task.is_cancelled() {
            true => 1,
            false if is_full => field.len(),
            false => field.len().div_ceil(2),
        };
        spent += field.drain(kept..).map(|dropped| dropped.search.candidates).sum::<u64>();
        if kept == 1 {
            return (field.remove(0), spent);
        }
        let unfinished = field.par_iter_mut().filter(|contender| !contender.search.is_done());
        unfinished.for_each(|contender| contender.search.grow(task));
    }
}

/// Fits the node, and adds its new genes to the `signature`.
fn node(
    class: usize,
    found: &Found,
    view: &Training,
    all: &Training,
    signature: &mut Vec<usize>,
    task: Task,
) -> ClassNode {
    let genes = found.genes();
    let mut place = |gene: &usize| {
        signature.iter().position(|other| other == gene).unwrap_or_else(|| {
            signature.push(*gene);
            signature.len() - 1
        })
    };
    let relative = |&gene: &usize| {
        let (own, outer) = (view.scaling(gene), all.scaling(gene));
        Scaling { mean: outer.apply(own.mean), deviation: own.deviation / outer.deviation }
    };
    ClassNode {
        class,
        genes: genes.iter().map(&mut place).collect(),
        scaling: genes.iter().map(relative).collect(),
        model: found.classifier.fit(&view.panel(&genes), task.seed),
    }
}
