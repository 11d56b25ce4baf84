//! Running a plan: the signature first, then the checks from quickest to slowest.

use super::candidates::candidates;
use super::outcomes::check_method;
use super::{
    DataSummary, Findings, FrequentGene, LabelResult, Ledger, MethodSummary, MultiLabel, Plan,
    Protocol, Results, Sample, StudyError, Work, signature,
};
use crate::cohort::{Feature, Target, Training};
use crate::dataset::Dataset;
use crate::enrich::{Library, Meaning, Signature};
use crate::knowledge::Source;
use crate::measure::{Performance, Prediction, Stability, selection_frequencies};
use crate::methods::cluster::{self, Atlas};
use crate::methods::{
    Contest, Fit, FourFilters, MOST_PAIRED_SAMPLES, Predictor, Recipe, Strategies,
};
use crate::prepare::{Preparation, Profiles, Scale};
use crate::progress::{Cancelled, Stage, Task, Watcher};
use crate::resample::{Split, cross_validation};
use crate::stats::Seed;
use crate::validate::{
    AverageRanks, Clinical, Compared, Comparison, Entry, Experiment, HeldOut, Published, SizeCurve,
    StrategyComparison, Survival, Verdict,
};
use rayon::prelude::*;

const FREQUENT_GENES: usize = 25;

/// A plan that has been checked against a dataset, with the knowledge that it needs loaded.
pub struct Study<'a> {
    dataset: &'a Dataset,
    plan: Plan,
    target: Target,
    candidates: Vec<usize>,
    splits: Vec<Split>,
    recipe: Recipe<'a>,
    rivals: Vec<Recipe<'a>>,
    clinical: Clinical,
    library: Library<'a>,
}

impl<'a> Study<'a> {
    pub fn new(
        dataset: &'a Dataset,
        mut plan: Plan,
        source: &dyn Source,
    ) -> Result<Self, StudyError> {
        let cohort = &dataset.cohort;
        if plan.question.has_several_outcomes() {
            plan.fit_to_several_outcomes()?;
        }
        let recipe = Recipe::new(&plan.request, cohort, source)?;
        let rivals: Vec<_> = plan
            .compare
            .iter()
            .map(|r| Recipe::new(r, cohort, source))
            .collect::<Result<_, _>>()?;
        if plan.protocol == Protocol::Published && recipe.method.published.is_none() {
            return Err(StudyError::NotPublished(recipe.method.name));
        }
        plan.request = recipe.request();
        plan.compare = rivals.iter().map(Recipe::request).collect();
        let target = Target::new(cohort, &plan.question)?;
        plan.check(&target)?;
        if let Some(follow_up) = &mut plan.question.follow_up {
            follow_up
                .spell_out(cohort.required_column(&plan.question.outcome)?.levels().into_keys());
        }
        rivals.iter().chain([&recipe]).try_for_each(|recipe| check_method(recipe, &target))?;
        let pairwise = rivals.iter().chain([&recipe]).find_map(Recipe::pairwise_part);
        if let Some(name) = pairwise.filter(|_| target.samples.len() > MOST_PAIRED_SAMPLES) {
            return Err(StudyError::TooManyPairs { name, samples: target.samples.len() });
        }
        let candidates = candidates(&plan.question.candidates, &cohort.features, source)?;
        let fits = plan.folds * (plan.repeats + 1);
        for recipe in rivals.iter().chain([&recipe]) {
            cluster::check_cost(recipe, candidates.len(), target.samples.len(), fits)?;
        }
        Ok(Self {
            library: Library::load(plan.enrichment.as_deref(), cohort, &candidates, source)?,
            candidates,
            splits: cross_validation(
                &target.labels,
                plan.folds,
                plan.repeats,
                Seed::new(plan.seed).named("folds"),
            ),
            clinical: Clinical::new(&plan.clinical, cohort, &target)?,
            dataset,
            plan,
            target,
            recipe,
            rivals,
        })
    }

    /// How long the run may take, in words, if that is long.
    pub fn forecast(&self, threads: usize) -> Option<String> {
        let (samples, classes) = (self.target.samples.len(), self.target.class_names.len());
        self.plan.forecast(samples, self.candidates.len(), classes, threads)
    }

