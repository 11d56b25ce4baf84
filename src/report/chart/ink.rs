//! Colours by role. Each is written as its light value and a class that `figures.css` re-colours.

use std::borrow::Cow;

/// After Okabe and Ito's palette for colour-blind readers, with its yellow darkened.
const SERIES: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5d3a9b", "#7a7215"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Text,
    Muted,
    /// For marks that should recede, such as a baseline.
    Faint,
    Grid,
    Paper,
    /// A class or a method. Past eight, colours repeat with other markers and dashes.
    Series(usize),
}

impl Ink {
    pub const ACCENT: Self = Self::Series(0);
    /// Purple and amber, so that a heatmap's values are not taken for its first classes.
    pub const LOW: Self = Self::Series(6);
    pub const HIGH: Self = Self::Series(4);

    /// Of a value below zero, at it, or above it.
    pub(super) fn of_sign(value: f64) -> Self {
        [Self::LOW, Self::Faint, Self::HIGH][usize::from(value >= 0.0) + usize::from(value > 0.0)]
    }

    pub fn class_and_colour(self) -> (Cow<'static, str>, &'static str) {
        match self {
            Self::Text => ("text".into(), "#1c2530"),
            Self::Muted => ("muted".into(), "#566270"),
            Self::Faint => ("faint".into(), "#98a3af"),
            Self::Grid => ("grid".into(), "#e3e7ec"),
            Self::Paper => ("paper".into(), "#ffffff"),
            Self::Series(n) => ((n % SERIES.len()).to_string().into(), SERIES[n % SERIES.len()]),
        }
    }

    /// A marker of about this radius, as path commands from its centre.
    pub(super) fn marker(self, radius: f64) -> String {
        let shape = if let Self::Series(n) = self { (n + n / SERIES.len()) % 4 } else { 0 };
        let (r, d) = (radius, 2.0 * radius);
        let (half, side, reach) = (0.9 * r, 1.8 * r, 1.25 * r);
        match shape {
            0 => format!("m-{r:.1} 0a{r:.1} {r:.1} 0 1 0 {d:.1} 0a{r:.1} {r:.1} 0 1 0 -{d:.1} 0"),
            1 => format!("m0 -{reach:.1}l{reach:.1} {:.1}h-{:.1}z", 2.1 * r, 2.0 * reach),
            2 => format!("m-{half:.1} -{half:.1}h{side:.1}v{side:.1}h-{side:.1}z"),
            _ => format!("m0 -{reach:.1}l{0:.1} {0:.1} -{0:.1} {0:.1} -{0:.1} -{0:.1}z", reach),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub(crate) ink: Ink,
    pub(crate) width: f64,
    pub(crate) dashes: Option<&'static str>,
}

impl Stroke {
    pub(crate) fn solid(ink: Ink, width: f64) -> Self {
        Self { ink, width, dashes: None }
    }

    pub(crate) fn dashed(ink: Ink) -> Self {
        Self { ink, width: 1.2, dashes: Some("4 4") }
    }

    /// The line of a series.
    pub(crate) fn curve(ink: Ink) -> Self {
        let round = if let Ink::Series(n) = ink { n / SERIES.len() } else { 0 };
        let dashes = [None, Some("7 3"), Some("2 3"), Some("7 3 2 3")][round % 4];
        Self { ink, width: 2.0, dashes }
    }
}
