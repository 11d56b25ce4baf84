//! One run of the paper's genetic algorithm: on all features, or on those with a pathway.

use super::Guide;
use crate::classify::{Classifier, inner_folds};
use crate::cohort::{Cohort, Training};
use crate::knowledge::Source;
use crate::methods::{Form, Method, PublishedProtocol, Recipe, RecipeError, Selection, Selector};
use crate::progress::Task;
use crate::select::genetic::{self, Evolution, Fitness, GenePool, Rates};
use crate::select::relevance::Relevance;

/// Subsets often make equally many errors. This much of the smooth loss decides between them, and
/// is too little to pay for a gene.
const TIE_BREAK: f32 = 0.002;

pub(crate) static GA: Method = Method {
    id: "ga",
    name: "Genetic algorithm",
    advice: "To see what a search does with no pathways. Its gene list changes much from run to run.",
    classifier: "lda",
    traits: &[],
    calibration_folds: 3,
    published: Some(PublishedProtocol::BootstrapFolds),
    configure: |form| Box::new(Unguided { filter: None, ga: Ga::read(form) }),
};

pub(crate) static KEGG_GA: Method = Method {
    id: "kegg-ga",
    name: "Pathway filter + genetic algorithm",
    advice: "To search only among genes that belong to a known pathway, favouring none.",
    configure: |form| {
        Box::new(Unguided { filter: Some(Guide::read_collection(form)), ga: Ga::read(form) })
    },
    ..GA
};

struct Unguided {
    filter: Option<Guide>,
    ga: Ga,
}

impl Selector for Unguided {
    fn select(&self, training: &Training, recipe: &Recipe, task: Task) -> Selection {
        let filtered = self.filter.as_ref().map(|guide| guide.filter(training));
        let training = filtered.as_ref().unwrap_or(training);
        self.ga.evolve(training, &[], recipe.classifier.tuned(training, task.seed), recipe, task)
    }

    fn describe(&self, recipe: &Recipe) -> String {
        let filter = self.filter.as_ref().map_or("", |_| ONLY_PATHWAY_GENES);
        format!("{filter}{}", self.ga.describe(self.ga.single_run(recipe), "error", recipe))
    }

    fn load(&mut self, cohort: &Cohort, source: &dyn Source) -> Result<(), RecipeError> {
        self.filter.as_mut().map_or(Ok(()), |guide| guide.load(KEGG_GA.name, cohort, source))
    }

    fn collection(&self) -> Option<&'static str> {
        self.filter.as_ref()?.collection
    }
}

pub(super) const ONLY_PATHWAY_GENES: &str =
    "Only genes that belong to some pathway were eligible. ";

/// The settings that every genetic search shares.
pub(super) struct Ga {
    population: Option<usize>,
    generations: Option<usize>,
    rates: Rates,
    pub fitness: Fitness,
}

impl Ga {
    pub(crate) fn read(form: &mut Form) -> Self {
        let help = "Subsets of genes in each generation. Left empty, it is 100 in a single run and 50 in each run of a vote.";
        let population = form.field("population", "Population", help).optional_integer(10..=2000);
        let help = "Rounds of selection and breeding. Left empty, it is 100 in a single run and 20 in each run of a vote.";
        let generations = form.field("generations", "Generations", help).optional_integer(1..=2000);
        let help = "The share of each generation that is bred from two parents.";
        let crossover = form
            .field("crossover-rate", "Crossover rate", help)
            .number(Rates::PAPER.crossover, 0.0..=1.0);
        let help = "The share that are mutants. What the two rates leave goes to the elite, the best subsets, which pass on unchanged.";
        let mutation = form
            .field("mutation-rate", "Mutation rate", help)
            .number(Rates::PAPER.mutation, 0.0..=1.0);
        if crossover + mutation > 1.0 + f32::EPSILON {
            form.refuse(
                "mutation-rate",
                mutation,
                format!("no more than 1 together with the crossover rate of {crossover}"),
            );
        }
        let help = "Higher values give smaller signatures.";
        let size_weight = form.field("lambda", "Cost of size (λ)", help).number(0.4, 0.0..=10.0);
        let fitness = Fitness { size_weight, pathway_weight: 0.0 };
        Self { population, generations, rates: Rates { crossover, mutation }, fitness }
    }

    /// A run of the usual population and generations, unless the user set others.
    pub(crate) fn evolution(
        &self,
        (population, generations): (usize, usize),
        most_genes: usize,
    ) -> Evolution {
        Evolution {
            population: self.population.unwrap_or(population),
            generations: self.generations.unwrap_or(generations),
            rates: self.rates,
            most_genes,
        }
    }

    pub(crate) fn single_run(&self, recipe: &Recipe) -> Evolution {
        self.evolution((100, 100), recipe.genes.unwrap_or(usize::MAX).min(genetic::MOST_GENES))
    }

    pub(crate) fn describe(&self, evolution: Evolution, loss: &str, recipe: &Recipe) -> String {
        let Evolution { population, generations, rates, most_genes } = evolution;
        let (Rates { crossover, mutation }, lambda) = (rates, self.fitness.size_weight);
        let scorer = if recipe.classifier.scores_as_shrinkage_lda() {
            "shrinkage LDA"
        } else {
            "the classifier"
        };
        format!(
            "A genetic algorithm (Luque-Baena et al., 2014) evolved a population of {population} subsets, of size at most {most_genes}, for {generations} generations, with a crossover rate of {crossover} and a mutation rate of {mutation}. It minimised the {loss} of {scorer} in five inner folds, plus λ = {lambda} for every 100 genes."
        )
    }

    /// One run among the candidates, pulled towards `pathway` unless that is empty.
    pub(crate) fn evolve(
        &self,
        training: &Training,
        pathway: &[usize],
        classifier: Classifier,
        recipe: &Recipe,
        task: Task,
    ) -> Selection {
        let candidates = training.candidates();
        if candidates.is_empty() {
            return Selection::ranked(vec![], recipe);
        }
        let (panel, folds) = (training.panel(candidates), inner_folds(training, task.seed));
        let (pool, mut scorer) =
            (GenePool::new(candidates, pathway), classifier.scorer(&panel, &folds));
        let evolved = self.single_run(recipe).run(&pool, task, |genes| {
            let score = scorer.score(genes);
            self.fitness.cost(score.error + TIE_BREAK * score.loss, genes, &pool)
        });
        let genes: Vec<usize> =
            evolved.genes.iter().map(|&place| candidates[place as usize]).collect();
        let genes = Relevance::measure(training).top(&genes, genes.len());
        Selection { classifier, candidates: evolved.candidates, ..Selection::ranked(genes, recipe) }
    }
}
