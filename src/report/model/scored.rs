//! A model's calls on new samples and, with their true classes, an external validation.

use super::{card, continuous, contributions, external, local, several};
use crate::measure::Measure;
use crate::model::{Call, Flag, LockedModel, Scored, ScoredSample, Validation};
use crate::report::number::{counted, listed, percent, two_places};
use crate::report::performance::{Evaluation, beside, overall, range};
use crate::report::shared::{files, titled_list};
use crate::report::terms::{AUC, BALANCED_ACCURACY, INDETERMINATE, INTERVAL};
use crate::report::{
    Block, Cell, Document, Section, Table, Text, Tone, Verdict, spreadsheet_text, tsv,
};
use crate::text;

pub fn scored_document(model: &LockedModel, scored: &Scored) -> Document {
    if model.has_several_outcomes() {
        return several::document(model, scored);
    } else if !model.kind().is_classes() {
        return continuous::document(model, scored);
    }
    let validation = scored.validation();
    let evaluation = validation.and_then(|validation| {
        let performance = validation.performance.as_ref()?;
        Some(Evaluation {
            classes: model.class_names(),
            performance,
            predictions: &validation.predictions,
            prevalence: None,
            weighted_share: validation.weighted_share,
        })
    });
    let calls = Section::open(
        "calls",
        "Predictions",
        format!(
            "{} Probabilities assume that each class is as common as in training.",
            model.decision().rule
        ),
    );
    let sections = [
        evaluation.as_ref().map(|evaluation| against_training(model, evaluation)),
        validation.and_then(external::cohorts),
        Some(calls.with(calls_table(model, scored))),
        Some(contributions::section(model, scored)),
        evaluation.as_ref().map(|evaluation| {
            Section::folded("external-measures", "All measures", "In the new samples.")
                .with_all(evaluation.details())
        }),
        Some(card::section(model)),
        Some(reading(model, scored)),
    ];
    Document {
        summary: None,
        title: format!("Predictions of “{}”", model.outcome().name),
        verdict: verdict(model, scored, evaluation.as_ref()),
        sections: sections.into_iter().flatten().collect(),
    }
}

/// One row for each sample: its call, probabilities, flags and each gene's contribution.
pub fn scored_tsv(model: &LockedModel, scored: &Scored) -> String {
    if model.has_several_outcomes() {
        return several::table(model, scored);
    } else if !model.kind().is_classes() {
        return continuous::table(model, scored);
    }
    let (classes, genes) = (model.class_names(), card::labels(model));
    let mut header = vec!["sample".to_owned(), "predicted".into(), "probability".into()];
    header.extend(scored.validation().map(|_| "truth".into()));
    header.extend(classes.iter().map(|class| format!("p_{class}")));
    let zone = model.decision().indeterminate;
    header.extend(zone.map(|_| "indeterminate".into()));
    header.push("flags".into());
    header.extend(genes.iter().map(|gene| format!("contribution_{gene}")));
    let class = |class: Option<usize>| {
        spreadsheet_text(class.map_or("", |class| classes[class])).into_owned()
    };
    let rows = scored.samples.iter().enumerate().map(|(index, sample)| {
        let call = sample.calls.first();
        let numbers = |count: usize, number: fn(&Call, usize) -> f64| {
            (0..count)
                .map(move |i| call.map(|call| number(call, i).to_string()).unwrap_or_default())
        };
        let mut row =
            vec![spreadsheet_text(&sample.name).into_owned(), class(call.map(|call| call.class))];
        row.extend(numbers(1, |call, _| call.probabilities[call.class]));
        row.extend(scored.validation().map(|validation| class(validation.truth[index])));
        row.extend(numbers(classes.len(), |call, class| call.probabilities[class]));
        let is_open = |call: &Call| if model.is_indeterminate(call) { "yes" } else { "no" };
        row.extend(zone.map(|_| call.map_or("", is_open).into()));
        row.push(flags(sample, &genes));
        row.extend(numbers(genes.len(), |call, gene| call.contributions[gene]));
        row
    });
    tsv(std::iter::once(header).chain(rows))
}

