//! Curves and points on two axes.

use super::labels::{self, Area};
use super::{Anchor, Axis, Canvas, Drawing, HALF, Ink, Point, Ruler, Stroke};
use crate::report::number;
use rustc_hash::FxHashSet;

/// Of a plot's area with one line of legend above it, for a neighbour to match.
pub(crate) const PLOT_HEIGHT: f64 = 300.0;
/// More dots than this are drawn small, and have only their series for a tooltip.
const CROWD: usize = 600;
/// The side of the square in which a curve tells the pointer its values, and how many a plot has.
const READING: f64 = 18.0;
const MOST_READINGS: usize = 100;
const LONGEST_LABEL: f64 = 170.0;
const TALLY_HEIGHT: f64 = 20.0;

pub struct Line {
    /// For the legend; may be empty.
    pub name: String,
    pub ink: Ink,
    pub points: Vec<Point>,
    /// A shaded range: x, low and high.
    pub band: Vec<(f64, f64, f64)>,
    /// Whether each point has a marker.
    pub marked: bool,
}

impl Line {
    pub(crate) fn new(name: impl Into<String>, ink: Ink, points: Vec<Point>) -> Self {
        Self { name: name.into(), ink, points, band: Vec::new(), marked: false }
    }

    /// A marked mean inside its band, from each point's x, low, mean and high.
    pub(crate) fn banded(points: impl Iterator<Item = [f64; 4]>) -> Self {
        let (points, band) = points.map(|[x, low, mean, high]| ((x, mean), (x, low, high))).unzip();
        Self { band, marked: true, ..Self::new("", Ink::ACCENT, points) }
    }

    /// Each value holds until the next point, as in a survival curve.
    pub(crate) fn steps(name: impl Into<String>, ink: Ink, points: &[Point]) -> Self {
        let corners = points.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
        Self::new(name, ink, points.first().copied().into_iter().chain(corners).collect())
    }
}

pub(crate) struct Scatter {
    pub(crate) name: String,
    pub(crate) ink: Ink,
    pub(crate) dots: Vec<Dot>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Dot {
    pub(crate) at: Point,
    /// Written beside it where there is room; may be empty.
    pub(crate) label: String,
    pub(crate) tooltip: String,
}

impl Dot {
    pub(crate) fn new(x: impl Into<f64>, y: impl Into<f64>, tooltip: &str) -> Self {
        Self { at: (x.into(), y.into()), label: String::new(), tooltip: tooltip.into() }
    }
}

/// A dashed line to compare with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Guide {
    Diagonal,
    Horizontal(f64),
    Vertical(f64),
}

#[derive(Default)]
pub(crate) struct Plot {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) width: f64,
    /// Of the plotting area alone.
    pub(crate) height: f64,
    pub(crate) guides: Vec<Guide>,
    pub(crate) lines: Vec<Line>,
    pub(crate) scatters: Vec<Scatter>,
    /// Places to tick along the bottom.
    pub(crate) rug: Vec<f64>,
}

