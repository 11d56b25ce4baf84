//! More outcomes, to predict with the same genes.

use super::outcome::describe;
use crate::session::Session;
use crate::widgets::{AddSelect, Field, NumberInput, Part, Select};
use fewgenes::cohort::OutcomeColumn;
use fewgenes::dataset::ColumnSummary;
use fewgenes::report::number::{count, listed};
use fewgenes::study::{ClassSummary, Plan};
use leptos::prelude::*;

#[component]
pub fn MoreOutcomes() -> impl IntoView {
    let session = Session::get();
    let chosen: Memo<Vec<String>> = Memo::new(move |_| {
        session.plan.read().question.outcomes.iter().skip(1).map(|it| it.name.clone()).collect()
    });
    let offered = Memo::new(move |_| {
        let plan = session.plan.read();
        let taken = plan.question.outcome_names();
        let splits = |it: &ColumnSummary| it.distinct == 2 || it.distinct > 2 && it.range.is_some();
        session.columns(|it| splits(it) && !taken.contains(&it.name.as_str()))
    });
    let options = move || offered.get().into_iter().map(|it| (it.clone(), describe(&it))).collect();
    let gist = move || match &chosen.get()[..] {
        [] => "Predict other yes/no outcomes with the same genes".into(),
        names => format!("Also {}", listed(names, 3)),
    };
    let add_all = session.writes(move |plan, _| {
        let folds = plan.folds;
        offered.read().iter().filter(|it| it.is_yes_or_no(folds)).for_each(|it| add(plan, it));
    });
    let has_yes_or_no = session.reads(|plan| plan.folds);
    let has_yes_or_no = move || offered.read().iter().any(|it| it.is_yes_or_no(has_yes_or_no()));
    view! {
        <Show when=move || !(offered.read().is_empty() && chosen.read().is_empty())>
            <Part title="More outcomes" gist=Signal::derive(gist)>
                <p class="hint">
                    "For questions such as sensitivity to several drugs. Each outcome needs two classes, and "
                    "samples that lack any of the outcomes are left out."
                </p>
                <For each=move || chosen.get() key=Clone::clone children=row />
                <div class="columns">
                    <AddSelect
                        prompt="Add an outcome…"
                        options
                        on_add=session.writes(|plan, column| add(plan, &column))
                        attr:aria-label="Add an outcome"
                    />
                    <Show when=has_yes_or_no>
                        <div class="row">
                            <button type="button" on:click=add_all>"Add every yes/no column"</button>
                        </div>
                    </Show>
                </div>
            </Part>
        </Show>
    }
}

/// A measurement starts split at its median. Options that need a single outcome are dropped.
fn add(plan: &mut Plan, column: &ColumnSummary) {
    if !plan.question.has_several_outcomes() {
        (plan.request.method, plan.prevalence, plan.enrichment) = (None, None, None);
        plan.compare.clear();
        plan.clinical.clear();
    }
    let threshold = column.range.filter(|_| column.distinct > 2).map(|range| range.median);
    plan.question.outcomes.push(OutcomeColumn { threshold, ..OutcomeColumn::named(&column.name) });
}

fn row(name: String) -> impl IntoView {
    let session = Session::get();
    let name = StoredValue::new(name);
    let place = move |plan: &Plan| {
        plan.question.outcomes.iter().position(|it| it.name == *name.read_value())
    };
    let threshold = session.reads(move |plan| plan.question.outcomes[place(plan)?].threshold);
    let split = session.writes(move |plan, threshold: Option<f64>| {
        if let Some(place) = place(plan).filter(|_| threshold.is_some()) {
            plan.question.outcomes[place] =
                OutcomeColumn { threshold, ..OutcomeColumn::named(&name.read_value()) };
        }
    });
    let classes: Memo<Vec<ClassSummary>> = Memo::new(move |_| {
        let place = place(&session.plan.read());
        session.previewed(|it| it.data.outcomes.get(place?).cloned()).flatten().unwrap_or_default()
    });
    let options = move || {
        let option = |it: ClassSummary| {
            (Some(it.name.clone()), format!("{} ({} samples)", it.name, count(it.samples)))
        };
        let mut options: Vec<_> = classes.get().into_iter().map(option).collect();
        options.sort();
        options
    };
    let choose = session.writes(move |plan, positive| {
        if let Some(place) = place(plan) {
            plan.question.outcomes[place].positive = positive;
        }
    });
    let remove = session
        .writes(move |plan, _| plan.question.outcomes.retain(|it| it.name != *name.read_value()));
    view! {
        <div class="columns" role="group" aria-label=name.get_value()>
            <Field label=format!("Positive class of {}", name.get_value())>
                <Select options value=move || classes.get().pop().map(|it| it.name) on_change=choose />
            </Field>
            <Show when=move || threshold().is_some()>
                <Field label="Split at"><NumberInput value=threshold on_change=split /></Field>
            </Show>
            <div class="row">
                <button type="button" class="quiet" on:click=remove>"Remove"</button>
            </div>
        </div>
    }
}
