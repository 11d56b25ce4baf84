//! What every kind of model says of new samples: the document and the table, less each kind's own parts.

use super::{card, classes, continuous, contributions, local, several};
use crate::cohort::OutcomeKind;
use crate::measure::Performance;
use crate::model::{Flag, LockedModel, Scored, ScoredSample};
use crate::report::number::{counted, listed};
use crate::report::performance::{beside, overall};
use crate::report::shared::{files, titled_list};
use crate::report::{Block, Columns, Document, Records, Section, Table, Text, Tone, Verdict};
use crate::text;

/// A kind of outcome's part of the document.
pub(super) struct Part<'a> {
    /// The headline and the paragraph on the calls. A validation has a headline of its own.
    pub summary: (String, Text),
    /// The paragraphs on how the calls agree with the true outcomes.
    pub validation: Vec<Text>,
    /// A headline that overrules the measures.
    pub objection: Option<String>,
    /// If the model could be measured: how it did, the main figures of that, and the others.
    pub measured: Option<(&'a Performance, Vec<Block>, Vec<Block>)>,
    /// The sections that end with the calls.
    pub calls: Vec<Section>,
}

pub fn scored_document(model: &LockedModel, scored: &Scored) -> Document {
    let part = match model.kind() {
        OutcomeKind::Labels => return several::document(model, scored),
        OutcomeKind::Classes => classes::part(model, scored),
        OutcomeKind::Survival | OutcomeKind::Number => continuous::part(model, scored),
    };
    let verdict = verdict(model, scored, &part);
    let mut sections = part.calls;
    sections.push(contributions::section(model, scored));
    if let Some((performance, overview, details)) = part.measured {
        sections.insert(0, against_training(model, performance, overview));
        let measures = Section::folded("external-measures", "All measures", "In the new samples.");
        sections.push(measures.with_all(details));
    }
    sections.extend([card::section(model), reading(model, scored)]);
    Document::new(format!("Predictions of {}", card::subject(model)), verdict, sections)
}

/// One row for each sample: its prediction, its outcome if known, its flags and each gene's part.
pub fn scored_tsv(model: &LockedModel, scored: &Scored) -> String {
    let genes = card::labels(model);
    let mut records = Records::<usize>::default();
    records.column("sample", |it| Some(&scored.samples[it].name));
    match model.kind() {
        OutcomeKind::Labels => return several::table(model, scored),
        OutcomeKind::Classes => classes::columns(model, scored, &mut records),
        OutcomeKind::Survival | OutcomeKind::Number => {
            continuous::columns(model, scored, &mut records)
        }
    }
    records.column("flags", |it| Some(flags(model, &scored.samples[it], &genes)));
    for (gene, name) in genes.iter().enumerate() {
        let contribution = move |it| scored.call(it)?.contributions.get(gene);
        records.column(format!("contribution_{name}"), contribution);
    }
    records.tsv(0..scored.samples.len())
}

/// Each sample's name and flags, with the columns that `calls` adds between them.
pub(super) fn each_sample(
    model: &LockedModel,
    scored: &Scored,
    calls: impl FnOnce(Columns<usize>) -> Columns<usize>,
) -> Table {
    let (samples, genes) = (&scored.samples, card::labels(model));
    calls(Table::over(0..samples.len()).column("Sample", |it| &samples[it].name))
        .column("Flags", |it| flags(model, &samples[it], &genes))
        .table("predictions", "Each sample")
        .without_empty_columns()
}

pub(super) fn flags(model: &LockedModel, sample: &ScoredSample, genes: &[String]) -> String {
    let names =
        |places: &[usize]| listed(&places.iter().map(|&gene| &genes[gene]).collect::<Vec<_>>(), 5);
    let words = |flag: &Flag| match flag {
        Flag::Missing(genes) => format!("No value for {}.", names(genes)),
        Flag::FarOutside(genes) => format!("Far outside the training range: {}.", names(genes)),
        Flag::NoClinicalValue(column) => format!("No value for “{column}”."),
        Flag::Unlike => "Unlike any training sample.".into(),
        Flag::TooFewValues => "Not scored: most of the genes have no value.".into(),
        Flag::Refused(message) => format!("Not scored: {message}"),
        Flag::Blank => "Not scored: all its values are the same.".into(),
        Flag::Foreign(evidence) if !model.can_be_calibrated() => {
            format!("Foreign, so the prediction may not hold: {evidence}.")
        }
        Flag::OtherScale(evidence) if !model.can_be_calibrated() => {
            format!("Not scored: {evidence}.")
        }
        Flag::Foreign(evidence) => {
            format!("Foreign, so the call needs local calibration: {evidence}.")
        }
        Flag::OtherScale(evidence) => {
            format!("Not scored without local calibration: {evidence}.")
        }
    };
    sample.flags.iter().map(words).collect::<Vec<_>>().join(" ")
}

