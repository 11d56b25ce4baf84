//! The native integration tests, as one program.

mod honesty;
mod model;
mod numerics;
mod report;
mod saved;
mod simulated;
mod study;
