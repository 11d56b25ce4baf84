//! Running a plan: the signature first, then the checks from quickest to slowest.

mod classes;
mod clinical;
mod cohorts;
mod final_fit;
mod fixed;
mod held_out;
mod outlook;
mod subgroups;
mod verdict;

use super::added_value::Regressand;
use super::candidates::{Candidates, candidates};
use super::{Findings, Plan, Prepared, Protocol, Results, RunHistory, StudyError, continuous};
use crate::catalogue;
use crate::classify::Aim;
use crate::cohort::{Covariate, Design, Membership, OutcomeKind, Sketch, Target};
use crate::dataset::Dataset;
use crate::enrich::Library;
use crate::knowledge::Source;
use crate::measure::Prognosis;
use crate::methods::{MOST_PAIRED_SAMPLES, Recipe};
use crate::pipeline::FixedSignature;
use crate::progress::{Cancelled, Stage, Task, Watcher};
use crate::resample::{Resampling, Split, Splitter};
use crate::stats::Seed;
use crate::validate::{Experiment, HeldOut, Learnable, LearningCurve};
use std::sync::Arc;

/// A study under way, on one kind of outcome.
struct Run<'r, Y> {
    study: &'r Study<'r>,
    experiment: Experiment<'r, Y>,
    task: Task<'r>,
}

