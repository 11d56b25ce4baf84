//! The new patients' true classes, which turn predictions into an external validation.

use crate::session::scoring::Scoring;
use crate::widgets::{
    Field, FollowUpForm, FollowUpTimes, Part, Select, StatusMeanings, as_written, or_none,
};
use fewgenes::cohort::{ClassRule, FollowUp, OutcomeKind, Question};
use leptos::prelude::*;

#[component]
pub fn Truth(scoring: Scoring) -> impl IntoView {
    let columns = scoring.patients.summarised(|it| &it.columns);
    let has_one_outcome =
        move || scoring.model.read().as_ref().is_none_or(|it| it.kind != OutcomeKind::Labels);
    let chosen =
        Memo::new(move |_| scoring.truth.read().as_ref().map(|it| it.outcome().name.clone()));
    let options =
        move || or_none("Not known", as_written(columns.read().iter().map(|it| &it.name)));
    let on_change = move |name: Option<String>| {
        scoring.set_truth(name.as_deref().map(Question::about));
    };
    let column = Memo::new(move |_| {
        columns.get().into_iter().find(|it| Some(&it.name) == chosen.read().as_ref())
    });
    let trained = Memo::new(move |_| scoring.model.get()?.follow_up.clone());
    let form = FollowUpForm {
        said: Signal::derive(move || FollowUp {
            horizon: trained.get().and_then(|it| it.horizon),
            time_to_event: trained.get().is_some_and(|it| it.time_to_event),
            ..scoring.truth.get().and_then(|it| it.follow_up).unwrap_or_default()
        }),
        read_as: Signal::derive(move || scoring.scored()?.read_as.clone()),
        status: column.into(),
        columns: columns.into(),
        on_change: Callback::new(move |said| {
            let truth = scoring.truth.get_untracked();
            scoring.set_truth(truth.map(|truth| Question { follow_up: Some(said), ..truth }));
        }),
    };
    let meanings = move || {
        scoring.model.read().as_ref().filter(|model| model.kind.is_classes())?;
        let column = column.get()?;
        let fields = column.levels.into_iter().map(move |(level, _)| meaning(scoring, level));
        (fields.len() > 0).then(|| view! {
            <Part title="Which value means which class" gist="Needed only where the names differ from the model's">
                <div class="columns">{fields.clone().collect_view()}</div>
            </Part>
        })
    };
    let is_fixed = move || scoring.model.read().as_ref().is_some_and(|it| it.classes.is_empty());
    let direction = move || {
        let levels = column.get()?.levels.into_iter().map(|it| it.0);
        Some(super::fixed::direction(scoring, levels.collect()))
    };
    view! {
        <Show when=move || !columns.read().is_empty() && has_one_outcome()>
            <div class="columns">
                <Field label="Known outcome" hint="With it, the model is tested on these patients.">
                    <Select options value=move || chosen.get() on_change />
                </Field>
            </div>
            <Show when=move || trained.read().is_some() && column.read().is_some() fallback={move || if is_fixed() { direction().into_any() } else { meanings().into_any() }}>
                <div class="columns"><FollowUpTimes form /></div>
                <div class="columns"><StatusMeanings form /></div>
            </Show>
        </Show>
    }
}

fn meaning(scoring: Scoring, level: String) -> impl IntoView {
    let level = StoredValue::new(level);
    let is_own = move |rule: &ClassRule| rule.levels.contains(&level.read_value());
    let options = move || {
        let classes =
            scoring.model.read().as_ref().map(|it| it.classes.clone()).unwrap_or_default();
        or_none("As in training", as_written(classes))
    };
    let value = move || {
        let truth = scoring.truth.read();
        Some(truth.as_ref()?.outcome().classes.iter().find(|rule| is_own(rule))?.name.clone())
    };
    let on_change = move |class: Option<String>| {
        if let Some(mut truth) = scoring.truth.get() {
            let rules = &mut truth.outcome_mut().classes;
            rules.retain(|rule| !is_own(rule));
            rules.extend(class.map(|name| ClassRule { name, levels: vec![level.get_value()] }));
            scoring.set_truth(Some(truth));
        }
    };
    view! { <Field label=format!("“{}” means", level.get_value())><Select options value on_change /></Field> }
}
