//! A locked model, and its calls on new samples, as documents.

mod card;
mod classes;
mod continuous;
mod contributions;
mod external;
mod local;
mod scored;
mod several;

pub use card::model_document;
pub(super) use card::{doubt, labels, tally};
pub use scored::{scored_document, scored_tsv};