/// A plan that has been checked against a dataset, with the knowledge that it needs loaded.
pub struct Study<'a> {
    dataset: &'a Dataset,
    prepared: Arc<Prepared>,
    plan: Plan,
    target: Target,
    candidates: Candidates,
    membership: Membership,
    resampling: Resampling,
    recipe: Recipe<'a>,
    rivals: Vec<Recipe<'a>>,
    fixed: Option<FixedSignature>,
    covariates: Vec<Covariate>,
    clinical_values: Vec<Vec<Option<f32>>>,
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
        let recipe =
            |request| catalogue::recipe(request, cohort, source).map(|it| it.aiming_at(plan.aim));
        let (recipe, rivals) = (recipe(&plan.request)?, plan.compare.iter().map(recipe));
        let rivals: Vec<_> = rivals.collect::<Result<_, _>>()?;
        if plan.protocol == Protocol::Published && recipe.method.published.is_none() {
            return Err(StudyError::NotPublished(recipe.method.name));
        }
        plan.request = recipe.request();
        plan.compare = rivals.iter().map(Recipe::request).collect();
        let mut target = Target::new(cohort, &plan.question)?;
        let membership = Membership::assign(cohort, &plan.question, &mut target)?;
        let resampling = match target.continuous() {
            Some(outcome) => Resampling::suited_to(&outcome, plan.folds, plan.repeats),
            None => Resampling::suited_to(&target.labels, plan.folds, plan.repeats),
        };
        plan.check(&target)?;
        plan.question.follow_up = target.follow_up.as_ref().map(|account| account.read_as.clone());
        let recipes = || rivals.iter().chain([&recipe]);
        recipes().try_for_each(|recipe| match target.kind() {
            OutcomeKind::Labels if !recipe.method.takes_several_outcomes() => {
                Err(StudyError::SingleLabelMethod(recipe.method.name))
            }
            OutcomeKind::Classes | OutcomeKind::Labels => Ok(()),
            OutcomeKind::Survival | OutcomeKind::Number => continuous::check_method(recipe),
        })?;
        let pairwise = recipes().find_map(Recipe::pairwise_part);
        if let Some(name) = pairwise.filter(|_| target.samples.len() > MOST_PAIRED_SAMPLES) {
            return Err(StudyError::TooManyPairs { name, samples: target.samples.len() });
        }

        let candidates = candidates(&plan.question.candidates, &cohort.features, source)?;
        let fits = plan.folds * (plan.repeats + 1);
        for recipe in recipes() {
            recipe.selector.check_cost(candidates.features.len(), target.samples.len(), fits)?;
        }
        let locate = |table| FixedSignature::locate(table, &cohort.features, source);
        let covariates = Covariate::of_columns(&plan.clinical, cohort, &target)?;
        let is_weighted_sum = target.response.is_some() || recipe.classifier.is_linear();
        if plan.preparation.adjust
            && (covariates.is_empty() || plan.aim != Aim::default() || !is_weighted_sum)
        {
            return Err(StudyError::CannotAdjust);
        }
        let clinical_values = Covariate::read(&covariates, cohort, &target.samples)?;
        Ok(Self {
            fixed: plan.signature.as_ref().map(locate).transpose()?,
            clinical_values,
            library: Library::load(
                plan.enrichment.as_deref(),
                cohort,
                &candidates.features,
                source,
            )?,
            candidates,
            resampling,
            membership,

            covariates,
            dataset,
            prepared: Arc::default(),
            plan,
            target,
            recipe,
            rivals,
        })
    }

    /// `on_partial` gets the findings so far, each time that a stage has added to them.
    pub fn run(
        &self,
        history: &mut RunHistory,
        watcher: &dyn Watcher,
        on_partial: &dyn Fn(&Findings),
    ) -> Result<Findings, Cancelled> {
        let task = Task { seed: Seed::new(self.plan.seed), watcher };
        match &self.target.continuous() {
            Some(outcome) => self.run_on(outcome, history, task, on_partial, |run, findings, _| {
                let outcome = run.experiment.outcome;
                findings.results.prognosis =
                    Prognosis::measure(outcome, findings.predictions.scores());
                on_partial(findings);
                Ok(())
            }),
            None => self.run_on(
                &self.target.labels,
                history,
                task,
                on_partial,
                |run, findings, held_out| run.complete_classes(findings, held_out, on_partial),
            ),
        }
    }

    /// The run of any kind of outcome. `complete` adds what only that kind has, and shows it.
    fn run_on<Y: Learnable + Regressand>(
        &self,
        outcome: &Y,
        history: &mut RunHistory,
        task: Task,
        on_partial: &dyn Fn(&Findings),
        complete: impl Fn(&Run<Y>, &mut Findings, &HeldOut<Y>) -> Result<(), Cancelled>,
    ) -> Result<Findings, Cancelled> {
        Stage::begin(outlook::FIRST_STAGE, 1, task.watcher);
        let design =
            Design { covariates: self.clinical_values.clone(), ..outcome.design().clone() };
        let outcome = &outcome.with_design(design);
        let (cohort, preparation) = (&self.dataset.cohort, self.plan.preparation);
        let profiles = self.prepared.profiles(cohort, preparation).clone();
        let profiles = profiles.with_candidates(self.candidates.features.clone());
        let experiment = Experiment { outcome, profiles: &profiles, samples: &self.target.samples };
        let run = Run { study: self, experiment, task };
        let watcher = &self.begin_first_fits(task.watcher);
        let mut findings = Run { task: Task { watcher, ..task }, ..run }.find_signature();
        task.watcher.check()?;
        on_partial(&findings);

        let held_out = run.validate(&mut findings, history)?;
        run.weigh_against_clinic(&mut findings, &held_out);
        run.compare_cohorts(&mut findings, &held_out)?;
        let Results { verdict, performance, .. } = &mut findings.results;
        verdict.conclude(performance.as_ref(), self.plan.permutations > 0);
        findings.results.fixed_signature = run.compare_fixed(&held_out.predictions);
        complete(&run, &mut findings, &held_out)?;
        drop(held_out);
        if self.plan.learning_curve {
            let curve = LearningCurve::run(
                experiment,
                &self.splitter().all(),
                &self.recipe,
                task.named("learning"),
            )?;
            findings.results.learning_curve = Some(curve);
            on_partial(&findings);
        }

        let checks = self.prepared.checks(cohort, preparation);
        findings.checks = Some(self.plan.review(checks, cohort).without_ordinary_names());
        run.reach_verdict(&mut findings.results, checks)?;
        findings.sketch =
            Some(Sketch::draw(cohort, experiment.samples, &outcome.design().patients));
        findings.complete = true;
        Ok(findings)
    }

    fn splitter(&self) -> Splitter<'_> {
        self.resampling.splitter(&self.target.labels, Seed::new(self.plan.seed).named("folds"))
    }

    /// Shares what has been worked out for the same dataset and preparation.
    pub fn sharing(self, prepared: Arc<Prepared>) -> Self {
        Self { prepared, ..self }
    }

    /// Tests on these splits in place of the plan's folds.
    pub fn with_splits(self, splits: Vec<Split>) -> Self {
        Self { resampling: Resampling::Given(splits), ..self }
    }
}
