//! Making words fit, with no browser to measure them.

use super::Point;
use std::borrow::Cow;

pub(crate) const FONT_SIZE: f64 = 12.0;
const LINE_HEIGHT: f64 = 15.0;
pub(crate) const FONT_FAMILY: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/// The widths that Helvetica and Arial share, from the space to the tilde, in thousandths of an em.
const ASCII_WIDTHS: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];
/// No character of a script whose widths are unknown is likely to be wider.
const WIDEST: u16 = 1050;

/// Exact for ASCII, and typical for the other Latin, Greek and Cyrillic letters.
fn known_width(character: char) -> Option<u16> {
    Some(match character {
        ' '..='~' => ASCII_WIDTHS[character as usize - 32],
        '…' | '—' | '→' => 1000,
        '“' | '”' | '·' | '²' => 333,
        '−' | '–' | '≤' | '≥' => 570,
        '\u{a0}'..='\u{2ff}' | '\u{370}'..='\u{52f}' if character.is_uppercase() => 720,
        '\u{a0}'..='\u{2ff}' | '\u{370}'..='\u{52f}' => 560,
        _ => return None,
    })
}

pub(crate) fn width(text: &str) -> f64 {
    let thousandths = text.chars().map(|it| f64::from(known_width(it).unwrap_or(WIDEST)));
    thousandths.sum::<f64>() * FONT_SIZE / 1000.0
}

/// Whether `width` is close enough for a viewer to hold the text to it, whatever font it has.
pub(crate) fn has_known_width(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| known_width(it).is_some())
}

/// The room that the longest of these needs, up to `most`.
pub(crate) fn widest<'a>(texts: impl IntoIterator<Item = &'a str>, most: f64) -> f64 {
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

/// Shortens a name so that it does not read like any of the `others`, by skipping what they share.
pub(crate) fn told_apart(name: &str, others: &[&str], room: f64) -> String {
    let from = |name: &str, start: usize| match start {
        0 => shortened(name, room).into_owned(),
        _ => format!("…{}", shortened(&name[start..], room - width("…"))),
    };
    let (mut start, mut alike) = (0, others.to_vec());
    loop {
        let short = from(name, start);
        alike.retain(|&other| other != name && from(other, start) == short);
        let Some(shared) = alike.iter().map(|other| shared_start(name, other)).min() else {
            return short;
        };
        let word = name[..shared].rfind([' ', '_', '-']).map_or(0, |gap| gap + 1);
        match [word, shared].into_iter().find(|&later| later > start) {
            Some(later) => start = later,
            None => return short,
        }
    }
}

/// The bytes with which two texts begin alike.
fn shared_start(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Area {
    pub(crate) fn around((x, y): Point, width: f64, height: f64) -> Self {
        let (dx, dy) = (width / 2.0, height / 2.0);
        Self { left: x - dx, top: y - dy, right: x + dx, bottom: y + dy }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (self.left < other.right && other.left < self.right)
            && (self.top < other.bottom && other.top < self.bottom)
    }

    fn holds(&self, other: &Self) -> bool {
        (self.left <= other.left && other.right <= self.right)
            && (self.top <= other.top && other.bottom <= self.bottom)
    }
}

/// The nearest place for a point's label that is inside `frame` and clear of all that is `taken`.
pub(crate) fn free_place((x, y): Point, width: f64, frame: &Area, taken: &[Area]) -> Option<Area> {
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
