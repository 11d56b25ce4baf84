//! The control for a setting that a method declares.

use crate::session::Session;
use crate::widgets::{Check, Field, NumberInput, Select, TextArea};
use fewgenes::methods::{SettingCard, SettingKind};
use leptos::prelude::*;

pub fn setting_field(card: SettingCard) -> AnyView {
    let session = Session::get();
    let SettingCard { key, label, help, default, kind } = card;
    let (key, default) = (StoredValue::new(key), StoredValue::new(default));
    let typed = session.reads(move |plan| plan.request.settings.get(&*key.read_value()).cloned());
    let value = move || typed().unwrap_or_else(|| default.get_value());
    let on_change = session.writes(move |plan, value: String| {
        plan.request.settings.insert(key.get_value(), value);
    });
    let number = move |min: f64, max: f64, whole: bool| {
        let on_change = move |number: Option<f64>| {
            on_change(number.map_or_else(|| default.get_value(), |number| number.to_string()));
        };
        view! { <NumberInput value=move || value().parse().ok() on_change min max whole /> }
            .into_any()
    };
    // By way of its digits, or a least value of 0.1 would become 0.10000000149 and refuse 0.1.
    let widen = |bound: f32| bound.to_string().parse().unwrap_or(bound.into());
    let control = match kind {
        SettingKind::Integer { least, most } => number(least as f64, most as f64, true),
        SettingKind::Number { least, most } => number(widen(least), widen(most), false),
        SettingKind::Choice(options) => {
            view! { <Select options=move || options.clone() value on_change /> }.into_any()
        }
        SettingKind::Words => view! { <TextArea value on_change /> }.into_any(),
        SettingKind::Flag => {
            let on_change = move |on: bool| on_change(on.to_string());
            return view! {
                <div class="field">
                    <Check checked=move || value() == "true" on_change>{label}</Check>
                    <p class="hint">{help}</p>
                </div>
            }
            .into_any();
        }
    };
    view! { <Field label hint=help>{control}</Field> }.into_any()
}
