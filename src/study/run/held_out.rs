//! The held-out folds, and what is measured on them.

use super::Run;
use crate::cohort::Feature;
use crate::enrich::Enrichment;
use crate::measure::{
    Merits, Performance, Prediction, RiskAccuracy, Stability, selection_frequencies,
};
use crate::methods::Recipe;
use crate::progress::{Cancelled, Stage};
use crate::study::{Findings, FrequentGene, RunHistory};
use crate::validate::{Baseline, Compared, Comparison, Entry, HeldOut, Learnable, Role};

const FREQUENT_GENES: usize = 25;

impl<Y: Learnable> Run<'_, Y> {
    /// Runs the held-out folds of this recipe, and of any that it is compared with.
    pub(super) fn validate(
        &self,
        findings: &mut Findings,
        history: &mut RunHistory,
    ) -> Result<HeldOut<Y>, Cancelled> {
        let Self { study, experiment, task } = *self;
        let hold_out = |recipe, role, stage: &str, outlook| {
            let stage =
                Stage::foreseen(stage, study.splitter().count_splits(), outlook, task.watcher);
            HeldOut::run(experiment, study.splitter(), recipe, role, &stage, task.named("held out"))
        };
        let (results, signature) = (&mut findings.results, &findings.pipeline.predictor.genes);
        let outcome = experiment.outcome;

        let outlook = Some(study.held_out_outlook());
        let held_out =
            hold_out(&study.recipe, Role::Main, "Testing on held-out patients", outlook)?;
        let Compared { performance, stability, .. } =
            self.enter(history, &study.recipe, &held_out, signature, &results.enrichment);
        (results.performance, results.stability) = (Some(performance), Some(stability));
        let frequencies = selection_frequencies(&held_out.lists());
        for (described, gene) in results.signature.iter_mut().zip(signature) {
            let chosen = frequencies.iter().find(|(other, _)| other == gene);
            described.frequency = Some(chosen.map_or(0.0, |&(_, share)| share));
        }
        let frequent = |&(gene, frequency): &(usize, f64)| FrequentGene {
            feature: self.feature(gene),
            frequency,
            in_signature: signature.contains(&gene),
        };
        results.frequent_genes = frequencies.iter().take(FREQUENT_GENES).map(frequent).collect();
        let baseline = |(kind, performance)| Baseline { kind, performance };
        let measured = held_out.measure_baselines(|predictions| self.measure(outcome, predictions));
        results.baselines = measured.into_iter().map(baseline).collect();
        results.panel_sizes = held_out.panel_sizes(outcome);
        results.work.candidates += held_out.candidates();
        results.work.empty_folds = held_out.lists().iter().filter(|list| list.is_empty()).count();
        let predictions = &held_out.predictions;
        results.subgroups = self.subgroups(predictions);
        findings.predictions = Y::stored(predictions.clone());
        if study.target.is_binary() {
            let (patients, share) = (&outcome.design().patients, results.data.weighted_share);
            results.probabilities =
                RiskAccuracy::measure(findings.predictions.classes(), patients, share);
        }

        for rival in &study.rivals {
            let stage = format!("Comparing with {}", rival.method.name);
            Stage::begin(&stage, 1, task.watcher);
            let (selection, enrichment) = experiment.on_all(|all| {
                let fit = Y::fit_uncalibrated(rival, &all.training, task.named("signature"));
                (fit.selection, self.explain(rival, &all.training.by_stratum(), &fit.predictor))
            });
            let held_out = hold_out(rival, Role::Rival, &stage, None)?;
            self.enter(history, rival, &held_out, &selection.genes, &enrichment);
            results.work.candidates += selection.candidates + held_out.candidates();
        }
        let entries = history.comparable(&study.plan, &study.target);
        let compare = || Comparison::run(&entries, outcome, task.seed.named("comparison"));
        results.comparison = (entries.len() > 1).then(compare);
        Ok(held_out)
    }

    pub(super) fn measure(&self, outcome: &Y, predictions: &[Prediction<Y::Call>]) -> Performance {
        Performance::within_cohorts(predictions, outcome, self.task.seed.named("intervals"))
    }

    /// Measures a recipe's held-out run, and records it for comparison.
    fn enter(
        &self,
        history: &mut RunHistory,
        recipe: &Recipe,
        held_out: &HeldOut<Y>,
        signature: &[usize],
        enrichment: &Enrichment,
    ) -> Compared {
        let Self { study, experiment, .. } = *self;
        let (outcome, predictions) = (experiment.outcome, &held_out.predictions);
        let compared = Compared {
            name: format!("{} with {}", recipe.method.name, recipe.model_name(study.target.kind())),
            performance: self.measure(outcome, predictions),
            stability: Stability::of(&held_out.lists(), study.candidates.features.len()),
            signature: signature.iter().map(|&gene| self.feature(gene)).collect(),
            enriched: enrichment.counts(),
        };
        let entry = Entry { compared: compared.clone(), merits: Merits::of(outcome, predictions) };
        history.record(&study.plan, &study.target, recipe, entry);
        compared
    }

    fn feature(&self, gene: usize) -> Feature {
        self.study.dataset.cohort.features[gene].clone()
    }
}
