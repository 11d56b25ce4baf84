//! What is known about genes: their identifiers, names and pathways.
//!
//! The tables are the files of `www/knowledge`. Each is read only when it is needed.

mod collections;
mod gene_presets;
mod genes;
mod identifiers;
mod keywords;
mod shapes;
mod source;
mod tables;

pub(crate) use collections::pathways;
pub use collections::{COLLECTIONS, Collection, OWN_COLLECTION, Pathway, collection};
pub use gene_presets::{GENE_PRESETS, GenePreset, gene_preset};
pub use identifiers::{IdType, Mapping};
pub(crate) use identifiers::{annotate, full_names};
pub use keywords::KeywordHit;
pub(crate) use keywords::{KEYWORD_PRESETS, keyword_hits, preset_keywords};
#[cfg(feature = "cli")]
pub use source::Bundled;
pub use source::{KnowledgeError, Source};
pub use tables::Tables;

#[cfg(all(test, feature = "cli"))]
mod tests;
