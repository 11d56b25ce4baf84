//! The top of a tree, with one row of shaded cells and a note for each cluster.

use super::grids::{SHADES, shade_key, shaded};
use super::{Anchor, Canvas, Drawing, Ink, Stroke, WIDE};
use crate::stats::hierarchy::Fork;

/// `forks` run from the root down, and are drawn in that order, since heights may be out of it.
/// `rows` has each cluster's cells, from -1 to 1, and its note.
pub(crate) fn dendrogram(forks: &[Fork], columns: &[&str], rows: &[(Vec<f32>, String)]) -> Drawing {
    const LEAVES: f64 = 250.0;
    const ROW: f64 = 14.0;
    let cell = (300.0 / columns.len() as f64).clamp(12.0, 90.0).floor();
    let (slanted, notes) = (cell < 60.0, LEAVES + cell * columns.len() as f64 + 10.0);
    let mut canvas = Canvas::new(WIDE);
    let x = |split: Option<usize>| {
        split
            .map_or(LEAVES - 2.0, |split| 6.0 + (LEAVES - 14.0) * split as f64 / forks.len() as f64)
    };
    let y = |place: f64| 6.0 + ROW * place;
    for (split, &[(upper, upper_end), (lower, lower_end)]) in forks.iter().enumerate() {
        let (stem, upper, lower) = (x(Some(split)), y(upper), y(lower));
        let path = [(x(upper_end), upper), (stem, upper), (stem, lower), (x(lower_end), lower)];
        canvas.line(&path, Stroke::solid(Ink::Muted, 1.0));
    }
    for (row, (cells, note)) in rows.iter().enumerate() {
        for (column, value) in cells.iter().enumerate() {
            let corner = (LEAVES + cell * column as f64, y(row as f64) + 0.5);
            let shade = (value.clamp(-1.0, 1.0) * SHADES as f32).round() as i32;
            canvas.with_tooltip(&format!("{note}, in {}", columns[column]), |canvas| {
                shaded(canvas, &[(corner, (cell - 1.0, ROW - 1.0))], shade);
            });
        }
        canvas.label((notes, y(row as f64 + 0.5)), note, Anchor::Start, WIDE - notes - 4.0);
    }
    let bottom = y(rows.len() as f64) + 11.0;
    for (column, name) in columns.iter().enumerate() {
        let (anchor, room) = if slanted { (Anchor::Slanted, 90.0) } else { (Anchor::Middle, cell) };
        canvas.label((LEAVES + cell * (column as f64 + 0.5), bottom), name, anchor, room);
    }
    let key = bottom + if slanted { 80.0 } else { 24.0 };
    shade_key(&mut canvas, (WIDE / 2.0, key));
    canvas.finish(key + 12.0)
}
