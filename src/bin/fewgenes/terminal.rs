//! The one way to the terminal, so that no name in a file can steer it.

use fewgenes::cohort::{abridged, printable};
use std::fmt::Display;
use std::io::{ErrorKind, Write};

/// A message never needs a longer word, though a damaged file may put one in it.
const LONGEST_WORD: usize = 400;

/// Writes a result to standard output. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> crate::Outcome {
    match std::io::stdout().write_all(printable(text).as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a line for the user to standard error.
pub fn say(message: impl Display) {
    let message = message.to_string();
    let words: Vec<_> = message.split(' ').map(|word| abridged(word, LONGEST_WORD)).collect();
    // There is nowhere left to report a failure to write here.
    writeln!(std::io::stderr(), "{}", printable(&words.join(" "))).ok();
}

pub fn note(words: impl Display) {
    say(format!("note: {words}"));
}
