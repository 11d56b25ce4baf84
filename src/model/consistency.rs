//! Whether the parts of a file fit together. Anyone can recompute a checksum, so every position
//! that scoring or a report will look up is checked here first.

use super::{Gene, LockedModel};
use crate::classify::{Calibration, Model};
use crate::measure::{Performance, Prediction};
use crate::methods::Details;
use crate::study::{Findings, LabelResult, Results};

/// An error names, in the plural, the part that does not fit.
type Verdict = Result<(), &'static str>;

fn all_hold<const N: usize>(rules: [(&'static str, bool); N]) -> Verdict {
    rules.into_iter().try_for_each(|(part, holds)| if holds { Ok(()) } else { Err(part) })
}

pub(super) fn of_model(model: &LockedModel) -> Verdict {
    let (classes, outcomes) = (model.outcome.classes.len(), model.outcomes().count());
    let frozen = &model.preparation;
    let needs_reference = !model.classifier.is_rank_based()
        && (frozen.scale.needs_whole_profile() || frozen.quantiles.is_some());
    let is_referenced = |gene: &Gene| frozen.reference.iter().any(|it| it.0 == gene.feature.id);
    let is_described =
        |gene: &Gene| gene.class_means.len() == classes && gene.scaling.deviation > 0.0;
    let is_joint = matches!(model.classifier, Model::Together { .. } | Model::Apart { .. });
    let is_calibrated =
        |it: &Calibration| it.priors.len() == classes && it.priors.iter().all(|&prior| prior > 0.0);
    let mut further = model.further.iter();
    all_hold([
        ("classes", classes >= 2),
        ("outcomes", further.all(|(it, _)| [classes, it.classes.len()] == [2; 2])),
        ("genes", model.genes.iter().all(is_described)),
        ("reference genes", needs_reference != frozen.reference.is_empty()),
        ("reference genes", !needs_reference || model.genes.iter().all(is_referenced)),
        ("classifier's parameters", is_joint == (outcomes > 1)),
        (
            "classifier's parameters",
            model.classifier.has_shape(model.genes.len(), classes * outcomes),
        ),
        ("priors", model.predictor().calibrations().all(is_calibrated)),
        ("measures", measure_all(model.performance.iter(), &model.labels, classes)),
    ])
}

fn measure_all<'a>(
    performances: impl Iterator<Item = &'a Performance>,
    labels: &'a [LabelResult],
    classes: usize,
) -> bool {
    let of_labels = labels.iter().map(|label| &label.performance);
    performances.chain(of_labels).all(|performance| performance.classes.len() == classes)
}

pub(super) fn of_findings(findings: &Findings) -> Verdict {
    let Findings { results, samples, predictions, predictor, .. } = findings;
    let (classes, genes) = (results.data.classes.len(), results.signature.len());
    let further = results.plan.question.further.len();
    let is_sound = |it: &Prediction| {
        it.sample < samples.len()
            && it.repeat < results.plan.repeats
            && it.fold < results.plan.folds
            && it.outcome <= further
            && it.truth.max(it.predicted) < classes
            && it.probabilities.len() == classes
    };
    all_hold([
        ("outcomes", [results.data.further.len(), predictor.further.len()] == [further; 2]),
        ("genes", predictor.scaling.len() == genes),
        ("genes", results.signature.iter().all(|gene| gene.class_means.len() == classes)),
        ("genes", results.signature.iter().all(|gene| gene.highest_in < classes)),
        ("priors", predictor.calibration.priors.len() == classes),
        ("samples", samples.iter().all(|it| it.class < classes && it.values.len() == genes)),
        ("predictions", predictions.iter().all(is_sound)),
    ])?;
    of_model(&LockedModel::of(findings))?;
    of_views(results)
}

fn of_views(results: &Results) -> Verdict {
    let Results { comparison, published, .. } = results;
    let classes = results.data.classes.len();
    let baselines = results.baselines.iter().map(|it| &it.performance);
    let compared = comparison.iter().flat_map(|it| &it.methods).map(|it| &it.performance);
    let strategies =
        results.strategies.iter().chain(published.iter().flat_map(|it| &it.strategies));
    let mut shares = strategies.flat_map(|it| &it.strategies).flat_map(|it| &it.genes);
    let mut gene_sets = results.meaning.collections.iter().flat_map(|it| &it.gsea.rows);
    let mut details = published.iter().map(|it| &it.search).chain([&results.details]);
    all_hold([
        ("measures", measure_all(baselines.chain(compared), &[], classes)),
        ("compared methods", comparison.iter().all(|it| it.winner < it.methods.len())),
        ("strategies", shares.all(|gene| gene.highest_in < classes)),
        ("gene sets", gene_sets.all(|set| set.class < classes)),
        ("survival curves", results.survival.iter().all(|it| it.curves.len() == classes)),
        ("method's details", details.all(|details| fits(details, results))),
    ])
}

fn fits(details: &Details, results: &Results) -> bool {
    let (classes, genes) = (results.data.classes.len(), results.signature.len());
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
            let further = results.data.further.len();
            let labels = if further == 0 { classes } else { further + 1 };
            cfs.correlations.iter().all(|row| row.len() == labels)
                && cfs.pathways.iter().all(|pathway| pathway.holds.len() == genes)
        }
    }
}
