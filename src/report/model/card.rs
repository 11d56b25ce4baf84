//! What a model is, for someone who has its file and nothing else.

use super::{local, several};
use crate::cohort::OutcomeKind;
use crate::model::LockedModel;
use crate::report::number::{counted, listed, significant};
use crate::report::performance::headline_figures;
use crate::report::shared::{gene_labels, outcomes_in_words, pairs};
use crate::report::terms::HELD_OUT;
use crate::report::{Block, Cell, Document, Section, Table, Text, Tone, Verdict};
use crate::stats::summary::argmax;
use crate::text;
use crate::validate::Standing;

pub fn model_document(model: &LockedModel) -> Document {
    let patients: Vec<String> = model
        .outcome()
        .classes
        .iter()
        .map(|class| format!("{} “{}”", class.samples, class.name))
        .collect();
    let paragraphs = [
        Some(text![
            format!(
                "It predicts {} from {}: ",
                subject(model),
                counted(model.pipeline.genes.len(), "gene")
            ),
            Text::strong(listed(&labels(model), 12)),
            ".",
            match model.performance {
                None => Some(format!(" {}", model.method.description)),
                _ if model.has_several_outcomes() || model.kind() == OutcomeKind::Number => None,
                _ => Some(format!(" Its training samples were {}.", listed(&patients, 8))),
            },
        ]),
        local::provenance(model),
        Some(requirement(model).into()),
        doubt(model),
    ];
    let tone = if doubt(model).is_some() { Tone::Caution } else { Tone::Neutral };
    Document {
        summary: None,
        title: format!("Model for {}", subject(model)),
        verdict: Verdict {
            tone,
            headline: format!(
                "The {}model is ready",
                if model.local.is_some() { "calibrated " } else { "" }
            ),
            paragraphs: paragraphs.into_iter().flatten().collect(),
        },
        sections: vec![section(model)],
    }
}

pub(super) fn subject(model: &LockedModel) -> String {
    outcomes_in_words(&model.outcomes.iter().map(|it| it.name.as_str()).collect::<Vec<_>>())
}

pub(in crate::report) fn labels(model: &LockedModel) -> Vec<String> {
    gene_labels(model.pipeline.genes.iter().map(|gene| &gene.feature))
}

/// A reason to distrust every call of this model.
pub(in crate::report) fn doubt(model: &LockedModel) -> Option<Text> {
    let standing = model.verdict.standing;
    if standing.is_negative() {
        Some(Text::strong(
            "The analysis that made this model found no reliable signal, so its calls may be no better than guesses.",
        ))
    } else if standing == Standing::Confounded {
        let headline = &model.verdict.headline;
        Some(Text::strong(format!("The analysis that made this model warned: {headline}.")))
    } else if model.classifier().is_rank_based() && model.was_trained_on_z_scores() {
        Some(Text::strong(
            "This model was trained on standardised genes, so its pairs hold only for values that were standardised in the same way.",
        ))
    } else {
        local::doubt(model)
    }
}

fn requirement(model: &LockedModel) -> String {
    let frozen = &model.pipeline.preparation;
    let whose = if model.local.is_some() {
        "this laboratory's scale"
    } else {
        "the scale of the training data"
    };
    let mut variables: Vec<&String> = model.pipeline.clinical.iter().map(|it| &it.column).collect();
    variables.dedup();
    if !variables.is_empty() {
        format!(
            "It needs the values on {whose}, {}, and a sample table with {}.",
            frozen.scale.name(),
            listed(&variables, 12)
        )
    } else if model.classifier().is_rank_based() {
        "It needs only these genes, on any scale on which a higher value means more expression."
            .into()
    } else if model.local.is_none()
        && model.pipeline.predictor.is_ratio()
        && !model.pipeline.needs_whole_profile()
    {
        "It needs only these genes, since its score is a ratio of them. Another platform or scale needs local calibration.".into()
    } else if !model.pipeline.needs_whole_profile() {
        format!("It needs only these genes, on {whose}: {}.", frozen.scale.name())
    } else {
        format!("It needs each sample's whole profile, on {whose}: {}.", frozen.scale.name())
    }
}

pub(super) fn section(model: &LockedModel) -> Section {
    let explanation = format!(
        "{} with {}, made by fewgenes {}. Its fingerprint is {}.",
        model.method.name,
        model.method.classifier,
        model.made_by,
        model.fingerprint(),
    );
    let held_out = model.performance.iter().filter(|_| !model.has_several_outcomes()).flat_map(
        |performance| {
            [
                text![HELD_OUT.capitalised(), " performance in the training cohort:"].into(),
                Block::from(headline_figures(&model.class_names(), performance)),
            ]
        },
    );
    Section::folded("model", "The model", explanation)
        .with_all(model.warning().map(|warning| Block::notice(Tone::Caution, warning)))
        .with_all(local::provenance(model))
        .with_all(held_out)
        .with_all(several::held_out(model))
        .with(Text::from(model.decision().rule))
        .with(genes(model))
        .with_all(pairs(model.classifier(), &labels(model), &model.class_names()))
}

fn genes(model: &LockedModel) -> Table {
    let classes = model.class_names();
    let rows = model.pipeline.genes.iter().zip(&model.pipeline.predictor.scaling).map(
        |(gene, scaling)| {
            let mut row = vec![
                Cell::text(Text::strong(gene.feature.name())),
                Cell::text(
                    gene.feature
                        .symbol
                        .as_ref()
                        .filter(|&symbol| *symbol != gene.feature.id)
                        .map(|_| &gene.feature.id),
                ),
                Cell::text(
                    (!model.has_several_outcomes() && model.kind().is_classes())
                        .then(|| classes[argmax(&gene.class_means)]),
                ),
            ];
            row.extend(
                [gene.least, scaling.mean, gene.greatest]
                    .map(|value| Cell::number(value.into(), significant)),
            );
            row
        },
    );
    Table::new(
        "model-genes",
        "Its genes",
        ["Gene", "Identifier", "Highest in", "Least", "Mean", "Greatest"],
        rows,
    )
    .caption(if model.local.is_some() {
        "Prepared values, as expected in this laboratory."
    } else {
        "Prepared values in the training samples."
    })
    .without_empty_columns()
}
