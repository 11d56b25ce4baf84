//! Small panels of values by group: a box of quartiles over the values themselves.

use super::{Anchor, Axis, Canvas, Drawing, Ink, Point, Stroke, WIDE};
use crate::report::number;
use crate::stats::summary::quantile;

const PANEL_HEIGHT: f64 = 130.0;
/// A group with more than its share of these shows evenly spaced ranks. Its box uses every value.
const MOST_DOTS: usize = 240;

/// A title, and the values of each group.
type Panel = (String, Vec<Vec<f64>>);

pub(crate) fn strips(names: &[&str], panels: &[Panel]) -> Drawing {
    let least_width = (22.0 * names.len() as f64 + 50.0).max(180.0);
    let abreast = ((WIDE / least_width) as usize).max(1);
    let width = WIDE / abreast as f64;
    let mut canvas = Canvas::new(WIDE);
    let mut top = canvas.legend(4.0, names.iter().copied().zip((0..).map(Ink::Series)));
    for row in panels.chunks(abreast) {
        for (i, panel) in row.iter().enumerate() {
            draw_panel(&mut canvas, names, panel, (i as f64 * width, top + 26.0), width - 12.0);
        }
        top += PANEL_HEIGHT + 42.0;
    }
    canvas.finish(top)
}

fn draw_panel(canvas: &mut Canvas, names: &[&str], panel: &Panel, (x, top): Point, width: f64) {
    let (title, groups) = panel;
    let values = groups.iter().flatten().copied();
    let ruler = Axis::number("").ruler(values, top + PANEL_HEIGHT, top);
    let (left, right) = (x + ruler.breadth().max(32.0), x + width);
    ruler.draw_vertical(canvas, left, right);
    canvas.label(((left + right) / 2.0, top - 14.0), title, Anchor::Middle, right - left);
    let slot = (right - left) / groups.len() as f64;
    let reach = (0.36 * slot).min(22.0);
    for (group, (values, name)) in groups.iter().zip(names).enumerate() {
        let mut values: Vec<f64> = values.iter().copied().filter(|v| v.is_finite()).collect();
        if values.is_empty() {
            continue;
        }
        let quartiles = [0.25, 0.5, 0.75].map(|share| quantile(&mut values, share));
        values.sort_by(f64::total_cmp);
        let (centre, ink) = (left + slot * (group as f64 + 0.5), Ink::Series(group));
        let stride = (values.len() * groups.len()).div_ceil(MOST_DOTS);
        let shown = values.iter().step_by(stride).chain(values.last().filter(|_| stride > 1));
        // Golden-ratio steps spread neighbouring values apart without a random draw.
        let offset = |i: usize| 1.7 * reach * ((0.5 + i as f64 * 0.618_034).fract() - 0.5);
        let dots: Vec<Point> =
            shown.enumerate().map(|(i, &v)| (centre + offset(i), ruler.at(v))).collect();
        let [low, median, high] = quartiles.map(|value| ruler.at(value));
        let [first, middle, third] = quartiles.map(number::significant);
        let tooltip = format!("{title} in {name}: median {middle}, middle half {first} to {third}");
        canvas.with_tooltip(&tooltip, |canvas| {
            canvas.rectangles(&[((centre - reach, high), (2.0 * reach, low - high))], ink, 0.2);
            canvas.markers(&dots, ink, 1.9, 0.75);
            let bar = [(centre - reach, median), (centre + reach, median)];
            canvas.line(&bar, Stroke::solid(Ink::Text, 1.6));
        });
    }
}
