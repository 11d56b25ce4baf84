use super::prose;
use crate::browser;
use fewgenes::report::Figure;
use leptos::prelude::*;

pub fn figure_view(figure: Figure) -> impl IntoView {
    let Figure { name, title, caption, alt, svg, wide, .. } = figure;
    let file = StoredValue::new((name, svg.clone()));
    let save = |format: &'static str, download: fn(&str, &str)| {
        let save = move |_| {
            file.with_value(|(name, svg)| {
                download(&format!("{name}.{}", format.to_lowercase()), svg)
            });
        };
        let label = format!("Download “{title}” as {format}");
        view! { <button type="button" class="quiet" aria-label=label on:click=save>{format}</button> }
    };
    let buttons = (save("SVG", browser::download), save("PNG", browser::download_png));
    view! {
        <figure class="stack-tight" class:narrow=!wide>
            <div class="heading"><h4>{title}</h4> {buttons}</div>
            // The library escapes the user's text in it. No figure comes from a file.
            <div class="picture" role="img" aria-label=alt inner_html=svg></div>
            <figcaption class="hint">{prose(caption)}</figcaption>
        </figure>
    }
}
