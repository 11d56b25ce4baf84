//! Running text, whose terms of art explain themselves on hover, touch or focus.

use fewgenes::report::{Span, Text};
use leptos::ev;
use leptos::prelude::*;
use web_sys::Element;

#[derive(Clone)]
struct Tip {
    meaning: String,
    left: f64,
    top: f64,
}

/// One tip serves the whole page, so that no scrolling table can clip it.
#[derive(Clone, Copy)]
struct ShownTip(RwSignal<Option<Tip>>);

#[component]
pub fn Glossary(children: Children) -> impl IntoView {
    let shown = RwSignal::new(None);
    provide_context(ShownTip(shown));
    window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" {
            shown.set(None);
        }
    });
    let tip = |Tip { meaning, left, top }| {
        let (left, top) = (format!("{left}px"), format!("{top}px"));
        view! { <p class="tip" role="tooltip" style=("--left", left) style:top=top>{meaning}</p> }
    };
    (children(), move || shown.get().map(tip))
}

pub fn prose(text: Text) -> impl IntoView {
    let span = |span| match span {
        Span::Plain(text) => text.into_any(),
        Span::Strong(text) => view! { <strong>{text}</strong> }.into_any(),
        Span::Term { text, meaning } => view! { <Term text meaning /> }.into_any(),
    };
    text.0.into_iter().map(span).collect_view()
}

#[component]
fn Term(text: String, meaning: String) -> impl IntoView {
    let ShownTip(shown) = expect_context();
    let meaning = StoredValue::new(meaning);
    let show = move |term: Element| {
        let place = term.get_bounding_client_rect();
        let top = place.bottom() + window().scroll_y().unwrap_or_default();
        shown.set(Some(Tip { meaning: meaning.get_value(), left: place.left(), top }));
    };
    let hide = move || shown.set(None);
    on_cleanup(hide);
    view! {
        <dfn
            tabindex="0"
            aria-description=meaning.get_value()
            on:mouseenter=move |event| show(event_target(&event))
            on:focus=move |event| show(event_target(&event))
            on:mouseleave=move |_| hide()
            on:blur=move |_| hide()
        >
            {text}
        </dfn>
    }
}
