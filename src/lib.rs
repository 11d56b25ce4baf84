//! Small, stable, honestly validated gene signatures.
//!
//! Start at [`api`]. A module imports only from those listed before it in `docs/architecture.md`. The library knows
//! nothing of the DOM or the file system.

pub mod api;
pub mod catalogue;
pub mod checks;
pub mod classify;
pub mod cohort;
pub mod dataset;
pub mod enrich;
pub mod formats;
pub mod knowledge;
pub mod measure;
pub mod methods;
pub mod model;
pub mod papers;
pub mod pipeline;
pub mod prepare;
pub mod progress;
#[cfg(feature = "web")]
pub mod protocol;
pub mod report;
pub mod resample;
pub mod select;
pub mod stats;
pub mod store;
pub mod study;
pub mod validate;
