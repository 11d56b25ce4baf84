//! The fit on all samples: the signature that the user gets.

use super::Study;
use crate::cohort::Training;
use crate::enrich::{Meaning, Signature};
use crate::methods::cluster::Atlas;
use crate::methods::{Fit, Predictor, Recipe};
use crate::progress::Task;
use crate::study::{DataSummary, Findings, MethodSummary, Results, Sample, Work, signature};
use crate::validate::{Experiment, Verdict};

impl Study<'_> {
    pub(super) fn find_signature(&self, experiment: Experiment, task: Task) -> Findings {
        let (cohort, recipe, labels) = (&self.dataset.cohort, &self.recipe, &self.target.labels);
        experiment.on_all(|all| {
            let Fit { selection, predictor } = recipe.fit(&all.training, task.named("signature"));
            let sample = |(index, profile): (usize, &&[f32])| Sample {
                name: cohort.samples[self.target.samples[index]].clone(),
                class: labels.classes()[index],
                patient: labels.design.patients[index],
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
                baselines: vec![],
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
                    description: recipe.selector.describe(recipe),
                    classifier: recipe.classifier_name().into(),
                    collection: recipe.selector.collection().map(String::from),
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
                checks: None,
            }
        })
    }

    pub(super) fn explain(
        &self,
        recipe: &Recipe,
        training: &Training,
        predictor: &Predictor,
        task: Task,
    ) -> Meaning {
        let scores: Vec<_> = training.profiles().iter().map(|p| predictor.scores(p)).collect();
        let guide = recipe.selector.collection();
        self.library.explain(
            training,
            &Signature { genes: &predictor.genes, scores: &scores, guide },
            task,
        )
    }
}
