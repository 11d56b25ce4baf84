//! The two gates that a user's text passes on its way out: to markup and to a spreadsheet.

use crate::cohort::printable;
use std::borrow::Cow;
use std::fmt::{self, Write};

/// Displays as text in HTML or XML, between tags or in a quoted attribute.
pub(crate) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\'' => out.write_str("&#39;"),
            // XML 1.0 has no way to write these.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => out.write_char(' '),
            other => out.write_char(other),
        })
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
///
/// A plain number such as `-1`, or a lone sign, is a common class name and harmless, so it stays.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let start = text.trim_start();
    let harmless = matches!(start, "+" | "-") || start.parse::<f64>().is_ok_and(f64::is_finite);
    if start.starts_with(['=', '+', '-', '@']) && !harmless {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        let escaped = Escaped("<b a=\"1\">&'\0").to_string();
        assert_eq!(escaped, "&lt;b a=&quot;1&quot;&gt;&amp;&#39;␀");
    }

    #[test]
    fn formulas_are_disarmed_and_other_text_is_untouched() {
        for formula in ["=1+1", "+A1", "-1+2", "@SUM(A1)", "\t=1", " =1"] {
            assert_eq!(spreadsheet_text(formula), format!("'{formula}"));
        }
        for text in ["-1", "+", "HLA-A", "ER+", ""] {
            assert_eq!(spreadsheet_text(text), text);
        }
    }
}
