//! Kernels and statistics that know nothing of genes.

pub(crate) mod cholesky;
pub(crate) mod components;
pub mod descent;
pub mod enrichment;
pub(crate) mod entropy;
pub mod hierarchy;
pub(crate) mod keyed;
pub(crate) mod kmeans;
pub mod logistic;
pub mod meta_analysis;
pub mod parallel;
pub(crate) mod partition;
pub(crate) mod planes;
pub(crate) mod quantiles;
pub mod ridge;
pub mod sample_size;
pub mod score_tests;
mod seed;
pub(crate) mod sets;
pub mod significance;
pub(crate) mod special;
pub mod summary;
pub mod survival;
pub(crate) mod vector;

pub use seed::{Rng, Seed};
