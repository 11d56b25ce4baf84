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
    let samples = Vec::from_iter(model.outcome().classes.iter().map(|class| class.samples));
    let paragraphs = [
        Some(text![
            format!(
                "It predicts {} from {}: ",
                subject(model),
                counted(model.pipeline.genes.len(), "gene")
            ),
            Text::strong(listed(&labels(model), 12)),
            ".",
            match model.kind() {
                _ if model.performance.is_none() => Some(format!(" {}", model.method.description)),
                OutcomeKind::Labels | OutcomeKind::Number => None,
                _ => Some(format!(" Its training samples were {}.", tally(model, &samples))),
            },
        ]),
        local::provenance(model),
        Some(requirement(model).into()),
        doubt(model),
    ];
    let tone = if doubt(model).is_some() { Tone::Caution } else { Tone::Neutral };
    let calibrated = if model.local.is_some() { "calibrated " } else { "" };
    let verdict = Verdict::new(tone, format!("The {calibrated}model is ready"), paragraphs);
    Document::new(format!("Model for {}", subject(model)), verdict, vec![section(model)])
}

/// A count for each class, as in `12 “no” and 9 “yes”`.
pub(in crate::report) fn tally(model: &LockedModel, counts: &[usize]) -> String {
    let each = counts.iter().zip(model.class_names());
    listed(&Vec::from_iter(each.map(|(count, name)| format!("{count} “{name}”"))), 8)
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
    let held_out = match &model.performance {
        Some(performance) if model.kind() != OutcomeKind::Labels => vec![
            text![HELD_OUT.capitalised(), " performance in the training cohort:"].into(),
            headline_figures(&model.class_names(), performance).into(),
        ],
        _ => Vec::from_iter(several::held_out(model).map(Block::from)),
    };
    Section::folded("model", "The model", explanation)
        .with_all(model.warning().map(|warning| Block::notice(Tone::Caution, warning)))
        .with_all(local::provenance(model))
        .with_all(held_out)
        .with(Text::from(model.decision().rule))
        .with(genes(model))
        .with_all(pairs(model.classifier(), &labels(model), &model.class_names()))
}

fn genes(model: &LockedModel) -> Table {
    let (classes, has_classes) = (model.class_names(), model.kind() == OutcomeKind::Classes);
    let value = |value: f32| Cell::number(value.into(), significant);
    Table::over(model.pipeline.genes.iter().zip(&model.pipeline.predictor.scaling))
        .genes(|(gene, _)| &gene.feature)
        .column("Highest in", |(gene, _)| has_classes.then(|| classes[argmax(&gene.class_means)]))
        .column("Least", |(gene, _)| value(gene.least))
        .column("Mean", |(_, scaling)| value(scaling.mean))
        .column("Greatest", |(gene, _)| value(gene.greatest))
        .table("model-genes", "Its genes")
        .caption(if model.local.is_some() {
            "Prepared values, as expected in this laboratory."
        } else {
            "Prepared values in the training samples."
        })
        .without_empty_columns()
}
