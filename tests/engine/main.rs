//! The native integration tests, as one program.

mod honesty;
mod numerics;
mod simulated;
mod study;
