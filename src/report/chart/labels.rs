//! Making words fit, with no browser to measure them.

use super::Point;
use std::borrow::Cow;

pub const FONT_SIZE: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 15.0;

/// A slight overestimate for Helvetica and Arial, which have the same widths.
pub fn width(text: &str) -> f64 {
    let em = |character| match character {
        'i' | 'j' | 'l' | '\'' | '|' => 0.26,
        ' ' | '.' | ',' | ':' | ';' | '/' | 'I' | 'f' | 't' => 0.3,
        '(' | ')' | '-' | 'r' => 0.35,
        'm' | 'M' | 'w' | '%' => 0.89,
        'A'..='V' | 'X'..='Z' | '&' => 0.73,
        'W' | '@' => 1.02,
        ..='\u{ff}' | '−' | '–' => 0.57,
        '\u{100}'..='\u{52f}' => 0.75,
        _ => 1.05,
    };
    text.chars().map(em).sum::<f64>() * FONT_SIZE
}

/// The room that the longest of these needs, up to `most`.
pub fn widest<'a>(texts: impl IntoIterator<Item = &'a str>, most: f64) -> f64 {
    texts.into_iter().map(width).fold(0.0, f64::max).min(most)
}

/// Cuts the middle out of a text that is too long, since similar names differ at their ends.
pub fn shortened(text: &str, room: f64) -> Cow<'_, str> {
    if width(text) <= room + 0.5 {
        return text.into();
    }
    let room = room - width("…");
    let fitting = |characters: &mut dyn Iterator<Item = char>, mut left: f64| {
        let fits = |character: &char| {
            left -= width(character.encode_utf8(&mut [0; 4]));
            left >= 0.0
        };
        characters.take_while(fits).collect::<String>()
    };
    let head = fitting(&mut text.chars(), 0.7 * room);
    let tail = fitting(&mut text.chars().rev(), room - width(&head));
    head.chars().chain(['…']).chain(tail.chars().rev()).collect::<String>().into()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        let (dx, dy) = (width / 2.0, height / 2.0);
        Self { left: x - dx, top: y - dy, right: x + dx, bottom: y + dy }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (self.left < other.right && other.left < self.right)
            && (self.top < other.bottom && other.top < self.bottom)
    }

    fn holds(&self, other: &Self) -> bool {
        (self.left <= other.left && other.right <= self.right)
            && (self.top <= other.top && other.bottom <= self.bottom)
    }
}

/// The nearest place for a point's label that is inside `frame` and clear of all that is `taken`.
pub fn free_place((x, y): Point, width: f64, frame: &Area, taken: &[Area]) -> Option<Area> {
    const DIRECTIONS: [Point; 8] =
        [(1., 0.), (-1., 0.), (0., -1.), (0., 1.), (1., -1.), (-1., -1.), (1., 1.), (-1., 1.)];
    let at = |gap: f64, (dx, dy): Point| {
        let centre = (x + dx * (gap + width / 2.0), y + dy * (gap + LINE_HEIGHT / 2.0));
        Area::around(centre, width, LINE_HEIGHT)
    };
    (0..12)
        .flat_map(|ring| DIRECTIONS.map(|direction| at(8.0 + 10.0 * f64::from(ring), direction)))
        .find(|area| frame.holds(area) && !taken.iter().any(|other| other.overlaps(area)))
}