pub(super) fn flagged(scored: &Scored) -> Option<Text> {
    // Where most are foreign, that has a paragraph of its own.
    let is_untold = |flag: &Flag| flag.foreign().is_none() || !scored.is_largely_foreign();
    let count = scored.samples.iter().filter(|sample| sample.flags.iter().any(is_untold)).count();
    (count > 0).then(|| {
        text![
            Text::strong(format!("{} flagged", counted(count, "sample"))),
            " as incomplete or unlike the training samples; see the table."
        ]
    })
}

fn verdict(model: &LockedModel, scored: &Scored, part: &Part) -> Verdict {
    let noun = if model.kind().is_classes() { "call" } else { "prediction" };
    let flagged = match &scored.samples[..] {
        [sample] if sample.flags.iter().any(|flag| flag.foreign().is_none()) => Some(text![
            Text::strong(format!("Treat this {noun} with caution. ")),
            flags(model, sample, &card::labels(model))
        ]),
        _ => flagged(scored),
    };
    let cautions = [card::doubt(model), local::foreign(model, scored), flagged];
    let unless_doubted =
        |tone| if cautions.iter().any(Option::is_some) { Tone::Caution } else { tone };
    let (headline, summary) = part.summary.clone();
    let beats_chance = part.measured.as_ref().map(|it| it.0.beats_chance());
    let (tone, headline) = match (part.objection.clone(), beats_chance) {
        _ if scored.seen_in_training => {
            (Tone::Caution, "These are the training patients, so this is no validation".into())
        }
        (Some(objection), _) => (Tone::Caution, objection),
        (_, Some(true)) => {
            (unless_doubted(Tone::Good), "The model beats guessing in these samples".into())
        }
        (_, Some(false)) => (
            Tone::Caution,
            format!("The {noun}s are not clearly better than guessing in these samples"),
        ),
        (_, None) => (unless_doubted(Tone::Neutral), headline),
    };
    let mut paragraphs = part.validation.clone();
    paragraphs.extend(scored.follow_up().map(|account| account.sentences().join(" ").into()));
    paragraphs.push(summary);
    paragraphs.extend(cautions.into_iter().flatten());
    Verdict { tone, headline: local::headline(model, scored, headline), paragraphs }
}

fn against_training(
    model: &LockedModel,
    performance: &Performance,
    figures: Vec<Block>,
) -> Section {
    let mut rows = vec![("These samples".to_owned(), performance)];
    rows.extend(model.performance.iter().map(|it| ("Training cohort, held out".into(), it)));
    let advice = model.kind().is_classes().then_some(" If it fell while the AUC held, the genes still rank the samples well, but a shift between the cohorts has moved the threshold.");
    let caption = text![performance.headline().0.with_its_interval(), ".", advice];
    let explanation = "The model was locked before it saw these samples. They test it only if none of their patients was in the training cohort.";
    Section::open("external", "External validation", explanation)
        .with_all(figures)
        .with(beside(&rows, "against-training", "Against the training cohort", caption))
        .with(overall(&rows))
}

pub(super) fn reading(model: &LockedModel, scored: &Scored) -> Section {
    let genes = model.pipeline.genes.iter().map(|gene| &gene.feature).zip(&scored.matched);
    let matches = Table::over(genes.filter(|(gene, ids)| ids[..] != [gene.id.as_str()]))
        .column("Gene", |(gene, _)| gene.name())
        .column("In the model", |(gene, _)| &gene.id)
        .column("In the file", |(_, ids)| ids.join(", "))
        .table("matches", "Genes found under another identifier");
    Section::folded("reading", "The files and every repair", "How the new samples were read.")
        .with_all(titled_list("Guesses and repairs", &scored.notes))
        .with_all(matches.unless_empty())
        .with(files(&scored.files))
}