    /// `on_partial` gets the findings so far, each time that a stage has added to them.
    pub fn run(
        &self,
        ledger: &mut Ledger,
        watcher: &dyn Watcher,
        on_partial: &dyn Fn(&Findings),
    ) -> Result<Findings, Cancelled> {
        let task = Task { seed: Seed::new(self.plan.seed), watcher };
        let stage = Stage::begin("Finding the signature", 1, watcher);
        let profiles = self.profiles(self.plan.preparation);
        let experiment = self.experiment(&profiles);
        let mut findings = self.find_signature(experiment, task);
        stage.finish_step()?;
        on_partial(&findings);

        self.validate(&mut findings, experiment, ledger, task)?;
        on_partial(&findings);

        let results = &mut findings.results;
        if let Some(strategies) = self.strategies() {
            let comparison = StrategyComparison::held_out(
                experiment,
                &self.splits,
                &strategies,
                task.named("strategies"),
            )?;
            results.work.candidates += comparison.candidates;
            results.strategies = Some(comparison);
        }
        if let Some(filters) = FourFilters::of(&self.recipe) {
            results.size_curves = SizeCurve::held_out(experiment, &self.splits, &filters, task)?;
        }
        if let Some((contest, multi_label)) =
            Contest::of(&self.recipe).zip(results.multi_label.as_mut())
        {
            let (ranks, candidates) =
                AverageRanks::held_out(experiment, &self.splits, &contest, task.named("ranks"))?;
            results.work.candidates += candidates;
            multi_label.average_ranks = Some(ranks);
        }
        if let Some((published, candidates)) = self.publish(task.named("published"))? {
            results.work.candidates += candidates;
            results.published = Some(published);
        }
        if results.strategies.is_some()
            || !results.size_curves.is_empty()
            || results.published.is_some()
        {
            on_partial(&findings);
        }

        let Plan { folds, permutations, .. } = self.plan;
        let (verdict, candidates) =
            Verdict::test(experiment, &self.recipe, folds, permutations, task.named("verdict"))?;
        findings.results.verdict = verdict;
        findings.results.work.candidates += candidates;
        findings.reference_genes =
            profiles.reference_genes(&self.target.samples, &self.dataset.cohort.features);
        findings.apparent_scales = self.apparent_scales();
        findings.complete = true;
        Ok(findings)
    }

    fn profiles(&self, preparation: Preparation) -> Profiles {
        Profiles::of(&self.dataset.cohort, preparation).with_candidates(self.candidates.clone())
    }

    fn experiment<'s>(&'s self, profiles: &'s Profiles) -> Experiment<'s> {
        Experiment { profiles, samples: &self.target.samples, labels: &self.target.labels }
    }

    fn apparent_scales(&self) -> Vec<Scale> {
        let (values, samples) = (self.dataset.cohort.values.view(), &self.target.samples);
        let seen: Vec<_> =
            samples.par_iter().map(|&sample| Scale::apparent(values, sample)).collect();
        Scale::ALL.into_iter().filter(|&scale| seen.contains(&Some(scale))).collect()
    }

