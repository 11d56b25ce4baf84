//! The pathway-guided genetic algorithm of Luque-Baena and others (2014): rank the pathways, then
//! search in the best.

mod comparison;
mod ga;
mod guide;
pub(super) mod protocol;
mod strategies;

pub use comparison::{GeneShare, Membership, StrategyComparison, StrategyResult};
pub(crate) use ga::{GA, KEGG_GA};
pub use guide::{PathwayRow, PathwayTable};
pub(super) use strategies::Strategies;
pub use strategies::Strategy;

use crate::classify::Classifier;
use crate::cohort::{Cohort, Continuous, OutcomeKind, Training};
use crate::knowledge::Source;
use crate::methods::{
    ContinuousSelector, Form, Method, PublishedProtocol, Recipe, RecipeError, Selection, Selector,
    Trait,
};
use crate::papers::Details;
use crate::progress::Task;
use crate::select::consensus::{Consensus, PATHWAY_GENES, RUNS_A_PATHWAY};
use crate::select::continuous::pathways;
use crate::select::pathway_ranking::{CHOSEN, RankedPathway};
use crate::select::relevance::Relevance;
use crate::stats::Seed;
use ga::{Ga, ONLY_PATHWAY_GENES};
use guide::Guide;

pub(crate) static METHOD: Method = Method {
    id: "pathway-ga",
    name: "Pathway-guided genetic algorithm",
    advice: "For a signature tied to known biology. Needs recognised genes.",
    classifier: "shrinkage-lda",
    traits: &[Trait::Featured],
    calibration_folds: 3,
    published: Some(PublishedProtocol::BootstrapFolds),
    configure: |form| Box::new(PathwayGa::read(form)),
};

/// The population and the generations of each run of a vote.
const SHORT_RUN: (usize, usize) = (50, 20);

#[derive(Clone, Copy, PartialEq)]
enum Search {
    Consensus,
    Single,
    Relevance,
    Shuffled,
}

struct PathwayGa {
    guide: Guide,
    ga: Ga,
    compares_strategies: bool,
    search: Search,
    is_filtered: bool,
}

impl PathwayGa {
    fn read(form: &mut Form) -> Self {
        let guide = Guide::read(form);
        let help = "Also runs the plain, filtered and six pathway searches and the baseline filters on the same folds. Takes several times as long.";
        let compares_strategies =
            form.field("strategies", "Compare the paper's strategies", help).flag(false);
        let help = "The two controls show what the search and the pathways each add.";
        let search = form.field("search", "Search", help).choice(&[
            ("consensus", "Vote of many short runs", Search::Consensus),
            ("single", "One run in the first pathway, as in the paper", Search::Single),
            ("relevance", "Control: relevance alone, no search", Search::Relevance),
            ("shuffled", "Control: vote with shuffled pathways", Search::Shuffled),
        ]);
        let help = "Bars genes that are in no pathway from the vote, even strong ones. A single run always does.";
        let is_filtered = form.field("filter", "Only genes with a pathway", help).flag(false);
        let mut ga = Ga::read(form);
        let help = "Higher values favour the pathway's genes more.";
        ga.fitness.pathway_weight =
            form.field("beta", "Pull of the pathway (β)", help).number(0.25, 0.0..=10.0);
        Self {
            guide,
            ga,
            compares_strategies,
            search,
            is_filtered: is_filtered || search == Search::Single,
        }
    }

    fn consensus(&self, classifier: Classifier, recipe: &Recipe) -> Consensus {
        let evolution = self.ga.evolution(SHORT_RUN, recipe.size());
        Consensus { classifier, fitness: self.ga.fitness, evolution }
    }
}

impl Selector for PathwayGa {
    fn select(&self, training: &Training, recipe: &Recipe, task: Task) -> Selection {
        let training =
            &if self.is_filtered { self.guide.filter(training) } else { training.clone() };
        if self.search == Search::Relevance || training.candidates().is_empty() {
            let genes = Relevance::measure(training).top(training.candidates(), recipe.size());
            return Selection::ranked(genes, recipe);
        }
        // One shuffle for all folds, since real pathways are the same in all folds too.
        let shuffled = (self.search == Search::Shuffled).then(|| self.guide.shuffled(Seed::new(0)));
        let guide = shuffled.as_ref().unwrap_or(&self.guide);
        let classifier = recipe.classifier.tuned(training, task.seed);
        let ranked = guide.rank(training, classifier, task);
        let mut chosen = guide.choose(&ranked);

        let selection = if self.search == Search::Single {
            chosen.truncate(1);
            let pathway = chosen.first().map_or(&[][..], |pathway| &pathway.genes);
            self.ga.evolve(training, pathway, classifier, recipe, task)
        } else {
            let pathways: Vec<&[usize]> =
                chosen.iter().map(|pathway| pathway.genes.as_slice()).collect();
            let vote = self.consensus(classifier, recipe).run(training, &pathways, task);
            Selection {
                classifier,
                candidates: vote.candidates,
                ..Selection::ranked(vote.genes, recipe)
            }
        };
        with_table(selection, guide, &ranked, &chosen, recipe)
    }

