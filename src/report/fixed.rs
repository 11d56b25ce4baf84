//! A fixed signature: its scores alone, and its place beside the chosen genes.

use super::chart::{Axis, Ink, Row, RowChart};
use super::number::{counted, decimal, listed, significant, two_places};
use super::performance::with_interval;
use super::shared::{files, titled_list};
use super::terms::{HELD_OUT, INTERVAL};
use super::{Block, Cell, Document, Figure, Records, Section, Table, Text, Tone, Verdict};
use crate::formats::Weights;
use crate::measure::{Estimate, Measure};
use crate::model::FixedScores;
use crate::pipeline::FixedSignature;
use crate::study::Results;
use crate::text;
use crate::validate::{FixedResult, Pairing};

const ID: &str = "fixed-signature";
const TITLE: &str = "Beside the published signature";
const NO_CALLS: &str = "A signature gives scores but no calls, since a cut-off holds only where it was set. Calibrate it on a few samples of known class to get a model that makes calls.";

/// What was read of a table, before any patient is scored.
pub fn signature_document(name: &str, weights: &Weights) -> Document {
    let genes: Vec<&str> = weights.genes.iter().map(|(gene, _)| gene.as_str()).collect();
    let rule = match weights.are_directions {
        true => {
            "Its score is the mean log2 expression of the rising genes less that of the falling ones: "
        }
        false => "Its score is a weighted sum of log2 expression: ",
    };
    let paragraphs = vec![text![rule, Text::strong(listed(&genes, 12)), "."], NO_CALLS.into()];
    let headline = format!("A fixed signature of {}", counted(genes.len(), "gene"));
    Document::new(name, Verdict { tone: Tone::Neutral, headline, paragraphs }, vec![])
}

pub fn fixed_document(scored: &FixedScores) -> Document {
    let (signature, truth) = (&scored.signature, scored.truth.as_ref());
    let result = truth.and_then(|truth| Some((truth.result.as_ref()?, &truth.class_names[1])));
    let unscored = scored.samples.iter().filter(|(_, score)| score.is_none()).count();
    let cautions = [
        result.and_then(|(result, _)| reversal(result)),
        missing(signature),
        (unscored > 0).then(|| {
            format!("Not scored, for lack of a value: {}.", counted(unscored, "sample")).into()
        }),
    ];
    let tone = if cautions.iter().any(Option::is_some) { Tone::Caution } else { Tone::Neutral };
    let measured = result.map(|(FixedResult { measure, overall, .. }, positive)| {
        text![
            format!("Taking a higher score to mean “{positive}”, the "),
            measure.term(),
            " is ",
            with_interval(overall.fixed, two_places),
            "."
        ]
    });
    let table = Table::over(scored.samples.iter().enumerate())
        .column("Sample", |(_, (name, _))| name)
        .column("Score", |(_, (_, score))| Some(Cell::number((*score)?, significant)))
        .column("Recorded class", |(index, _)| class_of(scored, index))
        .table("predictions", "Each sample");
    let by_cohort = result.filter(|(it, _)| !it.cohorts.is_empty()).map(|(it, _)| measures(it));
    let scores = Section::open("calls", "Scores", scored.steps.join(" "))
        .with_all(by_cohort)
        .with(table.without_empty_columns());
    let title = "The signature, the files and every repair";
    let reading = Section::folded("reading", title, "How they were read.")
        .with(weights(signature))
        .with_all(titled_list("Guesses and repairs", &scored.notes))
        .with(files(&scored.files));
    let headline = format!("{} scored", counted(scored.samples.len() - unscored, "sample"));
    let paragraphs = [measured].into_iter().chain(cautions).chain([Some(NO_CALLS.into())]);
    let verdict = Verdict::new(tone, headline, paragraphs);
    Document::new(format!("Scores of {}", signature.name), verdict, vec![scores, reading])
}

pub(crate) fn fixed_tsv(scored: &FixedScores) -> String {
    let mut records = Records::<usize>::default();
    records.column("sample", |it| Some(&scored.samples[it].0));
    records.column("score", |it| scored.samples[it].1);
    if scored.truth.is_some() {
        records.column("truth", |it| class_of(scored, it));
    }
    records.tsv(0..scored.samples.len())
}

fn class_of(scored: &FixedScores, sample: usize) -> Option<&str> {
    let truth = scored.truth.as_ref()?;
    Some(&truth.class_names[truth.classes[sample]?])
}