pub(super) fn flags(sample: &ScoredSample, genes: &[String]) -> String {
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

fn verdict(model: &LockedModel, scored: &Scored, evaluation: Option<&Evaluation>) -> Verdict {
    let classes = model.class_names();
    let calls: Vec<&Call> =
        scored.samples.iter().filter_map(|sample| sample.calls.first()).collect();
    let (mut headline, summary) = match (&scored.samples[..], &calls[..]) {
        ([sample], [call]) if model.is_indeterminate(call) => (
            format!("The result for {} is indeterminate", sample.name),
            text![
                "Its score lies in the ",
                INDETERMINATE,
                format!(", nearer “{}”.", classes[call.class])
            ],
        ),
        ([sample], [call]) => (
            format!("{} is predicted to be “{}”", sample.name, classes[call.class]),
            text![
                "The probability is ",
                Text::strong(percent(call.probabilities[call.class])),
                format!(
                    ", where this class made up {} of the training samples.",
                    percent(model.pipeline.predictor.calibrations()[0].priors[call.class])
                ),
            ],
        ),
        _ => {
            let tally = |(class, name): (usize, &&str)| {
                format!("{} “{name}”", calls.iter().filter(|call| call.class == class).count())
            };
            let open = calls.iter().filter(|call| model.is_indeterminate(call)).count();
            let tallies: Vec<String> = classes.iter().enumerate().map(tally).collect();
            (
                format!("{} scored", counted(calls.len(), "sample")),
                text![
                    format!("Predicted: {}.", listed(&tallies, 8)),
                    (open > 0).then(|| text![
                        format!(" Of these, {open} fell in the "),
                        INDETERMINATE,
                        "."
                    ]),
                ],
            )
        }
    };
    let flagged = match &scored.samples[..] {
        [sample] if sample.flags.iter().any(|flag| flag.foreign().is_none()) => Some(text![
            Text::strong("Treat this call with caution. "),
            flags(sample, &card::labels(model))
        ]),
        _ => flagged(scored),
    };
    let cautions: Vec<Text> = [card::doubt(model), local::foreign(model, scored), flagged]
        .into_iter()
        .flatten()
        .collect();
    let mut tone = if cautions.is_empty() { Tone::Neutral } else { Tone::Caution };
    let validation = scored.validation();
    if validation.is_some_and(|validation| validation.seen_in_training) {
        (tone, headline) =
            (Tone::Caution, "These are the training patients, so this is no validation".into());
    } else if let Some(moved) = validation.and_then(external::headline) {
        (tone, headline) = (Tone::Caution, moved);
    } else if let Some(evaluation) = evaluation {
        (tone, headline) =
            match evaluation.performance[Measure::BalancedAccuracy].low > evaluation.chance() {
                true if cautions.is_empty() => {
                    (Tone::Good, "The model beats guessing in these samples".into())
                }
                true => (tone, "The model beats guessing in these samples".into()),
                false => (
                    Tone::Caution,
                    "The calls are not clearly better than guessing in these samples".into(),
                ),
            };
    }
    let agreement = validation.map(|validation| agreement(validation, evaluation));
    let follow_up =
        validation.and_then(|it| Some(it.follow_up.as_ref()?.sentences().join(" ").into()));
    let remarks =
        validation.into_iter().flat_map(|it| [external::advice(it), external::unscored(it)]);
    Verdict {
        tone,
        headline: local::headline(scored, headline),
        paragraphs: agreement
            .into_iter()
            .chain(remarks.flatten())
            .chain(follow_up)
            .chain([summary])
            .chain(cautions)
            .collect(),
    }
}

fn agreement(validation: &Validation, evaluation: Option<&Evaluation>) -> Text {
    let compared = validation.predictions.len();
    let right = validation.predictions.iter().filter(|p| p.call.truth == p.call.predicted).count();
    let unknown = validation.truth.iter().filter(|truth| truth.is_none()).count();
    let measures = evaluation.map(|evaluation| {
        let (balanced, auc) = (
            evaluation.performance[Measure::BalancedAccuracy],
            evaluation.performance[Measure::Auc],
        );
        text![
            " The ",
            BALANCED_ACCURACY,
            " is ",
            Text::strong(percent(balanced.estimate)),
            " (",
            INTERVAL,
            format!(
                " {}), where guessing gives {}, and the ",
                range(balanced, percent),
                percent(evaluation.chance())
            ),
            AUC,
            format!(" is {} ({}).", two_places(auc.estimate), range(auc, two_places)),
        ]
    });
    text![
        format!("Of {} with a known class, it called {right} correctly.", counted(compared, "sample")),
        measures.unwrap_or(" The other measures need samples of every class.".into()),
        (unknown > 0).then(|| format!(" Left out for having none of the model's classes: {}.", counted(unknown, "sample"))),
        (validation.training_patients > 0).then(|| format!(" Left out for seeming to come from training patients: {}.", counted(validation.training_patients, "sample"))),
        validation.seen_in_training.then_some(" A model always does well on the samples that it learned from; report its held-out figures instead."),
    ]
}

fn against_training(model: &LockedModel, evaluation: &Evaluation) -> Section {
    let held_out = model
        .performance
        .iter()
        .map(|performance| ("Training cohort, held out".into(), performance));
    let rows: Vec<_> = [("These samples".to_owned(), evaluation.performance)]
        .into_iter()
        .chain(held_out)
        .collect();
    let caption = text![
        BALANCED_ACCURACY.capitalised(),
        " with its ",
        INTERVAL,
        ". If it fell while the AUC held, the genes still rank the samples well, but a shift between the cohorts has moved the threshold."
    ];
    let explanation = "The model was locked before it saw these samples. They test it only if none of their patients was in the training cohort.";
    Section::open("external", "External validation", explanation)
        .with(evaluation.key_figures())
        .with(evaluation.roc())
        .with(beside(&rows, "against-training", "Against the training cohort", caption))
        .with(overall(rows))
}

fn calls_table(model: &LockedModel, scored: &Scored) -> Table {
    let (classes, genes) = (model.class_names(), card::labels(model));
    let headings =
        ["Sample", "Predicted", "Its probability", "Runner-up", "Recorded class", "Flags"];
    let rows = scored.samples.iter().enumerate().map(|(index, sample)| {
        let call = sample.calls.first();
        let truth = scored.validation().and_then(|validation| validation.truth[index]);
        let runner_up = call.filter(|_| classes.len() > 2);
        vec![
            Cell::text(&sample.name),
            Cell::text(call.map(|call| match model.is_indeterminate(call) {
                true => text![
                    INDETERMINATE.worded("Indeterminate"),
                    format!(", nearer {}", classes[call.class])
                ],
                false => Text::strong(classes[call.class]),
            })),
            call.map_or_else(Cell::empty, |call| Cell::percent(call.probabilities[call.class])),
            Cell::text(runner_up.map(|call| {
                format!(
                    "{} ({})",
                    classes[call.runner_up],
                    percent(call.probabilities[call.runner_up])
                )
            })),
            Cell::text(truth.map(|class| classes[class])),
            Cell::text(flags(sample, &genes)),
        ]
    });
    Table::new("predictions", "Each sample", headings, rows).without_empty_columns()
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
