//! A figure that answers the pointer, and downloads.

use super::text::prose;
use crate::browser;
use crate::widgets::Tooltip;
use fewgenes::report::Figure;
use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

#[component]
pub fn FigureView(figure: Figure) -> impl IntoView {
    let Figure { title, caption, svg, wide, .. } = figure.clone();
    let (figure, choice) = (StoredValue::new(figure), StoredValue::new(0));
    let save = |format: &'static str, download: fn(&str, &str)| {
        let save = move |_| {
            let figure = figure.read_value();
            let name = format!("{}.{}", figure.name, format.to_lowercase());
            download(&name, &figure.standalone(choice.get_value()));
        };
        let label = format!("Download “{title}” as {format}");
        view! { <button type="button" class="quiet" aria-label=label on:click=save>{format}</button> }
    };
    let buttons = (save("SVG", browser::download), save("PNG", browser::download_png));
    // The browser's own tooltips are slow, and never come to a finger.
    let (tooltip, svg) = (Tooltip::get(), svg.replace("title>", "desc>"));
    view! {
        <figure class="stack-tight" class:narrow=!wide>
            <div class="heading"><h4>{title}</h4> {buttons}</div>
            // The library escapes the user's text in it. No figure comes from a file.
            <div
                class="picture"
                inner_html=svg
                on:focusin=move |event| keep_shown(&event_target(&event), choice)
                on:mousemove=move |event| tooltip.follow(&event, description(&event))
                on:mouseleave=move |_| tooltip.hide()
            ></div>
            <figcaption class="hint">{prose(caption)}</figcaption>
        </figure>
    }
}

/// Keeps a choice's detail in sight when the focus moves on, as it does to a download's button.
fn keep_shown(focused: &Element, choice: StoredValue<usize>) {
    let first = focused.parent_element().and_then(|chart| chart.first_element_child());
    let handles = std::iter::successors(first, Element::next_element_sibling)
        .filter(|element| element.matches(".choice") == Ok(true));
    for (position, handle) in handles.enumerate() {
        let is_chosen = handle == *focused;
        if is_chosen {
            choice.set_value(position);
        }
        let display = if is_chosen { "inline" } else { "none" };
        handle.next_element_sibling().map(|detail| detail.set_attribute("display", display));
    }
}

/// The description of the mark under the pointer.
fn description(pointer: &MouseEvent) -> Option<String> {
    let mark = event_target::<Element>(pointer).closest(":has(> desc)").ok()??;
    mark.first_element_child()?.text_content()
}
