//! The outcome, and the classes that it comes to.

use super::follow_up::{ReadAs, TreatmentOutcome};
use crate::session::Session;
use crate::session::fit::{choose_outcome, is_number};
use crate::using::ScoreLoadedFiles;
use crate::widgets::{Field, NumberInput, Select, or_none};
use fewgenes::cohort::{OutcomeColumn, OutcomeKind};
use fewgenes::dataset::{ColumnSummary, Range};
use fewgenes::report::number::{count, counted, listed, significant};
use fewgenes::report::{kept_together, losses};
use fewgenes::study::{ClassSummary, DataSummary};
use leptos::prelude::*;

#[component]
pub fn Outcome() -> impl IntoView {
    let session = Session::get();
    let column = session.form.outcome;
    let offered = Memo::new(move |_| {
        let is_divisible = |it: &ColumnSummary| it.range.is_some() || !it.levels.is_empty();
        let mut offered = session.columns(|it| it.distinct > 1 && is_divisible(it));
        offered.sort_by_key(|column| !column.is_outcome);
        offered
    });
    let options = move || {
        let named = offered.get().into_iter().map(|it| (it.clone(), describe(&it)));
        or_none("Choose a column…", named)
    };
    let choose = session.writes(|plan, column: Option<_>| choose_outcome(plan, column.as_ref()));
    let follows_up = Memo::new(move |_| session.plan.read().question.follow_up.is_some());
    let lacking = || {
        view! {
            <p class="notice">
                "No column gives the samples' outcome yet. Add a table with one row for each sample: "
                "its name as in the expression file, and its class."
            </p>
            <ScoreLoadedFiles />
        }
    };
    view! {
        <Show when=move || !offered.read().is_empty() fallback=lacking>
            <div class="columns">
                <Field label="Outcome" hint="What the signature should predict.">
                    <Select options value=move || column.get() on_change=choose />
                </Field>
                <ReadAs />
                {move || column.get().filter(|it| it.distinct > 2 && !follows_up.get()).and_then(threshold)}
                <Show when=move || follows_up.get()><TreatmentOutcome /></Show>
                <Positive />
                {move || session.previewed(|preview| class_sizes(&preview.data))}
            </div>
        </Show>
    }
}

pub fn describe(column: &ColumnSummary) -> String {
    let values = match column.range.filter(|_| !column.is_outcome) {
        Some(Range { min, max, .. }) => format!("{} to {}", significant(min), significant(max)),
        None => listed(&column.levels.iter().map(|level| &level.0).collect::<Vec<_>>(), 3),
    };
    format!("{} ({values})", column.name)
}

fn threshold(column: ColumnSummary) -> Option<impl IntoView> {
    let session = Session::get();
    let median = significant(column.range?.median);
    let is_number = is_number(&column);
    let hint = format!("Two classes: up to this value, and above it. The median is {median}.");
    Some(view! {
        <Field label="Split at" hint>
            <NumberInput
                value=session.reads(|plan| plan.question.outcome().threshold)
                on_change=session.writes(move |plan, threshold: Option<f64>| {
                    let question = &mut plan.question;
                    *question.outcome_mut() = OutcomeColumn { threshold, ..OutcomeColumn::named(&question.outcome().name) };
                    question.as_number = threshold.is_none() && is_number;
                    if question.as_number {
                        question.outcomes.truncate(1);
                    }
                })
                placeholder=if is_number { "No split: a number" } else { "Each value is a class" }
            />
        </Field>
    })
}

#[component]
fn Positive() -> impl IntoView {
    let session = Session::get();
    let names: Memo<Vec<String>> = Memo::new(move |_| {
        let names = |classes: &[ClassSummary]| classes.iter().map(|it| it.name.clone()).collect();
        session.previewed(|preview| names(preview.data.classes())).unwrap_or_default()
    });
    let options = move || {
        let mut options: Vec<_> =
            names.get().into_iter().map(|it| (Some(it.clone()), it)).collect();
        options.sort();
        options
    };
    view! {
        <Show when=move || names.read().len() == 2 && !session.plan.read().question.is_continuous()>
            <Field label="Positive class" hint="The class that a positive test means.">
                <Select
                    options
                    value=move || names.get().pop()
                    on_change=session.writes(|plan, name| plan.question.outcome_mut().positive = name)
                />
            </Field>
        </Show>
    }
}

fn class_sizes(data: &DataSummary) -> impl IntoView + use<> {
    let class = |class: &ClassSummary| {
        view! { <li><strong>{class.name.clone()}</strong> " " {count(class.samples)}</li> }
    };
    let mut words = counted(data.samples, "sample");
    if data.without_outcome > 0 {
        words += &format!("; {} with no outcome left out", count(data.without_outcome));
    }
    if data.censored_early > 0 {
        words += &format!(
            "; {} last seen before the horizon, for the survival curves only",
            count(data.censored_early)
        );
    }
    let is_wordy = data.classes().iter().map(|class| class.name.len()).sum::<usize>() > 20;
    view! {
        <div class="field" class:wide={data.classes().len() > 3} class:double=is_wordy data-testid="classes">
            <span class="caption">{if data.kind.is_classes() { "Samples in each class" } else { "Samples" }}</span>
            <ul class="chips">{data.classes().iter().filter(|_| data.kind != OutcomeKind::Number).map(class).collect_view()}</ul>
            <p class="hint">{words}</p>
            {losses(data).into_iter().map(|loss| view! { <p class="hint">{loss}</p> }).collect_view()}
            {kept_together(data).map(|line| view! { <p class="hint">{line} " Checks lists them, and “Patient column” below overrules this."</p> })}
        </div>
    }
}
