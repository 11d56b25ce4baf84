//! A small kit of charts, drawn as SVG.
//!
//! It is written by hand because the page's content security policy forbids the inline styles that
//! plotting crates emit, and because every figure must follow the theme yet stand alone as a file.
//! Draw a chart, then name the [`Drawing`] to get a [`Figure`](super::Figure).
//! A chart of a new kind draws on a [`Canvas`].

mod axis;
mod canvas;
mod crosstab;
mod dendrogram;
mod file;
mod flow;
mod grids;
mod ink;
mod labels;
mod network;
mod plot;
mod rows;
mod strips;

pub(crate) use axis::{Axis, Ruler};
pub use canvas::{Anchor, Canvas, Drawing, Point};
pub(crate) use canvas::{HALF, WIDE};
pub(crate) use crosstab::crosstab;
pub(crate) use dendrogram::dendrogram;
pub(crate) use flow::{Card, flow, funnel};
pub(crate) use grids::{heatmap, matrix, samples_a_column};
pub use ink::Ink;
pub(crate) use ink::Stroke;
pub use labels::shortened;
pub(crate) use network::{Partner, network};
pub(crate) use plot::{Dot, Guide, Line, PLOT_HEIGHT, Plot};
pub(crate) use rows::{Row, RowChart};
pub(crate) use strips::strips;

#[cfg(test)]
mod tests;
