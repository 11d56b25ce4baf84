//! The genes in three dimensions, to turn by hand.

use super::state::Explorer;
use super::surface::{Palette, Pen, Surface};
use fewgenes::papers::clustering::Atlas;
use fewgenes::report::chart::{Ink, Point};
use fewgenes::report::number::percent;
use leptos::ev;
use leptos::prelude::*;

const SIZE: Point = (460.0, 360.0);
const RADIUS: f64 = 200.0;
/// In radians.
const TURN_A_PIXEL: f64 = 0.01;
const TURN_A_KEY: f64 = 0.15;

/// The corners of the box that holds every gene.
type Bounds = [[f32; 3]; 2];

#[component]
pub fn Cloud(explorer: Explorer, palette: Palette) -> impl IntoView {
    let (angles, bounds) = (RwSignal::new((0.5, 0.35)), bounds(&explorer.atlas()));
    let surface = Surface::new(SIZE, palette, move |pen| draw(pen, explorer, bounds, angles.get()));
    let turn = move |across: f64, down: f64| angles.update(|it| *it = (it.0 + across, it.1 + down));
    let drag = move |event: ev::PointerEvent| {
        if let Some((across, down)) = surface.drag(&event) {
            turn(across * TURN_A_PIXEL, down * TURN_A_PIXEL);
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        match event.key().as_str() {
            "ArrowLeft" => turn(-TURN_A_KEY, 0.0),
            "ArrowRight" => turn(TURN_A_KEY, 0.0),
            "ArrowUp" => turn(0.0, -TURN_A_KEY),
            "ArrowDown" => turn(0.0, TURN_A_KEY),
            _ => return,
        }
        event.prevent_default();
    };
    let [first, second, third] = explorer.atlas().shares.map(|share| percent(share.into()));
    view! {
        <figure class="stack-tight narrow">
            <h4>"The genes in three dimensions"</h4>
            <canvas
                node_ref=surface.canvas
                class="turnable"
                tabindex="0"
                role="img"
                aria-label="A scatter of the genes, coloured by cluster. The arrow keys turn it."
                on:pointerdown=move |event| _ = surface.press(&event)
                on:pointermove=drag
                on:keydown=key
            ></canvas>
            <figcaption class="hint">
                {format!("Each point is a gene, coloured as in the strip above; larger points are in the signature. The axes are principal components, with {first}, {second} and {third} of the variance, each stretched to fill the box. Drag it, or use the arrow keys.")}
            </figcaption>
        </figure>
    }
}

fn bounds(atlas: &Atlas) -> Bounds {
    let along = |axis: usize| atlas.genes.iter().map(move |gene| gene.position[axis]);
    [f32::min, f32::max].map(|pick| std::array::from_fn(|axis| along(axis).fold(0.0, pick)))
}

fn draw(pen: &Pen, explorer: Explorer, [low, high]: Bounds, (across, down): (f64, f64)) {
    let ((sin_a, cos_a), (sin_d, cos_d)) = (across.sin_cos(), down.sin_cos());
    // From the unit cube.
    let project = |corner: [f32; 3]| {
        let [x, y, z] = corner.map(|share| f64::from(share) - 0.5);
        let (x, z) = (x * cos_a + z * sin_a, z * cos_a - x * sin_a);
        (SIZE.0 / 2.0 + RADIUS * x, SIZE.1 / 2.0 - RADIUS * (y * cos_d - z * sin_d))
    };
    for axis in 0..3 {
        let point = |along: f32, [a, b]: [f32; 2]| {
            let mut corner = [along, a, b];
            corner.rotate_right(axis);
            project(corner)
        };
        let edges = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
        pen.lines(edges.map(|edge| [point(0.0, edge), point(1.0, edge)]), Ink::Faint, 0.6);
        pen.text(
            point(0.5, [-0.08, -0.08]),
            &format!("PC{}", axis + 1),
            "center",
            Ink::Muted,
            40.0,
        );
    }
    let atlas = explorer.atlas();
    let order = &atlas.trees[explorer.tree.get()].tree.order;
    let square = |&point: &usize| {
        let gene = &atlas.genes[point];
        let share = |axis: usize| {
            (gene.position[axis] - low[axis]) / (high[axis] - low[axis]).max(f32::EPSILON)
        };
        let ((x, y), side) =
            (project(std::array::from_fn(share)), if gene.in_signature { 6.0 } else { 2.4 });
        ((x - side / 2.0, y - side / 2.0), (side, side))
    };
    // The largest first, so that they hide none of the others.
    let mut clusters = explorer.coloured_clusters();
    clusters.sort_by_key(|(run, _)| std::cmp::Reverse(run.len()));
    pen.context.set_global_alpha(0.8);
    for (run, ink) in clusters {
        pen.rectangles(order[run].iter().map(square), ink);
    }
}
