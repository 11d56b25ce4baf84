//! The classes that a model gives new samples and, with their true classes, its validation.

use super::scored::{Part, each_sample};
use super::{card, external};
use crate::measure::Measure;
use crate::model::{Call, LockedModel, Scored, Validation};
use crate::report::number::{counted, percent, two_places};
use crate::report::performance::{Evaluation, range, with_interval};
use crate::report::terms::{AUC, BALANCED_ACCURACY, INDETERMINATE};
use crate::report::{Cell, Records, Section, Table, Text};
use crate::text;

pub(super) fn part<'a>(model: &'a LockedModel, scored: &'a Scored) -> Part<'a> {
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
    let calls =
        [validation.and_then(external::cohorts), Some(calls.with(calls_table(model, scored)))];
    let remarks = validation.into_iter().flat_map(|it| {
        let agreement = agreement(it, evaluation.as_ref(), scored.seen_in_training);
        [Some(agreement), external::advice(it), external::unscored(it)]
    });
    Part {
        summary: summary(model, scored),
        validation: remarks.flatten().collect(),
        objection: validation.and_then(external::headline),
        measured: evaluation.map(|it| {
            (it.performance, vec![it.key_figures().into(), it.roc().into()], it.details().into())
        }),
        calls: calls.into_iter().flatten().collect(),
    }
}

/// A sample's call, its true class if known, and its probabilities.
pub(super) fn columns<'a>(
    model: &'a LockedModel,
    scored: &'a Scored,
    records: &mut Records<'a, usize>,
) {
    let name = |class: usize| &model.outcome().classes[class].name;
    records.column("predicted", move |it| Some(name(scored.call(it)?.class)));
    records.column("probability", |it| scored.call(it).map(|call| call.probabilities[call.class]));
    if let Some(validation) = scored.validation() {
        records.column("truth", move |it| validation.truth[it].map(name));
    }
    for (class, name) in model.class_names().into_iter().enumerate() {
        records.column(format!("p_{name}"), move |it| Some(scored.call(it)?.probabilities[class]));
    }
    if model.decision().indeterminate.is_some() {
        let answer = |call| if model.is_indeterminate(call) { "yes" } else { "no" };
        records.column("indeterminate", move |it| scored.call(it).map(answer));
    }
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
            let count = |class| calls.iter().filter(|call| call.class == class).count();
            let counts = Vec::from_iter((0..classes.len()).map(count));
            let open = calls.iter().filter(|call| model.is_indeterminate(call)).count();
            (
                format!("{} scored", counted(calls.len(), "sample")),
                text![
                    format!("Predicted: {}.", card::tally(model, &counts)),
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

fn agreement(validation: &Validation, evaluation: Option<&Evaluation>, is_seen: bool) -> Text {
    let compared = validation.predictions.len();
    let right = validation.predictions.iter().filter(|p| p.call.truth == p.call.predicted).count();
    let unknown = validation.truth.iter().filter(|truth| truth.is_none()).count();
    let measures = evaluation.map(|evaluation| {
        let (performance, chance) =
            (evaluation.performance, percent(evaluation.performance.chance()));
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
        is_seen.then_some(" A model always does well on the samples that it learned from; report its held-out figures instead."),
    ]
}

fn calls_table(model: &LockedModel, scored: &Scored) -> Table {
    let classes = model.class_names();
    let predicted = |call: &Call| match model.is_indeterminate(call) {
        true => text![INDETERMINATE.worded("Indeterminate"), ", nearer ", classes[call.class]],
        false => Text::strong(classes[call.class]),
    };
    let runner_up = |&Call { runner_up, ref probabilities, .. }: &Call| {
        format!("{} ({})", classes[runner_up], percent(probabilities[runner_up]))
    };
    each_sample(model, scored, |columns| {
        columns
            .column("Predicted", |it| scored.call(it).map(predicted))
            .column("Its probability", |it| {
                scored.call(it).map(|call| Cell::percent(call.probabilities[call.class]))
            })
            .column("Runner-up", |it| scored.call(it).filter(|_| classes.len() > 2).map(runner_up))
            .column("Recorded class", |it| Some(classes[scored.validation()?.truth[it]?]))
    })
}
