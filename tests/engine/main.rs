//! The native integration tests, as one program.

mod files;
mod follow_up;
mod honesty;
mod model;
mod numerics;
mod pafs;
mod report;
mod saved;
mod simulated;
mod study;
