//! A table of signed, shaded cells with other names across than down.

use super::labels::widest;
use super::{Anchor, Canvas, Drawing, HALF, Ink, WIDE};

const CELL_HEIGHT: f64 = 22.0;

/// `rows` has each row's name, and each of its cells' text and shade from -1 to 1.
pub(crate) fn crosstab(columns: &[&str], rows: &[(String, Vec<(String, f64)>)]) -> Drawing {
    let row_room = widest(rows.iter().map(|(name, _)| name.as_str()), 160.0);
    let column_room = widest(columns.iter().copied(), 220.0);
    // Slanted names lean out to the left of their column.
    let left = row_room.max(0.71 * column_room - 20.0) + 12.0;
    let count = columns.len() as f64;
    let width = if left + 46.0 * count < HALF { HALF } else { WIDE };
    let cell_width = ((width - left - 4.0) / count).min(110.0);
    let centre = |column: usize| left + (column as f64 + 0.5) * cell_width;

    let mut canvas = Canvas::new(width);
    for (row, (name, cells)) in rows.iter().enumerate() {
        let y = 4.0 + (row as f64 + 0.5) * CELL_HEIGHT;
        canvas.label((left - 8.0, y), name, Anchor::End, row_room);
        for (column, (text, shade)) in cells.iter().enumerate() {
            let (at, ink) = ((centre(column), y), Ink::of_sign(*shade));
            canvas.with_tooltip(&format!("{name}, {} {text}", columns[column]), |canvas| {
                canvas.cell(at, (cell_width, CELL_HEIGHT), text, ink, shade.abs());
            });
        }
    }
    let bottom = 4.0 + rows.len() as f64 * CELL_HEIGHT;
    let slanted = column_room > cell_width - 4.0;
    let anchor = if slanted { Anchor::Slanted } else { Anchor::Middle };
    for (column, name) in columns.iter().enumerate() {
        canvas.label((centre(column), bottom + 11.0), name, anchor, column_room);
    }
    canvas.finish(bottom + 24.0 + if slanted { 0.71 * column_room } else { 0.0 })
}
