//! The files that the program writes for itself, and how older versions of them open.

mod consistency;
mod envelope;
mod layout;
mod model;
mod results;
mod scorer;
mod study;
mod version_1;

pub use envelope::{FileError, FileKind, checksum};
pub use scorer::{Scorer, ScorerError};
pub use study::{OtherFiles, SavedStudy};
