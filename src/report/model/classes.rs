//! The classes that a model gives new samples and, with their true classes, its validation.

use super::scored::{Columns, Sections, Wording, against_training, flags};
use super::{card, external};
use crate::measure::Measure;
use crate::model::{Call, LockedModel, Scored, Validation};
use crate::report::number::{counted, listed, percent, two_places};
use crate::report::performance::{Evaluation, range, with_interval};
use crate::report::terms::{AUC, BALANCED_ACCURACY, INDETERMINATE};
use crate::report::{Cell, Section, Table, Text, spreadsheet_text};
use crate::text;

pub(super) fn sections(model: &LockedModel, scored: &Scored) -> (Wording, Sections) {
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
    let against = |it: &Evaluation| {
        let advice = " If it fell while the AUC held, the genes still rank the samples well, but a shift between the cohorts has moved the threshold.";
        against_training(
            model,
            it.performance,
            vec![it.key_figures().into(), it.roc().into()],
            advice,
        )
    };
    let sections = Sections {
        external: evaluation
            .iter()
            .map(against)
            .chain(validation.and_then(external::cohorts))
            .collect(),
        calls: calls.with(calls_table(model, scored)),
        measures: evaluation.as_ref().map(|it| it.details().into()),
    };
    let (headline, summary) = summary(model, scored);
    let remarks = validation.into_iter().flat_map(|it| {
        [Some(agreement(it, evaluation.as_ref())), external::advice(it), external::unscored(it)]
    });
    let wording = Wording {
        headline,
        summary,
        validation: remarks.flatten().collect(),
        objection: validation.and_then(external::headline),
        beats_chance: evaluation
            .map(|it| it.performance[Measure::BalancedAccuracy].low > it.chance()),
    };
    (wording, sections)
}

/// A sample's call, its true class if known, and its probabilities.
pub(super) fn columns(model: &LockedModel, scored: &Scored) -> Columns {
    let (classes, zone) = (model.class_names(), model.decision().indeterminate);
    let mut header = vec!["predicted".to_owned(), "probability".into()];
    header.extend(scored.validation().map(|_| "truth".into()));
    header.extend(classes.iter().map(|class| format!("p_{class}")));
    header.extend(zone.map(|_| "indeterminate".into()));
    let name = |class: Option<usize>| spreadsheet_text(class.map_or("", |it| classes[it])).into();
    let rows = scored.samples.iter().enumerate().map(|(index, sample)| {
        let truth = scored.validation().map(|validation| name(validation.truth[index]));
        let Some(call) = sample.calls.first() else {
            return [String::new(), String::new()].into_iter().chain(truth).collect();
        };
        let mut row = vec![name(Some(call.class)), call.probabilities[call.class].to_string()];
        row.extend(truth.into_iter().chain(call.probabilities.iter().map(f64::to_string)));
        row.extend(zone.map(|_| if model.is_indeterminate(call) { "yes" } else { "no" }.into()));
        row
    });
    Columns { header, rows: rows.collect() }
}

/// The headline and the first paragraph, where no class is known.
fn summary(model: &LockedModel, scored: &Scored) -> (String, Text) {
    let classes = model.class_names();
    let calls: Vec<&Call> =
        scored.samples.iter().filter_map(|sample| sample.calls.first()).collect();
    match (&scored.samples[..], &calls[..]) {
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
    }
}

fn agreement(validation: &Validation, evaluation: Option<&Evaluation>) -> Text {
    let compared = validation.predictions.len();
    let right = validation.predictions.iter().filter(|p| p.call.truth == p.call.predicted).count();
    let unknown = validation.truth.iter().filter(|truth| truth.is_none()).count();
    let measures = evaluation.map(|evaluation| {
        let (performance, chance) = (evaluation.performance, percent(evaluation.chance()));
        let auc = performance[Measure::Auc];
        text![
            " The ",
            BALANCED_ACCURACY,
            " is ",
            with_interval(performance[Measure::BalancedAccuracy], percent),
            format!(", where guessing gives {chance}, and the "),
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
            Cell::text(flags(model, sample, &genes)),
        ]
    });
    Table::new("predictions", "Each sample", headings, rows).without_empty_columns()
}
