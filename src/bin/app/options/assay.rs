//! What the test is for: its threshold and its size.

use crate::session::Session;
use crate::widgets::{Check, Field, NumberInput, Part, Select, worded};
use fewgenes::classify::Aim;
use fewgenes::report::number::percent;
use fewgenes::study::Plan;
use leptos::prelude::*;

const USUAL_AIM: f64 = 0.9;
const USUAL_CERTAINTY: f64 = 0.95;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Balanced,
    RuleOut,
    RuleIn,
}

impl Purpose {
    fn of(aim: Aim) -> Self {
        match (aim.sensitivity, aim.specificity) {
            (Some(_), _) => Self::RuleOut,
            (_, Some(_)) => Self::RuleIn,
            _ => Self::Balanced,
        }
    }

    fn ask(self, aim: &mut Aim, share: f64) {
        aim.sensitivity = (self == Self::RuleOut).then_some(share);
        aim.specificity = (self == Self::RuleIn).then_some(share);
    }
}

fn gist(plan: &Plan) -> String {
    let threshold = match (plan.aim.sensitivity, plan.aim.specificity) {
        (Some(share), _) => format!("{} sensitivity", percent(share)),
        (_, Some(share)) => format!("{} specificity", percent(share)),
        _ => "The usual threshold".into(),
    };
    let zone = plan.aim.indeterminate.map_or("", |_| ", with an indeterminate zone");
    let size = if plan.request.smallest_panel { "; the smallest panel" } else { "" };
    format!("{threshold}{zone}{size}")
}

#[component]
pub fn Assay() -> impl IntoView {
    let session = Session::get();
    // A threshold that was asked for stays in sight when the question changes, to be taken back.
    let has_threshold = move || {
        !session.plan.read().aim.is_balanced()
            || session.previewed(|it| it.data.has_two_classes()) == Some(true)
    };
    view! {
        <Part title="Threshold and size" gist=Signal::derive(session.reads(gist))>
            <Show when=has_threshold><Threshold /></Show>
            <div class="columns">
                <div class="field">
                    <Check
                        checked=session.reads(|plan| plan.request.smallest_panel)
                        on_change=session.writes(|plan, on| plan.request.smallest_panel = on)
                    >
                        "Use the smallest panel that is as good"
                    </Check>
                    <p class="hint">"Each fold drops the genes that add next to nothing in its own training patients."</p>
                </div>
                <div class="field">
                    <Check
                        checked=session.reads(|plan| plan.learning_curve)
                        on_change=session.writes(|plan, on| plan.learning_curve = on)
                    >
                        "Draw a learning curve"
                    </Check>
                    <p class="hint">"Would more patients help? The folds are trained again on fewer of them."</p>
                </div>
            </div>
        </Part>
    }
}

#[component]
fn Threshold() -> impl IntoView {
    let session = Session::get();
    let purpose = session.reads(|plan| Purpose::of(plan.aim));
    let purposes = || {
        worded([
            (Purpose::Balanced, "Balanced"),
            (Purpose::RuleOut, "A sensitivity, to rule out"),
            (Purpose::RuleIn, "A specificity, to rule in"),
        ])
    };
    let label =
        move || if purpose() == Purpose::RuleOut { "Sensitivity (%)" } else { "Specificity (%)" };
    let in_percent = |share: Option<f64>| share.map(|share| (share * 1e8).round() / 1e6);
    view! {
        <div class="columns">
            <Field label="Threshold" hint="Balanced counts a missed case and a false alarm alike.">
                <Select
                    options=purposes
                    value=purpose
                    on_change=session.writes(|plan, purpose: Purpose| purpose.ask(&mut plan.aim, USUAL_AIM))
                />
            </Field>
            <Show when=move || purpose() != Purpose::Balanced>
                <Field label=Signal::derive(move || label().to_owned()) hint="The result says what this costs in the other kind of mistake.">
                    <NumberInput
                        value=session.reads(move |plan| in_percent(plan.aim.sensitivity.or(plan.aim.specificity)))
                        on_change=session.writes(|plan, percent: Option<f64>| {
                            Purpose::of(plan.aim).ask(&mut plan.aim, percent.map_or(USUAL_AIM, |it| it / 100.0));
                        })
                        min=50.0
                        max=99.9
                    />
                </Field>
            </Show>
            <div class="field">
                <Check
                    checked=session.reads(|plan| plan.aim.indeterminate.is_some())
                    on_change=session.writes(|plan, on: bool| plan.aim.indeterminate = on.then_some(USUAL_CERTAINTY))
                >
                    "Call close cases indeterminate"
                </Check>
                <p class="hint">"The result says what share of patients that leaves without an answer."</p>
            </div>
            <Show when=session.reads(|plan| plan.aim.indeterminate.is_some())>
                <Field label="Certainty (%)" hint="Of each class, this share gets the right call or an indeterminate one.">
                    <NumberInput
                        value=session.reads(move |plan| in_percent(plan.aim.indeterminate))
                        on_change=session.writes(|plan, percent: Option<f64>| {
                            plan.aim.indeterminate = Some(percent.map_or(USUAL_CERTAINTY, |it| it / 100.0));
                        })
                        min=50.0
                        max=99.9
                    />
                </Field>
            </Show>
        </div>
    }
}
