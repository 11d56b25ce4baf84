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

pub use axis::{Axis, Ruler};
pub use canvas::{Anchor, Canvas, Drawing, HALF, Point, WIDE};
pub use crosstab::Crosstab;
pub use dendrogram::Dendrogram;
pub use flow::{Card, Flow, Funnel};
pub use grids::{Heatmap, Matrix};
pub use ink::{Ink, Stroke};
pub use labels::shortened;
pub use network::{Network, Partner};
pub use plot::{Dot, Guide, Line, PLOT_HEIGHT, Plot, Scatter, Tally};
pub use rows::{Row, RowChart};
pub use strips::{StripPanel, Strips};

#[cfg(test)]
mod tests;
