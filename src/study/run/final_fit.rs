//! The fit on all samples: the signature that the user gets.

use super::Run;
use crate::cohort::Training;
use crate::enrich::{Enrichment, Signature};
use crate::methods::{Fit, Recipe};
use crate::papers::clustering::Atlas;
use crate::papers::{Details, PaperFindings};
use crate::pipeline::{FrozenSteps, Landmarks, Pipeline, Predictor};
use crate::resample::Resampling;
use crate::study::{
    Characteristics, DataSummary, Findings, MethodSummary, Results, Sample, Work, reference_genes,
    signature,
};
use crate::validate::{Learnable, fit_sized};

impl<Y: Learnable> Run<'_, Y> {
    pub(super) fn find_signature(&self) -> Findings {
        let Self { study, experiment, task } = *self;
        let (cohort, recipe, labels) = (&study.dataset.cohort, &study.recipe, &study.target.labels);
        experiment.on_all(|all| {
            let Fit { selection, predictor } =
                fit_sized(recipe, &all.training, task.named("signature"));
            let training = all.unadjusted.unwrap_or(&all.training).by_stratum();
            let sample = |(index, profile): (usize, &&[f32])| Sample {
                name: cohort.samples[study.target.samples[index]].clone(),
                class: labels.classes()[index],
                patient: labels.design.patients[index],
                values: selection.genes.iter().map(|&gene| profile[gene]).collect(),
            };
            let samples: Vec<_> = training.profiles().iter().enumerate().map(sample).collect();
            let (scale, level) = (experiment.profiles.scale(), experiment.profiles.level());
            let atlas =
                Atlas::build(&training, recipe, &selection, study.target.class_names(), task);
            let mut signature = signature::describe(&training, &selection.genes, &cohort.features);
            for (gene, weight) in signature.iter_mut().zip(predictor.score_weights()) {
                gene.highest_in = usize::from(weight > 0.0);
                gene.weight = Some(weight);
            }
            let mut results = Results {
                version: env!("CARGO_PKG_VERSION").into(),
                signature,
                resampling: Some(Resampling::LeaveCohortOut).filter(|it| *it == study.resampling),
                reference_genes: match study.target.is_binary() {
                    true => reference_genes::choose(&training, &predictor, &cohort.features),
                    false => vec![],
                },
                enrichment: self.explain(recipe, &training, &predictor),
                work: Work { candidates: selection.candidates, empty_folds: 0 },
                method: MethodSummary {
                    name: recipe.method.name.into(),
                    description: recipe.description(study.target.kind()),
                    classifier: recipe.model_name(study.target.kind()).into(),
                    collection: recipe.selector.collection().map(String::from),
                },
                data: DataSummary::summarise(
                    study.dataset,
                    &study.target,
                    &study.plan,
                    (scale, level),
                    &study.candidates,
                ),
                characteristics: Characteristics::tabulate(
                    cohort,
                    &study.target,
                    &study.membership,
                    &study.plan,
                ),
                plan: study.plan.clone(),
                paper: PaperFindings {
                    details: Details::of(&selection).clone(),
                    ..Default::default()
                },
                ..Results::default()
            };
            results.verdict.conclude(None, false);
            let steps = results.data.preparation.clone();
            let preparation = FrozenSteps {
                quantiles: all.quantile_reference().cloned(),
                ..FrozenSteps::learn(experiment.profiles, cohort, &study.target.samples, steps)
            };
            let genes =
                results.signature.iter().map(|it| (it.feature.clone(), it.class_means.clone()));
            let values = samples.iter().map(|sample| &sample.values[..]);
            let mut pipeline = Pipeline::new(genes, values, preparation, predictor);
            // Pairs keep no quantiles to prepare a new sample with, so after that step they have
            // nothing to compare it to.
            if !(study.plan.preparation.quantile && pipeline.predictor.model.is_rank_based()) {
                pipeline.landmarks =
                    Landmarks::fit(&all.training, &pipeline.predictor, &cohort.features);
            }
            let predictions = Y::stored(Default::default());
            Findings {
                complete: false,
                response: study.target.response.clone(),
                results,
                samples,
                predictions,
                pipeline,
                atlas,
                sketch: None,
                checks: None,
            }
        })
    }

    pub(super) fn explain(
        &self,
        recipe: &Recipe,
        training: &Training,
        predictor: &Predictor,
    ) -> Enrichment {
        let Self { study, task, .. } = *self;
        let scores: Vec<_> = training.profiles().iter().map(|p| predictor.scores(p)).collect();
        let guide = recipe.selector.collection();
        study.library.explain(
            training,
            &Signature { genes: &predictor.genes, scores: &scores, guide },
            task,
        )
    }
}
