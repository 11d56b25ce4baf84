//! The whole tree beside its heatmap, with a cut to drag.

use super::state::Explorer;
use super::surface::{Palette, Pen, Surface};
use crate::widgets::Tooltip;
use fewgenes::papers::clustering::{Atlas, Heat};
use fewgenes::report::chart::Ink;
use fewgenes::report::number::{count, counted};
use fewgenes::stats::hierarchy::Fork;
use leptos::ev;
use leptos::prelude::*;
use std::ops::Range;

const SIZE: (f64, f64) = (920.0, 500.0);
const TOP: f64 = 26.0;
const HEIGHT: f64 = 436.0;
/// Where the tree, the strip of clusters, the heatmap and the names lie.
const TREE: Range<f64> = 6.0..336.0;
const STRIP: Range<f64> = 339.0..349.0;
const HEAT: Range<f64> = 352.0..800.0;
const NAMES: f64 = 806.0;
const LINE: f64 = 12.0;
/// A hand moves this far, in pixels, without meaning to drag.
const TREMOR: f64 = 4.0;
const FEWEST_SHOWN: usize = 12;

/// The leaves in sight. `first` has a fraction, so that a slow drag still moves it.
#[derive(Clone, Copy)]
struct Window {
    first: f64,
    shown: usize,
    all: usize,
}

impl Window {
    fn leaves(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.shown
    }

    fn y(self, leaf: f64) -> f64 {
        TOP + HEIGHT * (leaf - self.first.floor()) / self.shown as f64
    }

    /// By a share of the height.
    fn pan(&mut self, share: f64) {
        self.first =
            (self.first + share * self.shown as f64).clamp(0.0, (self.all - self.shown) as f64);
    }

    /// Keeps in place the leaf at this share of the height.
    fn zoom(&mut self, factor: f64, anchor: f64) {
        self.first += anchor * self.shown as f64;
        let shown = self.shown as f64 / factor;
        let shown = if factor > 1.0 { shown.floor() } else { shown.ceil() };
        self.shown = (shown as usize).max(FEWEST_SHOWN).min(self.all);
        self.pan(-anchor);
    }
}

