//! A model's calls on new samples, when it has several outcomes.

use super::scored::{flagged, flags, reading};
use super::{card, local};
use crate::measure::Measure;
use crate::model::{LockedModel, OutcomeDefinition, Scored, ScoredSample, Validation};
use crate::report::number::{counted, percent, two_places};
use crate::report::performance::estimate_cell;
use crate::report::terms::{AUC, BALANCED_ACCURACY, INTERVAL};
use crate::report::{Cell, Document, Section, Table, Text, Tone, Verdict, spreadsheet_text, tsv};
use crate::text;

pub(super) fn document(model: &LockedModel, scored: &Scored) -> Document {
    let calls = Section::open("calls", "Predictions", model.decision().rule);
    let sections = [
        external(model, scored),
        Some(calls.with(calls_table(model, scored))),
        Some(card::section(model)),
        Some(reading(model, scored)),
    ];
    Document {
        summary: None,
        title: format!("Predictions of {}", card::subject(model)),
        verdict: verdict(model, scored),
        sections: sections.into_iter().flatten().collect(),
    }
}

/// One row for each sample and outcome.
pub(super) fn table(model: &LockedModel, scored: &Scored) -> String {
    let header = ["sample", "predicted", "p_positive", "outcome", "truth", "flags"];
    let (mut rows, genes) = (vec![header.map(String::from).to_vec()], card::labels(model));
    let clean = |text: &str| spreadsheet_text(text).into_owned();
    for (index, sample) in scored.samples.iter().enumerate() {
        for (place, outcome) in model.outcomes.iter().enumerate() {
            let name = |class: Option<usize>| clean(class.map_or("", |c| &outcome.classes[c].name));
            let call = sample.calls.get(place);
            rows.push(vec![
                clean(&sample.name),
                name(call.map(|call| call.class)),
                call.map(|call| call.probabilities[1].to_string()).unwrap_or_default(),
                clean(&outcome.name),
                name(scored.validations[place].as_ref().and_then(|it| it.truth[index])),
                flags(model, sample, &genes),
            ]);
        }
    }
    tsv(rows)
}

fn verdict(model: &LockedModel, scored: &Scored) -> Verdict {
    let called = scored.samples.iter().filter(|sample| !sample.calls.is_empty()).count();
    let cautions = [
        card::doubt(model),
        scored
            .seen_in_training()
            .then(|| Text::strong("These are the training patients, so this is no validation.")),
        flagged(scored),
        local::foreign(model, scored),
    ];
    let cautions: Vec<Text> = cautions.into_iter().flatten().collect();
    let advice = "Some outcomes may be predicted far better than others. Check each one's performance, under “The model”, before trusting its calls.";
    Verdict {
        tone: if cautions.is_empty() { Tone::Neutral } else { Tone::Caution },
        headline: format!("{} scored for {}", counted(called, "sample"), card::subject(model)),
        paragraphs: [advice.into()].into_iter().chain(cautions).collect(),
    }
}

fn external(model: &LockedModel, scored: &Scored) -> Option<Section> {
    let row = |(outcome, validation): (&OutcomeDefinition, &Option<Validation>)| {
        let Validation { performance, predictions, .. } = validation.as_ref()?;
        let performance = performance.as_ref()?;
        Some(vec![
            Cell::text(&outcome.name),
            Cell::count(predictions.len()),
            estimate_cell(performance[Measure::BalancedAccuracy], percent),
            estimate_cell(performance[Measure::Auc], two_places),
        ])
    };
    let rows: Vec<_> = model.outcomes.iter().zip(&scored.validations).filter_map(row).collect();
    rows.first()?;
    let headings =
        ["Outcome".into(), "Samples".into(), BALANCED_ACCURACY.capitalised(), AUC.into()];
    let table = Table::new("external-outcomes", "In these samples", headings, rows).caption(text![
        "In brackets: the ",
        INTERVAL,
        ". Guessing gives 50% and 0.50."
    ]);
    let explanation = "Columns named after the model's outcomes were taken as the truth. They test it only if none of these patients was in the training cohort.";
    Some(Section::open("external", "External validation", explanation).with(table))
}

fn calls_table(model: &LockedModel, scored: &Scored) -> Table {
    let genes = card::labels(model);
    let row = |sample: &ScoredSample| {
        let cells = |(place, outcome): (usize, &OutcomeDefinition)| {
            let call = sample.calls.get(place);
            [
                Cell::text(call.map(|call| Text::strong(&outcome.classes[call.class].name))),
                call.map_or_else(Cell::empty, |call| Cell::percent(call.probabilities[1])),
            ]
        };
        let calls = model.outcomes.iter().enumerate().flat_map(cells);
        let flags = Cell::text(flags(model, sample, &genes));
        [Cell::text(&sample.name)].into_iter().chain(calls).chain([flags]).collect()
    };
    let pair = |it: &OutcomeDefinition| {
        [it.name.clone(), format!("Probability of {}", it.classes[1].name)]
    };
    let names = model.outcomes.iter().flat_map(pair);
    let headings = ["Sample".into()].into_iter().chain(names).chain(["Flags".into()]);
    Table::new("predictions", "Each sample", headings, scored.samples.iter().map(row))
        .caption("For each outcome, the predicted class and the probability of the positive one.")
        .without_empty_columns()
}

/// How far each outcome's calls can be trusted.
pub(super) fn held_out(model: &LockedModel) -> Option<Table> {
    model.labels.first()?;
    let rows = model.labels.iter().map(|label| {
        vec![
            Cell::text(&label.name),
            Cell::text(&label.positive),
            Cell::percent(label.base_rate),
            estimate_cell(label.performance[Measure::BalancedAccuracy], percent),
            estimate_cell(label.performance[Measure::Auc], two_places),
        ]
    });
    let headings = ["Outcome", "Positive class", "Its share"].map(Text::from);
    let headings = headings.into_iter().chain([BALANCED_ACCURACY.capitalised(), AUC.into()]);
    Some(Table::new("model-outcomes", "Each outcome, held out", headings, rows))
}