pub(super) fn beside_ours(results: &Results) -> Option<Section> {
    let name = &results.plan.signature.as_ref()?.name;
    let Some(result) = &results.fixed_signature else {
        results.performance.as_ref()?;
        let words = format!("Too few samples have a value for every gene of {name} to measure it.");
        return Some(Section::open(ID, TITLE, "").with(Block::notice(Tone::Caution, words)));
    };
    let higher = match result.measure {
        Measure::CIndex => "an earlier event".into(),
        Measure::Auc => format!("“{}”", results.data.classes().last()?.name),
        _ => "a larger number".into(),
    };
    let Pairing { fixed, held_out: Some(ours), difference: Some(difference), samples } =
        result.overall
    else {
        return None;
    };
    let finding = match difference {
        Estimate { low, .. } if low > 0.0 => "The chosen genes did better.",
        Estimate { high, .. } if high < 0.0 => "The published signature did better.",
        _ => "Neither did clearly better.",
    };
    let summary = text![
        Text::strong(finding),
        " The ",
        result.measure.term(),
        format!(
            " of the chosen genes is {}, and that of {} is {}. ",
            two_places(ours.estimate),
            result.signature.name,
            two_places(fixed.estimate)
        ),
        "The difference is ",
        with_interval(difference, two_places),
        ".",
    ];
    let explanation = text![
        format!(
            "It was scored as it stands, with a higher score for {higher}, on the same {} as the ",
            counted(samples, "sample")
        ),
        HELD_OUT,
        " test. If it was found in these very patients, that flatters it.",
    ];
    let cautions = [reversal(result), missing(&result.signature)].into_iter().flatten();
    Some(
        Section::open(ID, TITLE, explanation)
            .with(summary)
            .with_all(cautions.map(|words| Block::notice(Tone::Caution, words)))
            .with(figure(result))
            .with(measures(result))
            .with(weights(&result.signature)),
    )
}

fn missing(signature: &FixedSignature) -> Option<Text> {
    signature.missing.first()?;
    Some(text![
        Text::strong(format!("The data lack {}", listed(&signature.missing, 100))),
        format!(
            ", so the score uses only the other {} and is not quite the published one.",
            counted(signature.genes.len(), "gene")
        ),
    ])
}

fn reversal(result: &FixedResult) -> Option<Text> {
    let advice = match result.measure {
        Measure::Auc => " Check which class is the positive one, and the signs of the weights.",
        _ => " Check the signs of the weights.",
    };
    (result.overall.fixed.high < chance(result.measure))
        .then(|| text![Text::strong("Its scores run the other way."), advice])
}

fn chance(measure: Measure) -> f64 {
    if measure == Measure::Spearman { 0.0 } else { 0.5 }
}

/// Each cohort if there are several, and then all the samples.
fn pairings(result: &FixedResult) -> impl Iterator<Item = (&str, &Pairing)> {
    let all = if result.cohorts.is_empty() { "All samples" } else { "Mean over cohorts" };
    result
        .cohorts
        .iter()
        .map(|(name, pairing)| (name.as_str(), pairing))
        .chain([(all, &result.overall)])
}

fn measures(result: &FixedResult) -> Table {
    let cell = |estimate| Cell::estimate(estimate, |it| decimal(it, 3));
    Table::over(pairings(result))
        .column("Cohort", |(name, _)| name)
        .column("Samples", |(_, it)| it.samples)
        .column("Chosen genes", |(_, it)| it.held_out.map(cell))
        .column("Published signature", |(_, it)| cell(it.fixed))
        .column("Paired difference", |(_, it)| it.difference.map(cell))
        .table("fixed-signature", result.measure.term().capitalised().to_string())
        .without_empty_columns()
        .caption(text!["In brackets: the ", INTERVAL, "."])
}

fn figure(result: &FixedResult) -> Figure {
    let row = |(name, pairing): (&str, &Pairing)| {
        let difference = pairing.difference?;
        let ink = if *pairing == result.overall { Ink::ACCENT } else { Ink::Muted };
        Some(Row::estimate(name.into(), difference, ink, two_places))
    };
    let axis =
        Axis::number(format!("Difference in {}", result.measure.name())).including([-0.05, 0.05]);
    let chart =
        RowChart { guide: Some(0.0), ..RowChart::new(axis, pairings(result).filter_map(row)) };
    let caption = text![
        "With its ",
        INTERVAL,
        ". To the right of the dashed line, the chosen genes did better."
    ];
    chart.intervals("paired-difference", "Chosen genes less the published signature", caption)
}

fn weights(signature: &FixedSignature) -> Table {
    Table::over(&signature.genes)
        .column("Gene", |it| Text::strong(it.feature.name()))
        .column("Weight of log2 expression", |it| Cell::number(it.weight, significant))
        .table("fixed-weights", "Its weights")
        .caption("Where a gene has several probes, each sample's highest counts.")
        .printing(15)
}
