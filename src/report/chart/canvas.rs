//! The only code that writes SVG.

use super::file::DETAIL;
use super::labels::{self, FONT_FAMILY, FONT_SIZE};
use super::{Ink, Stroke};
use crate::report::{Escaped, Figure, Text};
use rustc_hash::FxHashSet;
use std::fmt::{Arguments, Write};

/// The width of a figure that shares its row with another.
pub(crate) const HALF: f64 = 460.0;
/// The width of a figure that has a row to itself.
pub(crate) const WIDE: f64 = 920.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Reads upwards, centred.
    Upright,
    /// Rises at 45 degrees to end at the point.
    Slanted,
}

/// Coordinates are pixels from the top left.
pub struct Canvas {
    width: f64,
    body: String,
    has_choices: bool,
    long_names: Vec<LongName>,
}

/// A name that must be shortened, which waits until the figure's other names are known.
struct LongName {
    /// Where it goes in the body.
    offset: usize,
    at: Point,
    name: String,
    anchor: Anchor,
    room: f64,
}

impl Canvas {
    pub(crate) fn new(width: f64) -> Self {
        Self { width, body: String::new(), has_choices: false, long_names: Vec::new() }
    }

    pub(crate) fn line(&mut self, points: &[Point], stroke: Stroke) {
        let (class, colour) = stroke.ink.class_and_colour();
        let dashes = stroke.dashes.map(|d| format!(r#" stroke-dasharray="{d}""#));
        self.write(format_args!(
            r#"<path d="{}" fill="none" class="stroke-{class}" stroke="{colour}" stroke-width="{}"{}/>"#,
            outline(points),
            stroke.width,
            dashes.unwrap_or_default(),
        ));
    }

    pub(crate) fn polygon(&mut self, points: &[Point], ink: Ink, opacity: f64) {
        self.fill(&outline(points), ink, opacity);
    }

    /// Each is a top left corner and a size.
    pub fn rectangles(&mut self, rectangles: &[(Point, Point)], ink: Ink, opacity: f64) {
        self.fill(&rectangles.iter().copied().map(rectangle).collect::<String>(), ink, opacity);
    }

    /// An unseen rectangle that has a tooltip.
    pub(crate) fn hotspot(&mut self, area: (Point, Point), tooltip: &str) {
        self.write(format_args!(
            r#"<path d="{}" fill-opacity="0"><title>{}</title></path>"#,
            rectangle(area),
            Escaped(tooltip)
        ));
    }

    /// A cell of a grid, with its text if that fits. `shade` is from 0 to 1.
    pub(crate) fn cell(
        &mut self,
        (x, y): Point,
        (width, height): Point,
        text: &str,
        ink: Ink,
        shade: f64,
    ) {
        let corner = (x - width / 2.0 + 1.0, y - height / 2.0 + 1.0);
        // Light enough for text to stay legible on it.
        let opacity = 0.06 + 0.5 * shade.clamp(0.0, 1.0);
        self.rectangles(&[(corner, (width - 2.0, height - 2.0))], ink, opacity);
        if labels::width(text) < width - 2.0 {
            self.text((x, y), text, Anchor::Middle, Ink::Text);
        }
    }

    /// Leaves out markers that another would hide, which bounds the size of a crowded figure.
    pub(crate) fn markers(&mut self, centres: &[Point], ink: Ink, radius: f64, opacity: f64) {
        let (shape, mut covered) = (ink.marker(radius), FxHashSet::default());
        let visible = centres.iter().filter(|(x, y)| {
            (x + y).is_finite() && covered.insert(((x / radius) as i32, (y / radius) as i32))
        });
        let one = |&(x, y): &Point| format!("M{} {}{shape}", tenths(x), tenths(y));
        self.fill(&visible.map(one).collect::<String>(), ink, opacity);
    }

    /// `y` is the middle of the line.
    pub fn text(&mut self, (x, y): Point, text: &str, anchor: Anchor, ink: Ink) {
        let (class, colour) = ink.class_and_colour();
        let (x, y) = (tenths(x), tenths(y));
        let mut placing = match anchor {
            Anchor::Start => String::new(),
            Anchor::Middle => r#" text-anchor="middle""#.into(),
            Anchor::End => r#" text-anchor="end""#.into(),
            Anchor::Upright => format!(r#" text-anchor="middle" transform="rotate(-90 {x} {y})""#),
            Anchor::Slanted => format!(r#" text-anchor="end" transform="rotate(-45 {x} {y})""#),
        };
        // The layout counts on this width, so a wider or narrower font is fitted to it.
        if labels::has_known_width(text) {
            let width = tenths(labels::width(text));
            placing += &format!(r#" textLength="{width}" lengthAdjust="spacingAndGlyphs""#);
        }
        self.write(format_args!(
            r#"<text x="{x}" y="{y}" dy=".35em"{placing} class="fill-{class}" fill="{colour}">{}</text>"#,
            Escaped(text)
        ));
    }

    /// A name, shortened to fit its room if need be, and then whole in a tooltip.
    pub(crate) fn label(&mut self, at: Point, text: &str, anchor: Anchor, room: f64) {
        if labels::shortened(text, room) == text {
            return self.text(at, text, anchor, Ink::Text);
        }
        let offset = self.body.len();
        self.long_names.push(LongName { offset, at, name: text.into(), anchor, room });
    }

    pub(crate) fn with_tooltip(&mut self, tooltip: &str, draw: impl FnOnce(&mut Self)) {
        if tooltip.is_empty() {
            return draw(self);
        }
        self.write(format_args!("<g><title>{}</title>", Escaped(tooltip)));
        draw(self);
        self.body.push_str("</g>");
    }

    /// Something to click, and what is shown while it has the focus. `figures.css` does the
    /// switching, so it needs no script. The `initial` one is shown until then.
    pub(crate) fn choice(
        &mut self,
        name: &str,
        initial: bool,
        handle: impl FnOnce(&mut Self),
        detail: impl FnOnce(&mut Self),
    ) {
        self.has_choices = true;
        self.write(format_args!(
            r#"<g class="choice" tabindex="0" role="img" aria-label="{}">"#,
            Escaped(name)
        ));
        handle(self);
        let display = if initial { "inline" } else { "none" };
        self.write(format_args!(r#"</g>{DETAIL}{display}" pointer-events="none">"#));
        detail(self);
        self.body.push_str("</g>");
    }

    /// Places another drawing's top left corner, and returns where it ends.
    pub fn insert(&mut self, (x, y): Point, drawing: &Drawing) -> f64 {
        self.write(format_args!(
            r#"<g transform="translate({x} {y})">{}</g>"#,
            drawing.canvas.body
        ));
        y + drawing.height
    }

    /// Draws a key across the top, over as many lines as it needs, and returns where it ends.
    pub(crate) fn legend<'a>(
        &mut self,
        left: f64,
        keys: impl IntoIterator<Item = (&'a str, Ink)>,
    ) -> f64 {
        const LINE: f64 = 19.0;
        let (mut x, mut y, mut bottom) = (left, 12.0, 6.0);
        for (name, ink) in keys.into_iter().filter(|(name, _)| !name.is_empty()) {
            let room = labels::width(name).min(self.width - left - 24.0);
            if x > left && x + 20.0 + room > self.width {
                (x, y) = (left, y + LINE);
            }
            if Stroke::curve(ink).dashes.is_some() {
                self.line(&[(x - 3.0, y + 7.0), (x + 13.0, y + 7.0)], Stroke::curve(ink));
            }
            self.markers(&[(x + 5.0, y)], ink, 4.5, 1.0);
            self.label((x + 15.0, y), name, Anchor::Start, room);
            (x, bottom) = (x + room + 30.0, y + 14.0);
        }
        bottom
    }

    pub fn finish(mut self, height: f64) -> Drawing {
        let (body, long) = (std::mem::take(&mut self.body), std::mem::take(&mut self.long_names));
        let names: Vec<&str> = long.iter().map(|it| it.name.as_str()).collect();
        let mut copied = 0;
        for LongName { offset, at, name, anchor, room } in &long {
            self.body.push_str(&body[copied..*offset]);
            copied = *offset;
            let short = labels::told_apart(name, &names, *room);
            self.with_tooltip(name, |canvas| canvas.text(*at, &short, *anchor, Ink::Text));
        }
        self.body.push_str(&body[copied..]);
        Drawing { canvas: self, height }
    }

    fn fill(&mut self, path: &str, ink: Ink, opacity: f64) {
        if !path.is_empty() {
            let (class, colour) = ink.class_and_colour();
            self.write(format_args!(
                r#"<path d="{path}" class="fill-{class}" fill="{colour}" fill-opacity="{opacity:.2}"/>"#
            ));
        }
    }

    fn write(&mut self, markup: Arguments) {
        self.body.write_fmt(markup).expect("writing to memory cannot fail");
    }
}

fn tenths(value: f64) -> f64 {
    if value.is_finite() { (value * 10.0).round() / 10.0 } else { 0.0 }
}

fn rectangle(((x, y), (width, height)): (Point, Point)) -> String {
    let [x, y, width, height] = [x, y, width, height].map(tenths);
    format!("M{x} {y}h{width}v{height}h{}z", -width)
}

/// Drops points within half a pixel of the one before.
fn outline(points: &[Point]) -> String {
    let mut points: Vec<Point> =
        points.iter().copied().filter(|(x, y)| (x + y).is_finite()).collect();
    points.dedup_by(|a, b| (a.0 - b.0).abs() < 0.5 && (a.1 - b.1).abs() < 0.5);
    let one = |(i, &(x, y)): (usize, &Point)| {
        format!("{}{} {}", if i == 0 { 'M' } else { ' ' }, tenths(x), tenths(y))
    };
    points.iter().enumerate().map(one).collect()
}

/// A finished chart that has no name yet.
pub struct Drawing {
    canvas: Canvas,
    height: f64,
}

impl Drawing {
    /// `name` is for its download; `alt` says what it shows to a reader who cannot see it.
    pub(crate) fn figure(
        self,
        name: &str,
        title: impl Into<String>,
        caption: impl Into<Text>,
        alt: impl Into<String>,
    ) -> Figure {
        let (width, height) = (self.canvas.width.ceil() as u32, self.height.ceil() as u32);
        let (title, caption, alt) = (title.into(), caption.into(), alt.into());
        let mut paper = Canvas::new(self.canvas.width);
        paper.rectangles(&[((0.0, 0.0), (width.into(), height.into()))], Ink::Paper, 1.0);
        let role = if self.canvas.has_choices { "group" } else { "img" };
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="{role}" aria-label="{}" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONT_FAMILY}" font-size="{FONT_SIZE}" stroke-linejoin="round">{}{}</svg>"#,
            Escaped(&alt),
            paper.body,
            self.canvas.body,
        );
        let wide = self.canvas.width > HALF;
        Figure { name: name.into(), title, caption, alt, svg, width, height, wide }
    }
}
