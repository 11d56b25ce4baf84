//! A model's calls on new samples, when it has several outcomes.

use super::scored::{each_sample, flagged, flags, reading};
use super::{card, local};
use crate::measure::Measure;
use crate::model::{LockedModel, OutcomeDefinition, Scored};
use crate::report::number::counted;
use crate::report::terms::INTERVAL;
use crate::report::{Cell, Document, Records, Section, Table, Text, Tone, Verdict};
use crate::text;

const MEASURES: [Measure; 2] = [Measure::BalancedAccuracy, Measure::Auc];

pub(super) fn document(model: &LockedModel, scored: &Scored) -> Document {
    let calls = Section::open("calls", "Predictions", model.decision().rule);
    let sections = [
        external(model, scored),
        Some(calls.with(calls_table(model, scored))),
        Some(card::section(model)),
        Some(reading(model, scored)),
    ];
    let title = format!("Predictions of {}", card::subject(model));
    Document::new(title, verdict(model, scored), sections.into_iter().flatten().collect())
}

/// One row for each sample and outcome.
pub(super) fn table(model: &LockedModel, scored: &Scored) -> String {
    let (samples, outcomes, genes) = (&scored.samples, &model.outcomes, card::labels(model));
    let call = |(sample, outcome): (usize, usize)| samples[sample].calls.get(outcome);
    let truth =
        |(sample, outcome): (usize, usize)| scored.validations[outcome].as_ref()?.truth[sample];
    let mut records = Records::<(usize, usize)>::default();
    records.column("sample", |it| Some(&samples[it.0].name));
    records.column("predicted", |it| Some(&outcomes[it.1].classes[call(it)?.class].name));
    records.column("p_positive", |it| Some(call(it)?.probabilities[1]));
    records.column("outcome", |it| Some(&outcomes[it.1].name));
    records.column("truth", |it| Some(&outcomes[it.1].classes[truth(it)?].name));
    records.column("flags", |it| Some(flags(model, &samples[it.0], &genes)));
    records.tsv((0..samples.len()).flat_map(|it| (0..outcomes.len()).map(move |own| (it, own))))
}

fn verdict(model: &LockedModel, scored: &Scored) -> Verdict {
    let called = scored.samples.iter().filter(|sample| !sample.calls.is_empty()).count();
    let cautions = [
        card::doubt(model),
        scored
            .seen_in_training
            .then(|| Text::strong("These are the training patients, so this is no validation.")),
        flagged(scored),
        local::foreign(model, scored),
    ];

    let advice = "Some outcomes may be predicted far better than others. Check each one's performance, under “The model”, before trusting its calls.";
    let tone = if cautions.iter().any(Option::is_some) { Tone::Caution } else { Tone::Neutral };
    let headline = format!("{} scored for {}", counted(called, "sample"), card::subject(model));
    Verdict::new(tone, headline, [Some(advice.into())].into_iter().chain(cautions))
}

fn external(model: &LockedModel, scored: &Scored) -> Option<Section> {
    let each = model.outcomes.iter().zip(&scored.validations);
    let each = each.filter_map(|(outcome, validation)| Some((outcome, validation.as_ref()?)));
    let table = Table::over(each.filter(|(_, it)| it.performance.is_some()))
        .column("Outcome", |(outcome, _)| &outcome.name)
        .column("Samples", |(_, it)| it.predictions.len())
        .measures(&MEASURES, |(_, it)| it.performance.as_ref())
        .table("external-outcomes", "In these samples")
        .caption(text!["In brackets: the ", INTERVAL, ". Guessing gives 50% and 0.50."])
        .unless_empty()?;
    let explanation = "Columns named after the model's outcomes were taken as the truth. They test it only if none of these patients was in the training cohort.";
    Some(Section::open("external", "External validation", explanation).with(table))
}

fn calls_table(model: &LockedModel, scored: &Scored) -> Table {
    let table = each_sample(model, scored, |mut columns| {
        for (place, OutcomeDefinition { name, classes, .. }) in model.outcomes.iter().enumerate() {
            let call = |sample: usize| scored.samples[sample].calls.get(place);
            columns = columns
                .column(name, |it| Some(Text::strong(&classes[call(it)?.class].name)))
                .column(format!("Probability of {}", classes[1].name), |it| {
                    Some(Cell::percent(call(it)?.probabilities[1]))
                });
        }
        columns
    });
    table.caption("For each outcome, the predicted class and the probability of the positive one.")
}

/// How far each outcome's calls can be trusted.
pub(super) fn held_out(model: &LockedModel) -> Option<Table> {
    Table::over(&model.labels)
        .column("Outcome", |it| &it.name)
        .column("Positive class", |it| &it.positive)
        .column("Its share", |it| Cell::percent(it.base_rate))
        .measures(&MEASURES, |it| Some(&it.performance))
        .table("model-outcomes", "Each outcome, held out")
        .unless_empty()
}
