//! A user's text, made safe to show on a page, in a figure or on a terminal.

use sha2::{Digest, Sha256};
use std::borrow::Cow;

/// Marks that set the direction of the text around them, or take no room and mean nothing.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Without invisible marks, and with a sign such as ␛ for each control character. Tabs and line
/// feeds stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_control = |c: char| c.is_control() && c != '\t' && c != '\n';
    if !text.contains(|c| is_control(c) || is_invisible(c)) {
        return text.into();
    }
    let sign = |c: char| match c {
        _ if !is_control(c) => c,
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(c)).unwrap_or('␡'),
        _ => '␡',
    };
    text.chars().filter(|&c| !is_invisible(c)).map(sign).collect()
}

/// A name of more than `most` characters keeps its ends, with a digest between them so that
/// different names stay different.
pub fn abridged(name: &str, most: usize) -> Cow<'_, str> {
    if name.len() <= most || name.chars().count() <= most {
        return name.into();
    }
    let letters: Vec<char> = name.chars().collect();
    let (head, tail) = (&letters[..50.min(most)], &letters[letters.len() - 20.min(most)..]);
    let digest: String =
        Sha256::digest(name)[..4].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}…{digest}…{}", String::from_iter(head), String::from_iter(tail)).into()
}
