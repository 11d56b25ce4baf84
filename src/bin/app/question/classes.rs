//! Keeping, leaving out and merging the levels of the outcome.

use crate::session::Session;
use crate::widgets::{Check, TextInput};
use fewgenes::cohort::{ClassRule, OutcomeColumn};
use fewgenes::report::number::counted;
use leptos::prelude::*;

/// The class that a level belongs to, unless it is left out.
fn class_of(outcome: &OutcomeColumn, level: &str) -> Option<String> {
    if outcome.classes.is_empty() {
        return Some(level.into());
    }
    let rule = outcome.classes.iter().find(|rule| rule.levels.iter().any(|it| it == level));
    rule.map(|rule| rule.name.clone())
}

fn assign(outcome: &mut OutcomeColumn, levels: &[String], changed: &str, class: Option<String>) {
    let mut rules: Vec<ClassRule> = Vec::new();
    for level in levels {
        let class = if level == changed { class.clone() } else { class_of(outcome, level) };
        let Some(name) = class else { continue };
        match rules.iter_mut().find(|rule| rule.name.to_lowercase() == name.to_lowercase()) {
            Some(rule) => rule.levels.push(level.clone()),
            None => rules.push(ClassRule { name, levels: vec![level.clone()] }),
        }
    }
    outcome.positive.take_if(|positive| rules.iter().all(|rule| rule.name != *positive));
    let is_plain = rules.iter().map(|rule| &rule.name).eq(levels);
    outcome.classes = if is_plain { Vec::new() } else { rules };
}

#[component]
pub fn Classes() -> impl IntoView {
    let session = Session::get();
    let column = session.form.outcome;
    let levels = move || column.get().map(|column| column.levels).unwrap_or_default();
    let row = move |(level, samples): (String, usize)| {
        let name = StoredValue::new(level.clone());
        let class =
            session.reads(move |plan| class_of(plan.question.outcome(), &name.read_value()));
        let set = session.writes(move |plan, class| {
            let levels: Vec<_> = levels().into_iter().map(|level| level.0).collect();
            assign(plan.question.outcome_mut(), &levels, &name.read_value(), class);
        });
        let keep = move |kept: bool| set(kept.then(|| name.get_value()));
        let rename = move |to: String| set(Some(if to.is_empty() { name.get_value() } else { to }));
        let label = format!("Class of {level}");
        view! {
            <div class="field">
                <Check checked=move || class().is_some() on_change=keep>
                    {level} " " <span class="hint">{counted(samples, "sample")}</span>
                </Check>
                <TextInput
                    value=move || class().unwrap_or_default()
                    on_change=rename
                    attr:aria-label=label
                    attr:placeholder="Left out"
                />
            </div>
        }
    };
    view! {
        <Show when=session.reads(|plan| plan.question.outcome().threshold.is_none())>
            <fieldset class="stack-tight">
                <legend>"Classes"</legend>
                <p class="hint">"Untick a level to leave it out. Give levels the same name to merge them."</p>
                <div class="columns">{move || levels().into_iter().map(row).collect_view()}</div>
            </fieldset>
        </Show>
    }
}
