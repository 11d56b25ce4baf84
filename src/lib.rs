//! Small, stable, honestly validated gene signatures.
//!
//! A module imports only from those listed before it in `docs/architecture.md`. The library knows
//! nothing of the DOM or the file system.

pub mod cohort;
pub mod dataset;
pub mod formats;
pub mod knowledge;

pub mod progress;
pub mod report;