    fn strategies(&self) -> Option<Strategies<'a>> {
        Strategies::of(&self.recipe, self.target.samples.len())
    }

    fn feature(&self, gene: usize) -> Feature {
        self.dataset.cohort.features[gene].clone()
    }

    fn find_signature(&self, experiment: Experiment, task: Task) -> Findings {
        let (cohort, recipe, labels) = (&self.dataset.cohort, &self.recipe, &self.target.labels);
        experiment.on_all(|all| {
            let Fit { selection, predictor } = recipe.fit(&all.training, task.named("signature"));
            let sample = |(index, profile): (usize, &&[f32])| Sample {
                name: cohort.samples[self.target.samples[index]].clone(),
                class: labels.classes[index],
                patient: labels.patients[index],
                values: selection.genes.iter().map(|&gene| profile[gene]).collect(),
            };
            let samples = all.training.profiles().iter().enumerate().map(sample).collect();
            let scale = experiment.profiles.scale();
            let atlas =
                Atlas::of(&all.training, recipe, &selection, &self.target.class_names, task);
            let results = Results {
                version: env!("CARGO_PKG_VERSION").into(),
                signature: signature::describe(&all.training, &selection.genes, &cohort.features),
                verdict: Verdict::default(),
                performance: None,
                labels: vec![],
                multi_label: None,
                stability: None,
                frequent_genes: vec![],
                yardsticks: vec![],
                panel_sizes: vec![],
                comparison: None,
                strategies: None,
                size_curves: vec![],
                published: None,
                survival: None,
                meaning: self.explain(recipe, &all.training, &predictor, task),
                work: Work { candidates: selection.candidates, empty_folds: 0 },
                method: MethodSummary {
                    name: recipe.method.name.into(),
                    description: recipe.method.description.into(),
                    classifier: recipe.classifier_name().into(),
                    collection: recipe.method.uses_pathways.then(|| recipe.guide.collection.into()),
                },
                data: DataSummary::of(
                    self.dataset,
                    &self.target,
                    &self.plan.preparation,
                    scale,
                    self.candidates.len(),
                ),
                plan: self.plan.clone(),
                details: selection.details,
            };
            let quantile_reference = all.quantile_reference().cloned();
            Findings {
                complete: false,
                results,
                samples,
                predictions: vec![],
                predictor,
                quantile_reference,
                reference_genes: vec![],
                apparent_scales: vec![],
                atlas,
            }
        })
    }

    fn explain(
        &self,
        recipe: &Recipe,
        training: &Training,
        predictor: &Predictor,
        task: Task,
    ) -> Meaning {
        let scores: Vec<_> = training.profiles().iter().map(|p| predictor.scores(p)).collect();
        let guide = recipe.method.uses_pathways.then_some(recipe.guide.collection);
        self.library.explain(
            training,
            &Signature { genes: &predictor.genes, scores: &scores, guide },
            task,
        )
    }

    /// The held-out folds, of this recipe and of any that it is compared with.
    fn validate(
        &self,
        findings: &mut Findings,
        experiment: Experiment,
        ledger: &mut Ledger,
        task: Task,
    ) -> Result<(), Cancelled> {
        let steps = self.splits.len() * (1 + self.rivals.len());
        let stage = Stage::begin("Testing on held-out patients", steps, task.watcher);
        let hold_out = |recipe, clinical| {
            HeldOut::run(experiment, &self.splits, recipe, clinical, &stage, task.named("held out"))
        };
        let (results, signature) = (&mut findings.results, &findings.predictor.genes);

        let held_out = hold_out(&self.recipe, &self.clinical)?;
        let Compared { performance, stability, .. } =
            self.enter(ledger, &self.recipe, &held_out, signature, &results.meaning);
        (results.performance, results.stability) = (Some(performance), Some(stability));
        let frequencies = selection_frequencies(&held_out.lists());
        for (described, gene) in results.signature.iter_mut().zip(signature) {
            described.frequency = Some(
                frequencies
                    .iter()
                    .find(|(other, _)| other == gene)
                    .map_or(0.0, |&(_, share)| share),
            );
        }
        let frequent = |&(gene, frequency): &(usize, f64)| FrequentGene {
            feature: self.feature(gene),
            frequency,
            in_signature: signature.contains(&gene),
        };
        results.frequent_genes = frequencies.iter().take(FREQUENT_GENES).map(frequent).collect();
        results.yardsticks = held_out.yardsticks(|predictions| self.measure(predictions));
        results.panel_sizes = held_out.panel_sizes(self.target.labels.class_count);
        results.work.candidates += held_out.candidates();
        results.work.empty_folds = held_out.lists().iter().filter(|list| list.is_empty()).count();
        results.survival = Survival::held_out(
            experiment,
            &self.splits,
            &held_out,
            &self.target,
            task.seed.named("censored"),
        );
        findings.predictions = held_out.predictions();
        if let outcomes @ 2.. = self.target.labels.outcome_count() {
            results.labels =
                LabelResult::each(&self.plan, &self.target, &findings.predictions, |own| {
                    self.measure(own)
                });
            results.multi_label = Some(MultiLabel::of(&held_out, outcomes));
        }

        let no_clinical = Clinical::default();
        for rival in &self.rivals {
            let (selection, meaning) = experiment.on_all(|all| {
                let fit = rival.fit_uncalibrated(&all.training, task.named("signature"));
                (fit.selection, self.explain(rival, &all.training, &fit.predictor, task))
            });
            let held_out = hold_out(rival, &no_clinical)?;
            self.enter(ledger, rival, &held_out, &selection.genes, &meaning);
            results.work.candidates += selection.candidates + held_out.candidates();
        }
        let entries = ledger.comparable(&self.plan, &self.target);
        let compare =
            || Comparison::of(&entries, &self.target.labels, task.seed.named("comparison"));
        results.comparison = (entries.len() > 1).then(compare);
        Ok(())
    }

    fn measure(&self, predictions: &[Prediction]) -> Performance {
        Performance::of(
            predictions,
            &self.target.labels,
            Seed::new(self.plan.seed).named("intervals"),
        )
    }

    /// Measures a recipe's held-out run, and records it for comparison.
    fn enter(
        &self,
        ledger: &mut Ledger,
        recipe: &Recipe,
        held_out: &HeldOut,
        signature: &[usize],
        meaning: &Meaning,
    ) -> Compared {
        let predictions = held_out.predictions();
        let cap = recipe.genes.map(|genes| format!(", up to {genes} genes")).unwrap_or_default();
        let compared = Compared {
            name: format!("{} with {}{cap}", recipe.method.name, recipe.classifier_name()),
            performance: self.measure(&predictions),
            stability: Stability::of(&held_out.lists(), self.candidates.len()),
            signature: signature.iter().map(|&gene| self.feature(gene)).collect(),
            enriched: meaning.counts(),
        };
        let entry = Entry::new(compared.clone(), &predictions, &self.target.labels);
        ledger.record(&self.plan, &self.target, recipe.request(), entry);
        compared
    }

    /// The paper's own evaluation, if asked for, and the subsets that it scored.
    fn publish(&self, task: Task) -> Result<Option<(Published, u64)>, Cancelled> {
        let Some(protocol) =
            self.recipe.method.published.filter(|_| self.plan.protocol == Protocol::Published)
        else {
            return Ok(None);
        };
        let raw =
            self.profiles(Preparation { scale: Some(Scale::AsGiven), ..Preparation::default() });
        let (mut published, mut candidates) =
            Published::run(protocol, self.experiment(&raw), &self.recipe, task)?;
        if let Some(strategies) = self.strategies() {
            let comparison =
                StrategyComparison::published(self.experiment(&raw), strategies, task)?;
            candidates += comparison.candidates;
            published.strategies = Some(comparison);
        }
        Ok(Some((published, candidates)))
    }
}