    /// The paper's single run and its strategies are defined for classes only.
    fn continuous(&self) -> Option<&dyn ContinuousSelector> {
        (self.search != Search::Single && !self.compares_strategies).then_some(self)
    }

    fn describe(&self, recipe: &Recipe) -> String {
        let filter = if self.is_filtered { ONLY_PATHWAY_GENES } else { "" };
        let pull = format!(
            "A further term with β = {} favoured the pathway's genes.",
            self.ga.fitness.pathway_weight
        );
        let control = match self.search {
            Search::Relevance => {
                return format!(
                    "{filter}Genes were ranked one by one by their effect size, with no search."
                );
            }
            Search::Single => {
                let run = self.ga.describe(self.ga.single_run(recipe), "error", recipe);
                return format!("{filter}{} {run} {pull}", self.guide.describe(1));
            }
            Search::Shuffled => "As a control, the genes were shuffled among the pathways. ",
            Search::Consensus => "",
        };
        let consensus = self.consensus(recipe.classifier, recipe);
        format!(
            "{filter}{control}{} Each pathway had {RUNS_A_PATHWAY} runs, each on three quarters of the training patients, among the pathway's {PATHWAY_GENES} genes of largest effect size and the {} largest of all. {} {pull} Each run's genes got a vote, weighted by its balanced accuracy above chance on the other quarter, and genes were ranked by effect size × (1 + share of the vote).",
            self.guide.describe(self.guide.places()),
            consensus.other_genes(),
            self.ga.describe(consensus.evolution, "smoothed, class-balanced error", recipe),
        )
    }

    fn fixed_by_hand(&self) -> Option<&'static str> {
        (self.guide.is_fixed() && self.search != Search::Relevance)
            .then_some("The choice of pathways")
    }

    fn load(&mut self, cohort: &Cohort, source: &dyn Source) -> Result<(), RecipeError> {
        self.guide.load(METHOD.name, cohort, source)
    }

    fn collection(&self) -> Option<&'static str> {
        self.guide.collection.filter(|_| self.is_filtered || self.search != Search::Relevance)
    }
}

impl ContinuousSelector for PathwayGa {
    fn select(&self, training: &Training<Continuous>, recipe: &Recipe, task: Task) -> Selection {
        let training =
            &if self.is_filtered { self.guide.filter(training) } else { training.clone() };
        if training.candidates().is_empty() {
            return Selection::ranked(vec![], recipe);
        } else if self.search == Search::Relevance {
            let genes = pathways::relevance(training).0.top(training.candidates(), recipe.size());
            return Selection::ranked(genes, recipe);
        }
        let shuffled = (self.search == Search::Shuffled).then(|| self.guide.shuffled(Seed::new(0)));
        let guide = shuffled.as_ref().unwrap_or(&self.guide);
        let ranked = pathways::rank(training, &guide.sets(), task);
        let chosen = guide.choose(&ranked);
        let members: Vec<&[usize]> = chosen.iter().map(|it| it.genes.as_slice()).collect();
        let vote =
            pathways::vote(&self.consensus(recipe.classifier, recipe), training, &members, task);
        let selection =
            Selection { candidates: vote.candidates, ..Selection::ranked(vote.genes, recipe) };
        with_table(selection, guide, &ranked, &chosen, recipe)
    }

    fn describe(&self, recipe: &Recipe, _: OutcomeKind) -> String {
        let filter = if self.is_filtered { ONLY_PATHWAY_GENES } else { "" };
        let control = match self.search {
            Search::Relevance => {
                return format!(
                    "{filter}Genes were ranked one by one by their moderated score test, with no search."
                );
            }
            Search::Shuffled => "As a control, the genes were shuffled among the pathways. ",
            _ => "",
        };
        let choice = match self.guide.is_fixed() {
            true => "The pathways were named beforehand.".into(),
            false => format!(
                "Pathways were ranked by the inner cross-validated concordance of their genes, each weighted by its score test, and up to {CHOSEN} were chosen by that and by any keywords."
            ),
        };
        let Consensus { evolution, fitness, .. } = self.consensus(recipe.classifier, recipe);
        format!(
            "{filter}{control}{choice} Each had {RUNS_A_PATHWAY} runs of a genetic algorithm (after Luque-Baena et al., 2014), with a population of {} for {} generations, on three quarters of the training patients. A run maximised the score test of its genes' weighted sum, with λ = {} against size and β = {} for the pathway's genes. Its genes got a vote, weighted by its concordance above chance on the other quarter, and genes were ranked by moderated score test × (1 + share of the vote).",
            evolution.population,
            evolution.generations,
            fitness.size_weight,
            fitness.pathway_weight,
        )
    }
}

/// Adds the ranking of the pathways to what was chosen with it.
fn with_table(
    mut selection: Selection,
    guide: &Guide,
    ranked: &[RankedPathway],
    chosen: &[&RankedPathway],
    recipe: &Recipe,
) -> Selection {
    let signature: Vec<_> =
        selection.genes.iter().map(|&gene| (gene, recipe.features[gene].id.as_str())).collect();
    selection.candidates += ranked.len() as u64;
    selection.with_details(Details::Pathways(guide.table(ranked, chosen, &signature)))
}
