//! Grids of shaded cells. Shade is opacity, so one drawing suits light and dark paper.

use super::labels::widest;
use super::{Anchor, Canvas, Drawing, HALF, Ink, Point, WIDE};
use crate::report::number;
use crate::stats::summary::mean;

/// With more samples than this, neighbours in a group are averaged.
const MOST_COLUMNS: usize = 220;
/// Shades on each side of zero.
pub(super) const SHADES: i32 = 5;
/// The standardised value that has the strongest shade.
const STRONGEST: f64 = 2.5;

/// How many neighbours each column of a heatmap averages.
pub(crate) fn samples_a_column(samples: usize) -> usize {
    samples.div_ceil(MOST_COLUMNS).max(1)
}

/// Standardised values of genes (rows) in samples (columns). Each row has a name and a value in
/// every sample; each group has a name and its samples, in the order to draw them.
pub(crate) fn heatmap(rows: &[(String, Vec<f64>)], groups: &[(String, Vec<usize>)]) -> Drawing {
    const GAP: f64 = 4.0;
    let room = widest(rows.iter().map(|(name, _)| name.as_str()), 200.0);
    let left = room + 12.0;
    let mut canvas = Canvas::new(WIDE);
    let names = groups.iter().map(|(name, _)| name.as_str());
    let top = canvas.legend(left, names.zip((0..).map(Ink::Series))) + 12.0;
    let height = if rows.len() > 20 { 14.0 } else { 20.0 };
    let merged = samples_a_column(groups.iter().map(|(_, samples)| samples.len()).sum());
    let columns: usize = groups.iter().map(|(_, s)| s.len().div_ceil(merged)).sum();
    let width = (WIDE - left - GAP * groups.len() as f64) / columns as f64;
    // Cells that meet on exact tenths of a pixel leave no seams.
    let width = (width * 10.0).floor() / 10.0;

    let mut cells = vec![Vec::new(); 2 * SHADES as usize + 1];
    let (mut x, mut hotspots) = (left.round(), vec![]);
    for (group, (name, samples)) in groups.iter().enumerate() {
        let band = ((x, top - 11.0), (width * samples.len().div_ceil(merged) as f64, 7.0));
        canvas.with_tooltip(name, |canvas| canvas.rectangles(&[band], Ink::Series(group), 1.0));
        for (row, (gene, values)) in rows.iter().enumerate() {
            let area = ((x, top + row as f64 * height), (band.1.0, height));
            hotspots.push((
                area,
                format!("{gene} in {name}: {}", mean_in_words(average(values, samples))),
            ));
        }
        for samples in samples.chunks(merged) {
            for (row, (_, values)) in rows.iter().enumerate() {
                let value = average(values, samples);
                let shade = ((value / STRONGEST).clamp(-1.0, 1.0) + 1.0) * f64::from(SHADES);
                let corner = (x, top + row as f64 * height);
                cells[shade.round() as usize].push((corner, (width, height - 1.0)));
            }
            x += width;
        }
        x += GAP;
    }
    for (shade, cells) in (-SHADES..).zip(&cells) {
        shaded(&mut canvas, cells, shade);
    }
    hotspots.iter().for_each(|(area, tooltip)| canvas.hotspot(*area, tooltip));
    for (row, (name, _)) in rows.iter().enumerate() {
        canvas.label((left - 8.0, top + (row as f64 + 0.5) * height), name, Anchor::End, room);
    }
    let y = top + rows.len() as f64 * height + 18.0;
    shade_key(&mut canvas, (WIDE / 2.0, y));
    canvas.finish(y + 12.0)
}

fn average(values: &[f64], samples: &[usize]) -> f64 {
    mean(samples.iter().map(|&sample| values[sample]).filter(|value| value.is_finite()))
}

fn mean_in_words(standardised: f64) -> String {
    let side = if standardised < 0.0 { "below" } else { "above" };
    format!("mean {} SD {side} that of all samples", number::decimal(standardised.abs(), 1))
}

pub(super) fn shaded(canvas: &mut Canvas, cells: &[(Point, Point)], shade: i32) {
    let ink = Ink::of_sign(shade.into());
    canvas.rectangles(cells, ink, (f64::from(shade.abs()) / f64::from(SHADES)).max(0.08));
}

pub(super) fn shade_key(canvas: &mut Canvas, (x, y): Point) {
    const STEP: f64 = 14.0;
    for shade in -SHADES..=SHADES {
        shaded(canvas, &[((x + STEP * (f64::from(shade) - 0.5), y - 5.0), (STEP, 10.0))], shade);
    }
    let (reach, strongest) = (STEP * f64::from(SHADES + 1), number::decimal(STRONGEST, 1));
    canvas.text((x - reach, y), &format!("{strongest} SD below the mean"), Anchor::End, Ink::Muted);
    canvas.text((x + reach, y), &format!("{strongest} SD above"), Anchor::Start, Ink::Muted);
}

/// A square of written cells with the same names down and across, such as a confusion matrix.
/// `cells` has, row after row, each text and its shade from 0 to 1. The titles may be empty.
pub(crate) fn matrix(
    names: &[impl AsRef<str>],
    cells: &[Vec<(String, f64)>],
    [row_title, column_title]: [&str; 2],
) -> Drawing {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let count = names.len() as f64;
    let room = widest(names.iter().copied(), 140.0);
    let text_room = widest(cells.iter().flatten().map(|(text, _)| text.as_str()), 110.0);
    let margin = room + if row_title.is_empty() { 12.0 } else { 34.0 };
    let width = if margin + count * (text_room + 8.0) < HALF { HALF } else { WIDE };
    let cell_width = ((width - margin - 4.0) / count).min(140.0);
    let cell_height = (250.0 / count).clamp(24.0, 100.0);
    let left = margin + (width - margin - count * cell_width) / 2.0;
    let (top, bottom) = (8.0, 8.0 + count * cell_height);
    let slanted = room > cell_width - 4.0 && cell_width < 100.0;

    let mut canvas = Canvas::new(width);
    for (row, (name, cells)) in names.iter().zip(cells).enumerate() {
        let y = top + (row as f64 + 0.5) * cell_height;
        canvas.label((left - 8.0, y), name, Anchor::End, room);
        let x = left + (row as f64 + 0.5) * cell_width;
        if slanted {
            canvas.label((x, bottom + 10.0), name, Anchor::Slanted, room);
        } else {
            canvas.label((x, bottom + 12.0), name, Anchor::Middle, cell_width - 4.0);
        }
        for (column, (text, shade)) in cells.iter().enumerate() {
            let x = left + (column as f64 + 0.5) * cell_width;
            canvas.with_tooltip(&format!("{name}, {}: {text}", names[column]), |canvas| {
                canvas.cell((x, y), (cell_width, cell_height), text, Ink::ACCENT, *shade);
            });
        }
    }
    let titles = bottom + if slanted { 0.71 * room + 28.0 } else { 32.0 };
    let (centre, middle) = (left + count * cell_width / 2.0, (top + bottom) / 2.0);
    canvas.text((left - margin + 9.0, middle), row_title, Anchor::Upright, Ink::Muted);
    canvas.text((centre, titles), column_title, Anchor::Middle, Ink::Muted);
    canvas.finish(titles + 12.0)
}
