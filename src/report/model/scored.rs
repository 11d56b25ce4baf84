//! What every kind of model says of new samples: the document and the table, less each kind's own parts.

use super::{card, classes, continuous, contributions, local, several};
use crate::cohort::OutcomeKind;
use crate::measure::Performance;
use crate::model::{Flag, LockedModel, Scored, ScoredSample};
use crate::report::number::{counted, listed};
use crate::report::performance::{beside, overall};
use crate::report::shared::{files, titled_list};
use crate::report::{
    Block, Cell, Document, Section, Table, Text, Tone, Verdict, spreadsheet_text, tsv,
};
use crate::text;

/// A kind of outcome's part of the verdict.
pub(super) struct Wording {
    /// Stands unless a validation has one of its own.
    pub headline: String,
    pub summary: Text,
    /// The paragraphs on how the calls agree with the true outcomes.
    pub validation: Vec<Text>,
    /// A headline that overrules the measures.
    pub objection: Option<String>,
    /// None unless the model could be measured.
    pub beats_chance: Option<bool>,
}

/// Its part of the sections.
pub(super) struct Sections {
    pub external: Vec<Section>,
    pub calls: Section,
    pub measures: Option<Vec<Block>>,
}

/// Its part of the table. A row may end early, where a sample has no call.
pub(super) struct Columns {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub fn scored_document(model: &LockedModel, scored: &Scored) -> Document {
    let (wording, Sections { external: mut sections, calls, measures }) = match model.kind() {
        _ if model.has_several_outcomes() => return several::document(model, scored),
        OutcomeKind::Classes => classes::sections(model, scored),
        OutcomeKind::Survival | OutcomeKind::Number => continuous::sections(model, scored),
    };
    sections.extend([calls, contributions::section(model, scored)]);
    sections.extend(measures.map(|blocks| {
        Section::folded("external-measures", "All measures", "In the new samples.").with_all(blocks)
    }));
    sections.extend([card::section(model), reading(model, scored)]);
    let title = format!("Predictions of “{}”", model.outcome().name);
    Document { summary: None, title, verdict: verdict(model, scored, wording), sections }
}

/// One row for each sample: its prediction, its outcome if known, its flags and each gene's part.
pub fn scored_tsv(model: &LockedModel, scored: &Scored) -> String {
    let Columns { mut header, rows } = match model.kind() {
        _ if model.has_several_outcomes() => return several::table(model, scored),
        OutcomeKind::Classes => classes::columns(model, scored),
        OutcomeKind::Survival | OutcomeKind::Number => continuous::columns(model, scored),
    };
    let (genes, own) = (card::labels(model), header.len());
    header.insert(0, "sample".into());
    header.push("flags".into());
    header.extend(genes.iter().map(|gene| format!("contribution_{gene}")));
    let width = header.len();
    let rows = scored.samples.iter().zip(rows).map(|(sample, mut row)| {
        row.resize(own, String::new());
        row.insert(0, spreadsheet_text(&sample.name).into());
        row.push(flags(model, sample, &genes));
        row.extend(sample.calls.iter().flat_map(|call| &call.contributions).map(f64::to_string));
        row.resize(width, String::new());
        row
    });
    tsv(std::iter::once(header).chain(rows))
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

fn verdict(model: &LockedModel, scored: &Scored, wording: Wording) -> Verdict {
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
    let (tone, headline) = match (wording.objection, wording.beats_chance) {
        _ if scored.seen_in_training() => {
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
        (_, None) => (unless_doubted(Tone::Neutral), wording.headline),
    };
    let mut paragraphs = wording.validation;
    paragraphs.extend(scored.follow_up().map(|account| account.sentences().join(" ").into()));
    paragraphs.push(wording.summary);
    paragraphs.extend(cautions.into_iter().flatten());
    Verdict { tone, headline: local::headline(model, scored, headline), paragraphs }
}

/// `advice` ends the caption of the figure that sets the two cohorts side by side.
pub(super) fn against_training(
    model: &LockedModel,
    performance: &Performance,
    figures: Vec<Block>,
    advice: &str,
) -> Section {
    let mut rows = vec![("These samples".to_owned(), performance)];
    rows.extend(model.performance.iter().map(|it| ("Training cohort, held out".into(), it)));
    let caption = text![performance.headline().0.with_its_interval(), format!(".{advice}")];
    let explanation = "The model was locked before it saw these samples. They test it only if none of their patients was in the training cohort.";
    Section::open("external", "External validation", explanation)
        .with_all(figures)
        .with(beside(&rows, "against-training", "Against the training cohort", caption))
        .with(overall(rows))
}

pub(super) fn reading(model: &LockedModel, scored: &Scored) -> Section {
    let renamed = model
        .pipeline
        .genes
        .iter()
        .zip(&scored.matched)
        .filter(|(gene, ids)| ids[..] != [gene.feature.id.as_str()]);
    let rows: Vec<Vec<Cell>> = renamed
        .map(|(gene, ids)| {
            vec![
                Cell::text(gene.feature.name()),
                Cell::text(&gene.feature.id),
                Cell::text(ids.join(", ")),
            ]
        })
        .collect();
    let matches = (!rows.is_empty()).then(|| {
        Block::from(Table::new(
            "matches",
            "Genes found under another identifier",
            ["Gene", "In the model", "In the file"],
            rows,
        ))
    });
    Section::folded("reading", "The files and every repair", "How the new samples were read.")
        .with_all(titled_list("Guesses and repairs", &scored.notes))
        .with_all(matches)
        .with(files(&scored.files))
}
