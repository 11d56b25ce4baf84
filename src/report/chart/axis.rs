//! From values to pixels, with round ticks.

use super::labels::widest;
use super::{Anchor, Canvas, Ink, Stroke};
use crate::report::number;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    title: String,
    notation: Notation,
    /// Values that are shown whatever the data.
    included: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Notation {
    #[default]
    Decimal,
    Whole,
    Percent,
}

impl Axis {
    pub(crate) fn number(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub(crate) fn whole(title: impl Into<String>) -> Self {
        Self { notation: Notation::Whole, ..Self::number(title) }
    }

    /// For shares, where 1 is written as 100%.
    pub(crate) fn percent(title: impl Into<String>) -> Self {
        Self { notation: Notation::Percent, ..Self::number(title) }
    }

    pub(crate) fn including(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.included.extend(values);
        self
    }

    /// Widens the range of `values` to round numbers and lays it between two pixels.
    pub(crate) fn ruler(&self, values: impl IntoIterator<Item = f64>, from: f64, to: f64) -> Ruler {
        let finite = values.into_iter().chain(self.included.clone()).filter(|v| v.is_finite());
        let (low, high) = finite.fold((f64::MAX, f64::MIN), |(l, h), v| (l.min(v), h.max(v)));
        let (low, high) = if low > high {
            (0.0, 1.0)
        } else if high - low <= 1e-9 * high.abs().max(1e-9) {
            let margin = if high == 0.0 { 1.0 } else { high.abs() / 10.0 };
            (low - margin, high + margin)
        } else {
            (low, high)
        };
        let rough = (high - low) / ((to - from).abs() / 48.0).clamp(5.0, 7.0);
        let rough = if self.notation == Notation::Whole { rough.max(1.0) } else { rough };
        let power = libm::pow(10.0, libm::log10(rough).floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|multiple| multiple * power);
        let step = steps.find(|&step| step >= rough * 0.999).unwrap_or(10.0 * power);
        let (first, last) = ((low / step + 1e-6).floor(), (high / step - 1e-6).ceil());
        let values = (0..=((last - first) as u8).max(1)).map(|i| (first + f64::from(i)) * step);
        let ticks = values.map(|value| (value, self.tick(value, step))).collect();
        Ruler { title: self.title.clone(), ticks, from, to }
    }

    pub fn write(&self, value: f64) -> String {
        match self.notation {
            Notation::Percent => number::percent(value),
            _ if value.fract() == 0.0 && value.abs() < 1e7 => number::decimal(value, 0),
            _ => number::significant(value),
        }
    }

    /// A value with the axis's title, for a tooltip.
    pub(crate) fn reading(&self, value: f64) -> String {
        format!("{}: {}", self.title, self.write(value))
    }

    fn tick(&self, value: f64, step: f64) -> String {
        let places = |step: f64| (-libm::log10(step) - 1e-6).ceil().max(0.0) as usize;
        match self.notation {
            Notation::Percent => number::decimal(100.0 * value, places(100.0 * step)) + "%",
            _ if !(1e-4..1e6).contains(&step) => number::significant(value),
            _ => number::decimal(value, places(step)),
        }
    }
}

/// An axis that has been given its place.
pub(crate) struct Ruler {
    title: String,
    /// At least two.
    ticks: Vec<(f64, String)>,
    from: f64,
    to: f64,
}

impl Ruler {
    /// The room that the ticks and title of a horizontal ruler take below it.
    pub(crate) const DEPTH: f64 = 44.0;

    pub(crate) fn range(&self) -> (f64, f64) {
        (self.ticks[0].0, self.ticks[self.ticks.len() - 1].0)
    }

    pub(crate) fn ticks(&self) -> impl Iterator<Item = f64> {
        self.ticks.iter().map(|&(value, _)| value)
    }

    pub(crate) fn at(&self, value: f64) -> f64 {
        let (low, high) = self.range();
        self.from + (value - low) / (high - low) * (self.to - self.from)
    }

    /// The room that the ticks and title of a vertical ruler take to its left.
    pub(crate) fn breadth(&self) -> f64 {
        self.tick_width() + if self.title.is_empty() { 10.0 } else { 32.0 }
    }

    pub(crate) fn draw_horizontal(&self, canvas: &mut Canvas, top: f64, bottom: f64) {
        let spacing = (self.to - self.from) / (self.ticks.len() - 1) as f64;
        let every = ((self.tick_width() + 6.0) / spacing).ceil().max(1.0) as usize;
        for (i, (value, text)) in self.ticks.iter().enumerate() {
            let x = self.at(*value);
            canvas.line(&[(x, top), (x, bottom)], Stroke::solid(Ink::Grid, 1.0));
            if i % every == 0 {
                canvas.text((x, bottom + 13.0), text, Anchor::Middle, Ink::Muted);
            }
        }
        let middle = ((self.from + self.to) / 2.0, bottom + 32.0);
        canvas.label(middle, &self.title, Anchor::Middle, self.to - self.from + 40.0);
    }

    pub(crate) fn draw_vertical(&self, canvas: &mut Canvas, left: f64, right: f64) {
        for (value, text) in &self.ticks {
            let y = self.at(*value);
            canvas.line(&[(left, y), (right, y)], Stroke::solid(Ink::Grid, 1.0));
            canvas.text((left - 7.0, y), text, Anchor::End, Ink::Muted);
        }
        if !self.title.is_empty() {
            let middle = (left - self.breadth() + 9.0, (self.from + self.to) / 2.0);
            canvas.label(middle, &self.title, Anchor::Upright, self.from - self.to + 20.0);
        }
    }

    fn tick_width(&self) -> f64 {
        widest(self.ticks.iter().map(|(_, text)| text.as_str()), f64::MAX)
    }
}
