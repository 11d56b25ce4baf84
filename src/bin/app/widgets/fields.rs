//! Form controls. Each shows a value that lives elsewhere, and reports the user's changes to it.

use leptos::prelude::*;

/// A control with its name above it and its explanation below.
#[component]
pub fn Field(
    #[prop(into)] label: Signal<String>,
    #[prop(into, optional)] hint: Signal<String>,
    #[prop(optional)] wide: bool,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="field" class:wide=wide>
            <label><span>{label}</span> {children()}</label>
            <p class="hint">{hint}</p>
        </div>
    }
}

/// A choice among values of any type, each with its words.
#[component]
pub fn Select<T: Clone + PartialEq + Send + Sync + 'static>(
    options: impl Fn() -> Vec<(T, String)> + Send + Sync + 'static,
    value: impl Fn() -> T + Copy + Send + Sync + 'static,
    on_change: impl Fn(T) + 'static,
) -> impl IntoView {
    let options = Memo::new(move |_| options());
    let option = move |(own, words): (T, String)| {
        view! { <option prop:selected=move || value() == own>{words}</option> }
    };
    view! {
        <select on:change:target=move |event| {
            let chosen = event.target().selected_index() as usize;
            if let Some((own, _)) = options.get_untracked().into_iter().nth(chosen) {
                on_change(own);
            }
        }>{move || options.get().into_iter().map(option).collect_view()}</select>
    }
}

/// A list whose choice adds something. The keys walk through it, and Enter or leaving it chooses.
#[component]
pub fn AddSelect<T: Clone + PartialEq + Send + Sync + 'static>(
    prompt: &'static str,
    options: impl Fn() -> Vec<(T, String)> + Send + Sync + 'static,
    on_add: impl Fn(T) + Copy + 'static,
) -> impl IntoView {
    let (options, is_keyed) = (Memo::new(move |_| options()), StoredValue::new(false));
    let add = move |list: web_sys::HtmlSelectElement| {
        let chosen = usize::try_from(list.selected_index() - 1).ok();
        list.set_selected_index(0);
        if let Some((own, _)) =
            chosen.and_then(|at| options.try_get_untracked()?.into_iter().nth(at))
        {
            on_add(own);
        }
    };
    let key = move |event: leptos::ev::KeyboardEvent| {
        let list: web_sys::HtmlSelectElement = event_target(&event);
        if event.key() == "Enter" && list.selected_index() > 0 {
            event.prevent_default();
            return add(list);
        }
        // A closed list reports a change for each key, in the same task as the key.
        is_keyed.set_value(true);
        request_animation_frame(move || _ = is_keyed.try_set_value(false));
    };
    let option = |(_, words): (T, String)| view! { <option>{words}</option> };
    view! {
        <select
            on:keydown=key
            on:change:target=move |event| if !is_keyed.get_value() { add(event.target()) }
            on:blur:target=move |event| add(event.target())
        >
            <option>{prompt}</option>
            {move || options.get().into_iter().map(option).collect_view()}
        </select>
    }
}

/// The options of a [`Select`] in which choosing nothing comes first, under these words.
pub fn or_none<T>(
    words: &str,
    options: impl IntoIterator<Item = (T, String)>,
) -> Vec<(Option<T>, String)> {
    let options = options.into_iter().map(|(value, words)| (Some(value), words));
    [(None, words.into())].into_iter().chain(options).collect()
}

/// An empty field is `None`. The browser marks a number out of bounds, and holds back its form.
#[component]
pub fn NumberInput(
    value: impl Fn() -> Option<f64> + Send + Sync + 'static,
    on_change: impl Fn(Option<f64>) + 'static,
    #[prop(optional)] min: Option<f64>,
    #[prop(optional)] max: Option<f64>,
    #[prop(optional)] whole: bool,
    #[prop(optional, into)] placeholder: Signal<String>,
) -> impl IntoView {
    let value = Memo::new(move |_| value());
    view! {
        <input
            type="number"
            min=min
            max=max
            step=if whole { "1" } else { "any" }
            required=move || placeholder.read().is_empty()
            placeholder=placeholder
            prop:value=move || value.get().map(|number| number.to_string()).unwrap_or_default()
            on:invalid=move |event| unfold_around(&event_target(&event))
            on:change:target=move |event| {
                if event.target().report_validity() {
                    on_change(event.target().value().parse().ok());
                }
            }
        />
    }
}

/// The browser can point at a bad value only if it is in sight.
fn unfold_around(control: &web_sys::Element) {
    while let Ok(Some(folded)) = control.closest("details:not([open])") {
        folded.set_attribute("open", "").expect("the name is valid");
    }
}

#[component]
pub fn TextInput(
    value: impl Fn() -> String + Send + Sync + 'static,
    on_change: impl Fn(String) + 'static,
) -> impl IntoView {
    let value = Memo::new(move |_| value());
    view! {
        <input
            type="text"
            spellcheck="false"
            prop:value=value
            on:change:target=move |event| on_change(event.target().value().trim().into())
        />
    }
}

#[component]
pub fn TextArea(
    value: impl Fn() -> String + Send + Sync + 'static,
    on_change: impl Fn(String) + 'static,
) -> impl IntoView {
    let value = Memo::new(move |_| value());
    view! {
        // Some browsers send the text of a spell-checked field to a server.
        <textarea
            rows="2"
            spellcheck="false"
            prop:value=value
            on:change:target=move |event| on_change(event.target().value())
        ></textarea>
    }
}

#[component]
pub fn Check(
    checked: impl Fn() -> bool + Send + Sync + 'static,
    on_change: impl Fn(bool) + 'static,
    children: Children,
) -> impl IntoView {
    view! {
        <label class="check">
            <input
                type="checkbox"
                prop:checked=checked
                on:change:target=move |event| on_change(event.target().checked())
            />
            <span>{children()}</span>
        </label>
    }
}

/// Puts `item` in the list or takes it out, as its tick box says.
pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T, ticked: bool) {
    list.retain(|other| *other != item);
    if ticked {
        list.push(item);
    }
}

/// The options of a [`Select`], from fixed words.
pub fn worded<T>(options: impl IntoIterator<Item = (T, &'static str)>) -> Vec<(T, String)> {
    options.into_iter().map(|(value, words)| (value, words.into())).collect()
}

/// The options of a [`Select`] among names, each of which is its own words.
pub fn as_written(names: impl IntoIterator<Item = impl ToString>) -> Vec<(String, String)> {
    names.into_iter().map(|name| (name.to_string(), name.to_string())).collect()
}
