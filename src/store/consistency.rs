//! Whether the parts of a file fit together. Anyone can recompute a checksum, so every position
//! that scoring or a report will look up is checked here first.

use crate::classify::{Calibration, Model};
use crate::cohort::{OutcomeKind, Response};
use crate::measure::{Measure, Performance, Prediction};
use crate::model::LockedModel;
use crate::papers::Details;
use crate::pipeline::{Gene, Pipeline};
use crate::study::{Findings, LabelResult, Results};

/// An error names, in the plural, the part that does not fit.
type Consistent = Result<(), &'static str>;

fn all_hold<const N: usize>(rules: [(&'static str, bool); N]) -> Consistent {
    rules.into_iter().try_for_each(|(part, holds)| if holds { Ok(()) } else { Err(part) })
}

pub(super) fn of_model(model: &LockedModel) -> Consistent {
    let Pipeline { genes, clinical, preparation, predictor, .. } = &model.pipeline;
    let inputs = genes.len() + clinical.len();
    let (classes, outcomes) = (model.outcome().classes.len(), model.outcomes.len());
    let kind = model.kind();
    let needs_reference = !predictor.model.is_rank_based()
        && (preparation.level.needs_whole_profile(preparation.scale)
            || preparation.quantiles.is_some());
    let is_referenced =
        |gene: &Gene| preparation.reference.iter().any(|it| it.0 == gene.feature.id);
    let is_joint = matches!(predictor.model, Model::Together { .. } | Model::Apart { .. });
    let is_calibrated =
        |it: &Calibration| it.priors.len() == classes && it.priors.iter().all(|&prior| prior > 0.0);
    all_hold([
        ("classes", classes >= 2),
        ("outcomes", outcomes == 1 || model.outcomes.iter().all(|it| it.classes.len() == 2)),
        ("outcomes", (kind == OutcomeKind::Labels) == (outcomes > 1)),
        ("outcomes", predictor.calibrations().len() == outcomes || !kind.is_classes()),
        (
            "classifier's parameters",
            kind.is_classes() || classes == 2 && matches!(predictor.model, Model::Linear(_)),
        ),
        ("follow-up times", model.hazard().is_none() || model.outcome().follow_up.is_some()),
        ("genes", genes.iter().all(|gene| gene.class_means.len() == classes)),
        ("genes", predictor.scaling.len() == inputs),
        ("genes", predictor.scaling.iter().all(|it| it.deviation > 0.0)),
        ("reference genes", needs_reference != preparation.reference.is_empty()),
        ("reference genes", !needs_reference || genes.iter().all(is_referenced)),
        ("classifier's parameters", is_joint == (outcomes > 1)),
        ("classifier's parameters", predictor.model.has_shape(inputs, classes * outcomes)),
        (
            "thresholds",
            classes == 2 || predictor.calibrations().iter().all(|it| it.cutoff.is_none()),
        ),
        ("landmarks", model.pipeline.landmarks.is_consistent(genes.len())),
        ("priors", predictor.calibrations().iter().all(is_calibrated)),
        ("measures", measure_all(model.performance.iter(), &model.labels, kind, classes)),
    ])
}

fn measure_all<'a>(
    performances: impl Iterator<Item = &'a Performance>,
    labels: &'a [LabelResult],
    kind: OutcomeKind,
    classes: usize,
) -> bool {
    let of_labels = labels.iter().map(|label| &label.performance);
    let (measures, classes): (&[Measure], _) = match kind {
        OutcomeKind::Classes | OutcomeKind::Labels => {
            (&[Measure::BalancedAccuracy, Measure::Accuracy, Measure::Auc, Measure::Mcc], classes)
        }
        OutcomeKind::Survival => {
            (&[Measure::CIndex, Measure::UnoC, Measure::TimeAuc, Measure::Brier], 0)
        }
        OutcomeKind::Number => {
            (&[Measure::R2, Measure::Rmse, Measure::Mae, Measure::Spearman, Measure::Coverage], 0)
        }
    };
    performances
        .chain(of_labels)
        .all(|it| it.classes.len() == classes && it.measures.keys().eq(measures))
}

pub(super) fn of_findings(findings: &Findings) -> Consistent {
    let Findings { results, samples, predictions, pipeline, .. } = findings;
    let (classes, genes) = (results.data.classes().len(), results.signature.len());
    let outcomes = results.plan.question.outcome_names().len();
    let is_sound = |it: &Prediction| {
        it.sample < samples.len()
            && it.repeat < results.plan.repeats
            && it.fold < results.plan.folds.max(results.cohorts.len())
            && it.outcome < outcomes
            && it.call.truth.max(it.call.predicted) < classes
            && it.call.probabilities.len() == classes
    };
    let (kind, responses) = match &findings.response {
        None if outcomes > 1 => (OutcomeKind::Labels, samples.len()),
        None => (OutcomeKind::Classes, samples.len()),
        Some(Response::Times { times, .. }) => (OutcomeKind::Survival, times.len()),
        Some(Response::Numbers(numbers)) => (OutcomeKind::Number, numbers.len()),
    };
    all_hold([
        ("outcomes", results.data.outcomes.len() == outcomes),
        ("outcomes", kind == results.data.kind && kind == LockedModel::lock(findings).kind()),
        ("samples", responses == samples.len() && responses > 0),
        ("predictions", predictions.scores().iter().all(|it| it.sample < samples.len())),
        ("hazard ratios", results.prognosis.is_none() || kind == OutcomeKind::Survival),
        ("genes", pipeline.genes.len() == genes),
        ("genes", results.signature.iter().all(|gene| gene.class_means.len() == classes)),
        ("genes", results.signature.iter().all(|gene| gene.highest_in < classes)),
        ("samples", samples.iter().all(|it| it.class < classes && it.values.len() == genes)),
        ("predictions", predictions.classes().iter().all(is_sound)),
    ])?;
    of_model(&LockedModel::lock(findings))?;
    of_views(results)
}

fn of_views(results: &Results) -> Consistent {
    let (comparison, published) = (&results.comparison, &results.paper.published);
    let classes = results.data.classes().len();
    let baselines = results.baselines.iter().map(|it| &it.performance);
    let compared = comparison.iter().flat_map(|it| &it.methods).map(|it| &it.performance);
    let strategies =
        results.paper.strategies.iter().chain(published.iter().flat_map(|it| &it.strategies));
    let mut shares = strategies.flat_map(|it| &it.strategies).flat_map(|it| &it.genes);
    let mut gene_sets = results.enrichment.collections.iter().flat_map(|it| &it.gsea.rows);
    let mut details = published.iter().map(|it| &it.search).chain([&results.paper.details]);
    all_hold([
        ("measures", measure_all(baselines.chain(compared), &[], results.data.kind, classes)),
        ("panel sizes", results.panel_sizes.iter().all(|it| it.performance.measures.len() == 1)),
        ("thresholds", classes == 2 || results.cutoff.is_none()),
        ("compared methods", comparison.iter().all(|it| it.winner < it.methods.len())),
        ("strategies", shares.all(|gene| gene.highest_in < classes)),
        ("gene sets", gene_sets.all(|set| set.class < classes)),
        ("survival curves", results.survival.iter().all(|it| it.curves.len() == classes)),
        ("method's details", details.all(|details| fits(details, results))),
    ])
}

fn fits(details: &Details, results: &Results) -> bool {
    let (classes, genes) = (results.data.classes().len(), results.signature.len());
    match details {
        Details::None | Details::Pathways(_) | Details::Clusters(_) => true,
        Details::Irda(irda) => irda.subsets.iter().all(|subset| {
            !subset.is_empty() && subset.iter().flat_map(|gene| gene.place).all(|at| at < genes)
        }),
        Details::Subsets(best) => !best.subsets.is_empty(),
        Details::Tree(tree) => {
            tree.last < classes
                && tree.nodes.iter().all(|it| it.class < classes && !it.best.subsets.is_empty())
        }
        Details::Cfs(cfs) => {
            let outcomes = results.data.outcomes.len();
            let labels = if outcomes == 1 { classes } else { outcomes };
            cfs.correlations.iter().all(|row| row.len() == labels)
                && cfs.pathways.iter().all(|pathway| pathway.holds.len() == genes)
        }
    }
}
