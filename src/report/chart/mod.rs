//! A small kit of charts, drawn as SVG.
//!
//! It is written by hand because the page's content security policy forbids the inline styles that
//! plotting crates emit, and because every figure must follow the theme yet stand alone as a file.
//! Fill in a chart, call its `draw`, then name the [`Drawing`] to get a [`Figure`](super::Figure).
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

pub use axis::Axis;
pub(crate) use axis::Ruler;
pub use canvas::{Anchor, Canvas, Drawing, Point};
pub(crate) use canvas::{HALF, WIDE};
pub(crate) use crosstab::Crosstab;
pub use dendrogram::Dendrogram;
pub(crate) use flow::{Card, Flow, Funnel};
pub(crate) use grids::{Heatmap, Matrix};
pub use ink::Ink;
pub(crate) use ink::Stroke;
pub use labels::shortened;
pub(crate) use network::{Network, Partner};
pub(crate) use plot::{Dot, Guide, PLOT_HEIGHT, Plot};
pub use plot::{Line, Tally};
pub use rows::Row;
pub(crate) use rows::RowChart;
pub(crate) use strips::{StripPanel, Strips};

#[cfg(test)]
mod tests;
