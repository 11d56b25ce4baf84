//! Kernels and statistics that know nothing of genes.

pub mod cholesky;
pub mod components;
pub mod descent;
pub mod enrichment;
pub mod entropy;
pub mod hierarchy;
pub mod keyed;
pub mod kmeans;
pub mod logistic;
pub mod meta_analysis;
pub mod parallel;
pub mod partition;
pub mod planes;
pub(crate) mod quantiles;
pub mod ridge;
pub mod sample_size;
pub mod score_tests;
mod seed;
pub(crate) mod sets;
pub mod significance;
pub mod special;
pub mod summary;
pub mod survival;
pub mod vector;

pub use seed::{Rng, Seed};
