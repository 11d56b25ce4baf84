//! Kernels and statistics that know nothing of genes.

pub mod cholesky;
mod seed;
pub mod significance;
pub mod special;
pub mod summary;
pub mod vector;

pub use seed::{Rng, Seed};
