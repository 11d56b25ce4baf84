//! One named row for each thing compared: bars, or estimates with their intervals.

use super::labels::widest;
use super::{Anchor, Axis, Canvas, Drawing, HALF, Ink, Ruler, Stroke};
use crate::measure::Estimate;
use crate::report::number::percent;
use crate::report::{Figure, Text};

const ROW_HEIGHT: f64 = 24.0;

pub struct Row {
    pub label: String,
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub ink: Ink,
    /// Written to the right, usually the value.
    pub note: String,
}

impl Row {
    pub(crate) fn share(label: String, value: f64, ink: Ink) -> Self {
        Self { label, value, interval: None, ink, note: percent(value) }
    }

    pub(crate) fn estimate(
        label: String,
        it: Estimate,
        ink: Ink,
        write: fn(f64) -> String,
    ) -> Self {
        let (value, interval) = (it.estimate, Some((it.low, it.high)));
        Self { label, value, interval, ink, note: write(value) }
    }
}

#[derive(Default)]
pub(crate) struct RowChart {
    pub(crate) axis: Axis,
    pub(crate) rows: Vec<Row>,
    pub(crate) width: f64,
    /// Spreads a few rows out, to match a neighbouring figure.
    pub(crate) least_height: f64,
    pub(crate) legend: Vec<(String, Ink)>,
    /// A dashed line to compare with.
    pub(crate) guide: Option<f64>,
}

impl RowChart {
    pub(crate) fn new(axis: Axis, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { axis, rows: rows.into_iter().collect(), width: HALF, ..Self::default() }
    }

    /// Shares of a whole, on an axis that reaches all of it.
    pub(crate) fn shares(title: &str, rows: impl IntoIterator<Item = Row>) -> Self {
        Self::new(Axis::percent(title).including([1.0]), rows)
    }

    /// Bars from zero. `name` is for its download.
    pub(crate) fn bars(
        &self,
        name: &str,
        title: impl Into<String>,
        caption: impl Into<Text>,
    ) -> Figure {
        let drawing = self.draw(Some(0.0), |canvas, ruler, row, y| {
            let (zero, end) = (ruler.at(0.0), ruler.at(row.value));
            let bar = ((zero.min(end), y - 7.5), ((end - zero).abs(), 15.0));
            canvas.rectangles(&[bar], row.ink, 0.9);
        });
        drawing.figure(name, title, caption, self.description())
    }

    pub(crate) fn intervals(&self, name: &str, title: &str, caption: impl Into<Text>) -> Figure {
        let drawing = self.draw(None, |canvas, ruler, row, y| {
            if let Some((low, high)) = row.interval {
                let ends = [low, high].map(|end| (ruler.at(end), y));
                canvas.line(&ends, Stroke::solid(row.ink, 2.0));
            }
            canvas.markers(&[(ruler.at(row.value), y)], row.ink, 4.5, 1.0);
        });
        drawing.figure(name, title, caption, self.description())
    }

    /// The rows in words, as alternative text.
    fn description(&self) -> String {
        let rows = self.rows.iter().map(|row| format!("{}: {}", row.label, row.note));
        rows.collect::<Vec<_>>().join("; ")
    }

    fn tooltip(&self, Row { label, value, interval, note, .. }: &Row) -> String {
        let write = |value| self.axis.write(value);
        let range = interval.map(|(low, high)| format!(" ({} to {})", write(low), write(high)));
        // A note that is no number leaves the length of a bar untold.
        let is_untold = interval.is_none() && !note.contains(|it: char| it.is_ascii_digit());
        let rest = range.or_else(|| is_untold.then(|| format!(", {}", write(*value))));
        format!("{label}: {note}{}", rest.unwrap_or_default())
    }

    fn draw(&self, origin: Option<f64>, mark: impl Fn(&mut Canvas, &Ruler, &Row, f64)) -> Drawing {
        let label_room = widest(self.rows.iter().map(|row| row.label.as_str()), 0.42 * self.width);
        let note_room = widest(self.rows.iter().map(|row| row.note.as_str()), 0.26 * self.width);
        let (left, right) = (label_room + 14.0, self.width - (note_room + 14.0).max(24.0));
        let ends = self.rows.iter().filter_map(|row| row.interval).flat_map(<[f64; 2]>::from);
        let values = self.rows.iter().map(|row| row.value).chain(ends);
        let ruler = self.axis.ruler(values.chain(origin).chain(self.guide), left, right);

        let mut canvas = Canvas::new(self.width);
        let top = canvas.legend(4.0, self.legend.iter().map(|(name, ink)| (name.as_str(), *ink)));
        let pitch = ROW_HEIGHT.max((self.least_height - top) / self.rows.len().max(1) as f64);
        let bottom = top + pitch * self.rows.len() as f64 + 4.0;
        ruler.draw_horizontal(&mut canvas, top, bottom);
        if let Some(x) = self.guide.map(|guide| ruler.at(guide)) {
            canvas.line(&[(x, top), (x, bottom)], Stroke::dashed(Ink::Muted));
        }
        for (i, row) in self.rows.iter().enumerate() {
            let y = top + 2.0 + pitch * (i as f64 + 0.5);
            canvas.label((left - 10.0, y), &row.label, Anchor::End, label_room);
            canvas.label((right + 10.0, y), &row.note, Anchor::Start, note_room);
            mark(&mut canvas, &ruler, row, y);
            canvas.hotspot(((0.0, y - pitch / 2.0), (self.width, pitch)), &self.tooltip(row));
        }
        canvas.finish(bottom + Ruler::DEPTH)
    }
}
