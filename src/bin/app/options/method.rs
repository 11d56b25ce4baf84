//! The classifier and the settings of one method: the first, or one that it is compared with.

use crate::session::Session;
use crate::session::form::card;
use crate::widgets::{Check, Field, NumberInput, Select, TextArea, or_none};
use fewgenes::catalogue::MethodCard;
use fewgenes::classify::CLASSIFIERS;
use fewgenes::methods::{MOST_GENES, Request, SettingCard, SettingKind};
use leptos::prelude::*;

/// One of the plan's methods.
#[derive(Clone, Copy)]
pub struct Slot {
    session: Session,
    /// Its position among the compared methods; absent for the first method.
    rival: Option<usize>,
    pub card: Memo<Option<MethodCard>>,
}

impl Slot {
    pub fn new(rival: Option<usize>) -> Self {
        let session = Session::get();
        let card = Memo::new(move |_| {
            let plan = session.plan.read();
            let request = rival.map_or(Some(&plan.request), |at| plan.compare.get(at))?;
            card(&session.catalogue.read(), request, &plan.question).cloned()
        });
        Self { session, rival, card }
    }

    pub fn reads<T>(
        self,
        part: impl Fn(&Request) -> Option<T> + Copy,
    ) -> impl Fn() -> Option<T> + Copy {
        self.session.reads(move |plan| {
            part(self.rival.map_or(Some(&plan.request), |at| plan.compare.get(at))?)
        })
    }

    pub fn writes<T>(self, edit: impl Fn(&mut Request, T) + Copy) -> impl Fn(T) + Copy {
        self.session.writes(move |plan, value| match self.rival {
            Some(at) => edit(&mut plan.compare[at], value),
            None => edit(&mut plan.request, value),
        })
    }
}

pub fn suitable_methods(session: Session) -> Vec<MethodCard> {
    let mut cards = session.catalogue.get();
    cards.retain(|card| card.suits(&session.plan.read().question));
    cards
}

#[component]
pub fn Settings(method: Slot) -> impl IntoView {
    let classifiers =
        || or_none("The method's own", CLASSIFIERS.iter().map(|it| (it.id.into(), it.name.into())));
    let classifier = method.reads(|request| request.classifier.clone());
    let classifier_advice = move || {
        let id = classifier().or_else(|| Some(method.card.get()?.classifier));
        let card = CLASSIFIERS.iter().find(|it| Some(it.id) == id.as_deref());
        card.map(|card| format!("{}. {}", card.name, card.advice)).unwrap_or_default()
    };
    let (classifier_label, genes_label, genes_hint) = match method.rival {
        None => ("Classifier", "Most genes", "Left empty, it is ten, or what a search settles on."),
        Some(_) => {
            ("Its classifier", "Its most genes", "Left empty, it is as for the first method.")
        }
    };
    let settings = move || method.card.get().into_iter().flat_map(|card| card.settings);
    view! {
        <div class="columns">
            <Show when=method.session.reads(|plan| !plan.question.is_continuous())>
                <Field label=classifier_label hint=Signal::derive(classifier_advice)>
                    <Select
                        options=classifiers
                        value=classifier
                        on_change=method.writes(|request, id| request.classifier = id)
                    />
                </Field>
            </Show>
            <Field label=genes_label hint=genes_hint>
                <NumberInput
                    value=method.reads(|request| request.genes.map(|genes| genes as f64))
                    on_change=method.writes(|request, genes: Option<f64>| request.genes = genes.map(|n| n as usize))
                    min=1.0
                    max=MOST_GENES as f64
                    whole=true
                    placeholder="Automatic"
                />
            </Field>
            {move || settings().map(|card| setting_field(method, card)).collect_view()}
        </div>
    }
}

/// The control for a setting that a method declares.
fn setting_field(method: Slot, card: SettingCard) -> AnyView {
    let SettingCard { key, label, help, default, kind } = card;
    let (key, default) = (StoredValue::new(key), StoredValue::new(default));
    let typed = method.reads(move |request| request.settings.get(&*key.read_value()).cloned());
    let value = move || typed().unwrap_or_else(|| default.get_value());
    let on_change = method.writes(move |request, value: String| {
        request.settings.insert(key.get_value(), value);
    });
    let number = move |min: f64, max: f64, whole: bool| {
        let on_change = move |number: Option<f64>| {
            on_change(number.map_or_else(|| default.get_value(), |number| number.to_string()));
        };
        let placeholder = if default.read_value().is_empty() { "Automatic" } else { "" };
        view! { <NumberInput value=move || value().parse().ok() on_change min max whole placeholder /> }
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
