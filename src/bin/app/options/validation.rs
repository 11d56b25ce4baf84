//! How the signature is tested, and what it is measured against.

use crate::session::Session;
use crate::widgets::{Check, Field, NumberInput};
use fewgenes::catalogue::MethodCard;
use fewgenes::study::{Plan, Protocol};
use leptos::prelude::*;

#[component]
pub fn Validation(method: Memo<Option<MethodCard>>) -> impl IntoView {
    let session = Session::get();
    view! {
        <div class="columns">
            <Count
                label="Folds"
                hint="The patients are split into this many parts. Each is held out for testing in turn."
                min=2.0
                read=|plan| plan.folds as f64
                write=|plan, number| plan.folds = number as usize
            />
            <Count
                label="Repeats"
                hint="How many times they are split afresh. More gives a steadier estimate."
                min=1.0
                read=|plan| plan.repeats as f64
                write=|plan, number| plan.repeats = number as usize
            />
            <Count
                label="Permutations"
                hint="Reruns with the outcome shuffled, which tell signal from luck. 0 skips the test."
                min=0.0
                read=|plan| plan.permutations as f64
                write=|plan, number| plan.permutations = number as usize
            />
            <Count
                label="Seed"
                hint="It decides every random choice: the same seed gives the same result."
                min=0.0
                read=|plan| plan.seed as f64
                write=|plan, number| plan.seed = number as u64
            />
            <Show when=move || session.previewed(|it| it.data.kind.is_classes() && it.data.has_two_classes()) == Some(true)>
                <Field
                    label="Prevalence (%)"
                    hint="How common the positive class is where the test will be used, for the predictive values."
                >
                    <NumberInput
                        value=session.reads(|plan| plan.prevalence.map(|share| (share * 1e8).round() / 1e6))
                        on_change=session.writes(|plan, percent: Option<f64>| plan.prevalence = percent.map(|it| it / 100.0))
                        min=0.001
                        max=99.999
                        placeholder="As in these samples"
                    />
                </Field>
            </Show>
            <Show when=move || method.get().is_some_and(|it| it.has_published_protocol) && !session.plan.read().question.is_continuous()>
                <div class="field">
                    <Check
                        checked=session.reads(|plan| plan.protocol == Protocol::Published)
                        on_change=session.writes(|plan, on| {
                            plan.protocol = if on { Protocol::Published } else { Protocol::HeldOut };
                        })
                    >
                        "Add the published protocol"
                    </Check>
                    <p class="hint">"The paper's own, optimistic evaluation, shown beside the held-out one."</p>
                </div>
            </Show>
        </div>
    }
}

#[component]
fn Count(
    label: &'static str,
    hint: &'static str,
    min: f64,
    read: fn(&Plan) -> f64,
    write: fn(&mut Plan, f64),
) -> impl IntoView {
    let session = Session::get();
    let value = session.reads(move |plan| Some(read(plan)));
    let on_change =
        session.writes(move |plan, number: Option<f64>| write(plan, number.unwrap_or(min)));
    view! { <Field label hint><NumberInput value on_change min whole=true /></Field> }
}
