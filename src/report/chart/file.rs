//! A figure as a file of its own, away from the page that gave it a heading.

use super::labels::{self, FONT_FAMILY, FONT_SIZE};
use crate::report::{Escaped, Figure};

/// What begins the part that is shown for a choice. `figures.css` and the page know it too.
pub(super) const DETAIL: &str = r#"<g class="detail" display=""#;
const TITLE_SIZE: f64 = 14.0;
const TITLE_HEIGHT: u32 = 30;

impl Figure {
    /// The SVG under its title. Where the figure offers choices, it shows the one at this position.
    pub fn standalone(&self, choice: usize) -> String {
        let mut parts = self.svg.split(DETAIL);
        let mut picture = parts.next().unwrap_or_default().to_owned();
        for (position, part) in parts.enumerate() {
            let display = if position == choice { "inline" } else { "none" };
            picture.extend([DETAIL, display, part.trim_start_matches(|it| it != '"')]);
        }
        let (width, height) = (self.width, self.height + TITLE_HEIGHT);
        let room = (f64::from(width) - 16.0) * FONT_SIZE / TITLE_SIZE;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"><title>{}</title><rect width="{width}" height="{height}" fill="white"/><text x="8" y="20" font-family="{FONT_FAMILY}" font-size="{TITLE_SIZE}">{}</text><g transform="translate(0 {TITLE_HEIGHT})">{picture}</g></svg>"#,
            Escaped(&self.title),
            Escaped(&labels::shortened(&self.title, room)),
        )
    }
}