impl Plot {
    pub(crate) fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, width: HALF, height: 270.0, ..Self::default() }
    }

    /// `name` is for the legend, and may be empty.
    pub(crate) fn scatter(&mut self, name: &str, ink: Ink, dots: impl IntoIterator<Item = Dot>) {
        self.scatters.push(Scatter { name: name.into(), ink, dots: dots.into_iter().collect() });
    }

    /// What was observed against what was predicted. A dot on the diagonal is right.
    pub(crate) fn agreement(x: Axis, y: Axis, dots: impl IntoIterator<Item = Dot>) -> Self {
        let mut plot = Self { height: 286.0, guides: vec![Guide::Diagonal], ..Self::new(x, y) };
        plot.scatter("", Ink::ACCENT, dots);
        plot
    }

    pub(crate) fn draw(&self) -> Drawing {
        self.draw_above("", &|_, _| 0)
    }

    /// With a table under the axis, such as the numbers at risk, unless its heading is empty.
    /// `count_at` gives the figure for a line's position and a tick.
    pub(crate) fn draw_above(
        &self,
        heading: &str,
        count_at: &dyn Fn(usize, f64) -> usize,
    ) -> Drawing {
        let tallies = if heading.is_empty() { &[] } else { &self.lines[..] };
        let extent = self.extent();
        let vertical = |top| self.y.ruler(extent.iter().map(|p| p.1), top + self.height, top);
        let names = labels::widest(tallies.iter().map(|it| it.name.as_str()), LONGEST_LABEL);
        let margin = if tallies.is_empty() { 0.0 } else { names + 44.0 };
        let (left, right) = (vertical(0.0).breadth().max(margin), self.width - 24.0);
        let mut canvas = Canvas::new(self.width);
        let keys = self.lines.iter().map(|line| (line.name.as_str(), line.ink));
        let keys = keys.chain(self.scatters.iter().map(|dots| (dots.name.as_str(), dots.ink)));
        let top = canvas.legend(left, keys) + 8.0;
        let frame = Area { left, top, right, bottom: top + self.height };
        let (x, y) = (self.x.ruler(extent.iter().map(|p| p.0), left, right), vertical(top));
        x.draw_horizontal(&mut canvas, top, frame.bottom);
        y.draw_vertical(&mut canvas, left, right);
        let place = |point: Point| (x.at(point.0), y.at(point.1));

        for guide in &self.guides {
            let ((x0, x1), (y0, y1)) = (x.range(), y.range());
            let ends = match *guide {
                Guide::Diagonal => [x0.max(y0), x1.min(y1)].map(|value| (value, value)),
                Guide::Horizontal(y) => [(x0, y), (x1, y)],
                Guide::Vertical(x) => [(x, y0), (x, y1)],
            };
            canvas.line(&ends.map(place), Stroke::dashed(Ink::Faint));
        }
        let tick = |&value: &f64| ((x.at(value) - 0.4, frame.bottom - 10.0), (0.8, 10.0));
        canvas.rectangles(&self.rug.iter().map(tick).collect::<Vec<_>>(), Ink::Muted, 0.8);
        for Line { band, ink, .. } in &self.lines {
            let lower = band.iter().map(|&(x, low, _)| (x, low));
            let outline = lower.chain(band.iter().rev().map(|&(x, _, high)| (x, high)));
            canvas.polygon(&outline.map(place).collect::<Vec<_>>(), *ink, 0.15);
        }
        for line in &self.lines {
            let points: Vec<Point> = line.points.iter().copied().map(place).collect();
            canvas.with_tooltip(&line.name, |canvas| {
                canvas.line(&points, Stroke::curve(line.ink));
                if line.marked {
                    canvas.markers(&points, line.ink, 3.5, 1.0);
                }
            });
        }
        self.add_readings(&mut canvas, place);
        self.draw_dots(&mut canvas, place);
        self.label_dots(&mut canvas, &Area { right: self.width, ..frame }, place);
        let mut bottom = frame.bottom + Ruler::DEPTH;
        if !tallies.is_empty() {
            canvas.text((2.0, bottom), heading, Anchor::Start, Ink::Muted);
            bottom += TALLY_HEIGHT / 2.0;
        }
        for (line, Line { name, ink, .. }) in tallies.iter().enumerate() {
            let middle = bottom + TALLY_HEIGHT / 2.0;
            canvas.markers(&[(7.0, middle)], *ink, 4.5, 1.0);
            canvas.label((17.0, middle), name, Anchor::Start, names);
            for tick in x.ticks() {
                let figure = number::count(count_at(line, tick));
                canvas.text((x.at(tick), middle), &figure, Anchor::Middle, Ink::Text);
            }
            bottom += TALLY_HEIGHT;
        }
        canvas.finish(bottom)
    }

    fn reading(&self, series: &str, (x, y): Point) -> String {
        let stop = if series.is_empty() { "" } else { ". " };
        format!("{series}{stop}{}; {}", self.x.reading(x), self.y.reading(y))
    }

    fn add_readings(&self, canvas: &mut Canvas, place: impl Fn(Point) -> Point) {
        let mut taken = FxHashSet::default();
        let points =
            self.lines.iter().flat_map(|line| line.points.iter().map(move |&at| (line, at)));
        let is_apart = |&(_, at): &(&Line, Point)| {
            let (x, y) = place(at);
            (x + y).is_finite() && taken.insert(((x / READING) as i32, (y / READING) as i32))
        };
        let points: Vec<_> = points.filter(is_apart).collect();
        for &(line, at) in points.iter().step_by(points.len().div_ceil(MOST_READINGS).max(1)) {
            let (x, y) = place(at);
            let square = ((x - READING / 2.0, y - READING / 2.0), (READING, READING));
            canvas.hotspot(square, &self.reading(&line.name, at));
        }
    }

    fn draw_dots(&self, canvas: &mut Canvas, place: impl Fn(Point) -> Point) {
        let count = self.dots().count();
        let (radius, opacity) = if count > 20 { (3.2, 0.75) } else { (4.5, 0.9) };
        for Scatter { name, ink, dots } in &self.scatters {
            if count > CROWD && dots.len() > 20 {
                let centres: Vec<Point> = dots.iter().map(|dot| place(dot.at)).collect();
                canvas.with_tooltip(name, |canvas| canvas.markers(&centres, *ink, 2.0, 0.6));
                continue;
            }
            for dot in dots {
                let own = [&dot.tooltip, &dot.label].into_iter().find(|it| !it.is_empty());
                canvas.with_tooltip(&self.reading(own.unwrap_or(name), dot.at), |canvas| {
                    canvas.markers(&[place(dot.at)], *ink, radius, opacity);
                });
            }
        }
    }

    fn dots(&self) -> impl Iterator<Item = &Dot> {
        self.scatters.iter().flat_map(|scatter| &scatter.dots)
    }

    /// Every point that the axes must reach. NaN asks nothing of an axis.
    fn extent(&self) -> Vec<Point> {
        let mut points: Vec<Point> = self.dots().map(|dot| dot.at).collect();
        for line in &self.lines {
            points.extend(&line.points);
            points.extend(line.band.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]));
        }
        points.extend(self.guides.iter().map(|guide| match *guide {
            Guide::Diagonal => (f64::NAN, f64::NAN),
            Guide::Horizontal(y) => (f64::NAN, y),
            Guide::Vertical(x) => (x, f64::NAN),
        }));
        points
    }

    fn label_dots(&self, canvas: &mut Canvas, frame: &Area, place: impl Fn(Point) -> Point) {
        let labelled = || self.dots().filter(|dot| !dot.label.is_empty());
        let mut taken: Vec<Area> =
            labelled().map(|dot| Area::around(place(dot.at), 11.0, 11.0)).collect();
        for dot in labelled() {
            let (at, width) = (place(dot.at), labels::width(&dot.label).min(LONGEST_LABEL));
            let Some(area) = labels::free_place(at, width, frame, &taken) else { continue };
            let nearest = (at.0.clamp(area.left, area.right), at.1.clamp(area.top, area.bottom));
            if (nearest.0 - at.0).abs().max((nearest.1 - at.1).abs()) > 9.0 {
                canvas.line(&[at, nearest], Stroke::solid(Ink::Faint, 0.8));
            }
            let middle = ((area.left + area.right) / 2.0, (area.top + area.bottom) / 2.0);
            let backing =
                ((area.left - 1.0, area.top + 1.0), (width + 2.0, area.bottom - area.top - 2.0));
            canvas.rectangles(&[backing], Ink::Paper, 0.8);
            canvas.label(middle, &dot.label, Anchor::Middle, width);
            taken.push(area);
        }
    }
}
