//! The native integration tests, as one program.
#![cfg(not(target_arch = "wasm32"))]

mod clustering;
mod cohorts;
mod continuous;
mod damaged;
mod enrichment;
mod estimates;
mod files;
mod filters;
mod follow_up;
mod followed;
mod heap;
mod honesty;
mod irda;
mod local;
mod model;
mod multi_label;
mod multi_label_numerics;
mod numerics;
mod pace;
mod pafs;
mod pairs;
mod planning;
mod project;
mod recommended;
mod related;
mod released;
mod report;
mod saved;
mod sheets;
mod simulated;
mod snapshots;
mod study;
mod survival_numerics;
mod technical;
mod verdicts;
