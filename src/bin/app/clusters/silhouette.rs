//! The silhouette at every level, with the same cut as the dendrogram.

use super::state::Explorer;
use super::surface::{Palette, Pen, Surface};
use fewgenes::report::chart::Ink;
use fewgenes::report::number::{count, decimal};
use leptos::ev;
use leptos::prelude::*;

const SIZE: (f64, f64) = (460.0, 360.0);
const LEFT: f64 = 40.0;
const WIDTH: f64 = 410.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = 320.0;

#[component]
pub fn Silhouette(explorer: Explorer, palette: Palette) -> impl IntoView {
    let surface = Surface::new(SIZE, palette, move |pen| draw(pen, explorer));
    let cut_at =
        move |(x, _): (f64, f64)| explorer.cut_at(explorer.clusters_at((x - LEFT) / WIDTH));
    let drag = move |event: ev::PointerEvent| {
        if surface.drag(&event).is_some() {
            cut_at(surface.place(&event));
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        if explorer.cut_by_key(&event.key()) {
            event.prevent_default();
        }
    };
    view! {
        <figure class="stack-tight narrow">
            <h4>"Silhouette at every level"</h4>
            <canvas
                node_ref=surface.canvas
                tabindex="0"
                role="slider"
                aria-label="Cut on the silhouette curve"
                aria-valuemin="2"
                aria-valuemax=explorer.deepest_cut()
                aria-valuenow=move || explorer.cut.get()
                on:pointerdown=move |event| cut_at(surface.press(&event))
                on:pointermove=drag
                on:keydown=key
            ></canvas>
            <figcaption class="hint">"Higher means more distinct clusters. A peak is a good place to cut; drag the cut here too."</figcaption>
        </figure>
    }
}

fn draw(pen: &Pen, explorer: Explorer) {
    let (atlas, shown, depth) = (explorer.atlas(), explorer.tree.get(), explorer.depth());
    let widths = atlas.trees.iter().flat_map(|grown| &grown.silhouettes);
    let (least, most) = widths.fold((0f32, 0.1f32), |(low, high), &it| (low.min(it), high.max(it)));
    let (low, high) = ((10.0 * least.max(-1.0)).floor(), (10.0 * most.min(1.0)).ceil());
    let x = |clusters: usize| LEFT + WIDTH * depth(clusters as f64);
    let y = |width: f32| BOTTOM - (BOTTOM - TOP) * f64::from((10.0 * width - low) / (high - low));
    for width in (low as i8..=high as i8).map(|tenths| f32::from(tenths) / 10.0) {
        pen.lines([[(LEFT, y(width)), (LEFT + WIDTH, y(width))]], Ink::Grid, 1.0);
        pen.text((LEFT - 6.0, y(width)), &decimal(width.into(), 1), "right", Ink::Muted, LEFT);
    }
    for tick in explorer.ticks() {
        pen.lines([[(x(tick), TOP), (x(tick), BOTTOM)]], Ink::Grid, 1.0);
        pen.text((x(tick), BOTTOM + 12.0), &count(tick), "center", Ink::Muted, 60.0);
    }
    pen.text(
        (LEFT + WIDTH / 2.0, BOTTOM + 30.0),
        "Number of clusters",
        "center",
        Ink::Muted,
        WIDTH,
    );
    for (place, grown) in atlas.trees.iter().enumerate() {
        let (ink, key) = (Ink::Series(place), LEFT + 90.0 * place as f64);
        let mut curve: Vec<_> =
            (2..).zip(&grown.silhouettes).map(|(k, &it)| (x(k), y(it))).collect();
        curve.dedup_by(|a, b| (a.0 - b.0).abs() < 0.5 && (a.1 - b.1).abs() < 0.5);
        let thickness = if place == shown { 2.5 } else { 1.0 };
        pen.lines([curve, vec![(key, 10.0), (key + 16.0, 10.0)]], ink, thickness);
        pen.text((key + 21.0, 10.0), grown.linkage.name(), "left", Ink::Text, 60.0);
    }
    let cut = explorer.cut.get();
    let level = y(atlas.trees[shown].silhouettes[cut - 2]);
    pen.lines([[(x(cut), TOP), (x(cut), BOTTOM)]], Ink::Text, 1.0);
    pen.rectangles([((x(cut) - 4.0, level - 4.0), (8.0, 8.0))], Ink::Text);
}
