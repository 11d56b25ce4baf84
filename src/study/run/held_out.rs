//! The held-out folds, and what is measured on them.

use super::Study;
use crate::cohort::Feature;
use crate::enrich::Meaning;
use crate::measure::{Performance, Prediction, Stability, selection_frequencies};
use crate::methods::Recipe;
use crate::progress::{Cancelled, Stage, Task};
use crate::stats::Seed;
use crate::study::{Findings, FrequentGene, LabelResult, MultiLabel, RunHistory};
use crate::validate::{Compared, Comparison, Entry, Experiment, HeldOut, Survival};

const FREQUENT_GENES: usize = 25;

impl Study<'_> {
    /// The held-out folds, of this recipe and of any that it is compared with.
    pub(super) fn validate(
        &self,
        findings: &mut Findings,
        experiment: Experiment,
        history: &mut RunHistory,
        task: Task,
    ) -> Result<(), Cancelled> {
        let steps = self.splits.len() * (1 + self.rivals.len());
        let stage = Stage::begin("Testing on held-out patients", steps, task.watcher);
        let hold_out = |recipe, clinical| {
            HeldOut::run(experiment, &self.splits, recipe, clinical, &stage, task.named("held out"))
        };
        let (results, signature) = (&mut findings.results, &findings.predictor.genes);

        let held_out = hold_out(&self.recipe, Some(&self.clinical))?;
        let Compared { performance, stability, .. } =
            self.enter(history, &self.recipe, &held_out, signature, &results.meaning);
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
        results.baselines = held_out.baselines(|predictions| self.measure(predictions));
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
        if let outcomes @ 2.. = self.target.labels.outcomes.len() {
            results.labels =
                LabelResult::each(&self.plan, &self.target, &findings.predictions, |own| {
                    self.measure(own)
                });
            results.multi_label = Some(MultiLabel::of(&held_out, outcomes));
        }

        for rival in &self.rivals {
            let (selection, meaning) = experiment.on_all(|all| {
                let fit = rival.fit_uncalibrated(&all.training, task.named("signature"));
                (fit.selection, self.explain(rival, &all.training, &fit.predictor, task))
            });
            let held_out = hold_out(rival, None)?;
            self.enter(history, rival, &held_out, &selection.genes, &meaning);
            results.work.candidates += selection.candidates + held_out.candidates();
        }
        let entries = history.comparable(&self.plan, &self.target);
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
        history: &mut RunHistory,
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
        history.record(&self.plan, &self.target, recipe.request(), entry);
        compared
    }

    fn feature(&self, gene: usize) -> Feature {
        self.dataset.cohort.features[gene].clone()
    }
}