#[component]
pub fn Dendrogram(explorer: Explorer, palette: Palette) -> impl IntoView {
    let all = explorer.genes();
    let window = RwSignal::new(Window { first: 0.0, shown: all, all });
    let forks = Memo::new(move |_| explorer.atlas().trees[explorer.tree.get()].tree.forks(all));
    let surface = Surface::new(SIZE, palette, move |pen| {
        let (atlas, window) = (explorer.atlas(), window.get());
        let order = &atlas.trees[explorer.tree.get()].tree.order[window.leaves()];
        draw_tree(pen, explorer, &forks.read(), window);
        draw_heat(pen, &atlas.heat, order);
        draw_names(pen, &atlas, order);
    });

    // Where the tree was pressed. Only a drag moves the cut, so that a double click just zooms.
    let pressed = StoredValue::new(None::<f64>);
    let cut_at = move |x: f64| {
        explorer.cut_at(explorer.clusters_at((x - TREE.start) / (TREE.end - TREE.start)) - 0.5)
    };
    let press = move |event: ev::PointerEvent| {
        let (x, _) = surface.press(&event);
        pressed.set_value(Some(x).filter(|&x| x < TREE.end));
    };
    let drag = move |event: ev::PointerEvent| {
        let (Some((_, down)), (x, _)) = (surface.drag(&event), surface.place(&event)) else {
            return;
        };
        match pressed.get_value() {
            Some(from) if (x - from).abs() < TREMOR => {}
            Some(_) => {
                pressed.set_value(Some(f64::INFINITY));
                cut_at(x);
            }
            None => window.write().pan(-down / HEIGHT),
        }
    };
    let tooltip = Tooltip::get();
    let gene_under = move |event: &ev::MouseEvent| {
        let ((x, y), atlas, window) = (surface.place(event), explorer.atlas(), window.get());
        let share =
            Some((y - TOP) / HEIGHT).filter(|it| (0.0..1.0).contains(it) && x > STRIP.start)?;
        let leaf = window.leaves().nth((share * window.shown as f64) as usize)?;
        let gene = &atlas.genes[atlas.trees[explorer.tree.get()].tree.order[leaf]];
        let size = explorer.clusters.read().iter().find(|run| run.contains(&leaf))?.len();
        let kept = if gene.in_signature { ", in the signature" } else { "" };
        Some(format!("{}{kept}. Its cluster has {}.", gene.name, counted(size, "gene")))
    };
    let anchor = move |event: &web_sys::MouseEvent| {
        ((surface.place(event).1 - TOP) / HEIGHT).clamp(0.0, 1.0)
    };
    // A plain wheel scrolls the page. A pinch on a touchpad comes as a wheel with Ctrl.
    let wheel = move |event: ev::WheelEvent| {
        if event.ctrl_key() || event.meta_key() {
            event.prevent_default();
            window.write().zoom((-event.delta_y() / 50.0).clamp(-0.5, 0.5).exp(), anchor(&event));
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowUp" => window.write().pan(-0.2),
            "ArrowDown" => window.write().pan(0.2),
            "+" | "=" => window.write().zoom(2.0, 0.5),
            "-" => window.write().zoom(0.5, 0.5),
            other if explorer.cut_by_key(other) => {}
            _ => return,
        }
        event.prevent_default();
    };
    let zoom = move |label: &'static str, factor: f64| {
        view! { <button type="button" class="quiet" on:click=move |_| window.write().zoom(factor, 0.5)>{label}</button> }
    };
    let in_sight = move || {
        let leaves = window.get().leaves();
        format!("Genes {} to {} of {}", count(leaves.start + 1), count(leaves.end), count(all))
    };
    view! {
        <figure class="stack-tight">
            <div class="heading">
                <h4>"Dendrogram and heatmap"</h4>
                <span class="hint">{in_sight}</span>
                {zoom("Zoom in", 2.0)} {zoom("Zoom out", 0.5)} {zoom("Show all", 1.0 / all as f64)}
            </div>
            <canvas
                node_ref=surface.canvas
                tabindex="0"
                role="slider"
                aria-label="Cut of the dendrogram"
                aria-valuemin="2"
                aria-valuemax=explorer.deepest_cut()
                aria-valuenow=move || explorer.cut.get()
                on:pointerdown=press
                on:pointermove=drag
                on:mousemove=move |event| tooltip.follow(&event, gene_under(&event))
                on:mouseleave=move |_| tooltip.hide()
                on:dblclick=move |event| window.write().zoom(3.0, anchor(&event))
                on:wheel=wheel
                on:keydown=key
            ></canvas>
            <figcaption class="hint">
                "Each row is a gene; the strip colours the larger clusters, and a dot marks a gene of the signature. Drag the cut along the tree, or use ← and →. Zoom with a double click, Ctrl and the wheel, or + and −; then drag the heatmap, or use ↑ and ↓."
            </figcaption>
        </figure>
    }
}

fn draw_tree(pen: &Pen, explorer: Explorer, forks: &[Fork], window: Window) {
    let depth = explorer.depth();
    let x = |clusters: f64| TREE.start + (TREE.end - TREE.start) * depth(clusters);
    let stem = |split: Option<usize>| split.map_or(TREE.end, |split| x(split as f64 + 2.0));
    let bottom = TOP + HEIGHT;
    for tick in explorer.ticks() {
        pen.lines([[(x(tick as f64), TOP), (x(tick as f64), bottom)]], Ink::Grid, 1.0);
        pen.text((x(tick as f64), bottom + 11.0), &count(tick), "center", Ink::Muted, 60.0);
    }
    pen.text((TREE.end / 2.0, bottom + 28.0), "Number of clusters", "center", Ink::Muted, TREE.end);

    pen.context.save();
    pen.context.begin_path();
    pen.context.rect(0.0, TOP, SIZE.0, HEIGHT);
    pen.context.clip();
    let branches = |(split, &[(upper, upper_end), (lower, lower_end)]): (usize, &Fork)| {
        let (own, upper, lower) = (stem(Some(split)), window.y(upper), window.y(lower));
        let path = [(stem(upper_end), upper), (own, upper), (own, lower), (stem(lower_end), lower)];
        (lower >= TOP && upper <= bottom).then_some(path)
    };
    let (above, all) = (explorer.cut.get() - 1, forks.iter().enumerate());
    pen.lines(all.clone().skip(above).filter_map(branches), Ink::Faint, 0.6);
    pen.lines(all.take(above).filter_map(branches), Ink::Text, 1.0);
    for (run, ink) in explorer.coloured_clusters() {
        let (top, end) = (window.y(run.start as f64), window.y(run.end as f64));
        let gap = if end - top > 4.0 { 1.0 } else { 0.0 };
        pen.rectangles([((STRIP.start, top), (STRIP.end - STRIP.start, end - top - gap))], ink);
    }
    pen.context.restore();

    let cut = x(explorer.cut.get() as f64 + 0.5);
    pen.lines([[(cut, TOP - 8.0), (cut, bottom)]], Ink::ACCENT, 2.0);
    pen.rectangles([((cut - 5.0, TOP - 20.0), (10.0, 14.0))], Ink::ACCENT);
    let label = format!("Cut: {}", explorer.cut.get());
    pen.text((cut - 10.0, TOP - 13.0), &label, "right", Ink::ACCENT, cut - 10.0);
}

fn draw_heat(pen: &Pen, heat: &Heat, order: &[usize]) {
    let (low, high) = (pen.channels(Ink::LOW), pen.channels(Ink::HIGH));
    let pixel = |shade: f32| {
        let [red, green, blue] = if shade < 0.0 { low } else { high };
        [red, green, blue, (255.0 * shade.abs()) as u8]
    };
    // Genes that share a pixel are averaged.
    let (rows, columns) = (order.len().min(HEIGHT as usize), heat.columns());
    let (mut rgba, mut shades) = (Vec::with_capacity(4 * rows * columns), vec![0.0; columns]);
    for row in 0..rows {
        let genes = row * order.len() / rows..(row + 1) * order.len() / rows;
        heat.write_mean(&order[genes], &mut shades);
        rgba.extend(shades.iter().copied().flat_map(pixel));
    }
    let width = HEAT.end - HEAT.start;
    pen.pixels(&rgba, columns, (HEAT.start, TOP), (width, HEIGHT)).expect("the rows are whole");

    let mut left = HEAT.start;
    for (name, own) in &heat.classes {
        let room = width * *own as f64 / columns as f64;
        pen.rectangles([((left + 1.0, TOP - 5.0), (room - 2.0, 2.0))], Ink::Muted);
        pen.text((left + room / 2.0, TOP - 14.0), name, "center", Ink::Text, room - 4.0);
        left += room;
    }
    let (middle, y) = (HEAT.start + width / 2.0, TOP + HEIGHT + 20.0);
    let key: Vec<u8> = (-5..=5).flat_map(|step| pixel(step as f32 / 5.0)).collect();
    pen.pixels(&key, 11, (middle - 66.0, y - 5.0), (132.0, 10.0)).expect("the row is whole");
    let strongest = Heat::STRONGEST;
    pen.text(
        (middle - 72.0, y),
        &format!("{strongest} SD below the mean"),
        "right",
        Ink::Muted,
        150.0,
    );
    pen.text((middle + 72.0, y), &format!("{strongest} SD above"), "left", Ink::Muted, 150.0);
}

/// Every name if there is room, and otherwise as many of the signature's as fit.
fn draw_names(pen: &Pen, atlas: &Atlas, order: &[usize]) {
    let (row, mut free) = (HEIGHT / order.len() as f64, 0.0);
    for (place, gene) in order.iter().map(|&point| &atlas.genes[point]).enumerate() {
        let y = TOP + row * (place as f64 + 0.5);
        if gene.in_signature {
            pen.rectangles([((NAMES - 2.0, y - 2.0), (4.0, 4.0))], Ink::Text);
        }
        if row >= LINE || (gene.in_signature && y >= free) {
            let ink = if gene.in_signature { Ink::Text } else { Ink::Muted };
            pen.text((NAMES + 7.0, y), &gene.name, "left", ink, SIZE.0 - NAMES - 8.0);
            free = y + LINE;
        }
    }
}
